"""What the page shows of the trays."""

from collections import Counter
from typing import Literal

from msgspec import Struct

from trailkeep_core.geometry import Position
from trailkeep_core.moments import instants
from trailkeep_device import views
from trailkeep_device.device import Device
from trailkeep_device.records import Transaction
from trailkeep_device.tables import ROUTES, TRAY, TrayItem, tray_of


class TrayCard(Struct, frozen=True):
    route_id: str
    title: str
    files: int


class TrayGroup(Struct, frozen=True):
    items: list[TrayItem]  # Earliest first.
    began_at: float
    ended_at: float
    position: Position | None
    nearby: str | None  # A station that these could join.


async def trays(device: Device) -> list[TrayCard]:
    """Those that hold something."""

    async def read(tx: Transaction) -> list[TrayCard]:
        counts = Counter(item.route_id for item in (await tx.all(TRAY)).values())
        routes = (await tx.all(ROUTES)).values()
        return [TrayCard(r.id, r.content.title, counts[r.id]) for r in routes if r.id in counts]

    return await device.records.run(read)


async def tray(device: Device, route_id: str, by: Literal["place", "time"]) -> list[TrayGroup]:
    from trailkeep_core import grouping  # Not needed to start the app.

    items = await device.records.run(tray_of, route_id)
    times = instants([item.moment for item in items.values()])
    shots = [
        grouping.Shot(at, item.sha256, item.position, item.duration_s or 0)
        for at, item in zip(times, items.values(), strict=True)
    ]
    stations: grouping.Places[str] = grouping.Places()
    route = await views.route(device, route_id)
    for station in route.stations:
        if station.position and not station.removing and (station.mine or route.card.can_edit_all):
            stations.add(station.position, station.id)
    groups = []
    for group in grouping.by_place(shots) if by == "place" else grouping.by_time(shots):
        position = grouping.centre([shot.position for shot in group if shot.position])
        nearby = stations.nearest(position) if position else None
        groups.append(
            TrayGroup([items[shot.key] for shot in group], group[0].at, group[-1].at, position, nearby)
        )
    return groups


COMMANDS = (tray, trays)
