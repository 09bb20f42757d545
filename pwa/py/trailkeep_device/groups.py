"""Starting, joining and looking after a group."""

from contextlib import suppress

from msgspec import Struct

from trailkeep_core import codes
from trailkeep_core.editing import Editing
from trailkeep_core.problems import Problem
from trailkeep_core.wire import CodeInfo, CodeWrite, DoorWrite, EditingWrite, Joined, Members, UnsentWrite
from trailkeep_device import copies, people, sharing
from trailkeep_device.device import Device
from trailkeep_device.server import BRIEF_S, route_path
from trailkeep_device.tables import OUTBOX, ROUTES, TRAY, profile

# An unchanged count is reported again this often, so that the owner can tell it from an old one.
REPORT_EVERY_S = 120


class Group(Struct, frozen=True):
    code: CodeInfo | None
    emoji: str
    people: Members
    silent: list[str]  # The members who may have unsent changes that they could not report.


async def start_group(device: Device, route_id: str, code: list[int]) -> str | None:
    """Send the route, then set its code. Gives the shared route's id, or None if it was stopped."""
    codes.check(code)
    shared_id = await sharing.put_on_server(device, route_id)
    if shared_id:
        await set_code(device, shared_id, code)
    return shared_id


async def set_code(device: Device, route_id: str, code: list[int]) -> None:
    await device.server.ask(CodeInfo, "PUT", f"{route_path(route_id)}/code", CodeWrite(code))
    await copies.follow(device, route_id)


async def group(device: Device, route_id: str) -> Group:
    members = await device.server.ask(Members, "GET", f"{route_path(route_id)}/members")
    info: CodeInfo | None
    try:
        info = await device.server.ask(CodeInfo, "GET", f"{route_path(route_id)}/code")
    except Problem as problem:
        if problem.code != "no_code":
            raise
        info = None
    since = (info.now if info else device.host.now()) - 3 * REPORT_EVERY_S
    silent = [m.id for m in members.members if not m.devices or any(d.at < since for d in m.devices)]
    return Group(info, codes.to_emoji(info.code) if info else "", members, silent)


async def close_group(device: Device, route_id: str) -> None:
    await device.server.tell("DELETE", f"{route_path(route_id)}/code")
    await copies.follow(device, route_id)


async def remove_member(device: Device, route_id: str, person_id: str) -> None:
    await device.server.tell("DELETE", f"{route_path(route_id)}/members/{person_id}")


async def set_editing(device: Device, route_id: str, editing: Editing) -> None:
    await device.server.tell("PUT", f"{route_path(route_id)}/editing", EditingWrite(editing))
    await copies.follow(device, route_id)


async def report_unsent(device: Device) -> None:
    """Tell the owners of joined routes how many changes and files in trays wait here, and nothing more."""
    routes = (await device.records.all(ROUTES)).values()
    counts = {route.id: 0 for route in routes if route.head and not route.head.mine and not route.lost}
    waiting = [
        change.route_id
        for change in (await device.records.all(OUTBOX)).values()
        if change.unsent or change.takes
    ]
    for route_id in waiting + [item.route_id for item in (await device.records.all(TRAY)).values()]:
        if route_id in counts:
            counts[route_id] += 1
    now, (reported, at) = device.host.now(), device.unsent_reported
    if counts and device.server.reachable and (counts != reported or not 0 <= now - at < REPORT_EVERY_S):
        with suppress(Problem):
            await device.server.tell("PUT", "/api/me/unsent", UnsentWrite(counts), patience_s=BRIEF_S)
            device.unsent_reported = counts, now


async def answer_door(device: Device, route_id: str, admit: list[str], turn_away: list[str]) -> None:
    await device.server.tell("POST", f"{route_path(route_id)}/door", DoorWrite(admit, turn_away))


async def read_code(device: Device, text: str) -> list[int]:
    return codes.from_emoji(text)


async def join(device: Device, code: list[int]) -> str | None:
    """Gives the route's id, or None for someone who now waits at the door."""
    codes.check(code)
    await people.arrive(device)
    return await _arrive(device, await device.server.ask(Joined, "POST", "/api/groups/join", CodeWrite(code)))


async def ask_door(device: Device) -> str | None:
    """Gives the route's id once the owner has let this person in."""
    knock_id = (await device.records.run(profile)).knock_id
    if knock_id is None:
        return None
    try:
        return await _arrive(device, await device.server.ask(Joined, "GET", f"/api/groups/door/{knock_id}"))
    except Problem as problem:
        if problem.code not in ("turned_away", "not_found"):
            raise
        await leave_door(device)
        raise Problem("turned_away") from None


async def leave_door(device: Device) -> None:
    await people.remember(device, knock_id=None)


async def _arrive(device: Device, joined: Joined) -> str | None:
    if joined.route_id:
        await copies.refresh_list(device)  # A rescue file may have brought this route as one yet to be made.
        await copies.refresh(device, joined.route_id)
    await people.remember(device, knock_id=None if joined.route_id else joined.knock_id)
    return joined.route_id


COMMANDS = (
    start_group,
    set_code,
    group,
    close_group,
    remove_member,
    set_editing,
    report_unsent,
    answer_door,
    read_code,
    join,
    ask_door,
    leave_door,
)
