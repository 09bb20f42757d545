import asyncio
import json
import tracemalloc
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.unit.server import files
from tests.unit.server.harness import HOUR, ok, refusal, resource
from tests.unit.server.pages import done
from trailkeep.accounts import exporting
from trailkeep_core.formats.recognising import read_route

pytestmark = pytest.mark.anyio


async def exported(browser):
    answer = await browser.get("/api/me/export")
    assert (answer.status_code, answer.headers["content-type"]) == (200, "application/zip")
    return unpacked(answer.content)


def unpacked(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def history(entries):
    pages = (json.loads(data) for name, data in sorted(entries.items()) if "/history/0" in name)
    return [version for page in pages for version in page]


async def test_an_owned_route_imports_again_and_has_its_whole_history(
    server, owner, member, route, station, original, monkeypatch
):
    monkeypatch.setattr(exporting, "PAGE", 3)
    own, earlier = files.photo(1), files.photo(2)
    for photo in (earlier, own):
        photos = [
            {"sha256": original.name},
            {"sha256": await files.upload(owner, route, photo), "caption": "Tür"},
        ]
        await owner.edit(station, photos=photos)
    served = (await owner.get(f"{route}/media/{original.name}")).content
    ok(await owner.delete(resource(route)), 204)
    entries, folder = await exported(owner), f"routes/Weg {route[-36:]}/"
    reading, inside = (
        read_route(BytesIO(entries[folder + "route.zip"])),
        unpacked(entries[folder + "route.zip"]),
    )
    [point] = reading.points
    assert (reading.title, len(reading.path[0]), point.text) == ("Weg", 2, 'Grün 🌿\n\n"Tür"')
    assert [(inside[each.file], each.words) for each in point.attachments] == [(served, ""), (own, "Tür")]
    about = json.loads(entries[folder + "about.json"])
    assert about["trashed_at"] == server.now
    assert entries[folder + about["files"][files.digest(earlier)]] == earlier
    versions = history(entries)
    assert [each["version"] for each in versions] == [
        v for (v,) in server.sql("SELECT version FROM versions ORDER BY 1")
    ]
    assert {each["author"] for each in versions} == {owner.name, member.name}
    assert sum("/history/paths/" in name for name in entries) == 1


async def test_of_someone_elses_route_only_ones_own_versions_and_files_go_in(
    owner, member, route, station, original
):
    await owner.edit(
        station, text="Geheim", photos=[{"sha256": await files.upload(owner, route, files.photo(1))}]
    )
    ok(await member.post(resource(route) + "/leave"), 204)
    entries, folder = await exported(member), f"in-other-routes/{route[-36:]}/"
    photo = f"{folder}history/files/{original.name}.png"
    assert set(entries) == {"account.json", folder + "about.json", folder + "history/0001.json", photo}
    assert entries[photo] == original.read_bytes()
    assert [(each["kind"], each["mine"]) for each in history(entries)] == [
        ("saved", True),
        ("set_aside", True),
    ]


async def test_the_account_is_described_without_any_secret(server):
    server.sql("INSERT INTO organisations VALUES ('o', 'Verein', 0)")
    ada, ben = await server.account("Ada", "admin", "o"), await server.account("Ben", organisation="o")
    ok(await ada.put("/api/me/password", json={"password": "lang genug, oder?"}))
    route = await ada.new_route()
    shares = resource(route)
    link = ok(await ada.put(f"{shares}/links/viewer", json={}))["url"]
    ok(await ada.put(f"{shares}/people/{ben.id}", json={"role": "editor"}), 204)
    assert (await ada.put(f"/api/teams/{ben.id}", json={"name": "Vorstand"})).is_success
    done(await ada.post("/admin/users", data={"email": "neu@example.org"}))
    entries = await exported(ada)
    mine, about = (
        json.loads(next(data for name, data in entries.items() if name.endswith(end)))
        for end in ("account.json", "about.json")
    )
    assert [mine["profile"][key] for key in ("email", "organisation", "has_password")] == [
        "ada@example.org",
        "Verein",
        True,
    ]
    assert (len(mine["sessions"]), mine["teams"][0]["name"], mine["staff_actions"][0]["by_me"]) == (
        1,
        "Vorstand",
        True,
    )
    assert (about["people"][0]["name"], about["links"]) == ("Ben", [{"role": "viewer", "ends_at": None}])
    assert json.loads((await exported(ben))["account.json"])["shared_with_me"][0]["source"] == "direct"
    secrets = server.sql(
        "SELECT secret_hash FROM sessions UNION SELECT password_hash FROM users "
        "UNION SELECT token_hash FROM links UNION SELECT id FROM links"
    )
    text = b"".join(entries.values()).decode("latin-1")
    assert not [each for (each,) in [*secrets, (link[-43:],), ("neu@",), ("ben@",)] if each and each in text]


async def test_a_lost_file_is_marked_and_keeps_nothing_else_back(owner, route, original):
    original.unlink()
    entries, folder = await exported(owner), f"routes/Weg {route[-36:]}/"
    assert json.loads(entries[folder + "about.json"])["files"] == {original.name: None}
    assert b"(missing)" in unpacked(entries[folder + "route.zip"])["route.txt"]


async def test_exports_need_a_session_and_are_limited(server, owner):
    assert refusal(await server.visitor().get("/api/me/export")) == (401, "no_session")
    for _ in range(5):
        assert set(await exported(owner)) == {"account.json"}
    assert refusal(await owner.get("/api/me/export")) == (429, "too_many_requests")
    server.now += HOUR
    await exported(owner)


async def test_media_are_streamed_and_not_held(server, owner, route, station):
    sha256 = await files.upload(owner, route, files.photo())
    await owner.edit(station, photos=[{"sha256": sha256}])
    with (server.settings.data / "files" / route[-36:] / sha256).open("ab") as file:
        file.truncate(40_000_000)
    sent, ended = 0, asyncio.Event()

    async def receive():
        await ended.wait()
        return {"type": "http.disconnect"}

    async def send(message):
        nonlocal sent
        sent += len(message.get("body", b""))
        if message.get("more_body") is False:
            ended.set()

    cookie = f"trailkeep_session={owner.cookies['trailkeep_session']}".encode()
    scope = {"type": "http", "scheme": "http", "method": "GET", "path": "/api/me/export", "query_string": b""}
    tracemalloc.start()
    try:
        await server.app(scope | {"headers": [(b"cookie", cookie)]}, receive, send)
        assert sent > 40_000_000 > 8 * tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
