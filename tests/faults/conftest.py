import pytest

from tests.faults.processes import Server


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def launch(tmp_path):
    """Starts servers, by default on one data folder. None of them may log a traceback."""
    servers = []

    async def launch(database, data=tmp_path / "data", workers=1, flags=()):
        servers.append(server := Server(data, database, workers, flags))
        await server.start()
        return server

    yield launch
    for server in servers:
        await server.aclose()
    for server in servers:
        assert "Traceback" not in server.log, server.log


@pytest.fixture
async def server(database, launch):
    return await launch(database)
