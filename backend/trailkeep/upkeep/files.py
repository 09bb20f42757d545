"""Deletes the photos and recordings that nothing refers to.

A file on the disk can be claimed again at any moment: by an upload that finds its bytes in place, or by a
save that takes back what a restore left over. So it goes in three steps.

1. Its row is deleted, and that is committed. A crash from here on leaves a spare file, never a missing one.
2. Under its route's lock, and only if no row claims it, it is renamed. Nothing can find it any more.
3. Under that lock again, it is put back if a row has claimed it after all. That can happen to a route that
   did not exist in step 2, and so had no lock. Otherwise it is deleted, off the event loop.
"""

import asyncio
import re
from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import DecodeError, Struct, json

from trailkeep.access import rules as access
from trailkeep.allowances import quota
from trailkeep.media import sql as media_sql
from trailkeep.routes import sql as routes_sql
from trailkeep.storage.database import Database
from trailkeep.storage.expressions import packed
from trailkeep.storage.files import FileStore
from trailkeep.storage.keeping import require_unkept
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep.upkeep import daily_sql as sql

UNUSED_SECONDS = 7 * DAY
BATCH = 100
_HIDDEN = ".hidden"
_ROUTE_ID = re.compile("[0-9a-f-]{36}")


class _Unlisted(Struct):
    """When each file was first seen without a row. Its own dates would not do: a restore takes rows from old
    files. A restore also changes the epoch, which starts the count again."""

    epoch: str
    since: dict[str, dict[str, float]] = {}  # By route and hash.


class FileCleaner:
    def __init__(self, database: Database, files: FileStore, data: Path) -> None:
        self._database = database
        self._files = files
        self._data = data
        self._notes = data / "unlisted.json"

    async def remove_unnamed(self) -> None:
        """Files that were uploaded for a save that never came."""
        for route_id in await self._database.read(
            lambda tx: tx.values(sql.ROUTES_WITH_UNNAMED_FILES, before=tx.now - UNUSED_SECONDS)
        ):
            require_unkept(self._data)  # Also beforehand, or these would wait 7 days more as unlisted files.
            await self.delete(route_id, await self._database.write(partial(_drop_unnamed, route_id)))

    async def remove_unlisted(self) -> None:
        """Files that a restore, a crash or an erased route has left on the disk."""
        epoch, now = await self._database.read(lambda tx: (tx.values(routes_sql.EPOCH)[0], tx.now))
        known, found = await asyncio.to_thread(self._read_notes, epoch), _Unlisted(epoch)
        route_ids, due = await asyncio.to_thread(self._routes_on_disk), {}
        for start in range(0, len(route_ids), BATCH):
            some = route_ids[start : start + BATCH]
            on_disk = await asyncio.to_thread(self._hashes_on_disk, some)
            claimed, erased = await self._database.read(partial(_standing, some))
            for route_id, (hashes, has_hidden) in on_disk.items():
                earlier = known.since.get(route_id, {})
                since = {sha256: earlier.get(sha256, now) for sha256 in hashes - claimed[route_id]}
                old = [each for each, at in since.items() if route_id in erased or at <= now - UNUSED_SECONDS]
                if since:
                    found.since[route_id] = since
                if old or has_hidden:
                    due[route_id] = old
        if found != known:
            await asyncio.to_thread(self._write_notes, found)
        for route_id, old in due.items():
            await self.delete(route_id, old)

    async def delete(self, route_id: str, hashes: list[str]) -> None:
        require_unkept(self._data)
        for start in range(0, len(hashes), BATCH):
            await self._database.write(partial(self._hide, route_id, hashes[start : start + BATCH]))
        hidden = await asyncio.to_thread(list, self._folders(route_id)[0].glob(f"*{_HIDDEN}"))
        claimed, exists = await self._database.write(partial(self._put_back, route_id, hidden))
        gone = {*hashes, *map(_hash_of, hidden)} - claimed
        await asyncio.to_thread(self._unlink, route_id, gone, with_folders=not exists)

    def _hide(self, route_id: str, hashes: list[str], tx: Transaction) -> None:
        access.lock_resource(tx, route_id)
        for sha256 in set(hashes) - _claims(tx, [route_id])[route_id]:
            original = self._files.original(route_id, sha256)
            with suppress(FileNotFoundError):
                original.rename(original.with_suffix(_HIDDEN))

    def _put_back(self, route_id: str, hidden: list[Path], tx: Transaction) -> tuple[set[str], bool]:
        """Gives what is claimed, and whether the route exists."""
        access.lock_resource(tx, route_id)
        claimed = _claims(tx, [route_id])[route_id]
        for path in hidden:
            if _hash_of(path) in claimed:
                with suppress(FileNotFoundError):  # A unit may run twice.
                    path.replace(path.with_suffix(""))
        return claimed, bool(tx.values(media_sql.OWNER, id=route_id))

    def _unlink(self, route_id: str, hashes: set[str], *, with_folders: bool) -> None:
        """A name without an ending is an original that has been uploaded anew, and stays."""
        for folder in self._folders(route_id):
            for path in list(folder.glob("*.*")):
                if _hash_of(path) in hashes:
                    path.unlink(missing_ok=True)
            if with_folders:
                with suppress(OSError):  # It is not empty, or not there.
                    folder.rmdir()

    def _folders(self, route_id: str) -> list[Path]:
        return [self._data / kind / route_id for kind in ("files", "derived")]

    def _routes_on_disk(self) -> list[str]:
        names = {path.name for root in self._folders("") for path in root.glob("*")}
        return sorted(filter(_ROUTE_ID.fullmatch, names))

    def _hashes_on_disk(self, route_ids: list[str]) -> dict[str, tuple[set[str], bool]]:
        """For each route also whether a deletion was cut short."""
        listed = {
            each: [path for folder in self._folders(each) for path in folder.glob("*")] for each in route_ids
        }
        return {
            route_id: (set(map(_hash_of, paths)), any(path.suffix == _HIDDEN for path in paths))
            for route_id, paths in listed.items()
        }

    def _read_notes(self, epoch: str) -> _Unlisted:
        with suppress(FileNotFoundError, DecodeError):
            if (notes := json.decode(self._notes.read_bytes(), type=_Unlisted)).epoch == epoch:
                return notes
        return _Unlisted(epoch)

    def _write_notes(self, notes: _Unlisted) -> None:
        with self._files.writing(self._notes) as draft:
            draft.write_bytes(json.encode(notes))


def _drop_unnamed(route_id: str, tx: Transaction) -> list[str]:
    access.lock_resource(tx, route_id)
    dropped = tx.rows(sql.DROP_UNNAMED_FILES, route_id=route_id, before=tx.now - UNUSED_SECONDS)
    for owner_id in tx.values(media_sql.OWNER, id=route_id):
        quota.refund(tx, owner_id, sum(quota.for_file(file.length) for file in dropped))
    return [file.sha256 for file in dropped]


def _standing(route_ids: list[str], tx: Transaction) -> tuple[dict[str, set[str]], set[str]]:
    return _claims(tx, route_ids), set(tx.values(sql.ERASED, ids=packed(route_ids)))


def _claims(tx: Transaction, route_ids: list[str]) -> dict[str, set[str]]:
    claimed = defaultdict(set)
    for claim in tx.rows(sql.CLAIMS, ids=packed(route_ids)):
        claimed[claim.route_id].add(claim.sha256)
    return claimed


def _hash_of(path: Path) -> str:
    return path.name.partition(".")[0]
