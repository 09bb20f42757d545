from io import BytesIO

import pytest
from PIL import Image

from tests.unit.server import files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import DAY, NEW, keyed, new_id, ok, refusal, resource, until
from tests.unit.server.publishing import SUBMISSION, decide, publish, submit
from trailkeep.publishing import deciding, walks
from trailkeep_core.problems import Problem

pytestmark = pytest.mark.anyio

ORIGIN = "http://walks.test"


@pytest.fixture
async def station(owner, route):
    return await owner.new_station(route, position=[8, 50])


@pytest.fixture
async def moderator(server):
    return await server.account("Mia", "moderator")


async def public(server, name):
    try:
        return await server.write(lambda tx: walks.public(tx, name))
    except Problem:
        return None


async def test_a_submission_needs_placed_stations_consent_and_the_version_that_was_seen(server, owner, route):
    async def attempt(**fields):
        return await owner.put(f"{route}/submission", json=SUBMISSION | fields)

    assert refusal(await attempt()) == (422, "no_stations")
    station = await owner.new_station(route)
    assert (await attempt()).json()["facts"] == {"titles": "Alte Brücke 🌉"}
    seen = (await owner.read(route))["version"]
    await owner.edit(station, position=[8, 50])
    assert refusal(await attempt(version=seen)) == (412, "changed_since_preview")
    assert refusal(await attempt(has_consent=False)) == (422, "consent_missing")
    assert refusal(await attempt(credit="x" * 201)) == (422, "credit_too_long")
    await owner.lock(station, sending=True)
    assert refusal(await attempt()) == (423, "send_under_way")
    server.now += 30
    key = keyed()
    for _ in range(2):
        ok(await owner.put(f"{route}/submission", json=SUBMISSION | {"version": seen + 1}, headers=key), 204)
    assert refusal(await attempt()) == (403, "under_review")


async def test_the_draft_is_read_only_from_submission_until_the_next_edition(
    server, owner, member, route, station, moderator
):
    held = await member.lock(station)

    async def refusals():
        revision = {"If-Match": (await owner.read(route))["revision"]}
        return {
            refusal(answer)
            for answer in (
                await member.put(station, json={"title": "Neu"}, headers=held),
                await owner.post(f"{station}/lock"),
                await owner.put(f"{route}/stations/{new_id()}", json={"title": "Neu"}, headers=NEW),
                await owner.put(route, json={"title": "Neu"}, headers=revision),
            )
        }

    recalled = await submit(server, owner, route)
    assert await refusals() == {(403, "under_review")}
    ok(await owner.delete(f"{route}/submission"), 204)
    await member.edit(station, title="Brücke")
    edition = await submit(server, owner, route)
    with pytest.raises(Problem, match="not_submitted"):
        await decide(server, moderator, deciding.approve, recalled, None)
    with pytest.raises(Problem, match="not_found"):
        await decide(server, owner, deciding.approve, edition, None)
    await decide(server, moderator, deciding.approve, edition, None)
    assert await refusals() == {(403, "route_published")}

    ok(await owner.post(f"{route}/next_edition"), 204)
    await member.edit(station, title="Geheim")
    assert [stop.content.title for stop in (await public(server, "muehlenweg")).stops] == ["Brücke"]
    assert await moderator.role(route) is None


async def test_both_sides_are_told_and_the_decision_is_logged(server, post, moderator):
    anna = await server.account("Anna")
    route = await anna.new_route()
    await anna.new_station(route, position=[8, 50])
    edition = await submit(server, anna, route)
    assert (await post.next("mia@example.org")).link == f"{ORIGIN}/moderation/editions/{edition}"
    with pytest.raises(Problem, match="reason_invalid"):
        await decide(server, moderator, deciding.send_back, edition, " ", ORIGIN)
    await decide(server, moderator, deciding.send_back, edition, "Foto <b>unscharf</b>", ORIGIN)
    assert "Foto <b>unscharf</b>" in (await post.next("anna@example.org")).text
    head = await anna.read(route)
    assert (head["stage"], head["publication"]["returned"]) == ("draft", "Foto <b>unscharf</b>")

    await decide(server, moderator, deciding.approve, await submit(server, anna, route), ORIGIN)
    assert (await post.next("anna@example.org")).link == f"{ORIGIN}/walks/muehlenweg"
    assert sorted(server.sql("SELECT action FROM audit_log")) == [("walk_approved",), ("walk_returned",)]


async def test_addresses_outlast_editions_withdrawal_and_the_trash(server, owner, route, station):
    removed = await owner.new_station(route, position=[8, 51])
    name = await publish(server, owner, route)
    first, second = (stop.short for stop in (await public(server, name)).stops)
    ok(await owner.delete(f"{route}/publication"), 204)
    assert await public(server, name) is None

    ok(await owner.delete(removed, headers=await owner.lock(removed)))
    ok(
        await owner.put(
            route, json={"title": "Anders"}, headers={"If-Match": (await owner.read(route))["revision"]}
        )
    )
    assert await publish(server, owner, route) == name
    walk = await public(server, name)
    assert (walk.number, walk.content.title, [stop.short for stop in walk.stops]) == (2, "Anders", [first])
    assert await server.write(lambda tx: walks.name_behind(tx, second)) == name

    ok(await owner.delete(resource(route)), 204)
    assert await public(server, name) is None
    ok(await owner.post(f"/api/trash/{route[-36:]}/restore"), 204)
    ok(await owner.post(f"{route}/next_edition"), 204)
    assert (await owner.read(route))["lapses_at"] is None
    twin = await owner.new_route()
    await owner.new_station(twin, position=[8, 50])
    assert await publish(server, owner, twin) == f"{name}-2"
    server.now += 400 * DAY
    await server.restart()
    assert await public(server, name) == walk


async def test_a_deleted_walks_address_is_never_given_to_another(server, owner, route, station):
    name = await publish(server, owner, route)
    assert (await server.visitor().get(f"/walks/{name}")).status_code == 200
    ok(await owner.delete(resource(route)), 204)
    ok(await owner.delete(f"/api/trash/{route[-36:]}"), 204)
    twin = await owner.new_route()
    await owner.new_station(twin, title="Wehr", position=[8, 50])
    other = await publish(server, owner, twin)
    assert "Wehr" in (await server.visitor().get(f"/walks/{other}")).text
    assert (await server.visitor().get(f"/walks/{name}")).status_code == 404


async def test_an_erased_file_leaves_editions_history_and_disk_and_cannot_come_back(
    server, owner, route, station, moderator
):
    kept, erased = [await files.upload(owner, route, files.photo(seed)) for seed in (1, 2)]
    photos = [{"sha256": erased, "caption": "Jörg"}, {"sha256": kept}]
    await owner.edit(station, photos=photos, set_aside=[{"title": "Alt", "photos": photos}])
    edition = await submit(server, owner, route)
    await decide(server, moderator, deciding.approve, edition, None)
    ok(await owner.post(f"{route}/next_edition"), 204)
    secret = await files.upload(owner, route, files.photo(3))
    with pytest.raises(Problem, match="not_found"):
        await decide(server, moderator, deciding.erase_file, edition, secret, "Weil", None)
    assert (await owner.get(f"{route}/media/{erased}")).status_code == 200

    before = await owner.station(station)
    await decide(server, moderator, deciding.erase_file, edition, erased, "Keine Einwilligung", None)
    assert (await public(server, "muehlenweg")).files() == {kept}
    assert (await owner.read(route))["publication"]["erased"] == "Keine Einwilligung"
    assert (await owner.station(station))["fingerprint"] != before["fingerprint"]
    assert refusal(await owner.get(f"{route}/media/{erased}")) == (404, "not_found")
    await until(
        lambda: not list(server.settings.data.rglob(f"{erased}*")) and not server.sql("SELECT * FROM jobs")
    )
    assert [line.split()[0] for line in server.dump().splitlines() if erased in line or "Jörg" in line] == [
        "erased_files"
    ]

    held = await owner.lock(station)
    assert refusal(await owner.put(station, json={"title": "A", "photos": photos}, headers=held)) == (
        410,
        "file_erased",
    )
    ok(
        await owner.put(
            station, json={"title": "A", "set_aside": [{"title": "B", "photos": photos}]}, headers=held
        )
    )
    for _ in range(2):
        ok(await owner.delete(f"{route}/media/{kept}"), 204)
    assert (await public(server, "muehlenweg")).files() == set()
    await until(lambda: not server.sql("SELECT * FROM jobs"))
    await succeed(server.settings, "check")


async def test_a_copy_has_the_public_state_with_credit_and_no_original_file(server, owner):
    route = await owner.new_route(path=[[(8, 50), (8.1, 50, 120)]])
    exif = Image.Exif()
    exif[0x013B] = "Jürgens Kamera".encode()
    photo = await files.upload(owner, route, files.encoded(Image.new("RGB", (40, 30)), exif=exif))
    sound = await files.upload(owner, route, files.recording())
    media = {"photos": [{"sha256": photo, "caption": "Tür"}], "recordings": [{"sha256": sound}]}
    station = await owner.new_station(route, position=[8, 50], **media)
    copies = f"/api/walks/{await publish(server, owner, route)}/copies"
    ok(await owner.post(f"{route}/next_edition"), 204)
    await owner.edit(station, title="Geheim")

    guest = await server.guest()
    copied = ok(await guest.post(copies))
    assert ok(await guest.post(copies)) == copied
    copy = await guest.read(f"/api/routes/{copied['route_id']}")
    assert (copy["stage"], copy["path"]) == ("draft", [[[8, 50], [8.1, 50, 120]]])
    assert (copy["publication"]["live"], copy["publication"]["based_on"]["credit"]) == (False, "Klasse 4ä")
    [stop] = copy["stations"]
    assert (stop["title"], stop["photos"][0]["caption"]) == ("Alte Brücke 🌉", "Tür")
    served = await guest.get(f"/api/routes/{copy['id']}/media/{stop['photos'][0]['sha256']}")
    assert Image.open(BytesIO(served.content)).size == (40, 30)
    stored = [path.read_bytes() for path in (server.settings.data / "files" / copy["id"]).iterdir()]
    assert (len(stored), any(b"rgens" in each for each in stored)) == (2, False)

    ok(await owner.put(f"{route}/publication", json={"allow_copies": False}), 204)
    assert refusal(await (await server.guest()).post(copies)) == (403, "copies_forbidden")
    await succeed(server.settings, "check")


async def test_only_an_admin_gives_a_published_route_a_new_owner(server, owner, route, station, moderator):
    admin, anna = await server.account("Olga", "admin"), await server.account("Anna")
    edition = await submit(server, owner, route)
    with pytest.raises(Problem, match="not_found"):
        await decide(server, admin, deciding.give_new_owner, edition, "anna@example.org")
    await decide(server, moderator, deciding.approve, edition, None)
    with pytest.raises(Problem, match="not_found"):
        await decide(server, moderator, deciding.give_new_owner, edition, "anna@example.org")
    viewer, token = await server.viewer(owner, route), await owner.link(route, "viewer")
    ok(await owner.choose(route))
    await decide(server, admin, deciding.give_new_owner, edition, "Anna@example.org")
    assert (refusal(await owner.redeem(token)), (await owner.join()).status_code) == (
        (404, "link_wrong"),
        202,
    )
    assert await viewer.role(route) == "viewer"
    assert (await anna.role(route), await owner.role(route)) == ("owner", None)
    await decide(server, moderator, deciding.withdraw, edition, "Weg gesperrt", None)
    assert (await public(server, "muehlenweg"), (await anna.read(route))["publication"]["withdrawn"]) == (
        None,
        "Weg gesperrt",
    )
