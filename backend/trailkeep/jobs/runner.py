"""Does the jobs that are due. Every process has one."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import Any

from msgspec import json

from trailkeep.jobs import queue
from trailkeep.live.hub import Hub
from trailkeep.storage.database import Database
from trailkeep.storage.transaction import MINUTE, Clock

log = logging.getLogger(__name__)


class Hopeless(Exception):
    """Another attempt would fail in the same way."""


class Runner:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        performers: Mapping[type[queue.Task], Callable[[Any], Awaitable[None]]],
    ) -> None:
        self._database = database
        self._clock = clock
        self._performers = performers
        self._decoder = json.Decoder(reduce(or_, list[Any](performers)))

    async def run(self, hub: Hub) -> None:
        with hub.watch(queue.TOPIC) as added:
            while True:
                added.clear()
                try:
                    pause = await self._step()
                except Exception as error:
                    log.warning("The waiting jobs cannot be reached: %r", error)
                    pause = MINUTE / 4
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await added.wait()

    async def _step(self) -> float:
        """Gives the seconds until the next look."""
        seconds = await self._database.read(queue.seconds_to_next)
        if seconds is None:
            return MINUTE
        if seconds > 0:
            return min(seconds, 1)  # The clock may jump.
        await asyncio.gather(*map(self._perform, await self._database.write(queue.take)))
        return 0

    async def _perform(self, job: queue.Job) -> None:
        try:
            if self._clock() >= job.ends_at:
                raise Hopeless(f"It is too late. The last error was: {job.last_error or 'none'}")
            task = self._decoder.decode(job.content)
            async with asyncio.timeout(queue.LEASE_SECONDS / 2):
                await self._performers[type(task)](task)
        except Hopeless as error:
            log.error("Job %s is given up. %s", job.id, error)
        except Exception as error:
            cause = repr(error)[:300]
            log.warning("Job %s failed, and will be tried again: %s", job.id, cause)
            await self._database.write(lambda tx: queue.retry(tx, job, cause))
            return
        await self._database.write(lambda tx: queue.drop(tx, job.id))
