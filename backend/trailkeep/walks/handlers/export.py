"""An edition as a static site, packed as it is sent.

A plain file server cannot choose a language. So /s/abc is s/abc/index.html in the main language, and
s/abc/index.fr.html in French.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED

from litestar.response.streaming import ASGIStreamingResponse
from zipstream import ZipStream

from trailkeep.media import forms
from trailkeep.pages.files import STATIC
from trailkeep.storage.blocks import in_blocks
from trailkeep.walks import rules
from trailkeep.walks.guide import Guide
from trailkeep.walks.handlers.reader import HTML, Reader, interface_language, origin_of, shelf_of
from trailkeep.walks.handlers.views import Views, switch
from trailkeep.walks.handlers.walk import PARTS, WALK, find_public, public_page
from trailkeep.walks.sql import Stamp
from trailkeep.web.call import Answer
from trailkeep.web.rendering import Visit
from trailkeep.web.scripts import common_files
from trailkeep_core.problems import Problem


class StaticReader(Reader, frozen=True):
    main: str = ""

    is_static = True

    def link(self, path: str, **query: object) -> str:
        language = query.get("lang", self.chosen) or self.main
        if path.endswith(".json"):
            return path if language == self.main else f"{path.removesuffix('.json')}.{language}.json"
        return f"{path}/" if language == self.main else f"{path}/index.{language}.html"

    def service(self, path: str, **query: object) -> str:
        return self.origin + super().link(path, **query)


async def _site(visit: Visit) -> Answer:
    guide, stamp = await find_public(visit)
    shorts = await visit.write(rules.admit_export, guide.walk.route_id)
    disposition = f'attachment; filename="{stamp.name}.zip"'
    return ASGIStreamingResponse(
        iterator=_chunks(visit, guide, stamp, shorts),
        media_type="application/zip",
        headers={"content-disposition": disposition, "cache-control": "no-store"},
    )


async def _chunks(visit: Visit, guide: Guide, stamp: Stamp, shorts: list[str]) -> AsyncIterator[bytes]:
    archive = ZipStream()
    # Media come first, so that the pages give their exact sizes.
    for sha256, kind in sorted(guide.kinds.items()):
        for form in forms.all_for(kind):
            await _require_unchanged(visit, stamp)
            served = await forms.obtain_if_readable(visit.services.files, guide.walk.route_id, sha256, form)
            if served is None:
                continue
            path, _ = served
            await asyncio.to_thread(archive.add_path, path, f"{guide.base[1:]}/media/{path.name}")
            async for block in in_blocks(archive.all_files()):
                yield block
    async for block in in_blocks(_packed(archive, _entries(visit, guide, shorts))):
        await _require_unchanged(visit, stamp)
        yield block


async def _require_unchanged(visit: Visit, stamp: Stamp) -> None:
    """Breaks the download off, because a slow one could outlast a withdrawal by hours."""
    now = await shelf_of(visit).stamp(rules.stamp_of_walk, stamp.name)
    if (now.edition, now.erased) != (stamp.edition, stamp.erased):
        raise Problem("not_found")


def _packed(archive: ZipStream, entries: Iterator[tuple[str, bytes]]) -> Iterator[bytes]:
    for address, content in entries:
        name = address[1:] + ("index.html" if address.endswith("/") else "")
        archive.add(content, name, compress_type=ZIP_DEFLATED)
        yield from archive.all_files()
    yield from archive.footer()


def _entries(visit: Visit, guide: Guide, shorts: list[str]) -> Iterator[tuple[str, bytes]]:
    origin, main = origin_of(visit), guide.languages[0]
    for tag in switch(guide.languages):
        language = tag if tag in guide.languages else main

        def at(path: str, tag: str = tag, language: str = language) -> tuple[str, Views]:
            reader = StaticReader(origin, path, interface_language((tag.lower(), main)), tag, main=main)
            return reader.here(), Views(visit, reader, guide, language)

        for part, (_, view) in (PARTS | {"/leaflet": (HTML, Views.leaflet)}).items():
            address, views = at(guide.base + part)
            yield address, view(views)
        for place in range(len(guide.ids)):
            address, views = at(guide.station_path(place))
            yield address, views.station(place)
    reader = StaticReader(origin, guide.base, interface_language((main,)), main=main)
    onward = reader.render(visit, "walks/onward.jinja", title=guide.walk.content.title)
    for address in ("/", "/walks/", *(f"/s/{short}/" for short in shorts if short not in guide.places)):
        yield address, onward
    for path in _assets():
        yield f"/{path.relative_to(STATIC).as_posix()}", path.read_bytes()


def _assets() -> list[Path]:
    """The stylesheet with its fonts, and the public scripts."""
    scripts = [path for path in STATIC.glob("assets/public/*") if path.suffix not in (".br", ".gz")]
    return [*(STATIC / address[1:] for address in common_files()), *scripts]


HANDLERS = [public_page(WALK + "/site.zip", _site)]
