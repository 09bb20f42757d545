"""Who has access to a resource, and the ways to give, change and end it. All of it needs signal."""

from contextlib import suppress

from msgspec import Struct

from trailkeep_core.accounts import TokenWrite
from trailkeep_core.problems import Problem
from trailkeep_core.sharing import (
    HeirWrite,
    InvitationWrite,
    Link,
    LinkWrite,
    Redeemed,
    RoleWrite,
    SharedRole,
    Sharing,
)
from trailkeep_core.wire import Language
from trailkeep_device import copies, drafts, people, sending
from trailkeep_device.device import Device
from trailkeep_device.server import resource_path
from trailkeep_device.tables import ROUTES, changes_of


class Arrival(Struct, frozen=True):
    resource_id: str
    is_new_guest: bool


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


async def sharing(device: Device, resource_id: str) -> Sharing:
    return await device.server.ask(Sharing, "GET", f"{resource_path(resource_id)}/sharing")


async def share_with_person(
    device: Device, resource_id: str, person_id: str, role: SharedRole | None
) -> None:
    """With no role, the person loses all access that does not come through a team."""
    await _set_role(device, f"{resource_path(resource_id)}/people/{person_id}", role)


async def share_with_team(device: Device, resource_id: str, team_id: str, role: SharedRole | None) -> None:
    await _set_role(device, f"{resource_path(resource_id)}/teams/{team_id}", role)


async def set_link(
    device: Device, resource_id: str, role: SharedRole, ends_at: float | None = None, renew: bool = False
) -> Link:
    path = f"{resource_path(resource_id)}/links/{role}"
    return await device.server.ask(Link, "PUT", path, LinkWrite(ends_at, renew))


async def revoke_link(device: Device, resource_id: str, role: SharedRole) -> None:
    await device.server.tell("DELETE", f"{resource_path(resource_id)}/links/{role}")


async def redeem_link(device: Device, token: str) -> Arrival:
    """A link that does not work makes no guest."""

    async def redeem() -> Redeemed:
        return await device.server.ask(Redeemed, "POST", "/api/links/redeem", TokenWrite(token))

    redeemed, is_new_guest = await people.ask_as_somebody(device, redeem)
    arrival = Arrival(redeemed.resource_id, is_new_guest)
    with suppress(Problem):  # The link has done its work. With signal gone, the next look brings the route.
        await copies.refresh_list(device)
        await copies.refresh(device, arrival.resource_id)
    return arrival


async def invite(device: Device, resource_id: str, email: str, role: SharedRole, language: Language) -> None:
    write = InvitationWrite(email, role, language)
    await device.server.tell("POST", f"{resource_path(resource_id)}/invitations", write)


async def withdraw_invitation(device: Device, resource_id: str, invitation_id: str) -> None:
    await device.server.tell("DELETE", f"{resource_path(resource_id)}/invitations/{invitation_id}")


async def offer_ownership(device: Device, resource_id: str, person_id: str) -> None:
    await device.server.tell("PUT", f"{resource_path(resource_id)}/heir", HeirWrite(person_id))


async def accept_ownership(device: Device, resource_id: str) -> None:
    await device.server.tell("POST", f"{resource_path(resource_id)}/heir/accept")
    await copies.follow(device, resource_id)


async def end_offer(device: Device, resource_id: str) -> None:
    """The owner withdraws the offer of ownership, or the heir declines it."""
    await device.server.tell("DELETE", f"{resource_path(resource_id)}/heir")
    await copies.follow(device, resource_id)


async def _set_role(device: Device, path: str, role: SharedRole | None) -> None:
    await (device.server.tell("PUT", path, RoleWrite(role)) if role else device.server.tell("DELETE", path))


COMMANDS = (
    *(put_on_server, sharing, share_with_person, share_with_team, set_link, revoke_link, redeem_link),
    *(invite, withdraw_invitation, offer_ownership, accept_ownership, end_offer),
)
