"""The trash, leaving, and what becomes of a copy once its route is withdrawn.

A withdrawn copy is hidden at once, but stays stored for as long as a route stays in the trash: if the server
goes back to a backup, it may be the only one. It is never forgotten while it has work that was not sent.
"""

from trailkeep_core.sharing import Trashed
from trailkeep_device import copies, drafts, upkeep
from trailkeep_device.device import Device
from trailkeep_device.records import Transaction
from trailkeep_device.server import resource_path
from trailkeep_device.tables import OUTBOX, ROUTES, TRAY

KEPT_S = 30 * 24 * 3600


async def move_to_trash(device: Device, resource_id: str) -> None:
    await device.server.tell("DELETE", resource_path(resource_id))
    await _part_with(device, resource_id)


async def leave(device: Device, resource_id: str) -> None:
    await device.server.tell("POST", f"{resource_path(resource_id)}/leave")
    await _part_with(device, resource_id)


async def trash(device: Device) -> list[Trashed]:
    return await device.server.ask(list[Trashed], "GET", "/api/trash")


async def restore_from_trash(device: Device, resource_id: str) -> None:
    await device.server.tell("POST", f"/api/trash/{resource_id}/restore")
    await copies.follow(device, resource_id)


async def erase(device: Device, resource_id: str) -> None:
    await device.server.tell("DELETE", f"/api/trash/{resource_id}")
    await forget_withdrawn(device, resource_id)


async def forget_withdrawn(device: Device, at_once: str | None = None) -> None:
    """Delete the copies whose time is up, and the one that is named."""

    async def forget(tx: Transaction) -> bool:
        work = {change.route_id for change in (await tx.all(OUTBOX)).values()}
        work.update(item.route_id for item in (await tx.all(TRAY)).values())
        due = [
            route.id
            for route in (await tx.all(ROUTES)).values()
            if route.withdrawn_at
            and route.id not in work
            and (route.id == at_once or route.withdrawn_at + KEPT_S < device.host.now())
        ]
        for route_id in due:
            await drafts.drop_records(tx, route_id)
        return bool(due)

    if await device.records.run(forget):
        await upkeep.sweep_files(device)


async def _part_with(device: Device, route_id: str) -> None:
    await copies.follow(device, route_id)
    await forget_withdrawn(device, route_id)


COMMANDS = (move_to_trash, leave, trash, restore_from_trash, erase)
