"""This process's cache of public walks and their pages.

Walks and pages are kept under their walk's stamp, so they cannot go stale. Which stamp an address has is
remembered only until a change is announced, and for a second at most, in case an announcement is lost.
"""

import asyncio
import gzip
from collections.abc import Callable
from hashlib import sha256

from msgspec import Struct

from trailkeep.access import policy
from trailkeep.publishing.catalogue import Card
from trailkeep.publishing.walks import Walk
from trailkeep.storage.database import Database
from trailkeep.storage.transaction import Clock, Transaction
from trailkeep.walks import rules
from trailkeep.walks.guide import Guide
from trailkeep.walks.memo import Memo
from trailkeep.walks.sql import Stamp
from trailkeep.walks.thinning import Line
from trailkeep_core.limits import MB
from trailkeep_core.wire import Policy

TRUST_SECONDS = 1


class Packed(Struct, frozen=True):
    plain: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, body: bytes) -> "Packed":
        return cls(body, gzip.compress(body, 6, mtime=0), f'W/"{sha256(body).hexdigest()[:24]}"')

    def size(self) -> int:
        return len(self.plain) + len(self.gzipped)


class Recent:
    """What has no stamp. A read that a change overtakes ends up in one that is no longer used."""

    def __init__(self, since: float) -> None:
        self.since = since
        self.stamps = Memo[Stamp](4 * MB, lambda stamp: len(stamp.content))
        self.searches = Memo[list[tuple[str, Card]]](16 * MB, lambda found: 2_000 * len(found))
        self.pages = Memo(8 * MB, Packed.size)
        self.policy = Memo[Policy](MB, lambda _: 0)


class Shelf:
    def __init__(self, database: Database, clock: Clock, changed: asyncio.Event) -> None:
        self._database, self._clock, self._changed = database, clock, changed
        self._recent = Recent(clock())
        self._guides = Memo(48 * MB, Guide.size)
        self._paths = Memo[list[Line]](8 * MB, lambda path: 120 * sum(map(len, path)))
        self.pages = Memo(48 * MB, Packed.size)

    def recent(self) -> Recent:
        now = self._clock()
        if self._changed.is_set() or not 0 <= now - self._recent.since < TRUST_SECONDS:
            self._changed.clear()
            self._recent = Recent(now)
        return self._recent

    async def stamp(self, find: Callable[[Transaction, str], Stamp], address: str) -> Stamp:
        return await self.recent().stamps.get(
            (find, address), lambda: self._database.read(lambda tx: find(tx, address))
        )

    async def has_contributions(self) -> bool:
        return (await self.recent().policy.get(None, lambda: self._database.read(policy.read))).contributions

    async def search(self, recent: Recent, query: str) -> list[tuple[str, Card]]:
        return await recent.searches.get(
            query, lambda: self._database.read(lambda tx: rules.search(tx, query))
        )

    async def public(self, stamp: Stamp) -> Guide:
        async def load() -> Guide:
            walk = await self._database.read(lambda tx: rules.walk_of(tx, stamp))
            return await self.guide(walk, f"/walks/{stamp.name}", public=True)

        return await self._guides.get(stamp, load)

    async def guide(self, walk: Walk, base: str, *, public: bool) -> Guide:
        path: list[Line] = []
        if walk.content.path:
            key = walk.route_id, walk.content.path.sha256
            path = await self._paths.get(key, lambda: self._database.read(lambda tx: rules.path_of(tx, *key)))
        return Guide(walk, path, base, public=public)
