"""Looks at the server."""

from contextlib import suppress

from trailkeep_core.problems import Problem
from trailkeep_device import copies, parting, people, suggesting, upkeep
from trailkeep_device.device import Device
from trailkeep_device.tables import OUTBOX, ROUTES, profile


async def catch_up(device: Device) -> None:
    """Learn whether there is signal and what is new. This sends no change, ever."""
    with suppress(Problem):
        await people.refresh_profile(device)
        await copies.refresh_list(device)
        with_changes = {change.route_id for change in (await device.records.all(OUTBOX)).values()}
        for route in (await device.records.all(ROUTES)).values():
            if (
                route.id in with_changes
                and route.head
                and not route.lost
                and (route.head.version != route.version or route.locks)  # Locks move no version.
            ):
                await copies.refresh(device, route.id)
        if not (await device.records.run(profile)).participation:
            await suggesting.fetch_participation(device)
    await upkeep.tidy(device)
    await parting.forget_withdrawn(device)


async def refresh(device: Device, route_id: str) -> None:
    await copies.refresh(device, route_id)


COMMANDS = (catch_up, refresh)
