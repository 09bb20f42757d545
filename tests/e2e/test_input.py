import io
import json

from PIL import Image
from playwright.sync_api import expect

from tests.e2e import files
from tests.e2e.files import STATIONS
from tests.e2e.shots import heic

MILL = STATIONS[0]


def oversized(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.write(b"<gpx>" if name.endswith(".gpx") else b"\xff\xd8\xff")
        file.truncate(50_000_001)
    return tmp_path / name


def test_a_long_route_lists_every_station_and_numbers_its_pins_once_there_is_room(arrive):
    points = "".join(
        f'<wpt lat="50.{n // 15:03}" lon="8.{n % 15:03}"><name>Ort {n}</name></wpt>' for n in range(150)
    )
    person = arrive()
    person.import_route(files.file("long.gpx", f"<gpx>{points}</gpx>"))
    expect(person.page.get_by_role("list", name="Stations").get_by_role("link")).to_have_count(150)
    expect(person.page.locator(".map canvas")).to_be_visible()
    expect(person.page.locator(".pin")).to_have_count(0)
    person.press("Zoom in")
    person.press("Zoom in")
    expect(person.page.get_by_title("Ort 67")).to_have_text("68")


def test_a_bad_route_file_is_refused_with_its_cause(arrive, tmp_path):
    person = arrive()
    for picked, message in [
        (files.file("cut.gpx", files.GPX[:300]), "cut.gpx: The file is damaged or cut off at line 7"),
        (files.file("notes.gpx", "Dear diary"), "This is not a route file"),
        (
            files.file("far.gpx", files.GPX.replace("50.0040", "150")),
            "Line 7 has a point that is not on Earth",
        ),
        (oversized(tmp_path, "huge.gpx"), "This file is larger than 50 MB"),
    ]:
        person.page.get_by_label("Import a file").set_input_files(picked)
        person.sees(message)
        person.answer("Cancel")


def test_a_dropped_file_in_an_old_encoding_is_previewed_with_what_is_left_out(arrive):
    person = arrive()
    gpx = files.GPX.replace("UTF-8", "windows-1252").replace(" 🌳", " €")
    gpx = gpx.replace("The wheel turns.", "&lt;b&gt;Fett&lt;/b&gt;")
    transfer = person.page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "walk.gpx"));
            return transfer;
        }""",
        list(gpx.encode("cp1252")),
    )
    person.page.get_by_role("main").dispatch_event("drop", {"dataTransfer": transfer})
    person.sees("Left out: times")
    person.answer("Create draft")
    person.sees("Only on this device")
    person.sees("Dorflinde €")
    person.open_station(person.route_id, MILL)
    expect(person.page.locator(".station-body .prose")).to_have_text("Fett The brook is cold.")


def test_bad_files_and_overlong_text_are_refused_and_the_form_keeps_its_content(owner, tmp_path):
    owner.edit(owner.route_id, MILL)
    owner.write("Text", "Bleibt stehen")
    picker = owner.page.get_by_label("Add photos")
    picker.set_input_files([files.file("notes.jpg", "Just text", "image/jpeg"), files.photo()])
    owner.sees("notes.jpg: This file is not a photo")
    expect(owner.page.locator(".file.photo")).to_have_count(1)
    picker.set_input_files(oversized(tmp_path, "huge.jpg"))
    owner.sees("huge.jpg: This photo is larger than 50 MB")
    vast = io.BytesIO()
    Image.new("1", (11_000, 10_000)).save(vast, "png")
    picker.set_input_files(files.file("vast.png", vast.getvalue()))
    owner.sees("more than 100 megapixels")
    owner.page.get_by_label("Add a sound file").set_input_files(files.file("song.mp3", "La la la"))
    owner.sees("song.mp3: This file is not a recording")

    picker.set_input_files(files.file("broken.heic", heic().replace(b"hvcC", b"free")))
    expect(owner.page.locator(".file.photo")).to_have_count(2)
    owner.press("Send")
    owner.sees("Photo 2: This file is neither a photo nor a recording")
    owner.press("Remove Photo 2")
    owner.answer("Remove")
    expect(owner.field("Text")).to_have_value("Bleibt stehen")

    owner.write("Text", "ä" * 100_001)
    owner.press("Send")
    owner.sees("longer than 100,000 characters")
    owner.write("Text", "ä" * 100_000)
    owner.send()
    assert len(owner.station(owner.route_id, MILL)["text"]) == 100_000


def test_a_large_photo_is_scaled_upright_offers_its_position_and_is_served_without_metadata(owner):
    route = owner.route_id
    exif = Image.Exif()
    exif[0x0112] = 6
    exif.get_ifd(0x8825).update({1: "S", 2: (25.0, 30.0, 0.0), 3: "E", 4: (131.0, 15.0, 0.0)})
    owner.edit(route, MILL)
    owner.add_photo(files.photo(size=(3000, 1500), exif=exif))
    picture = owner.page.get_by_role("img", name="Photo 1")
    expect(picture).to_have_js_property("naturalHeight", 2048)
    expect(picture).to_have_js_property("naturalWidth", 1024)
    owner.press("Put the station there")
    owner.send()

    station = owner.station(route, MILL)
    served = Image.open(io.BytesIO(owner.api(f"routes/{route}/media/{station['photos'][0]['sha256']}")))
    assert (station["position"], served.size, dict(served.getexif())) == ([131.25, -25.5], (1024, 2048), {})


def test_markup_stays_text_and_paragraphs_stay_paragraphs(group):
    markup = "<img src=x onerror=alert(1)> & <b>fett</b>"
    group.phone.edit(group.route, MILL)
    group.phone.write("Title", markup)
    group.phone.write("Text", f"{markup}\n\nZweiter Absatz")
    group.phone.send()

    owner = group.owner
    owner.open_station(group.route, markup)
    assert owner.page.locator(".station-body .prose").inner_text() == f"{markup}\n\nZweiter Absatz"
    expect(owner.page.locator(".pin.chosen")).to_have_attribute("title", markup)
    expect(owner.page.locator("main b, main img")).to_have_count(0)


def test_the_interface_follows_the_browsers_language_and_can_be_switched(arrive):
    person = arrive(locale="de-AT")
    expect(person.page.get_by_role("heading", level=1)).to_have_text("Deine Routen")
    person.press("Neue Route")
    person.answer("Entwurf anlegen")
    person.sees("Der Titel ist leer")
    person.answer("Abbrechen")
    person.press("EN: English")
    person.page.reload()
    expect(person.page.get_by_role("heading", level=1)).to_have_text("Your routes")
    expect(person.page.locator("html")).to_have_attribute("lang", "en")


def test_the_app_is_installable(arrive):
    person = arrive()
    person.ready_for_offline()
    session = person.context.new_cdp_session(person.page)
    assert json.loads(session.send("Page.getAppManifest")["data"])["display"] == "standalone"
    assert session.send("Page.getInstallabilityErrors")["installabilityErrors"] == []


def test_a_new_station_with_nothing_entered_cannot_be_sent_and_leaves_nothing(owner):
    owner.press("Add station")
    expect(owner.button("Cancel")).to_be_visible()
    expect(owner.button("Send")).to_be_disabled()
    expect(owner.page.get_by_role("heading", name="New station")).to_be_visible()
    owner.leave_form("Cancel")
    expect(owner.unsent()).to_have_count(0)
    owner.sees("Nothing is waiting")


def test_a_draft_that_cannot_be_shared_names_the_station(arrive):
    person = arrive()
    person.import_route()
    person.edit(person.route_id, files.STATIONS[1])
    expect(person.page.get_by_role("heading", name="Editing station 2")).to_be_focused()
    person.write("Title", "")
    person.leave_form("Done")
    person.follow("Share")
    person.sees("Station 2: The title is empty.")


def test_a_wrong_code_is_said_in_sight_on_the_smallest_phone(arrive):
    person = arrive(viewport={"width": 320, "height": 568})
    person.go("join")
    person.answer("Join")
    message = person.page.get_by_role("dialog").get_by_role("alert")
    expect(message).to_be_in_viewport(ratio=1)
    person.page.wait_for_function(
        "() => document.querySelector('dialog .notice').getBoundingClientRect().bottom"
        " <= document.querySelector('dialog .actions').getBoundingClientRect().top"
    )
    expect(person.button("Join")).to_be_focused()
