import pytest

from tests.unit.server.harness import NEW, keyed, ok, refusal

pytestmark = pytest.mark.anyio


async def remove(person, station):
    ok(await person.delete(station, headers=await person.lock(station)))


async def test_every_save_is_a_version_with_its_author_and_time(server, owner, member, station):
    server.now += 90
    await member.edit(station, text="Grün 🌿", set_aside=[{"title": "Verworfen"}])

    saved, lost, first = (await owner.read(f"{station}/history"))["versions"]
    assert saved["saved"] == {"name": member.name, "at": server.now, "mine": False}
    assert (saved["kind"], saved["content"]["text"]) == ("saved", "Grün 🌿")
    assert (lost["kind"], lost["content"]["title"]) == ("set_aside", "Verworfen")
    assert first["saved"] == {"name": owner.name, "at": server.now - 90, "mine": True}


async def test_the_routes_history_holds_only_its_own_fields(owner, route, station):
    etag = (await owner.get(route)).headers["etag"]
    ok(await owner.put(route, json={"title": "Neu"}, headers={"If-Match": etag}))
    history = await owner.read(f"{route}/history")
    assert [version["content"]["title"] for version in history["versions"]] == ["Neu", "Mühlenweg 🌾"]


async def test_pages_leave_nothing_out_and_repeat_nothing(owner, station):
    for number in range(20):
        await owner.edit(station, text=f"{number}", set_aside=[{"title": "x", "text": f"{number} lost"}] * 3)
    pages = [await owner.read(f"{station}/history")]
    while before := pages[-1]["more_before"]:
        pages.append(await owner.read(f"{station}/history", before=before))

    texts = [version["content"]["text"] for page in pages for version in page["versions"]]
    assert len(pages) == 3
    assert texts == [text for n in reversed(range(20)) for text in (f"{n}", *[f"{n} lost"] * 3)] + [""]


async def test_a_removed_station_comes_back_as_it_was_and_only_once(owner, member, route, station):
    await owner.edit(station, text="Zuletzt")
    before = await owner.station(station)
    await remove(owner, station)
    (removal,) = (await member.read(f"{route}/removed"))["versions"]
    assert (removal["station_id"], removal["content"]["text"]) == (before["id"], "Zuletzt")

    key = keyed()
    receipt = ok(await member.post(f"{station}/restore", headers=key))
    assert (await owner.station(station))["fingerprint"] == before["fingerprint"] == receipt["fingerprint"]
    assert (await owner.read(f"{route}/removed"))["versions"] == []
    assert (await owner.read("/api/routes"))[0]["station_count"] == 1
    assert refusal(await member.post(f"{station}/restore")) == (412, "stale")

    await remove(owner, station)
    assert ok(await member.post(f"{station}/restore", headers=key)) == receipt
    assert refusal(await owner.put(station, json={"title": "x"}, headers=NEW)) == (410, "station_removed")


async def test_history_needs_access_and_bringing_back_needs_an_editor(server, owner, route, station):
    await remove(owner, station)
    stranger, viewer = await server.guest(), await server.viewer(owner, route)
    for url in (f"{route}/history", f"{route}/removed", f"{station}/history"):
        assert refusal(await stranger.get(url)) == (404, "not_found")
        assert (await viewer.read(url))["versions"]
    assert refusal(await viewer.post(f"{station}/restore")) == (403, "forbidden")
