import re
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.e2e import files
from tests.e2e.people import PHONE
from tests.e2e.shots import heic, shot
from tests.unit.server.files import recording, samples
from tests.unit.server.oversized import OVERSIZED

MILL, BRIDGE = (8.001, 50.001), (8.003, 50.0027)
AMR = b"#!AMR\n" + (b"\x3c" + bytes(31)) * 100
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
  }
  for (const type of ["dragenter", "drop"]) dispatchEvent(new DragEvent(type, { dataTransfer }));
}"""


def drop(person, named):
    person.page.evaluate(DROP, [(name, b64encode(body).decode()) for name, body in named.items()])


def pick(person, picked):
    person.page.get_by_label("Choose files").set_input_files(picked)


def pile(person, name):
    return person.page.get_by_role("article").filter(has=person.page.get_by_role("checkbox", name=name))


def assert_plays(page, seconds):
    """For that long, and from the middle too."""
    page.wait_for_function("() => Number.isFinite(document.querySelector('audio')?.duration)")
    audio = page.locator("audio").first
    assert audio.evaluate("audio => audio.duration") == pytest.approx(seconds, abs=0.1)
    assert audio.evaluate("audio => audio.seekable.end(0)") == pytest.approx(seconds, abs=0.1)


def test_dropped_files_outlast_a_crash_and_become_stations_along_the_path(arrive, tmp_path):
    person = arrive(timezone_id="Europe/Berlin")
    person.sees("Import a file")
    drop(person, {"first.jpg": shot("red", "09:00:00"), "walk.gpx": files.GPX.encode(), "b.csv": b""})
    person.sees("Only walk.gpx is read")
    person.answer("Create draft")
    person.sees("Only on this device")
    route = person.route_id
    mill = shot("red", "10:00:00", MILL, size=(3000, 2000))
    good = {
        "mill.jpg": mill,
        "copy of mill.jpg": mill,
        "mill.heic": heic(MILL),
        "bridge.webp": shot("blue", "10:20:00", BRIDGE, kind="WEBP"),
        "other phone.png": shot("green", "10:21:00", kind="PNG"),
        "memo.m4a": recording("mp4", "aac", created="2026-07-01T08:22:00Z"),
        "blurred.jpg": shot("grey", "10:03:00", BRIDGE),
    }
    damaged = {
        "cut.png": files.photo(name="x.png")["buffer"][:100],
        "cut.m4a": recording("mp4", "aac")[:5000],
        "cut.heic": heic()[:-10],
        "empty.amr": AMR[:6],
        "noise.flac": b"fLaC" + bytes(500),
    }
    drop(person, {"notes.txt": b"Hallo"} | damaged | OVERSIZED | good)
    person.sees("6 files are kept on this device. 1 file was in this route already. 12 files could not")
    person.page.get_by_text("What was not added, and why").click()
    person.sees("Photos work as JPEG, PNG, WebP and HEIC")
    person.sees("notes.txt: This file is neither a photo nor a recording")
    for name in damaged:
        person.sees(re.compile(f"{name}: This file is not a .*, or it is damaged"))
    for name in OVERSIZED:
        person.sees(f"{name}: This photo has more than 100 megapixels")

    person.unsent()
    person.sees("6 files in the tray of “Mühlenweg” are only on this device")
    rescue_file = person.save_rescue_file(tmp_path / "rescue.zip")
    person.kill()
    person.start()
    person.go(f"routes/{route}/tray")
    expect(pile(person, "mill.jpg").locator("img")).to_have_js_property("naturalWidth", 256)
    expect(pile(person, "mill.heic")).to_contain_text("2 photos")
    expect(pile(person, "bridge.webp")).to_contain_text("3 photos1 recording")
    expect(person.page.locator(".pile-dot")).to_have_count(2)
    person.page.get_by_role("radio", name="By time").check()
    expect(pile(person, "mill.heic")).to_contain_text("3 photos")

    person.page.get_by_role("checkbox", name="blurred.jpg").check()
    person.press("Remove 1 file")
    person.answer("Remove")
    expect(pile(person, "mill.heic")).to_contain_text("2 photos")
    person.use_tool("Export")
    person.sees("5 files in the tray are not included")
    person.answer("Cancel")
    person.press("Make 1 station, add 1 pile to a nearby one")
    person.sees("1 station moves. 1 title like")
    person.answer("Sort")
    names = person.page.locator(".station-name")
    expect(names).to_have_text([files.STATIONS[0], "Station 2", *files.STATIONS[1:]])

    person.use_tool("Export")
    person.sees("Photos from this device may keep their position and camera data")
    person.answer("Cancel")

    drop(person, {"walk.gpx": files.GPX.encode()})
    person.sees("walk.gpx has no new stations. To use the file’s path, choose “Edit route”")
    drop(person, {"places.csv": b"name,lat,lon\nQuelle,50.002,8.002\nBank,50.003,8.004"})
    person.answer("Add 2 stations")
    person.go(f"routes/{route}/edit")
    other = files.file("other.gpx", files.GPX.replace(files.STATIONS[2], "Turm"))
    person.page.get_by_label("Take the path from a file").set_input_files(other)
    person.answer("Replace")
    person.answer("Add 1 station")
    expect(names).to_contain_text(["Quelle", "Bank", "Turm"])

    person.open_rescue_file(rescue_file)
    person.sees("Added to this device: 1 draft, 6 files in trays.")


def test_taking_files_in_can_be_stopped_and_taken_up_again(arrive):
    person = arrive(PHONE)
    person.import_route()
    person.use_tool("Add many photos")
    # The first file is held up until the person has stopped the rest.
    person.page.evaluate("""() => {
      const read = File.prototype.arrayBuffer, gate = new Promise((open) => (window.letThrough = open));
      File.prototype.arrayBuffer = function () { return gate.then(() => read.call(this)); };
    }""")
    photos = [files.photo(seed, (64, 64), f"{seed}.jpg") for seed in range(3)]
    pick(person, photos)
    person.sees("Adding file 1 of 3")
    person.press("Stop")
    person.page.evaluate("letThrough()")
    person.sees("1 file is kept on this device. Stopped with 2 files to go.")
    pick(person, photos)
    person.sees("2 files are kept on this device. 1 file was in this route already.")
    drop(person, {"mill.jpg": shot("red", "10:00:00", MILL), "bridge.jpg": shot("blue", "10:20:00", BRIDGE)})
    pile(person, "bridge.jpg").get_by_role("button", name="Show on the map").click()
    expect(person.page.locator(".pile-dot").last).to_be_in_viewport()


def test_a_dropped_folder_gives_its_files_without_the_hidden_ones(arrive, tmp_path):
    person = arrive()
    person.import_route()
    (inner := tmp_path / "DCIM" / "100").mkdir(parents=True)
    (inner / "mill.jpg").write_bytes(shot("red", "10:00:00"))
    (inner / ".DS_Store").write_bytes(b"Finder")
    session = person.context.new_cdp_session(person.page)
    data = {"items": [], "files": [str(inner.parent)], "dragOperationsMask": 1}
    person.use_tool("Add many photos")
    person.sees("Choose files")
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 400, "data": data})
    expect(person.page.locator(".intake")).to_have_text("1 file is kept on this device.")


def test_what_the_browser_cannot_decode_says_so_until_the_server_has_converted_it(owner):
    owner.go(f"routes/{owner.route_id}/tray")
    pick(owner, [files.file("IMG_1.HEIC", heic(MILL)), files.file("20260701_100100.amr", AMR)])
    owner.sees("2 files are kept")
    owner.press("New station")
    owner.answer("Cancel")
    owner.open_station(owner.route_id, "Station 4")
    owner.sees("This browser cannot show this kind of photo")
    owner.sees("This browser cannot play this kind of recording")
    owner.press("Send all")
    owner.sees_photo(96)
    assert_plays(owner.page, 2)


@pytest.mark.skipif(not samples("photos"), reason="TRAILKEEP_SAMPLES names no real files")
def test_real_photos_and_recordings_give_their_values(owner):
    route, page, real = owner.route_id, owner.page, samples("photos") | samples("audio")
    owner.go(f"routes/{route}/tray")
    pick(owner, list(real))
    owner.sees(f"{len(real)} files are kept on this device.")
    for path, values in samples("audio").items():
        owner.press(f"Play {path.name}")
        if path.suffix == ".amr":
            owner.sees("This browser cannot play this kind of recording")
        else:
            expect(page.locator("audio")).to_have_accessible_name(path.name)
            assert_plays(page, values["duration_s"])
    for path in real:
        page.get_by_role("checkbox", name=path.name).check()
        page.locator(".tray footer").get_by_role("button", name="New station").click()
        expect(page.get_by_role("checkbox", name=path.name)).to_have_count(0)
    owner.answer("Cancel")
    owner.press("Send all")
    owner.sees("Nothing unsent")

    stations = owner.api(f"routes/{route}")["stations"][3:]
    for station, values in zip(stations, real.values(), strict=True):
        assert station["position"] == (values.get("gps") and pytest.approx(values["gps"], abs=1e-6))
        owner.go(f"routes/{route}/stations/{station['id']}")
        expect(page.get_by_role("heading", name=station["title"])).to_be_visible()
        if "duration_s" in values:
            assert_plays(page, values["duration_s"])
            continue
        scale = min(1, 2048 / max(values["width"], values["height"]))
        page.wait_for_function("() => document.querySelector('.station-body img')?.naturalWidth")
        size = page.get_by_role("img", name="Photo 1").evaluate(
            "img => [img.naturalWidth, img.naturalHeight]"
        )
        assert size == pytest.approx([values["width"] * scale, values["height"] * scale], abs=1)
