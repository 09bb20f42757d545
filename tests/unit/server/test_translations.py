from io import BytesIO

import pytest

from tests.unit.server import files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import new_id, refusal
from tests.unit.server.test_export import exported, unpacked
from trailkeep_core.formats.recognising import read_route

pytestmark = pytest.mark.anyio


@pytest.fixture
def database():
    return ""


def spoken(sha256):
    return {"tr": {"title": "Değirmen", "recordings": [{"sha256": sha256}]}}


async def test_a_translations_sound_stays_through_a_save_that_leaves_it_out_and_is_exported(
    server, owner, route, station
):
    sound = files.recording()
    await owner.edit(station, translations=spoken(await files.upload(owner, route, sound)))
    await owner.edit(station, text="Neu")
    assert "in order" in await succeed(server.settings, "check")
    [packed] = (data for name, data in (await exported(owner)).items() if name.endswith("route.zip"))
    [point] = read_route(BytesIO(packed)).points
    assert point.translations["tr"].name == "Değirmen"
    assert [(each.language, unpacked(packed)[each.file]) for each in point.attachments] == [("tr", sound)]


async def test_a_translation_is_checked_like_the_original(owner, route):
    async def saving(translations):
        body = {"title": "Mühle", "translations": translations}
        return refusal(
            await owner.put(f"{route}/stations/{new_id()}", json=body, headers={"If-None-Match": "*"})
        )

    assert "files_missing" in await saving(spoken("0" * 64))
    assert "not_a_recording" in await saving(spoken(await files.upload(owner, route, files.photo())))
    assert "language_invalid" in await saving({"Türkisch": {"title": "Değirmen"}})
    assert "malformed_request" in await saving({"tr": {"titel": "Değirmen"}})
