from trailkeep.publishing import copying, erasing, submitting
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import KEY, ROUTE, endpoint
from trailkeep_core.publishing import Copied, CopiesWrite, Submission


@endpoint("PUT", ROUTE + "/submission", {204: None}, body=Submission, takes=[KEY])
async def submit(call: Call) -> Answer:
    """Hands the route as it is to the moderators, and makes it read-only. Owner only."""
    write = await call.body(Submission)
    await call.write(submitting.submit, call.route_id, call.operation(), write, call.mail_origin)
    return call.empty()


@endpoint("DELETE", ROUTE + "/submission", {204: None})
async def recall(call: Call) -> Answer:
    """Takes back a submission that waits, if there is one. Owner only."""
    await call.write(submitting.recall, call.route_id)
    return call.empty()


@endpoint("POST", ROUTE + "/next_edition", {204: None})
async def start_next_edition(call: Call) -> Answer:
    """Opens a published route for editing. The public keeps the last edition. Owner only."""
    await call.write(submitting.start_next_edition, call.route_id)
    return call.empty()


@endpoint("PUT", ROUTE + "/publication", {204: None}, body=CopiesWrite)
async def allow_copies(call: Call) -> Answer:
    """Allows or forbids copies from now on. Owner only."""
    write = await call.body(CopiesWrite)
    await call.write(submitting.allow_copies, call.route_id, write.allow_copies)
    return call.empty()


@endpoint("DELETE", ROUTE + "/publication", {204: None})
async def withdraw(call: Call) -> Answer:
    """Takes the walk from the public at once. Owner only."""
    await call.write(submitting.withdraw, call.route_id)
    return call.empty()


@endpoint("DELETE", ROUTE + "/media/{sha256:str}", {204: None})
async def erase_file(call: Call) -> Answer:
    """Erases a photo or recording from the stations, the history and all editions. Owner only."""
    await call.write(erasing.by_owner, call.route_id, call.path("sha256"))
    return call.empty()


@endpoint("POST", "/api/walks/{name:str}/copies", {200: Copied})
async def copy_walk(call: Call) -> Answer:
    """Copies the public edition into a route of the caller's, or gives the copy that they have of it."""
    services = call.services
    return call.json(
        Copied(await copying.copy(services.database, services.files, call.caller, call.path("name")))
    )


HANDLERS = [submit, recall, start_next_edition, allow_copies, withdraw, erase_file, copy_walk]
