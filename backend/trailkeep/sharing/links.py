"""Share links: one for each role. What a link gave ends with the link."""

from uuid import uuid4

from msgspec import UNSET
from msgspec.structs import replace

from trailkeep.access import aftermath, policy
from trailkeep.access import rules as access_rules
from trailkeep.access.receipts import Operation
from trailkeep.access.rules import Access
from trailkeep.identity import rules as identity
from trailkeep.identity import tokens
from trailkeep.identity.rules import Caller
from trailkeep.sharing import sql
from trailkeep.sharing.rules import by_owner
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.sharing import Link, LinkWrite, Redeemed, SharedRole, Source

_SOURCES: dict[SharedRole, Source] = {"viewer": "viewer_link", "editor": "editor_link"}


def get(tx: Transaction, caller: Caller, resource_id: str, role: SharedRole, origin: str) -> Link:
    access_rules.require(tx, caller, resource_id, "owner", None)
    link = _find(tx, resource_id, role)
    if link is None:
        raise Problem("not_found")
    return shown(tx, link, origin)


def put(
    tx: Transaction,
    caller: Caller,
    resource_id: str,
    operation: Operation,
    role: SharedRole,
    write: LinkWrite,
    origin: str,
) -> Link:
    _put(tx, caller, resource_id, operation, role, write)
    return get(tx, caller, resource_id, role, origin)


@by_owner
def revoke(tx: Transaction, access: Access, role: SharedRole) -> None:
    tx.run(sql.DROP_LINK, resource_id=access.resource_id, role=role)
    _end_access(tx, access.resource_id, role)


def redeem(tx: Transaction, caller: Caller, token: str) -> Redeemed:
    access_rules.take_turn(tx)
    link = tx.row(sql.LINK_BY_TOKEN, token_hash=tokens.token_hash(token.strip()))
    resource = tx.row(sql.RESOURCE, id=link.resource_id) if link else None
    if link is None or resource is None or resource.trashed_at:
        raise tokens.wrong(tx, caller.address, Problem("link_wrong"))
    if link.ends_at is not None and link.ends_at <= tx.now:
        raise Problem("link_lapsed")
    user = identity.require(tx, caller)
    if user.id != resource.owner_id:
        policy.require_reach(tx, resource.owner_id, user.id)
        tx.space.require_room(0)
        access_rules.lock_resource(tx, resource.id)
        access_rules.grant(tx, resource.id, user.id, _SOURCES[link.role], link.role, link.ends_at)
    return Redeemed(
        resource.id, resource.kind, access_rules.require(tx, caller, resource.id, "viewer", None).role
    )


def shown(tx: Transaction, link: sql.Link, origin: str) -> Link:
    token = tokens.token_for(tx.space, link.id)
    url = f"{origin}/#/link/{token}" if tokens.token_hash(token) == link.token_hash else None
    return Link(link.role, url, link.ends_at)


def change_tokens(tx: Transaction, resource_id: str) -> None:
    """Shuts out someone who knows the links. Those who have come through them stay."""
    for link in tx.rows(sql.LINKS, resource_id=resource_id):
        _store(tx, replace(_new(tx, resource_id, link.role), ends_at=link.ends_at))


def sweep(tx: Transaction) -> None:
    """Every check heeds an end date by itself. This tells the open windows, and frees their stations."""
    ended = tx.rows(sql.DROP_ENDED_GRANTS, now=tx.now)
    aftermath.settle(tx, {grant.resource_id for grant in ended}, {grant.user_id for grant in ended})


@by_owner
def _put(tx: Transaction, access: Access, role: SharedRole, write: LinkWrite) -> None:
    policy.require_sharing(tx)
    resource_id, link = access.resource_id, _find(tx, access.resource_id, role)
    ends_at = (link.ends_at if link else None) if write.ends_at is UNSET else write.ends_at
    if ends_at is not None and ends_at <= tx.now:
        raise Problem("end_in_past")
    if link is None or write.renew or (link.ends_at is not None and link.ends_at <= tx.now):
        _end_access(tx, resource_id, role)
    if link is None or write.renew:
        link = _new(tx, resource_id, role)
    _store(tx, replace(link, ends_at=ends_at))
    tx.run(sql.SET_GRANTS_END, resource_id=resource_id, source=_SOURCES[role], ends_at=ends_at)


def _new(tx: Transaction, resource_id: str, role: SharedRole) -> sql.Link:
    link_id = str(uuid4())
    return sql.Link(resource_id, role, link_id, tokens.token_hash(tokens.token_for(tx.space, link_id)), None)


def _store(tx: Transaction, link: sql.Link) -> None:
    tx.run(sql.DROP_LINK, resource_id=link.resource_id, role=link.role)
    tx.put(sql.ADD_LINK, link)


def _end_access(tx: Transaction, resource_id: str, role: SharedRole) -> None:
    losers = tx.values(sql.DROP_LINKS_GRANTS, resource_id=resource_id, source=_SOURCES[role])
    aftermath.settle(tx, [resource_id], losers)


def _find(tx: Transaction, resource_id: str, role: SharedRole) -> sql.Link | None:
    return next((link for link in tx.rows(sql.LINKS, resource_id=resource_id) if link.role == role), None)
