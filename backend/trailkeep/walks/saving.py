"""What a device has to hold for a walk to work with no signal."""

import asyncio
from hashlib import sha256
from pathlib import PurePosixPath

from msgspec import Struct, json

from trailkeep.maps.rules import Maps
from trailkeep.media import forms
from trailkeep.storage.files import FileStore
from trailkeep.walks.guide import Guide
from trailkeep.walks.shapes import WalkData
from trailkeep_core.areas import area_of, hops_along, hops_around
from trailkeep_core.geometry import Path
from trailkeep_core.maps import Area, CutOut
from trailkeep_core.problems import Problem

_PAGE_BYTES = 8_000  # An estimate. Beside photos and sound, pages hardly count.
_FORMS = {form.name: form for form in (forms.SOUND, *forms.PHOTOS.values())}


class Listed(Struct, frozen=True):
    url: str
    bytes: int


class OfflineMap(Struct, frozen=True):
    area: Area
    cut_out: CutOut


class Contents(Struct, frozen=True, kw_only=True):
    """``/walks/{name}/contents.json``."""

    tag: str
    chosen: str
    language: str
    assets: list[Listed]
    pages: list[Listed]
    media: list[Listed]
    map: OfflineMap | None


def pages_of(addresses: list[str]) -> list[Listed]:
    return [Listed(address, _PAGE_BYTES) for address in addresses]


def tag_of(*all_that_pages_depend_on: object) -> str:
    return sha256(json.encode(all_that_pages_depend_on)).hexdigest()[:24]


async def media_of(files: FileStore, route_id: str, walk: WalkData) -> list[Listed]:
    """The sound of one language, and each photo in the size for a phone, with their exact lengths."""
    photos = [photo.sizes[:2][-1].address for station in walk.stations for photo in station.photos]
    sounds = [sound.address for station in walk.stations for sound in station.sounds]
    found = []
    for address in dict.fromkeys(sounds + photos):
        file, _, form = PurePosixPath(address).name.partition(".")
        if served := await forms.obtain_if_readable(files, route_id, file, _FORMS[form]):
            found.append(Listed(address, served[1]))
    return found


async def map_of(maps: Maps | None, asker: str, guide: Guide) -> OfflineMap | None:
    positions = [stop.content.position for stop in guide.walk.stops if stop.content.position]
    if maps is None or not positions:
        return None
    path: Path = [list(line) for line in guide.path]
    area = await asyncio.to_thread(lambda: area_of(hops_along(path).union(*map(hops_around, positions))))
    try:
        return OfflineMap(area, await maps.cut_out(asker, area))
    except Problem as problem:
        if problem.details.code != "no_offline_map":
            raise
        return None
