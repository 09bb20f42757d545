import pytest

from tests.unit.server import files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import MINUTE, NEW, new_id, ok, refusal, resource, until
from trailkeep.accounts import managing, setting_up

pytestmark = pytest.mark.anyio

PASSWORD = "Gänseblümchen 7"
FIREFOX = "Mozilla/5.0 (Android 14; Mobile; rv:130.0) Gecko/130.0 Firefox/130.0"


async def set_up_token(server):
    return (await server.write(lambda tx: setting_up.offer(tx, ""))).rpartition("/")[2]


@pytest.fixture
async def admin(server):
    browser = server.visitor()
    fields = {"email": "Olga@example.org", "name": "Olga", "password": PASSWORD}
    ok(await browser.verify("set_up", token=await set_up_token(server), **fields))
    return browser


async def by_password(server, password=PASSWORD, email="olga@example.org", address="192.0.2.1"):
    browser = server.visitor(address)
    browser.headers["User-Agent"] = FIREFOX
    return browser, await browser.verify("password", email=email, password=password)


async def test_the_set_up_link_makes_one_admin_in_an_organisation_named_after_the_server(server):
    await server.restart(name="Heimatverein Öhringen")
    earlier, token, browser = await set_up_token(server), await set_up_token(server), server.visitor()
    fields = {"email": "olga@example.org", "name": "Olga"}
    assert refusal(await browser.verify("set_up", token=earlier, **fields)) == (404, "link_wrong")
    assert refusal(await browser.verify(token=token)) == (404, "link_wrong")
    assert refusal(await browser.verify("set_up", token=token, **fields)) == (422, "password_invalid")
    me = ok(await browser.verify("set_up", token=token, password=PASSWORD, **fields))["me"]
    assert (me["role"], me["organisation"], me["has_password"]) == ("admin", "Heimatverein Öhringen", True)
    assert refusal(await server.visitor().verify("set_up", token=token, **fields)) == (410, "link_used")
    assert await server.write(lambda tx: setting_up.offer(tx, "")) is None


async def test_a_user_sees_their_sessions_and_ends_one_or_all(server, admin):
    phone, _ = await by_password(server)
    tablet, _ = await by_password(server, PASSWORD.replace("ä", "a\u0308"))
    here, *others = await admin.read("/api/auth/sessions")
    assert (here["current"], here["id"]) == (True, (await admin.read("/api/me"))["sessions"][0])
    assert [(each["browser"], each["system"]) for each in others] == [("Firefox Mobile", "Android")] * 2

    phones = f"/api/auth/sessions/{(await phone.read('/api/me'))['sessions'][0]}"
    ok(await (await server.guest()).delete(phones), 204)
    assert await phone.read("/api/me")
    ok(await admin.delete(phones), 204)
    assert await phone.read("/api/me") is None
    await server.restart()  # No earlier signal is still on its way.
    async with server.connection(tablet, "/api/me/live") as socket:
        assert [(await socket.heard())["type"] for _ in range(2)] == ["websocket.accept", "websocket.send"]
        ok(await admin.delete("/api/auth/sessions"), 204)
        assert (await socket.heard())["code"] == 4404
    assert (await admin.read("/api/me"), await tablet.read("/api/me")) == (None, None)


async def test_a_new_password_ends_the_other_sessions_and_later_needs_the_old_one(server, admin):
    phone, _ = await by_password(server)
    server.now += 15 * MINUTE
    new = {"password": "Löwenzahn am Weg"}
    assert refusal(await admin.put("/api/me/password", json=new)) == (403, "current_password_wrong")
    ok(await admin.put("/api/me/password", json=new | {"current": PASSWORD}))
    assert (await phone.read("/api/me"), (await admin.read("/api/me"))["role"]) == (None, "admin")
    assert refusal((await by_password(server))[1]) == (403, "password_wrong")
    ok((await by_password(server, new["password"]))[1])


async def test_guessing_a_password_is_limited_and_tells_nothing_about_the_address(server, admin):
    await server.account("Ben")
    answers = [
        (await by_password(server, "wrong", f"{name}@example.org"))[1] for name in ("olga", "ben", "no")
    ]
    assert len({(answer.status_code, answer.content) for answer in answers}) == 1
    server.sql(
        "WITH RECURSIVE n(i) AS (VALUES (2) UNION SELECT i + 1 FROM n WHERE i < 10) "
        "INSERT INTO attempts SELECT rate, subject, at FROM attempts, n WHERE rate = 'passwords_by_pair'"
    )
    assert refusal((await by_password(server))[1]) == (429, "too_many_tries")
    ok((await by_password(server, address="192.0.2.2"))[1])


async def test_a_change_of_role_or_deactivation_ends_the_sessions(server, post, admin):
    ben = await server.account("Ben", "moderator")
    ok(await ben.put("/api/me/password", json={"password": PASSWORD}))
    await server.write(lambda tx: managing.set_role(tx, ben.id, "member"))
    assert await ben.read("/api/me") is None
    assert refusal((await by_password(server, email="ben@example.org"))[1]) == (403, "password_wrong")

    ok(await ben.verify(token=(await post.request(ben, "ben@example.org")).token))
    assert refusal(await ben.put("/api/me/password", json={"password": PASSWORD})) == (403, "staff_only")
    await server.write(lambda tx: managing.set_active(tx, ben.id, False))
    assert await ben.read("/api/me") is None
    token = (await post.request(ben, "ben@example.org")).token
    assert refusal(await ben.verify(token=token)) == (403, "account_deactivated")
    assert refusal(await admin.request("DELETE", "/api/me")) == (409, "last_admin")


async def test_a_recovery_key_brings_a_guests_things_to_another_browser(server, owner, route):
    ended, made = [ok(await owner.post("/api/me/recovery_key")) for _ in range(2)]
    phone = await server.guest()
    phones_route = await phone.new_route()
    assert refusal(await phone.verify("recover", key=ended["key"])) == (404, "recovery_key_wrong")
    ok(await phone.verify("recover", key=made["key"].lower().replace("-", " ")))
    assert (phone.id, await phone.role(route), await owner.role(phones_route)) == (owner.id, "owner", "owner")

    anna = await server.account("Anna")
    assert refusal(await anna.post("/api/me/recovery_key")) == (409, "guests_only")
    me = ok(await anna.verify("recover", key=made["url"]))["me"]
    assert (me["name"], len(me["merged"]), await anna.role(route)) == ("Anna", 2, "owner")
    assert refusal(await server.visitor().verify("recover", key=made["key"])) == (404, "recovery_key_wrong")


async def test_deleting_an_account_hands_shared_things_to_an_editor_or_erases_them(server, owner, route):
    anna, ben = await server.account("Anna"), await server.guest()
    handed, erased = await anna.new_route(title="A"), await anna.new_route(title="B")
    await files.upload(anna, erased, files.photo())
    ok(await ben.redeem(await anna.link(handed, "editor")))
    ok(await ben.redeem(await anna.link(erased, "viewer")))
    ok(await anna.redeem(await owner.link(route, "editor")))
    station = await anna.new_station(route)
    ok(await anna.post(f"{route}/media", headers=files.announcing(b"unfinished" * 1000)), 201)
    holdings = await anna.read("/api/me/holdings")
    assert [(each["others"], len(each["editors"])) for each in holdings] == [(1, 1), (1, 0)]

    to_viewer = await anna.request("DELETE", "/api/me", json={"heirs": {erased[-36:]: ben.id}})
    assert (refusal(to_viewer), await anna.role(handed)) == ((422, "heir_invalid"), "owner")
    ok(await anna.request("DELETE", "/api/me", json={"heirs": {handed[-36:]: ben.id}}), 204)
    assert (await ben.role(handed), await ben.role(erased)) == ("owner", None)
    assert (await owner.station(station))["changed"]["title"]["name"] == "Former member"
    assert "anna" not in server.dump().lower()
    await until(lambda: not (server.settings.data / "files" / erased[-36:]).exists())
    assert refusal(await ben.put(erased, json={"title": "Meins"}, headers=NEW)) == (404, "not_found")
    await succeed(server.settings, "check")


async def test_an_admin_can_keep_guests_from_putting_routes_on_the_server(server, owner, route):
    await server.decide(guests_upload=False)
    answer = await owner.put(f"/api/routes/{new_id()}", json={"title": "Weg"}, headers=NEW)
    assert refusal(answer) == (403, "account_needed")
    await owner.new_station(route)
    anna = await server.account("Anna")
    annas = await anna.new_route()
    ok(await owner.redeem(await anna.link(annas, "editor")))
    assert refusal(await anna.put(f"{resource(annas)}/heir", json={"user_id": owner.id})) == (
        422,
        "heir_needs_account",
    )


async def test_a_guest_who_signs_out_with_no_way_back_leaves_their_groups(server, owner, member, route):
    keeper = await server.guest()
    ok(await keeper.join())
    ok(await keeper.post("/api/me/recovery_key"))
    for guest in (member, keeper):
        ok(await guest.delete("/api/auth/session"), 204)
    assert [each["id"] for each in (await owner.read(f"{route}/members"))["members"]] == [keeper.id]
