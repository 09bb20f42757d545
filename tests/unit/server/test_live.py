from contextlib import asynccontextmanager

import pytest

from tests.unit.server.commands import succeed
from tests.unit.server.harness import (
    HOUR,
    ok,
    refusal,
)
from trailkeep.live.hub import Hub

pytestmark = pytest.mark.anyio


@asynccontextmanager
async def watching(server, browser, route):
    async with server.connection(browser, f"{route}/live", headers={"Origin": "http://walks.test"}) as socket:
        assert (await socket.heard())["type"] == "websocket.accept"
        await told(socket)
        yield socket


async def told(socket):
    assert (await socket.heard())["text"] == "changed"


async def test_a_watcher_is_told_of_saves_locks_and_the_group(server, owner, member, route, station):
    newcomer = await server.guest()
    async with watching(server, member, route) as socket:
        for change in (
            lambda: owner.new_station(route),
            newcomer.join,
            lambda: newcomer.put("/api/me", json={"name": "Jörg", "colour": "teal"}),
            lambda: owner.delete(f"{route}/members/{newcomer.id}"),
            newcomer.join,
            lambda: owner.post(f"{route}/door", json={"turn_away": [newcomer.id]}),
        ):
            await change()
            await told(socket)
        held = await owner.lock(station)
        await told(socket)
        await owner.delete(f"{station}/lock", headers=held)
        await told(socket)


async def test_the_regular_sweep_clears_a_lapsed_lock_and_says_so(server, owner, route, station, monkeypatch):
    monkeypatch.setattr("trailkeep.upkeep.sweep.MINUTE", 0.01)
    await server.restart()
    await owner.lock(station)
    async with watching(server, owner, route) as socket:
        server.now += HOUR
        await told(socket)
    assert server.sql("SELECT * FROM locks") == []


async def test_the_socket_closes_when_access_ends_and_says_nothing_needless_before(
    server, owner, member, route, station
):
    held, other = await owner.lock(station), await owner.new_route()
    async with watching(server, owner, other) as socket:  # Signals come in order, so the lock's is then past.
        await owner.new_station(other)
        await told(socket)
    async with watching(server, member, route) as socket:
        ok(await owner.post(f"{station}/lock", headers=held))
        refusal(await owner.put(station, json={"title": ""}, headers=held))
        await owner.new_station(await owner.new_route())
        ok(await owner.delete(f"{route}/code"), 204)
        assert (await socket.heard())["type"] == "websocket.close"


async def test_strangers_and_other_sites_get_no_socket(server, owner, route):
    for browser, origin in ((await server.guest(), "http://walks.test"), (owner, "http://other.test")):
        async with server.connection(browser, f"{route}/live", headers={"Origin": origin}) as socket:
            assert (await socket.heard())["type"] == "websocket.close"


async def test_changes_that_a_slow_reader_missed_count_as_one():
    hub = Hub()
    with hub.watch("route") as changed:
        hub.announce(["route"] * 100)
        assert changed.is_set()
        changed.clear()
        hub.announce(["another"])
        assert not changed.is_set()


async def test_a_change_from_the_command_line_reaches_an_open_socket(server):
    mia = await server.account("Mia")
    async with watching(server, mia, await mia.new_route()) as socket:
        await succeed(server.settings, "admin", "deactivate", mia.id)
        while (heard := await socket.heard())["type"] == "websocket.send":
            pass
        assert heard["code"] == 4404


async def test_an_owner_is_told_when_an_admins_change_takes_someone_off_their_route(server):
    anna = await server.account("Anna", organisation=await server.organisation())
    route = await anna.new_route()
    await server.viewer(anna, route)
    await server.restart()  # No earlier signal is still on its way.
    async with watching(server, anna, route) as socket:
        await server.decide(reach_outside=False)
        await told(socket)
