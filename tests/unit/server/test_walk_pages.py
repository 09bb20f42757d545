import re
from io import BytesIO

import pytest
from PIL import Image

from tests.unit.server import files
from tests.unit.server.harness import ok
from tests.unit.server.pages import words
from tests.unit.server.publishing import submit
from tests.unit.server.walks import PATH, drafted, published
from trailkeep.walks.handlers import catalogue, views

pytestmark = pytest.mark.anyio


@pytest.fixture
def database():
    return ""


@pytest.fixture
async def draft(owner):
    route = await owner.new_route(
        description="Am Bach.", path=PATH, language="de", translations={"fr": {"title": "Le moulin"}}
    )
    return await drafted(owner, route)


@pytest.fixture
async def walk(server, owner, draft):
    return await published(server, owner, draft)


def links(answer):
    return set(re.findall(r'<a [^>]*?href="([^"]*)"', answer.text))


async def test_a_station_is_readable_and_playable_with_no_script_and_no_cookie(server, walk):
    visitor = server.visitor()
    page = await visitor.get(walk.signs[0])
    for expected in (
        "Alte Brücke 🌉",
        "Station 1 of 2",
        "Der Bogen",
        "Es rauscht.",
        "0:02 min",
        "By Klasse 4ä",
    ):
        assert expected in words(page)
    assert '<p class="prose">Zweiter Absatz.</p>' in page.text
    assert re.findall(r'<script type="module" src="/assets/public/(\w+)-', page.text) == ["maps"]
    assert "set-cookie" not in page.headers
    assert {walk.signs[1], walk.base, "geo:50.000000,8.000000?q=50.000000,8.000000"} <= links(page)
    assert f"/report?about={walk.signs[0].replace('/', '%2F')}" in links(page)
    [sound] = re.findall(r'<audio [^>]*preload="none" src="([^"]*)"', page.text)
    piece = await visitor.get(sound, headers={"Range": "bytes=4-7"})
    assert (piece.status_code, piece.content, piece.headers["content-type"]) == (206, b"ftyp", "audio/mp4")
    assert piece.headers["cache-control"] == "public, no-cache"
    sizes = re.findall(r"(/walks/\S+) (\d+)w", page.text)
    assert [int(width) for _, width in sizes] == [480, 1080, 1500]
    for address, width in sizes:
        assert Image.open(BytesIO((await visitor.get(address)).content)).width == int(width)


async def test_a_photo_that_was_taken_on_its_side_is_given_its_upright_size(owner, route):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = await files.upload(owner, route, files.encoded(Image.new("RGB", (60, 40)), exif=exif))
    await owner.new_station(route, photos=[{"sha256": photo}])
    [station] = (await owner.read(f"/preview/{route[-36:]}/walk.json"))["stations"]
    [size] = station["photos"][0]["sizes"]
    served = Image.open(BytesIO((await owner.get(size["address"])).content))
    assert (size["width"], size["height"]) == served.size == (40, 60)


async def test_a_walks_page_leads_everywhere_and_to_copying_only_if_that_is_allowed(server, owner, walk):
    visitor, name = server.visitor(), walk.base.rpartition("/")[2]
    own = {f"{walk.base}/{part}" for part in ("walk", "signs", "leaflet", "site.zip")}
    others = {*walk.signs, f"/#/copy/{name}", f"/map?walk={name}", "/news"}
    page = await visitor.get(walk.base)
    assert own | others <= links(page)
    assert page.text.count("<polyline") == 2
    ok(await owner.put(f"{walk.route}/publication", json={"allow_copies": False}), 204)
    assert "/#/copy" not in (await visitor.get(walk.base)).text


async def test_scripts_get_the_walk_with_its_gaps_and_the_sizes_of_its_files(server, walk):
    visitor = server.visitor()
    sound = await visitor.get(f"{walk.base}/media/{walk.sound}")
    data = await visitor.read(f"{walk.base}/walk.json", lang="fr")
    assert (data["language"], data["title"]["text"]) == ("fr", "Le moulin")
    assert data["path"] == [[list(point) for point in line] for line in PATH]
    assert [station["address"] for station in data["stations"]] == [f"{sign}?lang=fr" for sign in walk.signs]
    assert data["stations"][0]["sounds"][0]["bytes"] == len(sound.content)


@pytest.mark.parametrize(
    ("accepted", "chosen", "interface", "heading", "text"),
    [
        ("", "", "en", 'lang="de" dir="ltr">Alte Brücke 🌉', "de"),
        ("it, fr-CA;q=0.8, de;q=0.5", "", "de", 'lang="fr" dir="ltr">Le pont', "fr"),
        ("fr;q=0, en", "", "en", 'lang="de" dir="ltr">Alte Brücke 🌉', "de"),
        ("de", "ar", "de", 'lang="ar" dir="rtl">الجسر', "de"),
        ("fr", '"><', "en", 'lang="fr" dir="ltr">Le pont', "fr"),
    ],
)
async def test_visitors_get_their_language_at_the_same_address_and_the_main_one_for_the_rest(
    server, walk, accepted, chosen, interface, heading, text
):
    await server.visitor().get(walk.signs[0])  # Someone else's page is in the cache.
    page = await server.visitor().get(
        walk.signs[0], params={"lang": chosen}, headers={"Accept-Language": accepted}
    )
    assert f'<html lang="{interface}">' in page.text
    assert f"<h1 {heading}</h1>" in page.text
    assert re.findall(r'class="reading[^"]*" lang="(\w+)"', page.text) == ["de", text]
    assert "accept-language" in page.headers["vary"]
    assert "العربية" in page.text
    assert f'hreflang="fr" href="http://walks.test{walk.signs[0]}?lang=fr"' in page.text


async def test_a_sign_takes_any_case_survives_editions_and_leads_to_the_walk_once_its_station_is_gone(
    server, owner, walk
):
    visitor, (kept, gone) = server.visitor(), walk.signs
    for typed in (f"/s/{gone[3:].upper()}", gone.upper()):
        assert "Wehr" in words(await visitor.get(typed))
    for mistyped in (gone.replace("/s/", "/s"), gone.replace("/s/", "/%2F5/")):
        page = await visitor.get(mistyped, headers={"Accept": "text/html", "Accept-Language": "de"})
        assert "Alle Rundgänge zeigen" in words(page, 404)
        assert 'href="//' not in page.text
    ok(await owner.post(f"{walk.route}/next_edition"), 204)
    await owner.edit(walk.stations[0], title="Neue Brücke")
    ok(await owner.delete(walk.stations[1], headers=await owner.lock(walk.stations[1])))
    await published(server, owner, walk)
    assert "Neue Brücke" in words(await visitor.get(kept))
    onward = await visitor.get(gone)
    assert (onward.status_code, onward.headers["location"]) == (302, walk.base)
    assert "no walk at this address" in words(await visitor.get("/s/aaaaaa"), 404)


async def test_a_preview_and_a_review_say_what_they_are_and_are_kept_nowhere(server, owner, draft):
    route_id = draft.route[-36:]
    unplaced = await owner.new_station(draft.route, title="Irgendwo")
    page = await owner.get(f"/preview/{route_id}/stations/{unplaced[-36:]}")
    assert "Preview." in words(page)
    assert "no position yet" in words(page)
    assert f"/#/routes/{route_id}/publish" in links(page)
    assert page.headers["cache-control"] == "no-store"
    await owner.edit(unplaced, title="Hier", position=[8, 50])
    assert "Hier" in words(await owner.get(f"/preview/{route_id}"))
    review = f"/moderation/editions/{await submit(server, owner, draft.route)}"
    moderator = await server.account("Moe", "moderator")
    assert review in links(await moderator.get(f"{review}/walk"))
    photo = await moderator.get(f"{review}/walk/media/{draft.photo}")
    assert (photo.status_code, photo.headers["cache-control"]) == (200, "private, no-cache")


async def test_an_address_from_a_header_reaches_no_one_else(server, walk):
    forged = await server.visitor(url="http://forged.test").get(f"{walk.base}/signs")
    assert f"forged.test{walk.signs[0]}" in words(forged)
    assert forged.headers["cache-control"] == "private, no-cache"
    assert "forged" not in (await server.visitor().get(f"{walk.base}/signs")).text
    await server.restart(public_url="https://town.example")
    for path in (walk.base, walk.signs[0], f"{walk.base}/leaflet", f"{walk.base}/sitemap.xml", "/robots.txt"):
        page = await server.visitor(url="http://forged.test").get(path)
        assert ("forged" in page.text, "town.example" in page.text) == (False, True), path
        assert page.headers["cache-control"] == "public, no-cache"
    assert (await server.visitor().read("/api/config"))["public_origin"] == "https://town.example"
    preview = f'og:image" content="https://town.example{walk.base}/media/{walk.photo}.medium.jpg"'
    assert preview in (await server.visitor().get(walk.base)).text


async def test_pages_are_compressed_for_those_who_can_take_it_and_not_sent_twice(server, walk):
    visitor = server.visitor()
    packed = await visitor.get(walk.signs[0])
    plain = await visitor.get(walk.signs[0], headers={"Accept-Encoding": "gzip;q=0, br"})
    assert (packed.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
    assert packed.text == plain.text
    ok(await visitor.get(walk.signs[0], headers={"If-None-Match": packed.headers["etag"]}), 304)


async def test_many_walks_and_many_signs_come_a_page_at_a_time(server, owner, walk, monkeypatch):
    monkeypatch.setattr(catalogue, "AT_ONCE", 1)
    monkeypatch.setattr(views, "SIGNS_AT_ONCE", 1)
    other = await published(server, owner, await drafted(owner, await owner.new_route(title="Zoo")))
    visitor = server.visitor()
    first, second = [links(await visitor.get("/walks", params={"page": page})) for page in (1, 2)]
    assert (first - second >= {walk.base, "/walks?page=2"}, other.base in second - first) == (True, True)
    assert len((await visitor.read("/walks/map.json"))["stations"]) == 2
    signs = words(await visitor.get(f"{walk.base}/signs?page=2"))
    assert [sign in signs for sign in walk.signs] == [False, True]
    words(await visitor.get(f"{walk.base}/signs?page=3"), 404)
