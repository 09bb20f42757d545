from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Select,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal_column,
    select,
    union,
    update,
)

from trailkeep.identity.sql import live_session
from trailkeep.storage.expressions import among
from trailkeep.storage.schema import (
    departures,
    erased,
    grants,
    locks,
    memberships,
    policy,
    receipts,
    resources,
    server,
    sessions,
    team_shares,
    users,
)
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep_core.editing import Editing, Stage
from trailkeep_core.sharing import Kind, SharedRole, Source


class Claim(Row, frozen=True):
    """A user, a resource, what their teams give them, and one of their grants on it, if they have any."""

    user_id: str
    session_used_at: float
    id: str
    kind: Kind
    owner_id: str
    version: int
    active_at: float
    opened_at: float
    stage: Stage
    editing: Editing
    epoch: str
    team_role: SharedRole | None
    source: Source | None
    role: SharedRole | None
    used_at: float | None
    ends_at: float | None
    sending_until: float | None


class Grant(Row, frozen=True):
    resource_id: str
    user_id: str
    source: Source
    role: SharedRole
    created_at: float
    used_at: float
    ends_at: float | None
    sending_until: float


class Pair(Row, frozen=True):
    resource_id: str
    user_id: str


class StoredReceipt(Row, frozen=True):
    request_hash: str
    answer: str


_with_members = team_shares.join(memberships, team_shares.c.team_id == memberships.c.team_id)


def _claims(
    pairs: FromClause, user_id: ColumnElement[str], session_used_at: ColumnElement[Any]
) -> Select[*tuple[Any, ...]]:
    own_grant = (grants.c.resource_id == resources.c.id) & (grants.c.user_id == user_id)
    has_left = exists().where(
        departures.c.resource_id == team_shares.c.resource_id, departures.c.user_id == memberships.c.user_id
    )
    team_role = (
        select(func.min(team_shares.c.role))  # "editor" sorts before "viewer".
        .select_from(_with_members)
        .where(team_shares.c.resource_id == resources.c.id, memberships.c.user_id == user_id, ~has_left)
    )
    return (
        select(
            user_id.label("user_id"),
            session_used_at.label("session_used_at"),
            *resources.c["id", "kind", "owner_id", "version", "active_at", "opened_at", "stage", "editing"],
            select(server.c.epoch).label("epoch"),
            team_role.label("team_role"),
            *grants.c["source", "role", "used_at", "ends_at", "sending_until"],
        )
        .select_from(pairs.outerjoin(grants, own_grant))
        .where(resources.c.trashed_at.is_(None))
    )


def _of_session(which_resources: ColumnElement[bool]) -> Query[Claim]:
    claims = _claims(sessions.join(resources, which_resources), sessions.c.user_id, sessions.c.used_at)
    return Query(Claim, claims.where(live_session))


def _on_resource(which_users: ColumnElement[bool]) -> Query[Claim]:
    claims = _claims(resources.join(users, which_users), users.c.id, literal_column("0"))
    return Query(Claim, claims.where(matching(resources, "id")).order_by(grants.c.created_at.nulls_last()))


_owned = resources.alias()
_granted = grants.alias()
_within_reach = union(
    select(_owned.c.id).where(_owned.c.owner_id == bindparam("user_id")),
    select(_granted.c.resource_id).where(matching(_granted, "user_id")),
    select(team_shares.c.resource_id).select_from(_with_members).where(matching(memberships, "user_id")),
)
_possible_holders = union(
    select(_granted.c.user_id).where(_granted.c.resource_id == bindparam("id")),
    select(memberships.c.user_id)
    .select_from(_with_members)
    .where(team_shares.c.resource_id == bindparam("id")),
)
_update_grants = update(grants).where(matching(grants, "resource_id", "user_id"))
_update_resource = update(resources).where(matching(resources, "id"))

CLAIMS = _of_session(matching(resources, "id"))
ALL_CLAIMS = _of_session(resources.c.id.in_(_within_reach))
USERS_CLAIMS = _on_resource(users.c.id == bindparam("user_id"))
HOLDERS_CLAIMS = _on_resource(users.c.id.in_(_possible_holders))

LOCK_RESOURCE = Statement(select(resources.c.id).where(matching(resources, "id")).with_for_update())
LOCK_RESOURCES = Statement(
    select(resources.c.id).where(among(resources.c.id, "ids")).order_by(resources.c.id).with_for_update()
)
ADD_RESOURCE = Statement(insert(resources), unless_present=True)
WAS_ERASED = Scalar(str, select(erased.c.id).where(matching(erased, "id")))
SET_TITLE = Statement(_update_resource.values(given("title", "folded_text")))
SET_OPENED = Statement(_update_resource.values(given("opened_at")))
SET_HEIR = Statement(_update_resource.values(given("heir_id")))
HEIRS = Query(
    Pair,
    select(resources.c.id.label("resource_id"), resources.c.heir_id.label("user_id")).where(
        among(resources.c.id, "ids"), resources.c.heir_id.is_not(None)
    ),
)
LOCK_HOLDERS = Query(
    Pair,
    select(locks.c.route_id.label("resource_id"), locks.c.user_id)
    .where(among(locks.c.route_id, "ids"))
    .distinct(),
)
DROP_USERS_LOCKS = Statement(delete(locks).where(matching(locks, "route_id", "user_id")))

ADD_GRANT = Statement(insert(grants))
DROP_GRANT = Statement(delete(grants).where(matching(grants, "resource_id", "user_id", "source")))
USE_GRANT = Statement(_update_grants.where(matching(grants, "source")).values(given("used_at")))
SET_SENDING = Statement(_update_grants.values(given("sending_until")))

POLICY = Scalar(str, select(policy.c.content))
SET_POLICY = Statement(update(policy).values(given("content")))

RECEIPT = Query(
    StoredReceipt,
    select(*columns(receipts, StoredReceipt)).where(matching(receipts, "resource_id", "operation")),
)
ADD_RECEIPT = Statement(insert(receipts))
