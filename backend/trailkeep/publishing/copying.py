"""Copies a public edition into a new draft of the caller's, which credits it.

The copy gets the files as the public does. The originals may still hold where and when they were taken.
"""

import asyncio
import re
from hashlib import file_digest
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from msgspec import Struct, convert, json

from trailkeep.access.receipts import Operation
from trailkeep.allowances.rates import Rate
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.media import forms
from trailkeep.media import sql as media_sql
from trailkeep.publishing import sql, standing, walks
from trailkeep.publishing.walks import Walk
from trailkeep.routes import saving, stations
from trailkeep.routes import sql as routes_sql
from trailkeep.storage.database import Database
from trailkeep.storage.files import FileStore
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import Content
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Origin, Publication, RouteWrite, StationWrite

W = TypeVar("W", RouteWrite, StationWrite)

PER_ADDRESS = Rate("copies_by_address", 200)
_HASH = re.compile("[0-9a-f]{64}")


class _Source(Struct, frozen=True):
    walk: Walk
    path: bytes | None
    kinds: dict[str, media_sql.Kind]


async def copy(database: Database, files: FileStore, caller: Caller, name: str) -> str:
    """Gives the route's id. Someone who has a copy of this edition gets that one."""
    source = await database.write(lambda tx: _begin(tx, caller, name))
    if isinstance(source, str):
        return source
    route_id, renamed = str(uuid4()), {}
    for sha256, kind in source.kinds.items():
        served, _ = await forms.obtain(files, source.walk.route_id, sha256, forms.form_for(kind, small=False))
        renamed[sha256] = await asyncio.to_thread(_adopt, files, served, route_id)

    def writes() -> tuple[saving.PackedWrite, list[StationWrite]]:
        route = _as_write(RouteWrite, source.walk.content, {}, path=json.decode(source.path or b"null"))
        return saving.PackedWrite(route), [
            _as_write(StationWrite, stop.content, renamed) for stop in source.walk.stops
        ]

    route, stops = await asyncio.to_thread(writes)
    return await database.write(lambda tx: _finish(tx, caller, source.walk, route_id, route, stops))


def _begin(tx: Transaction, caller: Caller, name: str) -> _Source | str:
    walk = _copyable(tx, name)
    if earlier := _earlier_copy(tx, caller, walk):
        return earlier
    saving.require_may_own(tx, identity.require(tx, caller), "account_needed")
    PER_ADDRESS.spend(tx, caller.address)
    route_id, summary = walk.route_id, walk.content.path
    path = tx.value(routes_sql.PATH, route_id=route_id, sha256=summary.sha256) if summary else None
    return _Source(
        walk,
        path,
        {each: tx.rows(media_sql.FILE, route_id=route_id, sha256=each)[0].kind for each in walk.files()},
    )


def _finish(
    tx: Transaction,
    caller: Caller,
    walk: Walk,
    route_id: str,
    route: saving.PackedWrite,
    stops: list[StationWrite],
) -> str:
    name = walk.name or ""
    if (
        not walk.files() <= _copyable(tx, name).files()
    ):  # One was erased meanwhile, or left out of a new edition.
        raise Problem("stale")
    if earlier := _earlier_copy(tx, caller, walk):
        return earlier
    saving.create(tx, caller, route_id, Operation(), route)
    for stop in stops:  # Each save finds its files on the disk, and counts them against the quota.
        stations.save(tx, caller, stations.Target(route_id, str(uuid4()), is_new=True), Operation(), stop)
    origin = Origin(name, walk.number, walk.content.title, walk.credit)
    standing.store(tx, standing.of_route(tx, route_id), Publication(based_on=origin), walk.route_id)
    return route_id


def _copyable(tx: Transaction, name: str) -> Walk:
    walk = walks.public(tx, name)
    if not walk.allow_copies:
        raise Problem("copies_forbidden")
    return walk


def _earlier_copy(tx: Transaction, caller: Caller, walk: Walk) -> str | None:
    for route in tx.rows(
        sql.COPIES, source_id=walk.route_id, owner_id=identity.require_locked(tx, caller).id
    ):
        origin = standing.publication(route).based_on
        if origin and origin.edition == walk.number:
            return route.id
    return None


def _adopt(files: FileStore, served: Path, route_id: str) -> str:
    with served.open("rb") as file:
        sha256 = file_digest(file, "sha256").hexdigest()
    files.adopt(served, route_id, sha256)
    return sha256


def _as_write(kind: type[W], content: Content, renamed: dict[str, str], **more: object) -> W:
    fields = json.decode(
        _HASH.sub(lambda found: renamed.get(found[0], found[0]), json.encode(content).decode())
    )
    del fields["kind"]
    return convert(fields | more, kind)
