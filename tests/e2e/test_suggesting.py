"""Contributing and voting: on the public map, and from the app with no signal."""

import pytest
from playwright.sync_api import expect

from tests.browser import launch_options
from tests.e2e import files
from tests.e2e.people import DESKTOP, PHONE, Window

MARKUP = "<img src=x onerror=alert(1)><b>Bänke</b> 🦆"
AT_THE_POND = {"geolocation": {"longitude": 8.5, "latitude": 50.1}, "permissions": ["geolocation"]}
# What a browser lacks that is too old for the app.
OLD = """delete window.OffscreenCanvas; delete Navigator.prototype.locks; delete window.WebAssembly;
    delete Crypto.prototype.randomUUID; delete Array.prototype.at; delete Array.prototype.toSpliced;
    delete window.structuredClone; delete Object.hasOwn"""


class Visitor(Window):
    def __init__(self, browser, server, device):
        self.context = browser.new_context(**device, **AT_THE_POND, locale="en-GB", base_url=server.url)
        self.requests, self.errors, self.questions = [], [], []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.context.on("weberror", lambda failure: self.errors.append(failure.error.stack))
        super().__init__(self.context.new_page())
        self.page.on("dialog", lambda dialog: (self.questions.append(dialog.message), dialog.accept()))
        self.map = self.page.locator(".map-canvas")

    def open(self, title):
        self.page.goto("about:blank")
        self.page.goto("/map")
        self.page.get_by_role("link", name=title).first.click()
        expect(self.page.get_by_role("heading", name=title)).to_be_visible()

    def describe(self, title):
        self.page.get_by_label("Category").select_option(label="Idea")
        self.field("Title").fill(title)
        self.field("Your name (optional)").fill("Kim")

    def vote(self, before, after, *, marked):
        self.press(before)
        expect(self.button(after)).to_have_attribute("aria-pressed", str(marked).lower())


@pytest.fixture
def visit(playwright, server):
    visitors = []
    with playwright.chromium.launch(**launch_options()) as browser:
        yield lambda device: visitors.append(Visitor(browser, server, device)) or visitors[-1]
    assert [error for visitor in visitors for error in visitor.errors] == []
    assert [url for visitor in visitors for url in visitor.requests if "pyodide" in url] == []


def test_two_people_of_one_name_contribute_and_vote_and_a_moderator_decides(server, visit):
    kim, other, staff = visit(DESKTOP), visit(PHONE), visit(DESKTOP)
    other.context.add_init_script(OLD)
    server.process.stdout.readline()
    token = server.process.stdout.readline().strip().rpartition("/")[2]
    form = {"token": token, "email": "ada@example.org", "name": "Ada", "password": "Löwenzahn 12"}
    assert staff.context.request.post("/api/auth/set_up", data=form).ok

    kim.page.goto("/map")
    kim.follow("Add a contribution")
    kim.page.get_by_label("Area").check()
    kim.press("My position")
    kim.sees("1 point is set")
    for x, y in ((100, 100), (200, 100), (100, 300)):
        kim.map.click(position={"x": x, "y": y})
    kim.describe(MARKUP)
    kim.field("Description").fill("x" * 5001)
    kim.page.get_by_label("Add a photo").set_input_files(files.photo(size=(2400, 300)))
    kim.sees("Remove photo")
    assert kim.context.cookies() == []
    kim.press("Send")
    kim.sees("crosses or touches itself")
    kim.press("Remove last point")
    kim.press("Send")
    kim.sees("longer than 5000 characters")
    kim.field("Description").fill(MARKUP)

    # The write that follows the photo arrives, and its answer is lost.
    kim.page.route(
        "**/api/contributions/*", lambda r: r.abort() if (got := r.fetch()).ok else r.fulfill(response=got)
    )
    kim.press("Send")
    kim.sees("cannot be reached")
    kim.sees("Kept on this device")
    kim.page.unroute_all()
    kim.page.reload()
    expect(kim.field("Title")).to_have_value(MARKUP)
    expect(kim.page.get_by_role("img", name="photo")).to_have_js_property("naturalWidth", 2048)
    kim.sees("3 points are set")
    kim.press("Send")
    kim.sees("Only its author and the moderators")

    other.page.goto("/map")
    other.sees("no public contributions")
    other.follow("Add a contribution")
    other.page.get_by_label("Line").check()
    other.press("My position")
    other.sees("1 point is set")
    other.map.press("Enter")
    other.map.tap(position={"x": 60, "y": 60})
    other.sees("3 points are set")
    other.describe("Abkürzung")
    other.press("Send")
    other.sees("Only its author and the moderators")

    staff.page.goto("/map")
    staff.sees("To review (2)")
    staff.open("Abkürzung")
    staff.field("Reason, if you reject it").fill(MARKUP)
    staff.press("Reject")
    staff.sees("Rejected:")
    other.open("Abkürzung")
    other.sees(f"Rejected: {MARKUP}")
    staff.open(MARKUP)
    staff.press("Approve")
    staff.vote("Like 0", "Like 1", marked=True)
    staff.field("Public reply").fill(MARKUP)
    staff.page.get_by_label("Status").select_option("planned")
    staff.press("Save status and reply")
    staff.sees("The moderators’ reply")
    staff.follow("Edit")
    staff.page.get_by_label("Category").select_option(label="Barrier")
    staff.press("Send")
    staff.sees("Edited by a moderator")

    kim.open(MARKUP)
    kim.vote("Like 1", "Like 2", marked=True)
    other.open(MARKUP)
    expect(other.page.locator(".leaflet-popup-content")).to_have_text(MARKUP)
    expect(other.page.locator(".suggestions .prose")).to_have_text([MARKUP, MARKUP])
    expect(other.page.get_by_role("link", name="Edit").or_(other.button("Delete"))).to_have_count(0)
    other.sees("Planned")
    other.vote("Like 2", "Like 3", marked=True)
    other.vote("Like 3", "Like 2", marked=False)
    other.vote("Like 2", "Like 3", marked=True)
    other.vote("Dislike 0", "Dislike 1", marked=True)
    other.page.reload()
    expect(other.button("Dislike 1")).to_have_attribute("aria-pressed", "true")
    expect(other.button("Like 2")).to_have_attribute("aria-pressed", "false")
    other.sees("Accounts: 1 for, 0 against")
    other.sees("Guests: 1 for, 1 against")

    kim.follow("Back")
    kim.page.get_by_label("Category").select_option("idea")
    expect(kim.page.locator("canvas[data-drawn]")).to_have_attribute("data-drawn", "0")
    kim.page.get_by_label("Category").select_option("barrier")
    expect(kim.page.locator("canvas[data-drawn]")).to_have_attribute("data-drawn", "1")
    kim.map.click()
    kim.follow("Edit")
    kim.field("Title").fill("Drei Bänke")
    kim.press("Send")
    kim.sees("Only its author and the moderators")
    kim.press("Delete")
    kim.sees("is deleted")
    assert [question.split()[0] for question in kim.questions] == ["This", "Delete"]
    assert other.questions == staff.questions == []


def test_a_contribution_made_in_the_app_with_no_signal_waits_until_it_is_sent(arrive, tmp_path):
    pia = arrive(PHONE, **AT_THE_POND)
    pia.follow("Add a contribution")
    pia.page.get_by_label("Category").select_option(label="Idea")
    pia.sees("Kept on this device")
    pia.ready_for_offline()
    pia.link.cut()
    pia.page.reload()
    expect(pia.page.locator(".status .lucide-wifi-off")).to_be_visible()
    pia.press("My position")
    pia.sees("1 point is set")
    pia.field("Title").fill(MARKUP)
    pia.page.get_by_label("Add a photo").set_input_files(files.photo())
    pia.sees("Remove photo")
    pia.sees("Kept on this device")
    pia.page.reload()
    expect(pia.field("Title")).to_have_value(MARKUP)
    expect(pia.page.locator(".status")).to_contain_text("1 unsent")
    pia.follow("Send later")
    rescue = pia.save_rescue_file(tmp_path / "rescue.zip")
    pia.press("Discard")
    pia.answer("Discard")
    pia.sees("Nothing is waiting")
    pia.open_rescue_file(rescue)
    expect(pia.page.locator(".change h2")).to_have_text(MARKUP)
    pia.regain_signal()
    assert pia.api("me") is None
    pia.press("Send all")
    pia.sees("Nothing is waiting")
    (sent,) = pia.api("me/contributions")["contributions"]
    assert (sent["title"], sent["geometry"]["coordinates"]) == (MARKUP, [8.5, 50.1])
    assert pia.api(f"contributions/{sent['id']}/photos/{sent['photo']}").startswith(b"\xff\xd8")
