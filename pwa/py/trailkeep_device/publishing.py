"""The owner's steps from a draft to a published walk, and copying somebody's walk."""

import re
from typing import Literal

from msgspec import Struct

from trailkeep_core.problems import Problem
from trailkeep_core.publishing import Copied, CopiesWrite, Submission
from trailkeep_device import copies, people
from trailkeep_device.device import Device
from trailkeep_device.records import Transaction
from trailkeep_device.server import route_path
from trailkeep_device.tables import ROUTES, changes_of, stations_of, tray_of
from trailkeep_device.views import shown_stations

# The server answers only once it has converted every photo and recording.
_COPYING_S = 600.0


class Unplaced(Struct, frozen=True):
    id: str
    title: str


class Hurdles(Struct, frozen=True):
    """What stands between a route and its submission."""

    unsent: int
    tray_files: int
    unplaced: list[Unplaced]
    no_stations: bool


class Outlook(Struct, frozen=True):
    step: Literal["send", "complete", "submit", "wait", "published"]
    hurdles: Hurdles
    version: int  # The latest that this device knows of.


async def publishing_outlook(device: Device, route_id: str) -> Outlook:
    async def read(tx: Transaction) -> Outlook:
        route, hurdles = await tx.require(ROUTES, route_id), await _hurdles(tx, route_id)
        # A receipt tells of one's own save before the copy as a whole has followed.
        saves = [station.version for station in (await tx.all(stations_of(route_id))).values()]
        version = max(route.version or 0, route.content_version, *saves, *route.removed.values())
        if not route.revision:
            return Outlook("send", hurdles, version)
        if route.head and route.head.stage != "draft":
            return Outlook("wait" if route.head.stage == "submitted" else "published", hurdles, version)
        return Outlook("submit" if hurdles == Hurdles(0, 0, [], False) else "complete", hurdles, version)

    return await device.records.run(read)


async def submit(device: Device, route_id: str, submission: Submission) -> None:
    """The server checks all that it can see. Work that is only on this device would be shut out."""
    hurdles = await device.records.run(_hurdles, route_id)
    if hurdles.unsent or hurdles.tray_files:
        raise Problem("changes_unsent")
    try:
        await _step(device, route_id, "PUT", "submission", submission)
    except Problem as problem:
        if problem.code != "offline":  # Whatever the server knew better, the page now shows.
            await copies.follow(device, route_id)
        raise


async def recall(device: Device, route_id: str) -> None:
    await _step(device, route_id, "DELETE", "submission")


async def start_next_edition(device: Device, route_id: str) -> None:
    await _step(device, route_id, "POST", "next_edition")


async def allow_copies(device: Device, route_id: str, allowed: bool) -> None:
    await _step(device, route_id, "PUT", "publication", CopiesWrite(allowed))


async def withdraw_walk(device: Device, route_id: str) -> None:
    await _step(device, route_id, "DELETE", "publication")


async def copy_walk(device: Device, name: str) -> str:
    """Gives the copy's id, the same one each time. A walk that cannot be copied makes no guest."""
    if not re.fullmatch("[a-z0-9-]+", name):
        raise Problem("not_found")

    async def copy() -> Copied:
        return await device.server.ask(Copied, "POST", f"/api/walks/{name}/copies", patience_s=_COPYING_S)

    copied, _ = await people.ask_as_somebody(device, copy)
    await copies.refresh(device, copied.route_id)
    return copied.route_id


async def _step(device: Device, route_id: str, method: str, part: str, body: object = None) -> None:
    await device.server.tell(method, f"{route_path(route_id)}/{part}", body)
    await copies.follow(device, route_id)


async def _hurdles(tx: Transaction, route_id: str) -> Hurdles:
    stations = [station for station in await shown_stations(tx, route_id) if not station.removing]
    return Hurdles(
        unsent=sum(bool(change.unsent or change.takes) for change in await changes_of(tx, route_id)),
        tray_files=len(await tray_of(tx, route_id)),
        unplaced=[Unplaced(each.id, each.content.title) for each in stations if not each.content.position],
        no_stations=not stations,
    )


COMMANDS = (publishing_outlook, submit, recall, start_next_edition, allow_copies, withdraw_walk, copy_walk)
