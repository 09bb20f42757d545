import re

import pytest

from tests.unit.server.harness import DAY, new_id, ok, refusal, resource
from tests.unit.server.pages import confirmed, done, hidden_fields, losses, words
from trailkeep.admin.handlers import HANDLERS

pytestmark = pytest.mark.anyio
SETTINGS = {
    "mode": "organizations",
    "reach_outside": "true",
    "open_registration": "true",
    "guests_upload": "true",
    "contributions": "true",
    "votes_need_account": "false",
}
MARKUP = '<b>"Öl" & {x} 🌿'


@pytest.fixture
async def admin(server):
    return await server.account("Ada", "admin")


@pytest.fixture
async def club(server, admin):
    done(await admin.post("/admin/organisations", data={"name": "Heimatverein"}))
    return server.sql("SELECT id FROM organisations")[0][0]


@pytest.fixture
async def shared(server, club):
    """Olga's route, which she shares with Ben and with a team of the two."""
    olga, ben = [await server.account(name, organisation=club) for name in ("Olga", "Ben")]
    route, team = await olga.new_route(title="Geheimer Weg"), new_id()
    shares = resource(route)
    assert (await olga.put(f"/api/teams/{team}", json={"name": "Vorstand"})).is_success
    ok(await olga.put(f"/api/teams/{team}/members/{ben.id}", json={}), 204)
    ok(await olga.put(f"{shares}/teams/{team}", json={"role": "viewer"}), 204)
    ok(await olga.put(f"{shares}/people/{ben.id}", json={"role": "editor"}), 204)
    return olga, ben, route


def actions(server):
    return sorted(action for (action,) in server.sql("SELECT action FROM audit_log"))


async def test_anyone_but_an_admin_gets_404_and_a_way_to_sign_in_whatever_they_send(server, admin, club):
    member = await server.account("Mia")
    others = [server.visitor(), await server.guest(), member, await server.account("Moe", "moderator")]
    fitting = SETTINGS | {"email": "a@b.de", "name": "X", "role": "admin", "active": "false", "agreed": "99"}
    fitting |= {"organisation_id": club, "uses": "1", "last_day": "2099-01-01", "mode": "private"}
    before = server.dump()
    for page in (handler.opt["page"] for handler in HANDLERS):
        path = re.sub("{user_id:str}", member.id, re.sub(r"{(?!user)\w+:str}", club, page.path))
        for browser, form in [*((each, fitting) for each in others), (member, {"agreed": "x"})]:
            answer = await browser.request(page.method, path, data=form, params={"page": "x", "q": "\0"})
            assert "These pages are for admins" in words(answer, 404), page
            assert 'href="/#/door/%2Fadmin' in answer.text
            assert "set-cookie" not in answer.headers
    assert server.dump() == before


async def test_an_account_is_created_changed_and_logged(server, admin, club):
    form = {"email": "Neu@Example.org", "name": MARKUP, "role": "moderator", "organisation_id": club}
    page = done(await admin.post("/admin/users", data=form))
    assert server.sql("SELECT name, role, organisation_id FROM users WHERE email = 'neu@example.org'") == [
        (MARKUP, "moderator", club)
    ]
    for path in (page, "/admin", f"{page}/deletion", "/admin/log"):
        answer = await admin.get(path)
        assert MARKUP in words(answer)
        assert MARKUP not in answer.text
    assert "Account created" in (log := words(await admin.get("/admin/log")))
    assert "Role: Moderator Organisation: Heimatverein Ada (ada@example.org) 2027-01-15, 08:00 UTC" in log


async def test_a_refused_form_names_the_cause_and_keeps_the_input(server, admin, club):
    form = {"email": "ada@example.org", "name": "Zweite", "role": "admin", "organisation_id": club}
    answer = await admin.post("/admin/users?lang=de", data=form)
    assert "ada@example.org" in re.search('role="alert">(.*)<', answer.text)[1]
    assert "Konto anlegen" in words(answer, 409)
    for kept in ('value="Zweite"', 'value="admin" checked', f'value="{club}" selected', 'class="card" open'):
        assert kept in answer.text
    gone = await admin.post("/admin/users", data={"email": "b@example.org", "organisation_id": new_id()})
    assert "has been deleted" in words(gone, 422)
    assert "not valid" in words(await admin.post("/admin/users", data=form | {"role": "guest"}), 400)
    assert actions(server) == ["organisation_created"]


async def test_a_new_role_and_deactivation_end_sessions_and_the_last_admin_stays(server, admin):
    mia, max = await server.account("Mia"), await server.account("Max")
    done(await admin.post(f"/admin/users/{mia.id}/role", data={"role": "moderator"}))
    done(await admin.post(f"/admin/users/{max.id}/active", data={"active": "false"}))
    assert [await each.read("/api/me") for each in (mia, max)] == [None, None]
    assert "Reactivate" in words(await admin.get(f"/admin/users/{max.id}"))
    done(await admin.post(f"/admin/users/{max.id}/active", data={"active": "true"}))
    for path, form in (("role", {"role": "member"}), ("active", {"active": "false"}), ("deletion", {})):
        assert "only admin" in words(await admin.post(f"/admin/users/{admin.id}/{path}", data=form), 409)
    assert actions(server) == ["role_changed", "user_activated", "user_deactivated"]


async def test_people_are_searched_filtered_and_paged(server, admin, club):
    await server.account("Muller", organisation=club)
    guest = await server.guest()
    server.sql(
        "WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 219) "
        "INSERT INTO users (id, name, folded_name, colour, role, language, active, stored_bytes, created_at) "
        "SELECT 'u' || i, 'Kind ' || i, 'kind ' || i, 'moss', 'member', 'en', true, 0, 0 FROM n"
    )

    async def found(**query):
        return re.findall(
            '<b>(.*?)</b> <span class="quiet small">',
            (await admin.get("/admin", params=query)).text.partition('class="rows"')[2],
        )

    assert await found(q="MÜLLER example") == await found(**{"in": club}) == ["Muller"]
    assert (await found(show="guest"), await found(show="admin"), await found(q="%")) == (
        [guest.name],
        ["Ada"],
        [],
    )
    assert await found(q="kind", page=2) == [f"Kind {number}" for number in range(150, 200)]
    assert (await found(q="kind", page=99))[-1] == "Kind 219"
    assert 'href="/admin?q=kind&amp;lang=de&amp;page=2"' in (await admin.get("/admin?q=kind&lang=de")).text


@pytest.mark.parametrize("change", ["mode", "move", "organisation"])
async def test_the_admin_sees_what_would_go_and_it_goes_only_when_confirmed(
    server, admin, club, shared, change
):
    _, ben, route = shared
    everything = {"memberships": 2, "teams": 1, "direct_shares": 1, "team_shares": 1}
    path, form, expected = {
        "mode": ("/admin/settings", SETTINGS | {"mode": "private"}, everything),
        "move": (
            f"/admin/users/{ben.id}/organisation",
            {"organisation_id": ""},
            {"memberships": 1, "direct_shares": 1},
        ),
        "organisation": (f"/admin/organisations/{club}/deletion", {}, everything),
    }[change]
    before = server.dump()
    assert losses(await admin.post(path, data=form)) == expected
    assert server.dump() == before
    assert await confirmed(admin, path, **form) == expected
    assert refusal(await ben.get(route)) == (404, "not_found")
    assert losses(await admin.get("/admin/log")) == expected
    assert len(server.sql("SELECT * FROM organisations")) == (change != "organisation")


async def test_a_confirmation_does_not_cover_what_was_shared_since(server, admin, shared):
    olga, ben, route = shared
    question = await admin.post("/admin/settings", data=SETTINGS | {"mode": "private"})
    ok(await olga.choose(route))
    again = await admin.post("/admin/settings", data=hidden_fields(question))
    assert "nothing was changed" in words(again)
    assert losses(again) == losses(question) | {"codes": 1}
    ok(await ben.get(route))


async def test_only_settings_that_can_take_access_away_need_a_confirmation(server, admin):
    done(await admin.post("/admin/settings", data=SETTINGS | {"guests_upload": "false"}))
    assert (await admin.read("/api/config"))["policy"]["guests_upload"] is False
    assert "Nobody loses" in words(
        await admin.post("/admin/settings", data=SETTINGS | {"reach_outside": "false"})
    )
    words(await admin.post("/admin/settings", data={"mode": "open", "agreed": "0"}), 400)
    assert "Routes on the server: From accounts only" in words(await admin.get("/admin/log"))


async def test_deleting_a_person_hands_routes_on_and_shows_no_title(server, admin, shared):
    olga, ben, route = shared
    await olga.new_route()
    page = f"/admin/users/{olga.id}/deletion"
    question = await admin.get(page)
    assert "1 route has no other editor" in words(question)
    assert f'value="{ben.id}" selected' in question.text
    grab = await admin.post(page, data={route[-36:]: admin.id})
    assert "no longer edits" in words(grab, 422)
    done(await admin.post(page, data={route[-36:]: ben.id}))
    assert server.sql("SELECT id, owner_id FROM resources") == [(route[-36:], ben.id)]
    assert "Geheim" not in question.text + grab.text + (await admin.get("/admin/log")).text
    assert refusal(await admin.get(route)) == (404, "not_found")
    words(await admin.get(page), 404)


async def test_organisations_are_renamed_and_keep_distinct_names(admin, club):
    assert "already" in words(await admin.post("/admin/organisations", data={"name": " heimatVEREIN"}), 422)
    assert "1 to 100" in words(await admin.post(f"/admin/organisations/{club}", data={"name": " "}), 422)
    done(await admin.post(f"/admin/organisations/{club}", data={"name": "HeimatVerein"}))
    assert "HeimatVerein 0 people · 0 teams" in words(await admin.get("/admin/organisations"))


async def test_an_invitation_code_is_shown_once_and_can_be_withdrawn(server, admin, club):
    form = {"note": "Klasse 5b", "organisation_id": club, "uses": "30", "last_day": "2027-01-15"}
    for wrong, cause in (
        ({"uses": "0"}, "1 to 10,000"),
        ({"last_day": "1.2."}, "not a date"),
        ({"last_day": "2027-01-14"}, "passed"),
    ):
        assert cause in words(await admin.post("/admin/codes", data=form | wrong), 422)
    code = re.search('class="secret">(.*)<', (await admin.post("/admin/codes", data=form)).text)[1]
    listed = words(await admin.get("/admin/codes"))
    assert "Klasse 5b Heimatverein 30 uses left Until 2027-01-15" in listed
    assert code not in listed + server.dump()
    server.now += DAY
    assert "Run out" in words(await admin.get("/admin/codes"))
    done(await admin.post(f"/admin/codes/{server.sql('SELECT id FROM invitation_codes')[0][0]}/deletion"))
    assert server.sql("SELECT * FROM invitation_codes") == []
    assert actions(server) == ["code_issued", "code_withdrawn", "organisation_created"]


async def test_pages_keep_the_language_set_no_cookie_and_have_nothing_inline(server, admin, club):
    server.now += 2 * DAY  # An API call would now renew the cookie.
    own = [
        "",
        "/organisations",
        f"/organisations/{club}",
        f"/users/{admin.id}",
        "/codes",
        "/settings",
        "/log",
    ]
    for path in ["/privacy", "/imprint", *(f"/admin{each}" for each in own)]:
        answer = await admin.get(path, params={"lang": "de"}, headers={"Accept-Language": "en"})
        assert "Datenschutz" in words(answer)
        assert "set-cookie" not in answer.headers
        assert "default-src 'self'" in answer.headers["content-security-policy"]
        assert not re.search(r"<script(?![^>]* src=)|<style| style=| on\w+=", answer.text)
        assert ("/leaving-" in answer.text) == path.startswith("/admin")
        links = re.findall('(?:href|method="post" action)="(/(?:admin|privacy|imprint)[^"]*)"', answer.text)
        assert [link for link in links if "lang=de" not in link] == [f"{path}?lang=en"]
    assert "Datenschutz" in words(
        await admin.get("/admin?lang=xx", headers={"Accept-Language": "fr, de;q=0.5"})
    )
    renamed = await admin.post(f"/admin/organisations/{club}?lang=de", data={"name": "Neu"})
    assert "Gespeichert." in words(await admin.get(renamed.headers["location"]))


async def test_a_form_from_another_site_is_refused(admin):
    answer = await admin.post(
        "/admin/users", data={"email": "a@b.de"}, headers={"Origin": "https://evil.test"}
    )
    assert refusal(answer) == (403, "foreign_origin")


async def test_the_legal_pages_follow_the_settings(server):
    visitor = server.visitor()
    privacy = words(await visitor.get("/privacy"))
    for fact in (
        "trailkeep_session",
        "tile.openstreetmap.org",
        "has not given",
        "sends no mail",
        "30 days in the trash",
    ):
        assert fact in privacy
    assert "has not given" in words(await visitor.get("/imprint"))
    await server.restart(tile_url="", operator_name=MARKUP, imprint_extra="VR 123", privacy_extra="Art. 6")
    privacy, imprint = [words(await visitor.get(path)) for path in ("/privacy", "/imprint")]
    assert all(fact in privacy for fact in (MARKUP, "Art. 6", "not even for maps"))
    assert f"{MARKUP} VR 123" in imprint
    assert "has not given" not in privacy + imprint
