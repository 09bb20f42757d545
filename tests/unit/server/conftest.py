from collections.abc import AsyncIterator
from pathlib import Path

import pytest

from tests.mail import Mailbox, mailbox
from tests.unit.server import files
from tests.unit.server.commands import succeed
from tests.unit.server.harness import Browser, Server, keyed, ok, running


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
async def server(tmp_path: Path, database: str) -> AsyncIterator[Server]:
    async with running(tmp_path, database) as server:
        yield server


@pytest.fixture
async def post(server: Server) -> AsyncIterator[Mailbox]:
    """Gives the server a mail server."""
    with mailbox() as box:
        await server.restart(smtp_url=box.url, public_url="http://walks.test")
        yield box


@pytest.fixture
async def owner(server: Server) -> Browser:
    return await server.guest()


@pytest.fixture
async def staff(server: Server) -> Browser:
    return await server.account("Mo", "moderator")


@pytest.fixture
async def route(owner: Browser) -> str:
    return await owner.new_route()


@pytest.fixture
async def station(owner: Browser, route: str) -> str:
    return await owner.new_station(route)


@pytest.fixture
async def member(server: Server, owner: Browser, route: str) -> Browser:
    ok(await owner.choose(route))
    member = await server.guest()
    ok(await member.join())
    return member


@pytest.fixture
async def original(server: Server, owner: Browser, member: Browser, route: str, station: str) -> Path:
    """Where the station's photo is stored. The route also gets a path, a history and a removed station."""
    sha256 = await files.upload(member, route, files.photo())
    await member.edit(
        station, text='Grün 🌿\n\n"Tür"', photos=[{"sha256": sha256}], set_aside=[{"title": "Alt"}]
    )
    revision = {"If-Match": (await owner.get(route)).headers["etag"]}
    ok(
        await owner.put(
            route, json={"title": "Weg", "path": [[(8, 50), (8.1, 50)]]}, headers=revision | keyed()
        )
    )
    removed = await owner.new_station(route)
    ok(await owner.delete(removed, headers=await owner.lock(removed)))
    return server.settings.data / "files" / route[-36:] / sha256


@pytest.fixture
async def backup(server: Server, original: Path, tmp_path: Path) -> Path:
    path = tmp_path / "Sicherung ü.tar"
    await succeed(server.settings, "backup", path)
    return path
