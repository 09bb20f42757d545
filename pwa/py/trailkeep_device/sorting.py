"""Sorts a route's stations along its path."""

import re

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core import ranks
from trailkeep_core.content import StationContent
from trailkeep_core.problems import Problem
from trailkeep_device import copies, views
from trailkeep_device.amending import amend
from trailkeep_device.device import Device
from trailkeep_device.paths import read_path
from trailkeep_device.records import Transaction


class Sorting(Struct, frozen=True):
    order: list[str]  # Of the stations that have a position.
    moves: int
    renumbered: int


async def plan_sorting(device: Device, route_id: str) -> Sorting:
    from trailkeep_core.ordering import along_path  # Not needed to start the app.

    route = await views.route(device, route_id)
    if (summary := route.card.content.path) is None:
        return Sorting([], 0, 0)
    await copies.fetch_path(device, route_id, summary)
    if (points := await read_path(device.storage, summary)) is None:
        raise Problem("not_found")
    placed = {s.id: s.position for s in route.stations if s.position and not s.removing}
    order = along_path(points, placed)
    return Sorting(order, *map(len, await device.records.run(_changes, device, route_id, order)))


async def sort_stations(device: Device, route_id: str, order: list[str]) -> None:
    async def compose(tx: Transaction) -> dict[str, StationContent]:
        moved, titles = await _changes(tx, device, route_id, order)
        return {
            s.id: replace(
                s.content.normalised(),
                rank=moved.get(s.id, s.content.rank),
                title=titles.get(s.id, s.content.title),
            )
            for s in await views.shown_stations(tx, route_id)
            if s.id in moved or s.id in titles
        }

    await amend(device, route_id, await device.records.run(compose), compose)


async def _changes(
    tx: Transaction, device: Device, route_id: str, order: list[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """New ranks, and new titles where a generated one would contradict its station's number."""
    shown = await views.shown_stations(tx, route_id)
    present = {station.id: station.content.rank for station in shown}
    moved = ranks.reordered(present, [key for key in order if key in present], device.host.new_id())
    shown.sort(key=lambda s: (moved.get(s.id, s.content.rank), s.id))
    titles = {
        s.id: f"Station {number}"
        for number, s in enumerate(shown, 1)
        if not s.removing
        and re.fullmatch(r"Station \d+", s.content.title)
        and s.content.title != f"Station {number}"
    }
    return moved, titles


COMMANDS = (plan_sorting, sort_stations)
