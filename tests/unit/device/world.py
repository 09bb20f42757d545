"""Devices and their windows, driven by the commands that the page uses."""

import asyncio
from functools import partial
from random import Random

import pytest
from msgspec import json
from msgspec.structs import replace

from tests.unit.device.memory import Claims, Disk, Host, Storage
from tests.unit.device.network import Link, Network
from tests.unit.server.files import digest
from tests.unit.server.harness import PATIENCE
from trailkeep.backups.creating import back_up
from trailkeep.backups.restoring import restore
from trailkeep_core.content import Photo
from trailkeep_core.problems import Problem
from trailkeep_device.commands import run
from trailkeep_device.device import Device


class Phone:
    def __init__(self, server, seed):
        self.server = server
        self.random = Random(seed)
        self.disk = Disk()
        self.link = Link(server.visitor())


class Window:
    """Each command is a method."""

    def __init__(self, phone):
        self.phone, self.disk, self.link = phone, phone.disk, phone.link
        self.storage = Storage(phone.disk)
        self.host = Host(phone.server, phone.random)
        self.device = Device(self.storage, Network(phone.link, self.storage), Claims(phone.disk), self.host)
        self._running = []

    def __getattr__(self, name):
        return partial(self._run, name)

    async def _run(self, command, *arguments, **named):
        async with asyncio.timeout(PATIENCE):
            return await run(self.device, command, *arguments, **named)

    def sibling(self):
        return Window(self.phone)

    async def crash(self):
        """Gives the window that opens afterwards."""
        self.storage.closed = True
        tasks = [*self._running, *self.device.sends]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.device.claims.release_all()
        return self.sibling()

    async def type(self, form, removed=False, photos=(), **fields):
        """Enter the fields over what the form opened with. Gives storage's refusal, if any."""
        files = {digest(photo): photo for photo in photos}
        for name, body in files.items():
            self.storage.stage(name, body)
        if files:
            fields["photos"] = tuple(map(Photo, files))
        sizes = {name: len(body) for name, body in files.items()}
        failure = await self.edit(form.id, replace(form.content, **fields), removed, sizes)
        for name in files:
            self.storage.unstage(name)
        return failure

    async def change(self, route, station, **fields):
        """Open, type and close. Gives the change's id."""
        return await self._fill(await self.open_form(route, station), fields)

    async def add(self, route, **fields):
        form = await self.new_station(route, "Steg 🦆", None)
        await self._fill(form, fields)
        return form

    async def _fill(self, form, fields):
        assert await self.type(form, **fields) is None
        await self.close_form(form.id)
        return form.id

    async def save(self, route, station, **fields):
        assert await self.outcomes([await self.change(route, station, **fields)]) == [None]

    async def outcomes(self, *arguments):
        return codes(await self.send(*arguments))

    async def obstacles(self):
        return [change.obstacle and change.obstacle.code for change in await self.outbox()]

    async def until_waiting(self, command):
        """Run a command until it waits for signal."""
        self._running.append(asyncio.ensure_future(command))
        await asyncio.wait_for(self.host.asleep.wait(), PATIENCE)
        return self._running[-1]

    async def send_and_give_up(self):
        sending = await self.until_waiting(self.send())
        await self.stop_sending()
        assert (await sending).stopped

    async def regain_signal(self):
        self.link.online = True
        self.host.wake()

    async def decide(self, change_id, remove=False, **choices):
        """Take the suggestions, except for these choices."""
        table = await self.compare(change_id)
        suggested = {row.key: row.suggested for row in table.rows}
        texts = {row.key: row.merged for row in table.rows if row.suggested == "edited"}
        await self.choose(change_id, table.shown, suggested | choices, texts, remove)


class Walk:
    """A shared route with one station, as the server has it."""

    def __init__(self, server, owner, route, station):
        self._server, self._browser = server, owner.link.browser
        self.route, self.station = route, station
        self.at = route, station

    async def read(self):
        return await self._browser.read(f"/api/routes/{self.route}")

    async def values(self, field):
        return [station[field] for station in (await self.read())["stations"]]

    async def locks(self):
        return (await self._browser.read(f"/api/routes/{self.route}/changes"))["locks"]

    def history(self, station, field="text"):
        query = "SELECT kind, content FROM versions WHERE route_id = ? AND station_id IS ?"
        rows = self._server.sql(f"{query} ORDER BY version, place", self.route, station)
        return [(kind, json.decode(content)[field]) for kind, content in rows]


class Backups:
    def __init__(self, server, folder):
        self._server, self._folder, self._taken = server, folder, []

    async def take(self):
        self._taken.append(self._folder / f"backup-{len(self._taken)}.zip")
        await asyncio.to_thread(back_up, self._server.settings, self._taken[-1])
        return self._taken[-1]

    async def restore(self, backup=None):
        await self._server.stop()
        restore(self._server.settings, backup or self._taken[-1])
        await self._server.start()


def codes(report):
    return [outcome.problem and outcome.problem.code for outcome in report.outcomes]


async def refusal(command):
    with pytest.raises(Problem) as raised:
        await command
    return raised.value.details
