import pytest

from tests.unit.device.rescuing import carry_over, write_rescue
from tests.unit.device.test_field import ALL_WELL
from tests.unit.device.test_route_files import preview
from tests.unit.device.world import refusal
from tests.unit.server.files import digest, photo, recording
from trailkeep_core.content import Recording, RouteTranslation, StationTranslation
from trailkeep_device.importing import Packing

pytestmark = pytest.mark.anyio

SOUND, PHOTO = recording(), photo()
TURKISH = StationTranslation(
    title="Değirmen",
    text="Çark",
    captions={digest(PHOTO): "Güney"},
    recordings=(Recording(digest(SOUND), "Ses"),),
)
OF_ROUTE = {"ar": RouteTranslation(), "tr": RouteTranslation(title="Yol", description="Dere boyunca")}


@pytest.fixture
async def draft(anna):
    draft = await anna.create_draft("Weg", "de")
    await anna.change(draft, None, translations=OF_ROUTE)
    anna.storage.stage(digest(SOUND), SOUND)
    await anna.keep_imported_file(digest(SOUND), len(SOUND))
    await anna.add(draft, photos=[PHOTO], translations={"tr": TURKISH, "ar": StationTranslation(text="ماء")})
    return draft


async def whole(window, route_id):
    view = await window.route(route_id)
    stations = [(await window.station(route_id, card.id)).content for card in view.stations]
    return view.card.content, [(each.photos, each.recordings, each.translations) for each in stations]


async def test_a_shared_draft_takes_its_translations_and_their_sound_to_the_others(anna, ben, draft):
    assert (await anna.cargo(draft)).recordings == 1
    route = await anna.start_group(draft, [1, 2, 3, 4, 5])
    await ben.join([1, 2, 3, 4, 5])
    assert await whole(ben, route) == await whole(anna, draft)
    assert (await ben.link.browser.get(f"/api/routes/{route}/media/{digest(SOUND)}")).status_code == 200
    wanted = (await ben.check_readiness(route, ALL_WELL)).files
    assert (digest(SOUND), "wanted") in [(each.sha256, each.state) for each in wanted]
    assert await ben.search_server("degirmen") == {route: ["Steg 🦆"]}
    assert await ben.search_server("boyunca") == {route: []}
    assert [tile.card.id for tile in (await ben.shelves(9, "guney")).shared.tiles] == [route]


async def test_the_zip_imports_again_whole_and_other_formats_name_their_loss(anna, draft):
    bundle = await anna.export_bundle(draft, {digest(each): list(each[:64]) for each in (SOUND, PHOTO)})
    assert list(bundle.files) == ["01 Steg/photo-1.png", "01 Steg/recording-tr-1.wav"]
    assert all(text in bundle.texts["route.txt"] for text in [*TURKISH.words(), "Dere boyunca"])
    shown = await preview(anna, bundle.texts["route.geojson"], Packing(1, dict.fromkeys(bundle.files, 1)))
    assert await whole(anna, await anna.import_preview(shown, bundle.files, "en")) == await whole(anna, draft)
    losses = (await anna.plan_export(draft)).losses
    assert [losses[kind].get("translations") for kind in ("gpx", "kml", "csv", "geojson")] == [2, 2, 2, None]
    broken = bundle.texts["route.geojson"].replace('"language":"tr"', '"language":"Türkisch"')
    problem = await refusal(preview(anna, broken, Packing(1, dict.fromkeys(bundle.files, 1))))
    assert problem.code == "language_invalid"


async def test_the_list_tells_what_each_station_lacks_and_a_language_goes_from_all(anna, draft):
    await anna.add(draft)
    cards = (await anna.route(draft)).stations
    assert [(c.untranslated, c.partly_translated) for c in cards] == [([], ["ar"]), (["ar", "tr"], [])]
    assert await anna.remove_language(draft, "tr") == 1
    assert [list(translations) for *_, translations in (await whole(anna, draft))[1]] == [["ar"], []]


async def test_an_interrupted_recording_returns_to_its_language_here_and_from_a_rescue_file(walk, anna, ben):
    take = await ben.begin_take((await ben.open_form(*walk.at)).id, "pt-BR")
    ben.disk.takes[take] = [SOUND]
    await carry_over(anna.device, write_rescue(ben.disk)[0], {digest(SOUND): SOUND}, {take: digest(SOUND)})
    ben = await ben.crash()
    await ben.tidy()
    for window in (anna, ben):
        [change] = await window.outbox()
        assert change.fields == ["translations/pt-BR"]
        assert change.content.translations["pt-BR"].recordings == (Recording(digest(SOUND)),)


async def test_two_translators_keep_each_others_work_and_each_language_has_its_author(walk, anna, ben):
    change = await ben.change(*walk.at, translations={"tr": StationTranslation(text="Eski")})
    await anna.save(*walk.at, translations={"ar": StationTranslation(text="قديم")})
    assert await ben.outcomes() == ["stale"]
    assert (await ben.compare(change)).changed["translations/ar"].name == "Änne"
    await ben.decide(change)
    assert await ben.outcomes() == [None]
    [saved], [stamps] = await walk.values("translations"), await walk.values("changed")
    assert {tag: (each["text"], stamps[f"translations/{tag}"]["name"]) for tag, each in saved.items()} == {
        "ar": ("قديم", "Änne"),
        "tr": ("Eski", "Björn"),
    }
