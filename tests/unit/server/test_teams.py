import pytest

from tests.unit.server.harness import new_id, ok, refusal, resource, running
from trailkeep.accounts import managing
from trailkeep.sharing.pruning import prune

pytestmark = pytest.mark.anyio


async def found_by(browser, query="", **more):
    return [person["name"] for person in await browser.read("/api/people", q=query, **more)]


async def members_of(browser):
    return [
        [(each["name"], each["admin"]) for each in team["members"]]
        for team in await browser.read("/api/teams")
    ]


async def test_the_mode_says_who_can_be_found_and_an_admin_is_no_exception(server):
    school, club = await server.organisation(), await server.organisation("Verein")
    anna, _ = await server.account("Anna", "admin", school), await server.account("Ben", organisation=school)
    cem, dora = await server.account("Cem", organisation=club), await server.account("Dora")
    await server.account("Emil")
    guest, route, team = await server.guest(), await anna.new_route(), await anna.new_team()
    assert (await found_by(anna), await found_by(dora), await found_by(anna, "cem@example.org")) == (
        ["Ben"],
        [],
        [],
    )
    assert refusal(await dora.put(f"/api/teams/{new_id()}", json={"name": "Wir"})) == (403, "no_organisation")
    answers = [
        await anna.put(f"{address}/{user_id}", json=body)
        for address, body in ((f"{resource(route)}/people", {"role": "viewer"}), (f"{team}/members", {}))
        for user_id in (cem.id, dora.id, guest.id, new_id())
    ]
    assert {(refusal(answer), answer.content) for answer in answers} == {
        ((404, "person_unknown"), answers[0].content)
    }

    await server.decide(mode="open")
    assert await found_by(anna) == ["Ben", "Cem", "Dora", "Emil"]
    assert (
        await found_by(anna, "ÖR"),
        await found_by(anna, " CEM@example.org"),
        await found_by(anna, "@"),
    ) == (["Dora"], ["Cem"], [])
    assert await found_by(anna, team=team[-36:]) == ["Ben"]
    assert refusal(await anna.put(f"{team}/members/{cem.id}")) == (422, "outside_team_organisation")
    assert "cem@" not in (await anna.get("/api/people")).text

    await server.decide(mode="private")
    for answer in (
        await anna.get("/api/people"),
        await anna.put(team, json={"name": "Wir"}),
        await anna.share(route, cem),
        await anna.put(f"{resource(route)}/links/viewer"),
        await anna.post(f"{resource(route)}/invitations", json={"email": "a@example.org", "role": "viewer"}),
        await anna.choose(route),
        await guest.join(),
    ):
        assert refusal(answer) == (403, "sharing_off")


async def test_a_team_that_loses_its_last_admin_gets_its_longest_standing_member(server):
    school = await server.organisation()
    anna, ben, cem, dora = [
        await server.account(name, organisation=school) for name in ("Anna", "Ben", "Cem", "Dora")
    ]
    team = await anna.new_team()
    for member in (dora, cem, ben):
        server.now += 1
        ok(await anna.put(f"{team}/members/{member.id}"), 204)
    assert refusal(await ben.delete(f"{team}/members/{cem.id}")) == (403, "team_admins_only")
    ok(await anna.delete(f"{team}/members/{anna.id}"), 204)
    assert await members_of(ben) == [[("Ben", False), ("Cem", False), ("Dora", True)]]
    await server.write(lambda tx: managing.set_active(tx, dora.id, False))
    assert ("Cem", True) in (await members_of(ben))[0]
    ok(await cem.request("DELETE", "/api/me"), 204)
    assert ("Ben", True) in (await members_of(ben))[0]
    ok(await ben.put(team, json={"name": " Die\nDachse "}), 204)
    assert (await ben.read("/api/teams"))[0]["name"] == "Die Dachse"


async def test_adding_a_member_again_leaves_them_an_admin(server):
    school = await server.organisation()
    anna, ben = [await server.account(name, organisation=school) for name in ("Anna", "Ben")]
    member = f"{await anna.new_team()}/members/{ben.id}"
    for write, admin in (({}, False), ({"admin": True}, True), ({}, True), ({"admin": False}, False)):
        ok(await anna.put(member, json=write), 204)
        assert await members_of(ben) == [[("Anna", True), ("Ben", admin)]]


async def test_pruning_around_one_person_does_not_go_through_other_teams_and_invitations(tmp_path):
    async with running(tmp_path) as server:
        anna, ben = await server.account("Anna"), await server.account("Ben")
        route = await ben.new_route()

        def steps(tx):
            counted, connection = [], tx._cursor.connection
            connection.set_progress_handler(lambda: counted.append(1), 1)
            prune(tx, anna.id)
            connection.set_progress_handler(None, 1)
            return len(counted)

        alone = await server.write(steps)
        numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 500)"
        server.sql(f"INSERT INTO teams {numbers} SELECT i, 'Team', NULL, 0 FROM n")
        server.sql("INSERT INTO memberships SELECT id, ?, true, 0 FROM teams", ben.id)
        invitation = "id, id, 'invitation', id, '/', ?, 'viewer', 0, 0, 1e10, NULL"
        server.sql(f"INSERT INTO tickets SELECT {invitation} FROM teams", route[-36:])
        assert await server.write(steps) < alone + 500
