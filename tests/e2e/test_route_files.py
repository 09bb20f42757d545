import io
import json
import wave
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.e2e import files
from tests.e2e.people import PHONE
from tests.route_samples import SAMPLES, check_sample
from tests.unit.core.routes import read, understating, zipped

MILL = files.STATIONS[0]


def pick(person, picked):
    person.go("")
    person.page.get_by_label("Import a file").set_input_files(picked)


def saved(person, button="Save file"):
    with person.page.expect_download() as download:
        person.answer(button)
    return download.value.suggested_filename, download.value.path().read_bytes()


def export(person, kind):
    person.use_tool("Export")
    person.page.get_by_role("radio", name=kind).check()
    return saved(person)[1]


def unpacked(archive):
    with ZipFile(io.BytesIO(archive)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def sound():
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as recording:
        recording.setparams((1, 2, 8000, 0, "NONE", ""))
        recording.writeframes(bytes(range(256)) * 60)
    return buffer.getvalue()


def bundle():
    """The files of a route's ZIP."""
    photos = [
        {"file": f"01 Mühle/photo-{number}.jpg", "caption": caption}
        for number, caption in enumerate(["Südseite <b>", "Rad"], 1)
    ]
    recording = {"file": "01 Mühle/recording-1.wav", "transcript": "Es\n\nklappert 🎵"}
    mill = {
        "name": "Mühle",
        "description": "Alt",
        "radius_m": 40,
        "photos": photos,
        "recordings": [recording],
    }
    bridge = {"name": "=Steg", "description": "", "radius_m": 25, "photos": [], "recordings": []}
    path = {
        "type": "MultiLineString",
        "coordinates": [[[8, 50, 120], [8.1, 50, 130]], [[8.2, 50], [8.3, 50]]],
    }
    features = [(mill, {"type": "Point", "coordinates": [8, 50]}), (bridge, None), ({"name": "Weg"}, path)]
    route = {"type": "FeatureCollection", "trailkeep": 1, "name": "Weg", "description": "Schön"}
    route["features"] = [{"type": "Feature", "properties": p, "geometry": g} for p, g in features]
    media = {each["file"]: files.photo(seed)["buffer"] for seed, each in enumerate(photos)}
    return {"route.geojson": json.dumps(route), **media, recording["file"]: sound()}


def test_a_zip_goes_in_and_out_whole_with_no_server(arrive):
    person, original = arrive(PHONE), bundle()
    person.ready_for_offline()
    person.link.cut()
    repacked = {f"Weg/{name}".replace("ü", "u\u0308"): content for name, content in original.items()}
    person.import_route(files.file("Weg.zip", zipped(repacked)))
    archive = export(person, "ZIP")
    first = unpacked(archive)
    person.import_route(files.file("again", archive))
    assert unpacked(export(person, "ZIP")) == first
    assert "[01 Mühle/recording-1.wav]\nEs\n\nklappert 🎵" in first.pop("route.txt").decode()
    assert json.loads(first.pop("route.geojson")) == json.loads(original.pop("route.geojson")) | {
        "language": "en"
    }
    assert first == original

    person.use_tool("Export")
    person.page.get_by_role("radio", name="GPX").check()
    person.sees("cannot hold: 2 photos, a recording, a station without a position")
    assert [point.name for point in read(saved(person)[1]).points] == ["Mühle"]
    assert b"'=Steg" in export(person, "CSV")

    pick(person, files.file("damaged.zip", zipped(bundle() | {"01 Mühle/photo-1.jpg": "Just text"})))
    person.answer("Create draft")
    person.sees("01 Mühle/photo-1.jpg: This file is not a photo")
    person.answer("Create draft without this file")
    person.sees("Only on this device")
    assert unpacked(export(person, "ZIP"))["01 Mühle/photo-1.jpg"] == original["01 Mühle/photo-2.jpg"]


def test_unclear_files_get_a_question_and_bad_ones_a_message(arrive):
    person = arrive()
    pick(
        person,
        files.file("Orte.txt", "Orte\nName;Koordinaten;Jahr\nMühle €;8,25 50,5;1750\nSteg".encode("cp1252")),
    )
    person.answer("Latitude 8,25, longitude 50,5")
    person.sees("8.25000, 50.50000")
    person.answer("Swap latitude and longitude")
    for text in (
        "50.50000, 8.25000",
        "Mühle €",
        "1 without a position",
        "outside the table, the field “Jahr”",
    ):
        person.sees(text)
    person.answer("Cancel")
    pick(person, files.file("Perth.csv", "name\tlat\tlon\nPark\t115.8\t-31.9".encode("utf-16")))
    person.answer("Yes, swap them")
    person.sees("-31.90000, 115.80000")
    person.answer("Cancel")
    for content, message in [
        (files.photo()["buffer"], "Open a route and drop them there"),
        (zipped({"route.geojson": bytes(51_000_000)}), "Unpacked, this archive is larger than 50 MB"),
        (understating(zipped({"route.geojson": bytes(51_000_000)})), "The archive is damaged"),
        (zipped(bundle() | {"01 Mühle/recording-1.wav": bytes(60_000_000)}), "Unpacked, this archive"),
        (understating(zipped({"doc.kml": bytes(1_000_000)})), "The archive is damaged"),
        ('{"name":' + "[" * 100_000, "nested more deeply"),
        ('{"geometry":' * 100_000, "nested more deeply"),
    ]:
        pick(person, files.file("bad", content))
        person.sees(message)
        person.answer("Cancel")

    person.import_route()
    person.use_tool("Add many photos")
    person.page.get_by_label("Choose files").set_input_files(
        files.file("more.csv", "Name;X;Y\nSteg;8,2;50,5")
    )
    person.answer("Latitude 50,5, longitude 8,2")
    person.answer("Add 1 station")
    person.sees("4 stations")


def test_a_zip_is_saved_without_others_photos_only_if_the_person_says_so(group):
    owner, phone = group.owner, group.phone
    owner.edit(group.route, MILL)
    owner.add_photo(files.photo())
    owner.send()
    phone.go(f"routes/{group.route}")
    expect(phone.page.get_by_role("list", name="Stations").locator("img")).to_have_count(1)
    phone.lose_signal()
    phone.use_tool("Export")
    phone.answer("Save file")
    phone.sees("A photo or recording is not on this device")
    name, archive = saved(phone, "Save incomplete ZIP")
    assert "(incomplete)" in name and set(unpacked(archive)) == {"route.txt", "route.geojson"}


@pytest.mark.skipif(not SAMPLES, reason="TRAILKEEP_SAMPLES is not set")
def test_real_files_give_their_values(arrive):
    person = arrive()
    for sample, expected in SAMPLES.items():
        person.import_route(sample)
        route = read(export(person, "GeoJSON"))
        names = [point.name for point in route.points]
        check_sample(names, [point.position for point in route.points], route.path, expected)
