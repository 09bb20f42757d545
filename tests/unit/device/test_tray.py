import pytest

from tests.unit.device.dropping import drop
from tests.unit.device.rescuing import carry_over, write_rescue
from tests.unit.device.world import Phone, Window, refusal
from tests.unit.server.files import digest, photo, recording
from tests.unit.server.harness import CODE
from trailkeep_core import limits
from trailkeep_device import drafts
from trailkeep_device.tray import Placement

pytestmark = pytest.mark.anyio

ONE, TWO, THREE = map(photo, range(3))
HERE, THERE = (8.0, 50.0), (8.0, 50.01)


def place(window, route, station, *bodies):
    return window.place_files(route, [Placement(list(map(digest, bodies)), station)])


async def counts(window):
    return {tray.route_id: tray.files for tray in await window.trays()}


@pytest.fixture
async def draft(anna):
    draft = await anna.create_draft("Waldweg")
    await drop(anna, draft, ONE, HERE)
    return draft


async def test_a_tray_outlasts_a_crash_and_a_sweep_and_its_files_go_with_their_removal(anna, draft):
    anna = await anna.crash()
    await anna.sweep_files()
    assert (await counts(anna), len(anna.disk.files)) == ({draft: 1}, 2)
    await anna.remove_from_tray(draft, [digest(ONE)])
    assert (await counts(anna), anna.disk.files) == ({}, {})


async def test_groups_become_stations_at_their_photos_places(anna, draft):
    await drop(anna, draft, TWO, THERE, at=60)
    await drop(anna, draft, recording(), at=80, kind="recording")
    assert len(await anna.tray(draft, "time")) == 1
    placements = [Placement([item.sha256 for item in g.items], None) for g in await anna.tray(draft, "place")]
    assert [await anna.place_files(draft, placements) for _ in range(2)] == [2, 0]
    assert [(s.title, s.position, s.photos, s.recordings) for s in (await anna.route(draft)).stations] == [
        ("Station 1", HERE, 1, 0),
        ("Station 2", THERE, 1, 1),
    ]
    assert (await counts(anna), len(anna.disk.files)) == ({}, 3)


async def test_a_file_that_the_tray_or_a_station_has_is_kept_once(anna, draft):
    assert not await drop(anna, draft, ONE)
    await place(anna, draft, None, ONE)
    assert not await drop(anna, draft, ONE)
    assert await counts(anna) == {}


async def test_files_join_a_nearby_shared_station_on_top_of_unsent_input(walk, ben):
    await ben.change(*walk.at, text="Neu", position=HERE, photos=[ONE])
    await drop(ben, walk.route, TWO, (8.0002, 50.0))
    await drop(ben, walk.route, THREE, THERE)
    assert {group.nearby for group in await ben.tray(walk.route, "place")} == {walk.station, None}
    await place(ben, *walk.at, TWO)
    await place(ben, walk.route, None, THREE)
    assert await walk.values("text") == ["Alt"]
    assert await ben.outcomes() == [None, None]
    assert await walk.values("text") == ["Neu", ""]
    assert await walk.values("position") == [list(HERE), list(THERE)]
    assert list(map(len, await walk.values("photos"))) == [2, 1]


async def test_a_station_that_is_open_in_a_form_takes_no_files(walk, anna, draft):
    await place(anna, draft, None, ONE)
    for route, station in (walk.at, (draft, (await anna.route(draft)).stations[0].id)):
        await drop(anna, route, TWO)
        await anna.sibling().open_form(route, station)
        assert (await refusal(place(anna, route, station, TWO))).code == "open_elsewhere"
        assert (await counts(anna))[route] == 1


async def test_files_queue_behind_a_frozen_write(walk, ben):
    await drop(ben, walk.route, ONE)
    ben.link.online = False
    station = (await ben.add(walk.route, text="Neu")).station_id
    await ben.send_and_give_up()
    (before,) = (await ben.device.records.all(drafts.OUTBOX)).values()
    await place(ben, walk.route, station, ONE)
    (after,) = (await ben.device.records.all(drafts.OUTBOX)).values()
    assert before.frozen and after.frozen == before.frozen
    await ben.regain_signal()
    assert await ben.outcomes() == [None]
    assert list(map(len, await walk.values("photos"))) == [0, 1]


async def test_a_recording_that_a_crash_cut_short_does_not_undo_the_files_that_joined(anna, draft):
    station = (await anna.add(draft, text="Alt")).station_id
    anna.disk.takes[await anna.begin_take((await anna.open_form(draft, station)).id)] = [recording()]
    anna = await anna.crash()
    await place(anna, draft, station, ONE)
    await anna.tidy()
    assert [(s.photos, s.recordings) for s in (await anna.route(draft)).stations] == [(1, 1)]


@pytest.mark.parametrize(("limit", "code"), [("FILES_PER_STATION", "files"), ("STATIONS", "stations")])
async def test_past_a_limit_nothing_leaves_the_tray(anna, draft, monkeypatch, limit, code):
    await drop(anna, draft, TWO)
    await drop(anna, draft, THREE)
    monkeypatch.setattr(limits, limit, 1)
    placements = [Placement([digest(ONE)], None), Placement([digest(TWO), digest(THREE)], None)]
    assert (await refusal(anna.place_files(draft, placements))).code == f"too_many_{code}"
    assert (await counts(anna), (await anna.route(draft)).stations) == ({draft: 3}, [])


@pytest.mark.parametrize(
    ("editing", "code"), [("paused", "editing_paused"), ("own_stations", "not_your_station")]
)
async def test_the_owners_limits_hold_for_the_tray(walk, anna, ben, editing, code):
    await anna.set_editing(walk.route, editing)
    await ben.refresh(walk.route)
    await drop(ben, walk.route, ONE)
    assert (await refusal(place(ben, *walk.at, ONE))).code == code


async def test_a_file_that_storage_refuses_is_not_held_in_memory(anna, draft):
    anna.disk.fill()
    assert (await refusal(drop(anna, draft, TWO))).code == "storage_full"
    assert (await counts(anna), await anna.storage.read_file(digest(TWO))) == ({draft: 1}, None)
    assert (await anna.status()).storage_failure is None


async def test_an_unkept_placement_stays_whole_when_another_window_stores_something(anna, draft):
    anna.disk.quota = 0
    await place(anna, draft, None, ONE)
    anna.disk.make_room()
    await drop(anna.sibling(), draft, TWO)
    await anna.route(draft)
    await anna.tidy()
    anna = await anna.crash()
    assert (await counts(anna), (await anna.route(draft)).stations[0].photo) == ({draft: 1}, digest(ONE))


async def test_the_tray_goes_along_into_a_group_and_is_not_sent(anna, draft):
    route = await anna.start_group(draft, CODE)
    assert await counts(anna) == {route: 1}
    assert not anna.phone.server.sql("SELECT * FROM files")


async def test_discarding_a_queued_copy_gives_its_tray_back_and_deleting_a_draft_does_not(anna, draft):
    await drafts.shared_copy(anna.device, draft)
    await anna.discard((await anna.outbox())[0].id)
    assert await counts(anna) == {draft: 1}
    await anna.delete_route(draft)
    assert (await counts(anna), anna.disk.files) == ({}, {})


async def test_the_tray_of_a_lost_route_can_move_into_a_draft(walk, anna, ben):
    await drop(ben, walk.route, ONE)
    await anna.close_group(walk.route)
    await ben.catch_up()
    assert (await refusal(place(ben, walk.route, None, ONE))).code == "access_lost"
    assert await place(ben, await ben.move_tray_to_draft(walk.route), None, ONE) == 1


async def test_a_rescue_file_brings_trays_once(server, walk, anna, draft):
    await drop(anna, walk.route, TWO)
    other = Window(Phone(server, "Other"))
    for expected in (2, 0):
        rescued = await carry_over(other.device, *write_rescue(anna.disk))
        assert (rescued.tray_files, rescued.missing_files) == (expected, 0)
    await other.sweep_files()
    assert (await counts(other), len(other.disk.files)) == ({draft: 1, walk.route: 1}, 4)
