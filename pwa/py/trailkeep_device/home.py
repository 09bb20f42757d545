"""The home screen's two lists, and searching them."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from trailkeep_core.content import Content
from trailkeep_core.searching import QUERY_CHARACTERS, folded, terms
from trailkeep_core.sharing import Found
from trailkeep_core.translations import all_words
from trailkeep_device import views
from trailkeep_device.changes import Change
from trailkeep_device.device import Device
from trailkeep_device.records import Transaction
from trailkeep_device.server import BRIEF_S, escaped
from trailkeep_device.tables import ROUTES, StoredRoute, stations_of

# Each keystroke goes through the same texts again.
_folded = lru_cache(maxsize=100_000)(folded)


class Tile(Struct, frozen=True):
    card: views.RouteCard
    stations: list[str]  # The titles of those that the search has found.


class Shelf(Struct, frozen=True):
    tiles: list[Tile]
    total: int


class Shelves(Struct, frozen=True):
    mine: Shelf
    shared: Shelf
    is_empty: bool  # Whatever the search.


async def shelves(
    device: Device, most: int, query: str = "", from_server: dict[str, list[str]] | None = None
) -> Shelves:
    """The ``most`` latest of each list. ``from_server`` adds what ``search_server`` gave for the query."""
    wanted, also = terms(query), from_server or {}

    async def read(tx: Transaction) -> Shelves:
        unsent = await views.unsent_by_route(tx)
        routes = [route for route in (await tx.all(ROUTES)).values() if not route.withdrawn_at]
        routes.sort(key=lambda route: -views.last_change(route, unsent.get(route.id, [])))
        mine: list[tuple[StoredRoute, list[str]]] = []
        shared: list[tuple[StoredRoute, list[str]]] = []
        for route in routes:
            titles = await _search(tx, route, unsent.get(route.id, []), wanted) if wanted else []
            if (titles := also.get(route.id) if titles is None else titles) is not None:
                (shared if route.head and not route.head.mine else mine).append((route, titles))

        async def shelf(entries: list[tuple[StoredRoute, list[str]]]) -> Shelf:
            tiles = [
                Tile(await views.route_card(tx, route, unsent.get(route.id, [])), titles)
                for route, titles in entries[:most]
            ]
            return Shelf(tiles, len(entries))

        return Shelves(await shelf(mine), await shelf(shared), not routes)

    return await device.records.run(read)


async def search_server(device: Device, query: str) -> dict[str, list[str]]:
    """By resource, the titles of the stations that match. It reaches routes that were never opened here."""
    path = f"/api/resources?q={escaped(query[:QUERY_CHARACTERS])}"
    return {
        each.id: each.stations
        for each in await device.server.ask(list[Found], "GET", path, patience_s=BRIEF_S)
    }


async def unknown_routes(device: Device, route_ids: list[str]) -> list[str]:
    """Those that the device has forgotten, so that the page can drop their fetched files."""
    return sorted(set(route_ids) - (await device.records.all(ROUTES)).keys())


async def _search(
    tx: Transaction, route: StoredRoute, unsent: list[Change], wanted: list[str]
) -> list[str] | None:
    """The stations that hold every term that the route's own texts lack. None if the route is no match."""
    contents: dict[str | None, Content] = {change.station_id: change.mine for change in unsent}
    if not (lacking := _lacking(contents.pop(None, route.content), wanted)):
        return []
    if route.local or route.version is not None:  # Otherwise it has no stations here, and asking takes time.
        contents = {**await tx.all(stations_of(route.id)), **contents}  # type: ignore[dict-item]
    return [station.title for station in contents.values() if not _lacking(station, lacking)] or None


def _lacking(content: Content, wanted: Iterable[str]) -> list[str]:
    text = " ".join(map(_folded, all_words(content)))
    return [term for term in wanted if term not in text]


COMMANDS = (shelves, search_server, unknown_routes)
