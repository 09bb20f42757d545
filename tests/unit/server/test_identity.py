from base64 import urlsafe_b64decode
from hashlib import sha256

import pytest

from tests.unit.server.harness import (
    DAY,
    NEW,
    new_id,
    ok,
    refusal,
    running,
)
from trailkeep.storage.transaction import Transaction

pytestmark = pytest.mark.anyio


async def test_looking_around_sets_no_cookie_and_stores_nothing(server):
    before, visitor = server.dump(), server.visitor()
    assert await visitor.read("/api/me") is None
    assert await visitor.read("/api/routes") == []
    assert await visitor.read("/api/health") == {"status": "ok"}
    await visitor.read("/api/config")
    assert not visitor.cookies
    assert server.dump() == before


async def test_a_guest_is_made_only_once(owner):
    assert ok(await owner.post("/api/session")) == await owner.read("/api/me")
    assert (await owner.read("/api/me"))["id"] == owner.id


async def test_the_secret_is_only_in_a_guarded_cookie(server):
    visitor = server.visitor()
    answer = await visitor.post("/api/session")
    attributes = set(answer.headers["set-cookie"].lower().split("; ")[1:])
    assert attributes == {"httponly", "samesite=strict", f"max-age={365 * DAY}", "path=/"}
    [secret] = visitor.cookies.values()
    assert len(urlsafe_b64decode(secret + "=")) == 32
    assert secret not in answer.text + server.dump()
    assert sha256(secret.encode()).hexdigest() in server.dump()


async def test_the_cookie_is_secure_under_https(server):
    answer = await server.visitor(url="https://walks.test").post("/api/session")
    assert "Secure" in answer.headers["set-cookie"]


async def test_a_made_up_cookie_never_becomes_a_session(server):
    answer = await server.visitor().post("/api/session", headers={"Cookie": "trailkeep_session=chosen"})
    assert "chosen" not in answer.headers["set-cookie"]


async def test_use_renews_a_session_and_a_year_without_ends_it(server, owner, route):
    assert "set-cookie" not in (await owner.get(route)).headers
    for url in (route, "/api/me"):
        server.now += 364 * DAY
        assert "Max-Age" in (await owner.get(url)).headers["set-cookie"]
    server.now += 365 * DAY
    assert await owner.read("/api/me") is None
    assert refusal(await owner.get(route)) == (404, "not_found")


@pytest.mark.parametrize(
    ("wish", "is_german"),
    [("de-AT,en;q=0.5", True), ("fr, en;q=0.3, de;q=0.8", True), ("en,de", False), ("fr", False)],
)
async def test_a_guest_is_named_in_their_language(server, monkeypatch, wish, is_german):
    monkeypatch.setattr("random.choice", lambda options: options[0])
    person = ok(await server.visitor().post("/api/session", headers={"Accept-Language": wish}))
    assert person["name"] == ("Flinker Biber" if is_german else "Brave Badger")


async def test_a_new_name_and_colour_show_to_the_group(owner, member, route):
    ok(await member.put("/api/me", json={"name": "  Jürgen\n🦔 ", "colour": "plum"}))
    assert (await owner.read(f"{route}/members"))["members"] == [
        {"id": member.id, "name": "Jürgen 🦔", "colour": "plum", "mine": False, "devices": []}
    ]


@pytest.mark.parametrize("name", [" ", "ä" * 41])
async def test_a_name_has_to_fit(owner, name):
    assert refusal(await owner.put("/api/me", json={"name": name, "colour": "plum"})) == (422, "name_invalid")


async def test_creating_joining_and_the_profile_ask_for_a_session(server):
    visitor = server.visitor()
    for answer in (
        await visitor.put(f"/api/routes/{new_id()}", json={"title": "Weg"}, headers=NEW),
        await visitor.join(),
        await visitor.put("/api/me", json={"name": "Jörg", "colour": "moss"}),
    ):
        assert refusal(answer) == (401, "no_session")
    assert not visitor.cookies


async def test_one_address_cannot_make_guests_without_end(server, owner):
    server.sql(
        "WITH RECURSIVE n(i) AS (VALUES (2) UNION SELECT i + 1 FROM n WHERE i < 2000) "
        "INSERT INTO attempts SELECT rate, subject, at FROM attempts, n"
    )
    assert refusal(await server.visitor().post("/api/session")) == (429, "too_many_requests")
    ok(await owner.post("/api/session"))
    await server.guest("192.0.2.2")


async def test_asking_for_a_session_again_does_not_replace_the_cookie(owner):
    answer = await owner.post("/api/session")
    assert (ok(answer)["id"], "set-cookie" in answer.headers) == (owner.id, False)


async def test_a_write_whose_session_ends_under_it_is_refused_like_any_later_one(
    tmp_path, postgres, monkeypatch
):
    async with running(tmp_path, postgres) as server:
        owner, run = await server.guest(), Transaction.run
        station = await owner.new_station(await owner.new_route())

        def sign_out_first(tx, statement, **parameters):
            if "key_hash" in parameters:
                server.sql("DELETE FROM sessions")
            return run(tx, statement, **parameters)

        monkeypatch.setattr(Transaction, "run", sign_out_first)
        assert refusal(await owner.post(f"{station}/lock", json={})) == (404, "not_found")
