import pytest
from playwright.sync_api import expect

from tests.e2e import files
from tests.e2e.files import STATIONS
from tests.e2e.situations import change_offline, leave_space

MILL, LIME, TOWER = STATIONS


def test_a_change_to_a_removed_station_stays_and_becomes_a_station_only_by_choice(group):
    owner, phone = group.owner, group.phone
    change_offline(group)
    owner.edit(group.route, MILL)
    owner.press("Remove station")
    owner.answer("Remove")
    owner.send()

    phone.regain_signal()
    phone.press("Send all")
    phone.sees("This station was removed from the route")
    phone.sees("Im Funkloch")
    phone.sees_photo()
    assert [station["title"] for station in owner.api(f"routes/{group.route}")["stations"]] == [LIME, TOWER]

    phone.press("Make it a new station")
    phone.press("Send")
    phone.sees("Nothing is waiting")
    station = owner.station(group.route, MILL)
    assert (station["text"], len(station["photos"])) == ("Im Funkloch", 1)


def test_after_access_is_lost_a_change_stays_readable_and_can_be_copied_into_a_draft(group):
    owner, phone = group.owner, group.phone
    change_offline(group)
    owner.follow("Group and code")
    owner.answer("Close group")
    owner.page.get_by_role("dialog", name="Close the group?").get_by_role(
        "button", name="Close group"
    ).click()
    expect(owner.page.locator(".badge.shared")).to_be_visible()

    phone.regain_signal()
    phone.page.reload()
    phone.unsent()
    phone.sees("You no longer have access")
    phone.sees("Im Funkloch")
    phone.press("Copy into a draft")
    phone.answer("A new draft")
    phone.sees("Only on this device")
    draft = phone.route_id

    phone.unsent()
    phone.press("Discard")
    phone.answer("Cancel")
    phone.sees("Im Funkloch")
    phone.press("Discard")
    phone.answer("Discard")
    phone.sees("Nothing is waiting")
    phone.open_station(draft, MILL)
    phone.sees_photo()


@pytest.mark.parametrize("space", [0, 2_000_000])
def test_with_storage_full_the_form_says_so_stays_open_and_can_still_send(owner, space):
    route = owner.route_id
    leave_space(owner, space)
    owner.edit(route, MILL)
    owner.field("Text").fill("Noch Platz")
    owner.add_photo(files.photo(size=(2000, 1500), name="large.png"))

    owner.sees("Not kept. This device’s storage is full.")
    owner.does_not_see("Kept on this device")
    owner.press("Send later")
    expect(owner.field("Text")).to_have_value("Noch Platz")
    owner.leave_form("Send now")
    station = owner.station(route, MILL)
    assert (station["text"], len(station["photos"])) == ("Noch Platz", 1)


def test_what_storage_refused_is_kept_once_there_is_space(owner):
    route = owner.route_id
    make_space = leave_space(owner, 2_000_000)
    owner.edit(route, MILL)
    owner.add_photo(files.photo(size=(2000, 1500), name="large.png"))
    owner.sees("Not kept.")
    make_space()
    owner.write("Text", "Wieder Platz")

    owner.page.reload()
    owner.sees_photo(2000)
    owner.unsent()
    owner.sees("Trailkeep uses")


@pytest.mark.parametrize("new", [False, True])
def test_a_save_whose_answer_was_lost_is_neither_repeated_nor_in_conflict_with_itself(owner, new):
    route = owner.route_id
    owner.ready_for_offline()
    owner.press("Add station") if new else owner.edit(route, MILL)
    owner.write("Title", "Einmal")
    version = owner.api(f"routes/{route}")["version"]
    owner.link.lose_answer_to = b"PUT "
    owner.press("Send")
    owner.sees("Waiting for signal")
    assert owner.station(route, "Einmal")["version"] == version + 1
    owner.write("Text", "Danach getippt")
    owner.kill()

    owner.link.restore()
    owner.start()
    owner.press("Send all")
    owner.sees("1 change is on the server")
    station = owner.station(route, "Einmal")
    assert (station["text"], station["version"]) == ("Danach getippt", version + 2)


def test_a_send_rides_out_cuts_and_resumes_its_upload(owner):
    route = owner.route_id
    photo = files.photo(size=(1200, 1000), name="large.png")
    owner.edit(route, MILL)
    owner.add_photo(photo)
    owner.link.cut_every = 1_000_000  # Starting again from zero would never get there.
    owner.send()
    assert len(owner.station(route, MILL)["photos"]) == 1


def test_a_stalled_send_shows_progress_and_can_be_stopped(owner):
    route = owner.route_id
    owner.edit(route, MILL)
    owner.write("Text", "Halb")
    owner.add_photo(files.photo(size=(1200, 1000), name="large.png"))
    owner.link.stall_at = owner.link.sent + 500_000
    owner.press("Send")
    owner.sees("/ 3.6 MB")
    owner.press("Stop")
    expect(owner.button("Send")).to_be_enabled()
    assert owner.station(route, MILL)["text"].startswith("The wheel")

    owner.link.restore()
    owner.send()
    assert owner.station(route, MILL)["text"] == "Halb"


def test_order_position_and_file_removal_are_kept_and_sent(owner):
    route = owner.route_id
    owner.edit(route, TOWER)
    owner.add_photo(files.photo(1))
    owner.add_photo(files.photo(2))
    owner.send()
    before = owner.station(route, TOWER)

    owner.follow("Edit")
    owner.page.get_by_label("Place in the route").select_option("1")
    owner.press("Remove Photo 1")
    owner.answer("Remove")
    owner.press("Place on map")
    owner.page.locator(".map-canvas").click(position={"x": 120, "y": 120})
    owner.kept()
    owner.page.reload()
    owner.send()

    first, *others = owner.api(f"routes/{route}")["stations"]
    assert [station["title"] for station in others] == [MILL, LIME]
    assert first["photos"] == before["photos"][1:]
    assert first["position"] != before["position"]
