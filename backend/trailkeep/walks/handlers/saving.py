"""The list from which a device saves a public walk, and by which it keeps that up to date."""

import asyncio

from msgspec import json

from trailkeep.pages.files import STATIC
from trailkeep.walks import languages, rules, saving
from trailkeep.walks.guide import Guide
from trailkeep.walks.handlers.reader import JSON, Reader, answer, reader_of, shelf_of
from trailkeep.walks.handlers.walk import PARTS, WALK, find_public, public_page
from trailkeep.walks.shelf import Packed
from trailkeep.walks.sql import Stamp
from trailkeep.walks.telling import Telling
from trailkeep.web.call import Answer
from trailkeep.web.errors import problem_answer
from trailkeep.web.rendering import Visit
from trailkeep.web.scripts import built_script, common_files
from trailkeep_core.problems import Problem

_SCRIPTS = ("maps", "saving", "walking")


async def _contents(visit: Visit) -> Answer:
    try:
        guide, stamp = await find_public(visit)
        reader, wishes = reader_of(visit, f"{guide.base}/contents.json")
        language = languages.best(wishes, guide.languages)
        packed = await shelf_of(visit).pages.get(
            (stamp, reader, language), lambda: _list(visit, reader, guide, stamp, language)
        )
    except Problem as problem:
        # Not as a page: a device drops a walk on this answer, and so has to tell it from a proxy's 404.
        return problem_answer(problem, {"cache-control": "no-store"})
    return await answer(visit, JSON, lambda: packed.plain, None, None)


async def _list(visit: Visit, reader: Reader, guide: Guide, stamp: Stamp, language: str) -> Packed:
    files, route_id = visit.services.files, guide.walk.route_id
    shorts = await visit.services.database.read(lambda tx: rules.signs_of(tx, route_id))
    walk = await asyncio.to_thread(Telling(guide, language, reader, files).data)
    assets = await asyncio.to_thread(_assets)
    paths = [*(guide.base + part for part in PARTS), *(f"/s/{short}" for short in shorts)]
    contents = saving.Contents(
        tag=saving.tag_of(repr(stamp), reader.chosen, reader.language, language, assets, visit.base_map()),
        chosen=reader.chosen,
        language=language,
        assets=assets,
        pages=saving.pages_of([reader.link(path) for path in paths]),
        media=await saving.media_of(files, route_id, walk),
        map=await saving.map_of(visit.state.maps, visit.caller.address, guide),
    )
    return Packed.of(json.encode(contents))


def _assets() -> list[saving.Listed]:
    addresses = {*common_files(), *(file for name in _SCRIPTS for file in built_script(name).files)}
    return [saving.Listed(address, (STATIC / address[1:]).stat().st_size) for address in sorted(addresses)]


HANDLERS = [public_page(WALK + "/contents.json", _contents)]
