"""Runs one unit of work from outside a server, whether or not one is running."""

import asyncio
from collections.abc import Iterable

from trailkeep.settings import Settings
from trailkeep.storage.files import FileStore
from trailkeep.storage.location import database_url
from trailkeep.storage.opening import open_database
from trailkeep.storage.transaction import Clock, T, Unit


class _NoWatchers:
    def announce(self, resource_ids: Iterable[str]) -> None: ...
    def announce_all(self) -> None: ...


def run_once(settings: Settings, clock: Clock, unit: Unit[T], *, writing: bool = True) -> T:
    """Blocks. The database has to be at this release's revision."""

    async def run() -> T:
        async with open_database(
            database_url(settings), clock, FileStore(settings), _NoWatchers()
        ) as database:
            return await (database.write if writing else database.read)(unit)

    return asyncio.run(run())
