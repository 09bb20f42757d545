"""Requests that reach several processes at the same moment."""

import asyncio
import time
from contextlib import AsyncExitStack, aclosing

import pytest
from websockets.asyncio.client import connect

from tests.faults.processes import PATIENCE, Server, cookie_of
from tests.unit.server import contributing, files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import CODE, NEW, keyed, new_id, ok, refusal
from trailkeep.storage import schema
from trailkeep.storage.once import run_once
from trailkeep.storage.statements import Statement

pytestmark = pytest.mark.anyio

ROUNDS = 25
RIVALS = 4
ON_POSTGRES = ["two servers", "two workers"]


@pytest.fixture(scope="module", params=[*ON_POSTGRES, "two servers on sqlite"])
async def servers(request, tmp_path_factory, cluster):
    """A server for each rival."""
    data = tmp_path_factory.mktemp("data")
    async with AsyncExitStack() as stack:
        # Without tables, so that the processes race to make them too.
        database = stack.enter_context(cluster.database()) if request.param in ON_POSTGRES else ""
        workers = [2] if request.param == "two workers" else [1, 1]
        servers = [await stack.enter_async_context(aclosing(Server(data, database, n))) for n in workers]
        await asyncio.gather(*(server.start() for server in servers))
        yield [servers[place % len(servers)] for place in range(RIVALS)]
        await succeed(servers[0].settings, "check")
    logged = [line for server in servers for line in server.log.splitlines()]
    assert [line for line in logged if not line.startswith("Beginning with no data")] == []


@pytest.fixture
async def windows(servers):
    """One person's, each connected to a rival's server."""
    owner = await servers[0].guest()
    return [anew(server.browser(like=owner)) for server in servers]


@pytest.fixture
async def route(windows):
    return await windows[0].new_route()


def anew(browser):
    """A connection stays with one worker, so each request gets its own."""
    browser.headers["Connection"] = "close"
    return browser


async def race(requests, refused):
    """The place and the answer of the only one that succeeds."""
    answers = await asyncio.gather(*requests)
    assert [refusal(answer) for answer in answers if not answer.is_success] == [refused] * (RIVALS - 1)
    [winner] = [place for place, answer in enumerate(answers) if answer.is_success]
    return winner, answers[winner].json()


async def test_one_rival_gets_a_lock_and_one_takes_it_over(windows, route):
    for _ in range(ROUNDS):
        lock, request = f"{await windows[0].new_station(route)}/lock", {}
        for _ in ("take", "take over"):
            _, grant = await race((window.post(lock, json=request) for window in windows), (423, "locked"))
            assert (await windows[0].get(lock)).json()["lock_id"] == grant["lock_id"]
            request = {"replace": grant["lock_id"]}


async def test_one_save_builds_on_a_fingerprint(windows, route):
    station = await windows[0].new_station(route)
    held = await windows[0].lock(station)
    for turn in range(ROUNDS):
        saves = (
            window.put(station, json={"title": f"{turn} {place}"}, headers=held)
            for place, window in enumerate(windows)
        )
        winner, receipt = await race(saves, (412, "stale"))
        assert (await windows[0].station(station))["title"] == f"{turn} {winner}"
        held["If-Poi-Match"] = receipt["fingerprint"]


async def test_one_save_builds_on_a_revision(windows, route):
    saved = await windows[0].read(route)
    for _ in range(ROUNDS):
        loaded = {"If-Match": saved["revision"]}
        saves = (window.put(route, json={"title": new_id()}, headers=loaded) for window in windows)
        _, saved = await race(saves, (412, "stale"))


async def test_one_group_gets_a_code(servers):
    owners = [anew(await server.guest()) for server in servers]
    routes = [await owner.new_route() for owner in owners]
    for _ in range(ROUNDS):
        choices = (owner.choose(route) for owner, route in zip(owners, routes, strict=True))
        winner, chosen = await race(choices, (409, "code_held"))
        assert chosen["code"] == CODE
        ok(await owners[winner].delete(f"{routes[winner]}/code"), 204)


async def test_a_write_and_its_repeats_count_once(windows, route):
    for turn in range(ROUNDS):
        photo = files.photo(turn, edge=16)
        uploads = await asyncio.gather(*(files.begin(window, route, photo) for window in windows))
        assert [answer.headers.get("upload-offset") for answer in uploads] == [str(len(photo))] * RIVALS
        write = {
            "url": f"{route}/stations/{new_id()}",
            "json": {"title": "Tor", "photos": [{"sha256": files.digest(photo)}]},
            "headers": NEW | keyed(),
        }
        receipts = [ok(answer, 201) for answer in await asyncio.gather(*(w.put(**write) for w in windows))]
        assert receipts == [receipts[0] | {"version": turn + 2}] * RIVALS


@pytest.mark.parametrize("servers", ON_POSTGRES, indirect=True)
async def test_watchers_hear_of_a_save_in_any_process(servers, windows, route):
    async with AsyncExitStack() as stack, asyncio.timeout(PATIENCE):
        sockets = [
            await stack.enter_async_context(
                connect(
                    f"ws{server.url[4:]}{route}/live", additional_headers=cookie_of(windows[0]), proxy=None
                )
            )
            for server in servers
        ]
        for window in windows * 3:
            assert [await socket.recv() for socket in sockets] == ["changed"] * RIVALS
            await window.new_station(route)


async def test_two_hundred_simultaneous_votes_count_exactly(servers, windows):
    url = await contributing.contribute(windows[0])
    approval = Statement(schema.contributions.update().values(review="approved"))
    await asyncio.to_thread(run_once, servers[0].settings, time.time, lambda tx: tx.run(approval))
    voters = [await servers[place % 2].guest() for place in range(200)]

    async def counts(votes):
        answers = await asyncio.gather(*(contributing.vote(anew(who), url, value) for who, value in votes))
        assert {answer.status_code for answer in answers} == {200}
        return [*(await windows[1].read(url))["votes"].values()]

    assert await counts((who, 1 if place < 130 else -1) for place, who in enumerate(voters)) == [
        0,
        0,
        130,
        70,
    ]
    # Twenty switch, each from two windows at once.
    twice = [(server.browser(like=who), -1) for who in voters[:20] for server in servers[:2]]
    assert await counts(twice) == [0, 0, 110, 90]
