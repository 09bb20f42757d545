from trailkeep.groups import codes, joining, members
from trailkeep.web import qr
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import KEY, ROUTE, endpoint
from trailkeep_core.wire import CodeInfo, CodeWrite, DoorWrite, EditingWrite, Joined, Members, UnsentWrite


@endpoint("PUT", ROUTE + "/code", {200: CodeInfo}, body=CodeWrite, takes=[KEY])
async def choose_code(call: Call) -> Answer:
    """Sets, confirms or changes the group's code. Owner only."""
    write = await call.body(CodeWrite)
    return call.json(await call.write(codes.choose, call.route_id, call.operation(), write.code))


@endpoint("GET", ROUTE + "/code", {200: CodeInfo})
async def get_code(call: Call) -> Answer:
    """The code, and until when it admits newcomers. Owner only."""
    return call.json(await call.read(codes.get, call.route_id))


@endpoint("GET", ROUTE + "/code/qr.svg", {200: qr.MEDIA_TYPE})
async def get_code_qr(call: Call) -> Answer:
    """A QR code of the address that joins the group. Owner only."""
    info = await call.read(codes.get, call.route_id)
    return call.send(qr.svg(f"{call.public_origin}/#/join/{codes.as_digits(info.code)}"), qr.MEDIA_TYPE)


@endpoint("DELETE", ROUTE + "/code", {204: None}, takes=[KEY])
async def close_group(call: Call) -> Answer:
    """Removes the code, all locks and all members. Owner only."""
    await call.write(codes.close, call.route_id, call.operation())
    return call.empty()


@endpoint("GET", ROUTE + "/members", {200: Members})
async def get_members(call: Call) -> Answer:
    """The members, and who waits at the door. Owner only."""
    return call.json(await call.read(members.get, call.route_id))


@endpoint("DELETE", ROUTE + "/members/{user_id:str}", {204: None}, takes=[KEY])
async def remove_member(call: Call) -> Answer:
    """Removes a member and their locks, and puts the code behind the door. Owner only."""
    await call.write(members.remove, call.route_id, call.operation(), call.path("user_id"))
    return call.empty()


@endpoint("PUT", ROUTE + "/editing", {204: None}, body=EditingWrite, takes=[KEY])
async def set_editing(call: Call) -> Answer:
    """Pauses editing, limits members to the stations that they made, or lifts that. Owner only."""
    write = await call.body(EditingWrite)
    await call.write(members.set_editing, call.route_id, call.operation(), write.editing)
    return call.empty()


@endpoint("PUT", "/api/me/unsent", {204: None}, body=UnsentWrite)
async def report_unsent(call: Call) -> Answer:
    """Tells owners how many unsent changes this device has. Routes that are out of reach are passed over."""
    write = await call.body(UnsentWrite)
    await call.write(members.report_unsent, write.routes)
    return call.empty()


@endpoint("POST", ROUTE + "/door", {204: None}, body=DoorWrite, takes=[KEY])
async def answer_door(call: Call) -> Answer:
    """Admits people who wait, or turns them away. Owner only."""
    write = await call.body(DoorWrite)
    await call.write(members.answer_door, call.route_id, call.operation(), write)
    return call.empty()


@endpoint("POST", "/api/groups/join", {200: Joined, 202: Joined}, body=CodeWrite)
async def join_group(call: Call) -> Answer:
    """Enters a code. 202 means that the caller waits at the door."""
    write = await call.body(CodeWrite)
    return _in_or_waiting(call, await call.write(joining.join, write.code))


@endpoint("GET", "/api/groups/door/{knock_id:str}", {200: Joined, 202: Joined})
async def ask_at_door(call: Call) -> Answer:
    """Whether the caller has been let in."""
    return _in_or_waiting(call, await call.read(joining.ask_at_door, call.path("knock_id")))


def _in_or_waiting(call: Call, joined: Joined) -> Answer:
    return call.json(joined, 200 if joined.route_id else 202)


HANDLERS = [
    choose_code,
    get_code,
    get_code_qr,
    close_group,
    get_members,
    remove_member,
    set_editing,
    report_unsent,
    answer_door,
    join_group,
    ask_at_door,
]
