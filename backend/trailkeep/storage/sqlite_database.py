"""Takes units of work to SQLite: reads to threads, and writes to one task that commits them in batches."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

from trailkeep.storage.database import Database, Watchers
from trailkeep.storage.sqlite import Sqlite
from trailkeep.storage.transaction import T, Unit

READERS = 4
# Few enough to hold the event loop for milliseconds, and to leave it answers to send during the next commit.
BATCH = 16
LOOK_SECONDS = 0.5

_Job: TypeAlias = tuple[Unit[Any], asyncio.Future[Any]]


class SqliteDatabase(Database):
    def __init__(self, sqlite: Sqlite, watchers: Watchers) -> None:
        self._sqlite = sqlite
        self._watchers = watchers
        self._loop = asyncio.get_running_loop()
        self._readers = ThreadPoolExecutor(READERS, "database-reader")
        self._waiting: list[_Job] = []
        self._writer: asyncio.Task[None] | None = None
        self._lookout = asyncio.create_task(self._notice_commands(sqlite.last_closed()))

    async def write(self, unit: Unit[T]) -> T:
        answer: asyncio.Future[T] = self._loop.create_future()
        self._waiting.append((unit, answer))
        if self._writer is None:
            self._writer = asyncio.create_task(self._write_all())
        return await answer

    async def aclose(self) -> None:
        self._lookout.cancel()
        if self._writer:
            await asyncio.shield(self._writer)
        self._readers.shutdown()
        self._sqlite.close()

    async def _read(self, unit: Unit[T]) -> tuple[T, list[Unit[object]]]:
        return await self._loop.run_in_executor(self._readers, self._sqlite.read, unit)

    async def _notice_commands(self, seen: int) -> None:
        """SQLite carries no signals between processes, so nothing says what a command has changed."""
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            if (closed := self._sqlite.last_closed()) != seen:
                seen = closed
                self._watchers.announce_all()

    async def _write_all(self) -> None:
        while self._waiting:
            jobs, self._waiting = self._waiting[:BATCH], self._waiting[BATCH:]
            outcomes = await self._sqlite.write([unit for unit, _ in jobs])
            for (_, answer), outcome in zip(jobs, outcomes, strict=True):
                self._watchers.announce(outcome.changed)
                if answer.cancelled():
                    continue
                if outcome.error:
                    answer.set_exception(outcome.error)
                else:
                    answer.set_result(outcome.result)
        self._writer = None
