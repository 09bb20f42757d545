"""The real app in this process, with a clock that tests set and a browser for each person."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx
from msgspec.structs import replace
from sqlalchemy import NullPool, create_engine, text

from tests.unit.server import head_start
from trailkeep.access import policy
from trailkeep.accounts import managing, setting_up, tickets
from trailkeep.settings import Settings
from trailkeep.sharing.pruning import Pruned, prune
from trailkeep.storage.location import database_url
from trailkeep.storage.schema import metadata
from trailkeep.storage.transaction import Transaction, Unit

MINUTE, HOUR, DAY = 60, 3600, 86400
CODE = [0, 4, 4, 8, 2]
OTHER_CODE = [1, 1, 2, 3, 5]
NEW = {"If-None-Match": "*"}
PATIENCE = 10  # Seconds after which something that should happen at once counts as not happening.


def new_id() -> str:
    return str(uuid4())


def resource(route: str) -> str:
    return f"/api/resources/{route[-36:]}"


def keyed() -> dict[str, str]:
    return {"Idempotency-Key": new_id()}


async def until(condition: Callable[[], Any]) -> None:
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110 - The database has no event to wait for.
            await asyncio.sleep(0.02)


def ok(answer: httpx.Response, status: int = 200) -> Any:
    assert answer.status_code == status, answer.text
    return answer.json() if answer.content else None


def refusal(answer: httpx.Response) -> tuple[int, str]:
    assert answer.headers["content-type"] == "application/problem+json", (answer.status_code, answer.text)
    problem = answer.json()
    assert problem["status"] == answer.status_code
    assert problem["detail"]
    return answer.status_code, problem["code"]


class Browser(httpx.AsyncClient):
    """Routes and stations go by their URLs."""

    id: str
    name: str

    async def read(self, url: str, **params: Any) -> Any:
        return ok(await self.get(url, params=params))

    async def new_route(self, **fields: Any) -> str:
        route = f"/api/routes/{new_id()}"
        ok(await self.put(route, json={"title": "Mühlenweg 🌾", **fields}, headers=NEW), 201)
        return route

    async def new_station(self, route: str, **fields: Any) -> str:
        station = f"{route}/stations/{new_id()}"
        ok(await self.put(station, json={"title": "Alte Brücke 🌉", **fields}, headers=NEW), 201)
        return station

    async def station(self, station: str) -> Any:
        route, _, station_id = station.partition("/stations/")
        return next(entry for entry in (await self.read(route))["stations"] if entry["id"] == station_id)

    async def lock(self, station: str, **request: Any) -> dict[str, str]:
        """The headers with which to write."""
        grant = ok(await self.post(f"{station}/lock", json=request))
        return {"X-Poi-Lock": grant["key"], "If-Poi-Match": grant["fingerprint"]}

    async def edit(self, station: str, **fields: Any) -> Any:
        held = await self.lock(station)
        receipt = ok(await self.put(station, json={"title": "Alte Brücke 🌉", **fields}, headers=held))
        ok(await self.delete(f"{station}/lock", headers=held), 204)
        return receipt

    async def choose(self, route: str, code: list[int] = CODE, **options: Any) -> httpx.Response:
        return await self.put(f"{route}/code", json={"code": code}, **options)

    async def join(self, code: list[int] = CODE, **options: Any) -> httpx.Response:
        return await self.post("/api/groups/join", json={"code": code}, **options)

    async def link(self, route: str, role: str, **fields: Any) -> str:
        """Gives its token."""
        return ok(await self.put(f"{resource(route)}/links/{role}", json=fields))["url"].rpartition("/")[2]

    async def redeem(self, token: str) -> httpx.Response:
        return await self.post("/api/links/redeem", json={"token": token})

    async def share(self, route: str, other: "Browser", role: str = "editor") -> httpx.Response:
        return await self.put(f"{resource(route)}/people/{other.id}", json={"role": role})

    async def new_team(self, *members: "Browser") -> str:
        team = f"/api/teams/{new_id()}"
        ok(await self.put(team, json={"name": "Klasse 4ä"}), 204)
        for member in members:
            ok(await self.put(f"{team}/members/{member.id}"), 204)
        return team

    async def share_with_team(self, route: str, team: str, role: str = "editor") -> httpx.Response:
        return await self.put(f"{resource(route)}/teams/{team[-36:]}", json={"role": role})

    async def role(self, route: str) -> str | None:
        answer = await self.get(route)
        return None if answer.status_code == 404 else ok(answer)["role"]

    async def verify(self, path: str = "verify", **proof: Any) -> httpx.Response:
        answer = await self.post(f"/api/auth/{path}", json=proof)
        if answer.is_success:
            self.id, self.name = answer.json()["me"]["id"], answer.json()["me"]["name"]
        return answer


class Server:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.now = 1_800_000_000.0

    async def start(self) -> None:
        self.app = head_start.take_app(self.settings, lambda: self.now)
        self._to_app: asyncio.Queue[Any] = asyncio.Queue()
        self._from_app: asyncio.Queue[Any] = asyncio.Queue()
        self._life = asyncio.create_task(self.app({"type": "lifespan"}, self._to_app.get, self._from_app.put))
        await self._signal("lifespan.startup")

    async def stop(self) -> None:
        await self._signal("lifespan.shutdown")
        await self._life
        head_start.give_back(self.app)

    async def restart(self, **settings: Any) -> None:
        await self.stop()
        self.settings = replace(self.settings, **settings)
        await self.start()

    @asynccontextmanager
    async def stopped(self) -> AsyncIterator[None]:
        await self.stop()
        try:
            yield
        finally:
            await self.start()

    def visitor(self, address: str = "192.0.2.1", url: str = "http://walks.test") -> Browser:
        async def current_app(*asgi: Any) -> None:
            await self.app(*asgi)

        return Browser(transport=httpx.ASGITransport(current_app, client=(address, 1)), base_url=url)

    async def guest(self, address: str = "192.0.2.1") -> Browser:
        browser = self.visitor(address)
        person = ok(await browser.post("/api/session"))
        browser.id, browser.name = person["id"], person["name"]
        return browser

    async def viewer(self, owner: Browser, route: str) -> Browser:
        browser = await self.guest()
        ok(await browser.redeem(await owner.link(route, "viewer")))
        return browser

    async def account(self, name: str, role: str = "member", organisation: str | None = None) -> Browser:
        """Signed in by a link such as the command line prints. Its address is its name at example.org."""
        email, browser = f"{name.lower()}@example.org", self.visitor()
        await self.write(lambda tx: managing.create_account(tx, email, name, role, organisation))
        ok(await browser.verify(token=await self.sign_in_token(email)))
        return browser

    async def sign_in_token(self, email: str) -> str:
        url = await self.write(lambda tx: tickets.url(tx, tickets.issue(tx, "sign_in", email), ""))
        return url.rpartition("/")[2]

    async def organisation(self, name: str = "Schule") -> str:
        return await self.write(lambda tx: setting_up.add_organisation(tx, name))

    async def decide(self, **decisions: Any) -> Pruned:
        def change(tx: Transaction) -> Pruned:
            policy.store(tx, replace(policy.read(tx), **decisions))
            return prune(tx)

        return await self.write(change)

    async def write(self, unit: Unit[Any]) -> Any:
        return await self.app.state.services.database.write(unit)

    def sql(self, statement: str, *parameters: Any) -> list[Any]:
        """Each ? stands for a parameter, on either database."""
        for place in range(len(parameters)):
            statement = statement.replace("?", f":p{place}", 1)
        values = {f"p{place}": value for place, value in enumerate(parameters)}
        with create_engine(database_url(self.settings), poolclass=NullPool).begin() as connection:
            result = connection.execute(text(statement), values)
            return [tuple(row) for row in result] if result.returns_rows else []

    def dump(self) -> str:
        with create_engine(database_url(self.settings), poolclass=NullPool).begin() as connection:
            rows = [
                (name, row)
                for name, table in metadata.tables.items()
                for row in connection.execute(table.select())
            ]
        return "\n".join(sorted(f"{name} {tuple(row)}" for name, row in rows))

    @asynccontextmanager
    async def connection(
        self, browser: Browser, path: str, method: str | None = None, headers: dict[str, str] | None = None
    ) -> AsyncIterator["Connection"]:
        """For what httpx cannot do: a socket, or with a method a request that stalls or breaks."""
        cookie = "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
        fields = {"host": "walks.test", "cookie": cookie, **(headers or {})}
        scope = {
            **({"type": "http", "scheme": "http", "method": method} if method else {"type": "websocket"}),
            "path": path,
            "query_string": b"",
            "client": ("192.0.2.1", 1),
            "headers": [(name.lower().encode(), value.encode()) for name, value in fields.items()],
        }
        connection = Connection()
        if not method:
            scope["scheme"] = "ws"
            connection.to_app.put_nowait({"type": "websocket.connect"})
        serving = asyncio.create_task(self.app(scope, connection.receive, connection.from_app.put))
        yield connection
        connection.to_app.put_nowait({"type": f"{scope['type']}.disconnect", "code": 1000})
        await asyncio.wait_for(serving, PATIENCE)

    async def _signal(self, event: str) -> None:
        self._to_app.put_nowait({"type": event})
        assert await asyncio.wait_for(self._from_app.get(), PATIENCE) == {"type": f"{event}.complete"}


@asynccontextmanager
async def running(folder: Path, database: str = "", **settings: Any) -> AsyncIterator[Server]:
    server = Server(Settings(data=folder / "Wanderdaten ä", database=database, disk_reserve_mb=0, **settings))
    if not database:
        head_start.put_empty_database(server.settings.data)
    await server.start()
    yield server
    await server.stop()


class Connection:
    def __init__(self) -> None:
        self.to_app: asyncio.Queue[Any] = asyncio.Queue()
        self.from_app: asyncio.Queue[Any] = asyncio.Queue()
        self._hungry = asyncio.Event()

    async def receive(self) -> Any:
        if self.to_app.empty():
            self._hungry.set()
        return await self.to_app.get()

    async def feed(self, chunk: bytes) -> None:
        """Returns when the app has dealt with the chunk and waits for more."""
        self._hungry.clear()
        self.to_app.put_nowait({"type": "http.request", "body": chunk, "more_body": True})
        await asyncio.wait_for(self._hungry.wait(), PATIENCE)

    async def finish(self, chunk: bytes) -> int:
        """Gives the answer's status."""
        self.to_app.put_nowait({"type": "http.request", "body": chunk, "more_body": False})
        return (await self.heard())["status"]

    async def heard(self) -> Any:
        return await asyncio.wait_for(self.from_app.get(), PATIENCE)
