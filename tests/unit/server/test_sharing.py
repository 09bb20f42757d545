from contextlib import asynccontextmanager

import pytest

from tests.unit.server import files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import DAY, HOUR, MINUTE, keyed, ok, refusal, resource
from trailkeep.storage.transaction import Transaction

pytestmark = pytest.mark.anyio

BEN = "ben@example.org"


@pytest.fixture
async def colleagues(server):
    school = await server.organisation()
    return [await server.account(name, organisation=school) for name in ("Anna", "Ben", "Cem")]


async def invite(post, inviter, route, address=BEN, role="editor"):
    ok(await inviter.post(f"{resource(route)}/invitations", json={"email": address, "role": role}), 204)
    return (await post.next(address)).token


async def test_renewing_or_revoking_a_link_ends_what_it_gave_and_nothing_else(
    server, owner, member, route, station
):
    viewing, editing = await owner.link(route, "viewer"), await owner.link(route, "editor")
    assert await owner.link(route, "editor") == editing
    both, one = await server.guest(), await server.guest()
    for guest, token in ((both, editing), (both, viewing), (one, editing), (member, editing)):
        assert ok(await guest.redeem(token))["role"] == "editor"
    await both.lock(station)

    renewal = {"json": {"renew": True}, "headers": keyed()}
    renewed = ok(await owner.put(f"{resource(route)}/links/editor", **renewal))
    assert ok(await owner.put(f"{resource(route)}/links/editor", **renewal)) == renewed
    assert [await each.role(route) for each in (both, one, member)] == ["viewer", None, "editor"]
    ok(await owner.get(f"{station}/lock"), 204)
    assert refusal(await one.redeem(editing)) == (404, "link_wrong")
    ok(await owner.delete(f"{resource(route)}/links/viewer"), 204)
    assert await both.role(route) is None


async def test_a_link_and_its_access_end_at_its_date(server, owner, route):
    early = await owner.put(f"{resource(route)}/links/viewer", json={"ends_at": server.now})
    assert refusal(early) == (422, "end_in_past")
    token, guest = await owner.link(route, "viewer", ends_at=server.now + HOUR), await server.guest()
    ok(await guest.redeem(token))
    await owner.link(route, "viewer", ends_at=server.now + DAY)
    server.now += DAY - 1
    assert await guest.role(route) == "viewer"
    server.now += 1
    assert (await guest.role(route), refusal(await guest.redeem(token))) == (None, (410, "link_lapsed"))


async def test_wrong_links_are_limited_while_right_ones_pass(server, owner, route):
    token, visitor = await owner.link(route, "viewer"), server.visitor()
    for _ in range(30):
        assert refusal(await visitor.redeem("wrong")) == (404, "link_wrong")
    assert refusal(await visitor.redeem("wrong")) == (429, "too_many_tries")
    assert refusal(await visitor.redeem(token)) == (401, "no_session")
    ok(await (await server.guest()).redeem(token))
    server.now += MINUTE
    assert refusal(await visitor.redeem("wrong")) == (404, "link_wrong")


async def test_revocation_and_a_new_role_reach_open_sockets(server, colleagues):
    anna, ben, _ = colleagues
    route, team = await anna.new_route(), await anna.new_team(ben)
    ok(await anna.share_with_team(route, team), 204)

    @asynccontextmanager
    async def sockets():
        await server.restart()  # No earlier signal is still on its way.
        async with (
            server.connection(ben, f"{route}/live") as on_route,
            server.connection(ben, "/api/me/live") as at_home,
        ):
            for socket in (on_route, at_home):
                assert [(await socket.heard())["type"] for _ in range(2)] == [
                    "websocket.accept",
                    "websocket.send",
                ]
            yield on_route, at_home

    async with sockets() as (on_route, at_home):
        ok(await anna.share_with_team(route, team, "viewer"), 204)
        assert [(await socket.heard())["text"] for socket in (on_route, at_home)] == ["changed"] * 2
    async with sockets() as (on_route, at_home):
        ok(await anna.delete(f"{team}/members/{ben.id}"), 204)
        assert ((await on_route.heard())["code"], (await at_home.heard())["text"]) == (4404, "changed")


async def test_an_invitation_signs_a_new_person_in_for_seven_days(server, post, owner, route):
    guest_invites = await owner.post(f"{resource(route)}/invitations", json={"email": BEN, "role": "editor"})
    assert refusal(guest_invites) == (403, "account_needed")
    anna = await server.account("Anna")
    route = await anna.new_route()
    replaced, late = await invite(post, anna, route), await invite(post, anna, route, "late@example.org")
    token, ben = await invite(post, anna, route, role="viewer"), server.visitor()
    assert refusal(await ben.verify(token=replaced)) == (404, "link_wrong")
    server.now += 7 * DAY - 1
    peeked = ok(await ben.post("/api/auth/peek", json={"token": token}))
    assert (peeked["effect"], peeked["inviter"], peeked["title"]) == ("signs_in", "Anna", "Mühlenweg 🌾")
    assert ok(await ben.verify(token=token))["resource_id"] == route[-36:]
    assert ((await ben.read("/api/me"))["email"], await ben.role(route)) == (BEN, "viewer")
    ok(await anna.share(route, ben, "editor"), 204)
    assert await ben.role(route) == "editor"
    server.now += 1
    assert refusal(await server.visitor().verify(token=late)) == (410, "link_lapsed")
    assert (await anna.read(f"{resource(route)}/sharing"))["invitations"] == []


async def test_an_invitation_signs_in_to_an_existing_account_only_for_15_minutes(server, post, colleagues):
    anna, ben, cem = colleagues
    first, second = await anna.new_route(), await anna.new_route()
    fresh, stale = await invite(post, anna, first), await invite(post, anna, second)
    server.now += 15 * MINUTE - 1
    assert ok(await server.visitor().verify(token=fresh))["me"]["id"] == ben.id
    server.now += 1
    for someone_else in (server.visitor(), cem):
        assert refusal(await someone_else.verify(token=stale)) == (403, "sign_in_needed")
    ok(await ben.verify(token=stale))
    assert [await ben.role(first), await ben.role(second), await cem.role(second)] == [
        "editor",
        "editor",
        None,
    ]


async def test_under_invitation_only_an_invitation_gives_access_but_no_account(server, post):
    anna, guest = await server.account("Anna"), await server.guest()
    await server.decide(open_registration=False)
    route = await anna.new_route()
    assert ok(await guest.verify(token=await invite(post, anna, route)))["me"]["role"] == "guest"
    assert await guest.role(route) == "editor"


async def test_with_no_reach_outside_an_unknown_and_an_outside_address_are_refused_alike(
    server, post, colleagues
):
    anna = colleagues[0]
    await server.account("Out", organisation=await server.organisation("Verein"))
    route = await anna.new_route()
    await invite(post, anna, route, "new@example.org")
    assert (await server.decide(reach_outside=False)).invitations == 1
    for address in ("out@example.org", "nobody@example.org"):
        answer = await anna.post(f"{resource(route)}/invitations", json={"email": address, "role": "editor"})
        assert refusal(answer) == (403, "invitee_outside")
    await invite(post, anna, route)


async def test_ownership_moves_only_when_the_member_accepts(server, owner, member, route):
    await files.upload(member, route, files.photo())
    heir, viewer = f"{resource(route)}/heir", await server.viewer(owner, route)
    assert refusal(await owner.put(heir, json={"user_id": (await server.guest()).id})) == (
        422,
        "heir_invalid",
    )
    ok(await owner.put(heir, json={"user_id": member.id}), 204)
    assert [(await each.read(route))["offered"] for each in (member, viewer)] == [True, False]
    assert refusal(await viewer.post(f"{heir}/accept")) == (403, "forbidden")
    ok(await member.delete(heir), 204)
    assert refusal(await member.post(f"{heir}/accept")) == (403, "forbidden")

    ok(await owner.put(heir, json={"user_id": viewer.id}), 204)
    ok(await viewer.post(f"{resource(route)}/leave"), 204)
    assert (await owner.read(f"{resource(route)}/sharing"))["heir"] is None

    ok(await owner.put(heir, json={"user_id": member.id}), 204)
    await server.restart(quota_mb=0)
    assert refusal(await member.post(f"{heir}/accept")) == (413, "quota_exceeded")
    await server.restart(quota_mb=10)
    ok(await member.post(f"{heir}/accept"), 204)
    assert (await member.role(route), await owner.role(route)) == ("owner", "editor")
    await succeed(server.settings, "check")


async def test_the_trash_takes_a_route_from_everyone_and_restoring_does_not_reopen_its_group(
    server, owner, member, route
):
    token, viewer = await owner.link(route, "viewer"), await server.viewer(owner, route)
    ok(await owner.delete(resource(route)), 204)
    assert [await each.role(route) for each in (owner, member, viewer)] == [None] * 3
    assert (await owner.read("/api/routes"), await viewer.read("/api/trash")) == ([], [])
    assert refusal(await member.redeem(token)) == (404, "link_wrong")
    [trashed] = await owner.read("/api/trash")
    assert (trashed["title"], trashed["erased_at"]) == ("Mühlenweg 🌾", server.now + 30 * DAY)
    assert refusal(await viewer.post(f"/api/trash/{route[-36:]}/restore")) == (404, "not_found")

    ok(await owner.post(f"/api/trash/{route[-36:]}/restore"), 204)
    assert [await each.role(route) for each in (owner, member, viewer)] == ["owner", None, "viewer"]
    assert refusal(await member.join()) == (404, "code_wrong")
    assert refusal(await owner.delete(f"/api/trash/{route[-36:]}")) == (404, "not_found")
    ok(await owner.delete(resource(route)), 204)
    ok(await owner.delete(f"/api/trash/{route[-36:]}"), 204)
    assert server.sql("SELECT stored_bytes FROM users WHERE id = ?", owner.id) == [(0,)]


async def test_search_finds_what_the_caller_can_reach_whatever_the_case_and_accents(
    server, owner, member, route, station
):
    await owner.new_route(title="Mühlenpfad 100%", description="An der Großen Straße")

    async def titles(browser, query):
        return [
            (found["title"], found["stations"]) for found in await browser.read("/api/resources", q=query)
        ]

    assert len(await titles(owner, "MUHLE")) == 2
    assert await titles(member, "mühle") == [("Mühlenweg 🌾", [])]
    assert await titles(member, "brucke alte") == [("Mühlenweg 🌾", ["Alte Brücke 🌉"])]
    assert await titles(owner, "strasse großen") == await titles(owner, "%") == [("Mühlenpfad 100%", [])]
    assert await titles(await server.guest(), "") == await titles(server.visitor(), "m") == []
    ok(await member.delete(station, headers=await member.lock(station)))
    assert await titles(member, "brücke") == []
    assert (await member.read("/api/routes"))[0]["changed_by"]["mine"]


async def test_the_list_the_search_and_the_role_check_take_a_fixed_number_of_queries(
    server, colleagues, monkeypatch
):
    anna, ben, _ = colleagues
    team, run, counts = await anna.new_team(ben), Transaction.run, []

    def counted(tx, statement, /, **parameters):
        counts[-1] += 1
        return run(tx, statement, **parameters)

    for _ in range(2):
        for _ in range(3):
            guest, route = await server.guest(), await anna.new_route()
            ok(await anna.share_with_team(route, team), 204)
            ok(await ben.redeem(await guest.link(await guest.new_route(), "viewer")))
        with monkeypatch.context() as patch:
            patch.setattr(Transaction, "run", counted)
            for url in ("/api/routes", "/api/resources?q=weg", f"{route}/removed"):
                counts.append(0)
                ok(await ben.get(url))
    assert counts == [5, 5, 2] * 2


async def test_a_links_end_stays_unless_the_write_names_another(server, owner, route):
    link, end = f"{resource(route)}/links/editor", server.now + HOUR
    await owner.link(route, "editor", ends_at=end)
    for write, ends_at in (({}, end), ({"renew": True}, end), ({"ends_at": None}, None)):
        assert ok(await owner.put(link, json=write))["ends_at"] == ends_at
    await owner.link(route, "editor", ends_at=end)
    server.now = end
    assert refusal(await owner.put(link)) == (422, "end_in_past")


async def test_an_unanswered_invitation_does_not_undo_what_the_owner_decided_later(server, post, colleagues):
    anna, ben, _ = colleagues
    for invited_as, then in (("viewer", "editor"), ("editor", "viewer")):
        route = await anna.new_route()
        token = await invite(post, anna, route, role=invited_as)
        ok(await anna.share(route, ben, then), 204)
        ok(await ben.verify(token=token))
        assert await ben.role(route) == then
    token = await invite(post, anna, route)
    ok(await anna.delete(f"{resource(route)}/people/{ben.id}"), 204)
    assert refusal(await ben.verify(token=token)) == (404, "link_wrong")
