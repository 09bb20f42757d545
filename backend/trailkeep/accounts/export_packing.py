"""Packs an export as it is sent. Memory holds one route's words, or one page of a history, at a time."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeAlias
from zipfile import ZIP_DEFLATED

from msgspec import Struct, json
from zipstream import ZipStream

from trailkeep.accounts import exporting
from trailkeep.accounts.exporting import Place
from trailkeep.contributions import people as contributors
from trailkeep.identity.rules import Caller
from trailkeep.media import forms
from trailkeep.storage.blocks import in_blocks
from trailkeep.storage.database import Database
from trailkeep.storage.files import FileStore
from trailkeep_core.formats import bundle
from trailkeep_core.formats.reading import Reading
from trailkeep_core.formats.writing import write_geojson
from trailkeep_core.media import MediaKind
from trailkeep_core.problems import Problem

# A name, and a file, an archive, ready JSON, or something to be written as JSON.
_Entry: TypeAlias = tuple[str, object]


class _Source(Struct, frozen=True):
    kind: MediaKind
    path: Path
    head: bytes


class Export:
    def __init__(self, database: Database, files: FileStore, caller: Caller) -> None:
        self._read = database.read
        self._files = files
        self._caller = caller

    async def chunks(self, overview: exporting.Overview) -> AsyncIterator[bytes]:
        archive = ZipStream()
        async for name, content in self._entries(overview):
            await asyncio.to_thread(_add, archive, name, content)
            async for block in in_blocks(archive.all_files()):
                yield block
        async for block in in_blocks(archive.footer()):
            yield block

    async def _entries(self, overview: exporting.Overview) -> AsyncIterator[_Entry]:
        yield "account.json", overview.account
        async for entry in self._contributions():
            yield entry
        for folder, route_ids in (("routes", overview.owned), ("in-other-routes", overview.worked_on)):
            for route_id in route_ids:
                owned = await self._read(
                    partial(exporting.owned_route, caller=self._caller, route_id=route_id)
                )
                title = bundle.file_name(owned.reading.title) if owned else ""
                async for name, content in self._route(route_id, owned):
                    yield f"{folder}/{f'{title} {route_id}'.strip()}/{name}", content

    async def _contributions(self) -> AsyncIterator[_Entry]:
        held = await self._read(partial(contributors.held, caller=self._caller))
        if held.contributions or held.votes:
            yield "contributions.json", {"contributions": held.contributions, "votes": held.votes}
        for contribution_id, photo in held.photos.items():
            if source := await self._source(photo.id, photo.sha256, "photo", mine=True):
                yield f"contributions/{contribution_id}.jpg", source.path

    async def _route(self, route_id: str, owned: exporting.OwnedRoute | None) -> AsyncIterator[_Entry]:
        files: dict[str, tuple[MediaKind, bool]] = {}
        paths, numbers = set[str](), count(1)
        after: Place | None = (0, 0)
        while after:
            page = await self._read(
                partial(exporting.history_page, caller=self._caller, route_id=route_id, after=after)
            )
            if page.versions:
                yield f"history/{next(numbers):04}.json", page.versions
            for sha256, found in page.files.items():
                files.setdefault(sha256, found)
            paths |= page.paths
            after = page.end
        for sha256 in sorted(paths):
            points = await self._read(
                partial(exporting.path_points, caller=self._caller, route_id=route_id, sha256=sha256)
            )
            yield f"history/paths/{sha256}.json", points
        wanted = {sha256: found for sha256, found in files.items() if owned or found[1]}
        sources = {
            sha256: source
            for sha256, (kind, mine) in wanted.items()
            if (source := await self._source(route_id, sha256, kind, mine=mine))
        }
        places: dict[str, str | None] = dict.fromkeys(wanted)
        if owned:
            packed, inside = await asyncio.to_thread(_route_zip, owned.reading, sources)
            yield "route.zip", packed
            places |= {sha256: f"route.zip/{name}" for name, sha256 in inside.items()}
        for sha256, source in sources.items():
            if not places[sha256]:
                places[sha256] = name = f"history/files/{sha256}{bundle.ending(source.kind, source.head)}"
                yield name, source.path
        yield "about.json", (owned.about if owned else {"id": route_id}) | {"files": places}

    async def _source(self, route_id: str, sha256: str, kind: MediaKind, *, mine: bool) -> _Source | None:
        """Other people's files go as they are served, because an original tells where its maker was."""
        path = self._files.original(route_id, sha256)
        try:
            if not mine:
                path, _ = await forms.obtain(self._files, route_id, sha256, forms.form_for(kind, small=False))
            return _Source(kind, path, await asyncio.to_thread(_head, path))
        except (FileNotFoundError, Problem):  # One bad photo must not keep all else back.
            return None


def _route_zip(reading: Reading, sources: dict[str, _Source]) -> tuple[ZipStream, dict[str, str]]:
    """As the app exports and imports it. Also gives the hash for each name in it."""
    try:
        reading, inside = bundle.laid_out(reading, {sha256: each.head for sha256, each in sources.items()})
    except Problem:  # More files than the import takes. They go beside it.
        reading, inside = bundle.laid_out(reading, {})
    archive = ZipStream(sized=True)
    archive.add(bundle.summary(reading), bundle.SUMMARY)
    archive.add(write_geojson(reading, with_attachments=True), bundle.MANIFEST)
    for name, sha256 in inside.items():
        archive.add_path(sources[sha256].path, name)
    return archive, inside


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512)


def _add(archive: ZipStream, name: str, content: object) -> None:
    if isinstance(content, Path):
        archive.add_path(content, name)
    elif isinstance(content, ZipStream):
        archive.add(content, name, size=len(content))
    else:
        text = content if isinstance(content, bytes) else json.format(json.encode(content))
        archive.add(text, name, compress_type=ZIP_DEFLATED)
