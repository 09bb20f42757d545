"""Phones, and the windows that run the real device package on them. A window can die at any port call."""

import asyncio

from tests.simulation.network import Network
from tests.unit.device import memory
from trailkeep_core.problems import Problem
from trailkeep_device.commands import run
from trailkeep_device.device import Device

_QUIET = {"routes", "route", "outbox", "report_activity", "unkept_records", "compare"}


class Phone:
    def __init__(self, name, earlier=None):
        self.name = name
        self.disk = memory.Disk()
        self.cookie = ""
        self.online = True
        self.storage_down = False
        self.tabs = []
        if earlier:
            self.cookie, self.disk.stamp = earlier.cookie, earlier.disk.stamp
            self.disk.records, self.disk.files = dict(earlier.disk.records), dict(earlier.disk.files)

    def __str__(self):
        return self.name


class Window:
    def __init__(self, world, phone, name, on_death=None):
        self.world, self.phone, self._name = world, phone, name
        self.storage = _Storage(self)
        self.device = Device(self.storage, Network(self), _Claims(self), _Host(self))
        self.steps_to_live = -1  # For ever.
        self.dead = False
        self._on_death = on_death
        self._tasks = []

    def __str__(self):
        return self._name

    async def do(self, command, *arguments):
        if command not in _QUIET:
            self.world.story.tell(self, command, *arguments)
        try:
            return await run(self.device, command, *arguments)
        except Problem as problem:
            self.world.story.tell(self, command, "is refused:", problem.code)
            raise

    def spawn(self, coroutine):
        self._tasks.append(self.world.spawn(coroutine))

    async def step(self):
        self.steps_to_live -= 1
        if not self.steps_to_live:
            self.die()
        if not self.dead:
            await self.world.perhaps_pause()
        if self.dead:
            raise asyncio.CancelledError

    def die(self):
        self.dead = True
        tasks = [*self._tasks, *self.device.sends]
        for task in tasks:
            task.cancel()
        self.world.spawn(self._on_death(self._bury(tasks)))

    async def _bury(self, tasks):
        await asyncio.wait(tasks)
        await self.device.claims.release_all()


class _Storage(memory.Storage):
    def __init__(self, window):
        super().__init__(window.phone.disk)
        self._window = window
        self._turn = window.step

    async def stamp(self):
        return self._unless_down(await super().stamp())

    async def table(self, name):
        return self._unless_down(await super().table(name))

    async def commit(self, batch):
        committed = await super().commit(batch)
        await self._turn()  # It is stored, but the window may never learn of that.
        return committed

    def _write(self, batch):
        self._unless_down(None)
        super()._write(batch)
        self._window.world.ledger.stored(self._window, batch)

    def _unless_down(self, result):
        if self._window.phone.storage_down:
            raise Problem("storage_failed")
        return result


class _Claims(memory.Claims):
    def __init__(self, window):
        super().__init__(window.phone.disk)
        self._turn = window.step


class _Host:
    def __init__(self, window):
        self.now = window.world.now
        self.sleep = asyncio.sleep
        self._random = window.world.random

    def new_id(self):
        digits = f"{self._random.getrandbits(128):032x}"
        return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"

    def notify(self, topic):
        pass
