from typing import cast

from trailkeep.sharing import links, overview, ownership, rules, search, trash
from trailkeep.web import qr
from trailkeep.web.call import Answer, Call
from trailkeep.web.endpoint import KEY, RESOURCE, endpoint
from trailkeep_core.accounts import TokenWrite
from trailkeep_core.problems import Problem
from trailkeep_core.sharing import (
    Found,
    HeirWrite,
    Link,
    LinkWrite,
    Redeemed,
    RoleWrite,
    SharedRole,
    Sharing,
    Trashed,
)

PERSON = RESOURCE + "/people/{user_id:str}"
TEAM = RESOURCE + "/teams/{team_id:str}"
LINK = RESOURCE + "/links/{role:str}"
TRASHED = "/api/trash/{resource_id:str}"


@endpoint("GET", "/api/resources", {200: list[Found]}, takes=["q"])
async def search_resources(call: Call) -> Answer:
    """Searches the titles, descriptions and station titles of all that the caller can reach."""
    return call.json(await call.read(search.find, call.query("q") or ""))


@endpoint("GET", RESOURCE + "/sharing", {200: Sharing})
async def get_sharing(call: Call) -> Answer:
    """Who has access through what. Owner only."""
    return call.json(await call.read(overview.get, call.resource_id, call.public_origin))


@endpoint("PUT", PERSON, {204: None}, body=RoleWrite, takes=[KEY])
async def share_with_person(call: Call) -> Answer:
    """Shares with someone whom the owner can find, or changes the role that they were given. Owner only."""
    write = await call.body(RoleWrite)
    await call.write(
        rules.share_with_person, call.resource_id, call.operation(), call.path("user_id"), write.role
    )
    return call.empty()


@endpoint("DELETE", PERSON, {204: None}, takes=[KEY])
async def remove_person(call: Call) -> Answer:
    """Ends all of a person's access, except what a team gives them. Owner only."""
    await call.write(rules.remove_person, call.resource_id, call.operation(), call.path("user_id"))
    return call.empty()


@endpoint("PUT", TEAM, {204: None}, body=RoleWrite, takes=[KEY])
async def share_with_team(call: Call) -> Answer:
    """Shares with one of the owner's teams, or changes its role. Owner only."""
    write = await call.body(RoleWrite)
    await call.write(
        rules.share_with_team, call.resource_id, call.operation(), call.path("team_id"), write.role
    )
    return call.empty()


@endpoint("DELETE", TEAM, {204: None}, takes=[KEY])
async def remove_team(call: Call) -> Answer:
    """Ends a team's share. Owner only."""
    await call.write(rules.share_with_team, call.resource_id, call.operation(), call.path("team_id"), None)
    return call.empty()


@endpoint("PUT", LINK, {200: Link}, body=LinkWrite, takes=[KEY])
async def put_link(call: Call) -> Answer:
    """Makes the role's link, sets its end, or renews it, which ends the access that it gave. Owner only."""
    write = await call.body(LinkWrite)
    return call.json(
        await call.write(
            links.put, call.resource_id, call.operation(), _role(call), write, call.public_origin
        )
    )


@endpoint("GET", LINK + "/qr.svg", {200: qr.MEDIA_TYPE})
async def get_link_qr(call: Call) -> Answer:
    """A QR code of the link. Owner only."""
    link = await call.read(links.get, call.resource_id, _role(call), call.public_origin)
    if link.url is None:
        raise Problem("not_found")
    return call.send(qr.svg(link.url), qr.MEDIA_TYPE)


@endpoint("DELETE", LINK, {204: None}, takes=[KEY])
async def revoke_link(call: Call) -> Answer:
    """Ends the link, and all access gained through it. Owner only."""
    await call.write(links.revoke, call.resource_id, call.operation(), _role(call))
    return call.empty()


@endpoint("POST", "/api/links/redeem", {200: Redeemed}, body=TokenWrite)
async def redeem_link(call: Call) -> Answer:
    """Gives the caller what a link offers. A bad link is refused even to someone with no session."""
    return call.json(await call.write(links.redeem, (await call.body(TokenWrite)).token))


@endpoint("POST", RESOURCE + "/leave", {204: None})
async def leave(call: Call) -> Answer:
    """Gives up the caller's access, also what a team gives them."""
    await call.write(rules.leave, call.resource_id)
    return call.empty()


@endpoint("PUT", RESOURCE + "/heir", {204: None}, body=HeirWrite, takes=[KEY])
async def offer_ownership(call: Call) -> Answer:
    """Offers the ownership to someone who has access. Owner only."""
    write = await call.body(HeirWrite)
    await call.write(ownership.offer, call.resource_id, call.operation(), write.user_id)
    return call.empty()


@endpoint("DELETE", RESOURCE + "/heir", {204: None})
async def withdraw_offer(call: Call) -> Answer:
    """The owner takes the offer back, or its receiver declines it."""
    await call.write(ownership.withdraw, call.resource_id)
    return call.empty()


@endpoint("POST", RESOURCE + "/heir/accept", {204: None})
async def accept_ownership(call: Call) -> Answer:
    """Makes the caller the owner, if it was offered to them. The former owner stays an editor."""
    await call.write(ownership.accept, call.resource_id)
    return call.empty()


@endpoint("DELETE", RESOURCE, {204: None})
async def move_to_trash(call: Call) -> Answer:
    """Takes it from everyone, and closes a route's group. Owner only."""
    await call.write(trash.delete, call.resource_id)
    return call.empty()


@endpoint("GET", "/api/trash", {200: list[Trashed]})
async def list_trash(call: Call) -> Answer:
    """What the caller has deleted in the past 30 days."""
    return call.json(await call.read(trash.listing))


@endpoint("POST", TRASHED + "/restore", {204: None})
async def restore_from_trash(call: Call) -> Answer:
    """Brings it back with its shares and links, but not its group. Owner only."""
    await call.write(trash.restore, call.resource_id)
    return call.empty()


@endpoint("DELETE", TRASHED, {204: None})
async def erase_from_trash(call: Call) -> Answer:
    """Erases it for good, with its history and files. Owner only."""
    await call.write(trash.delete_for_good, call.resource_id)
    return call.empty()


def _role(call: Call) -> SharedRole:
    return cast(SharedRole, call.path("role"))


HANDLERS = [
    search_resources,
    get_sharing,
    share_with_person,
    remove_person,
    share_with_team,
    remove_team,
    put_link,
    get_link_qr,
    revoke_link,
    redeem_link,
    leave,
    offer_ownership,
    withdraw_offer,
    accept_ownership,
    move_to_trash,
    list_trash,
    restore_from_trash,
    erase_from_trash,
]
