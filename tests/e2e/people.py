"""People with their own browser profile and their own link to the server, and what they do in the app."""

import os
import re
import signal
from contextlib import suppress

from playwright.sync_api import Error, expect

from tests.browser import BRIEF_FLAGS, launch_options
from tests.e2e import files
from tests.proxy import Link

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1360, "height": 820}}
FLAGS = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


class Window:
    def __init__(self, page):
        self.page = page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def answer(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()

    def use_tool(self, name):
        """One of the route's, which a phone may keep behind "More"."""
        tools = self.page.locator(".route-tools")
        expect(tools).to_be_visible()
        if (more := tools.get_by_role("button", name="More", expanded=False)).is_visible():
            more.click()
        tools.get_by_role("link", name=name).or_(tools.get_by_role("button", name=name)).click()

    def field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def does_not_see(self, text):
        expect(self.page.get_by_text(text).filter(visible=True)).to_have_count(0)

    def go(self, fragment):
        self.page.evaluate("fragment => location.assign(fragment)", f"#/{fragment}")

    @property
    def route_id(self):
        return re.search(r"routes/([0-9a-f-]{36})", self.page.url)[1]

    def import_route(self, gpx=None):
        self.go("")
        self.page.get_by_label("Import a file").set_input_files(gpx or files.file("walk.gpx", files.GPX))
        self.answer("Create draft")
        self.sees("Only on this device")

    def turn_wheels(self, code):
        for number, gnome in enumerate(code, 1):
            wheel = self.page.get_by_role("spinbutton", name=f"Gnome {number}")
            for _ in range((gnome - int(wheel.get_attribute("aria-valuenow"))) % 9):
                self.page.get_by_role("button", name=f"Turn wheel {number} on").click()
            expect(wheel).to_have_attribute("aria-valuenow", str(gnome))

    def start_group(self, code):
        self.follow("Share")
        self.answer("Agree and choose a code")
        self.turn_wheels(code)
        self.answer("Use this code")
        self.answer("Start editing")
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def name_self(self, name):
        self.field("Name").fill(name)
        self.answer("Save")
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def join(self, code, name):
        self.go("")
        self.follow("Join a group")
        self.turn_wheels(code)
        self.answer("Join")
        self.name_self(name)

    def open_station(self, route_id, title):
        self.go(f"routes/{route_id}")
        self.page.get_by_role("list", name="Stations").get_by_role("link", name=title).click()
        expect(self.page.get_by_role("heading", name=title)).to_be_visible()

    def edit(self, route_id, title):
        self.open_station(route_id, title)
        self.follow("Edit")

    def write(self, label, text):
        self.field(label).fill(text)
        self.kept()

    def kept(self):
        expect(self.page.locator(".form .whereabouts")).to_have_text("Kept on this device")

    def add_photo(self, photo):
        before = self.page.locator(".file.photo").count()
        self.page.get_by_label("Add photos").set_input_files(photo)
        expect(self.page.locator(".file.photo")).to_have_count(before + 1)

    def start_recording(self, seconds=1):
        self.press("Record")
        self.page.wait_for_function(
            "s => document.querySelector('.recording-time')?.textContent >= `0:0${s}`", arg=seconds
        )

    def leave_form(self, button):
        self.press(button)
        expect(self.page.locator(".form")).to_have_count(0)

    def send(self):
        self.leave_form("Send")

    def sees_photo(self, width=640):
        expect(self.page.get_by_role("img", name="Photo 1")).to_have_js_property("naturalWidth", width)

    def save_rescue_file(self, target):
        with self.page.expect_download() as download:
            self.press("Save a rescue file")
        download.value.save_as(target)
        return target

    def open_rescue_file(self, file):
        self.unsent()
        self.page.get_by_label("Open a rescue file").set_input_files(file)

    def unsent(self):
        self.page.locator(".status").click()
        expect(self.page.get_by_role("heading", name="Unsent changes")).to_be_visible()
        return self.page.locator(".change")

    def side(self, row, name):
        """One of the choices in a row of the comparison."""
        return self.page.get_by_role("group", name=re.compile(f"^{row}")).get_by_role("radio", name=name)


class Person(Window):
    flags = BRIEF_FLAGS

    def __init__(self, playwright, profile, server, options, socket=None, fragment=""):
        self.link = Link(server.port, socket)
        self.errors = []
        self._playwright, self._profile = playwright, profile
        self._options = {"locale": "en-GB", **options}
        self.start(fragment)

    def start(self, fragment=""):
        self.launch()
        self.open(self.page, fragment)

    def launch(self):
        launch = launch_options()
        launch["args"] += [*FLAGS, *self.flags]
        self.context = self._playwright.chromium.launch_persistent_context(
            self._profile, **launch, **self._options
        )
        self.context.set_default_timeout(20_000)
        self.context.on("weberror", lambda failure: self.errors.append(failure.error.stack))
        self.context.on("console", self._note)
        self.page = self.context.pages[0]

    def window(self):
        return Window(self.open(self.context.new_page()))

    def ready_for_offline(self):
        expect(self.page.locator("html")).to_have_attribute("data-offline-ready", "true")

    def lose_signal(self):
        self.ready_for_offline()
        self.link.cut()
        expect(self.page.locator(".status .lucide-wifi-off")).to_be_visible()

    def regain_signal(self):
        self.link.restore()
        expect(self.page.locator(".status .lucide-wifi-off")).to_have_count(0)

    def kill(self):
        """SIGKILL, so that nothing is saved on the way out."""
        session = self.context.browser.new_browser_cdp_session()
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        with self.context.expect_event("close"):
            os.killpg(next(p["id"] for p in processes if p["type"] == "browser"), signal.SIGKILL)

    def api(self, path):
        """What the server holds, asked past the link."""
        response = self.context.request.get(f"http://127.0.0.1:{self.link.server_port}/api/{path}")
        assert response.ok, response.text()
        return response.json() if "json" in response.headers["content-type"] else response.body()

    def station(self, route_id, title):
        (station,) = (s for s in self.api(f"routes/{route_id}")["stations"] if s["title"] == title)
        return station

    def leave(self):
        with suppress(Error):
            self.context.close()
        self.link.close()

    def open(self, page, fragment=""):
        page.goto(self.link.url + fragment)
        expect(page.locator(".status")).to_be_visible()
        return page

    def _note(self, message):
        text = message.text
        if "Traceback" in text or (
            message.type == "error" and not re.search("Failed to load|WebSocket", text)
        ):
            self.errors.append(text)
