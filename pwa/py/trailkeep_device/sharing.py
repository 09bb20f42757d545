"""Who has access to a resource, and the ways to give, change and end it. All of it needs signal."""

from trailkeep_core.problems import Problem
from trailkeep_device import copies, drafts, people, sending
from trailkeep_device.device import Device
from trailkeep_device.tables import ROUTES, changes_of


async def put_on_server(device: Device, route_id: str) -> str | None:
    """Send a route, or a copy of a local draft. Gives its id on the server, or None if it was stopped."""
    await people.ensure_session(device)
    if (await device.records.require(ROUTES, route_id)).local:
        route_id = await drafts.shared_copy(device, route_id)
    changes = await device.records.run(changes_of, route_id)
    report = await sending.send(device, [change.id for change in changes])
    if report.stopped:
        return None
    # What a restore took may come back only from the members, who need the code for that.
    can_wait = {change.id for change in changes if change.after_restore and change.station_id}
    for outcome in report.outcomes:
        if outcome.problem and outcome.change_id not in can_wait:
            needs_decision = outcome.problem.code in ("stale", "locked", "send_under_way", "station_removed")
            needs_decision |= "sha256" in outcome.problem.facts  # The list names the station and the file.
            raise Problem("changes_unsent") if needs_decision else Problem.of(outcome.problem)
    await copies.follow(device, route_id)
    return route_id


COMMANDS = (put_on_server,)
