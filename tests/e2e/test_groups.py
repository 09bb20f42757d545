import re

from playwright.sync_api import expect

from tests.e2e import files
from tests.e2e.files import STATIONS
from tests.e2e.people import PHONE


def wheels(person):
    return [
        int(wheel.get_attribute("aria-valuenow")) for wheel in person.page.get_by_role("spinbutton").all()
    ]


def test_local_work_and_a_cancelled_chooser_set_no_cookie_and_write_nothing(arrive):
    person = arrive()
    writes = []
    person.context.on("request", lambda request: request.method == "GET" or writes.append(request.url))
    person.import_route()
    person.edit(person.route_id, STATIONS[0])
    person.add_photo(files.photo())
    person.leave_form("Done")

    person.follow("Share")
    expect(person.page.locator(".inventory li")).to_contain_text(
        ["Path of", "3 stations", "1 photo", "0 rec", "kB"]
    )
    person.answer("Agree and choose a code")
    person.answer("Cancel")
    assert (writes, person.context.cookies()) == ([], [])

    person.start_group([0, 0, 0, 0, 0])
    assert writes
    assert [cookie["httpOnly"] for cookie in person.context.cookies()] == [True]
    person.follow("Trailkeep: All routes")
    expect(person.page.get_by_role("region", name="Mine").get_by_role("link")).to_have_count(2)
    person.page.get_by_role("link", name="Only on this device").click()
    person.follow("Open the shared copy")
    person.sees("Group, on the server")


def test_wheels_turn_by_key_swipe_and_paste_and_fit_the_narrowest_phone(arrive):
    phone = arrive(PHONE, viewport={"width": 320, "height": 640})
    phone.follow("Join a group")
    boxes = [phone.page.get_by_role("spinbutton").nth(n).bounding_box() for n in range(5)]
    assert len({box["y"] for box in boxes}) == 1
    assert boxes[0]["x"] >= 0
    assert boxes[4]["x"] + boxes[4]["width"] <= 320

    phone.page.get_by_role("spinbutton").first.press("ArrowDown")
    box = boxes[1]
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch = phone.context.new_cdp_session(phone.page)
    for kind, down in (
        ("touchStart", 0),
        ("touchMove", 20),
        ("touchMove", box["height"] / 3),
        ("touchEnd", None),
    ):
        points = [] if down is None else [{"x": x, "y": y + down}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(phone.page.get_by_role("spinbutton").nth(1)).to_have_attribute("aria-valuenow", "1")
    assert wheels(phone) == [8, 1, 0, 0, 0]

    phone.context.grant_permissions(["clipboard-read", "clipboard-write"])
    phone.page.evaluate("text => navigator.clipboard.writeText(text)", "Unser Code: ⛏\ufe0f☂🐌🐌🍄")
    phone.page.keyboard.press("Control+V")
    expect(phone.page.get_by_role("spinbutton").first).to_have_attribute("aria-valuetext", "Pickaxe")
    assert wheels(phone) == [3, 8, 7, 7, 0]

    phone.answer("Join")
    phone.sees("No group is open with this code")
    assert wheels(phone) == [3, 8, 7, 7, 0]


def test_the_code_counts_down_lapses_and_is_revived(owner, arrive, server, code):
    owner.follow("Group and code")
    timer = owner.page.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"59:\d\d"))
    expect(owner.page.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    server.advance(45 * 60)
    expect(timer).to_have_text(re.compile(r"14:\d\d"))
    server.advance(20 * 60)
    owner.answer("Open it for another hour")
    expect(timer).to_have_text(re.compile(r"59:\d\d"))

    server.advance(30 * 60)
    expect(timer).to_have_text(re.compile(r"29:\d\d"))
    phone = arrive(PHONE)
    phone.go("join/" + "".join(map(str, code)))
    phone.answer("Join")
    expect(timer).to_have_text(re.compile(r"59:\d\d"))
    owner.sees("1 member")


def test_a_held_code_is_refused_and_choosing_again_makes_no_second_copy(owner, arrive, code):
    other = arrive()
    other.import_route()
    other.follow("Share")
    other.answer("Agree and choose a code")
    other.turn_wheels(code)
    other.answer("Use this code")
    other.sees("Another group has this code")
    other.turn_wheels([2, *code[1:]])
    other.answer("Use this code")
    other.answer("Start editing")
    assert [listing["station_count"] for listing in other.api("routes")] == [3]


def test_a_removed_member_waits_at_the_door_until_the_owner_lets_them_in(group, code):
    owner, phone = group.owner, group.phone
    owner.follow("Group and code")
    owner.answer("Remove Pia")
    owner.answer("Remove")
    phone.sees("You no longer have access")

    phone.join(code, "Pia")
    phone.sees("You are at the door")
    owner.answer("Let in")
    phone.sees("Group, on the server")


def test_a_local_drafts_stations_join_a_shared_route_in_one_step(group):
    phone = group.phone
    phone.go("")
    phone.press("New route")
    phone.field("Title").fill("Notizen")
    phone.answer("Create draft")
    phone.press("Add station")
    phone.write("Title", "Ohne GPS")
    phone.leave_form("Done")
    phone.follow("Back")
    phone.use_tool("Add stations to a shared route")
    phone.answer("Mühlenweg")
    phone.answer("Add and send")

    expect(group.owner.page.locator(".station-name")).to_have_text([*STATIONS, "Ohne GPS"])
    assert group.owner.station(group.route, "Ohne GPS")["position"] is None


def test_the_owner_sees_unsent_work_pauses_editing_and_is_warned_before_closing(group):
    owner, phone = group.owner, group.phone
    phone.edit(group.route, "Alte Mühle")
    phone.write("Text", "Noch nicht fertig")
    owner.follow("Group and code")
    expect(owner.page.get_by_role("listitem").filter(has_text="Pia").last).to_contain_text("1 unsent change")

    owner.page.get_by_role("radio", name="pause editing").check()
    phone.sees("The owner has paused editing. What you entered stays")
    phone.leave_form("Done")
    expect(phone.page.get_by_role("link", name="Edit", exact=True)).to_have_count(0)

    owner.page.get_by_role("radio", name="Only the stations that they made").check()
    phone.go(f"routes/{group.route}")
    phone.press("Add station")
    phone.write("Title", "Pias Bank")
    phone.send()
    expect(phone.page.get_by_role("link", name="Edit", exact=True)).to_be_visible()

    owner.answer("Close group")
    owner.sees("Unsent changes were last reported by: Pia (")
