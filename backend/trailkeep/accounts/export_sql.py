"""What an export reads. Columns are named one by one, so that no secret or hash of one can slip in."""

from typing import Any

from sqlalchemy import bindparam, select, tuple_

from trailkeep.storage.expressions import among, contains
from trailkeep.storage.schema import (
    audit_log,
    departures,
    grants,
    knocks,
    links,
    memberships,
    organisations,
    resources,
    sessions,
    team_shares,
    teams,
    tickets,
    users,
    versions,
)
from trailkeep.storage.statements import Query, Row, Scalar, columns, matching


class Profile(Row, frozen=True):
    id: str
    name: str
    colour: str
    role: str
    email: str | None
    language: str
    stored_bytes: int
    created_at: float
    organisation: str | None
    has_password: bool
    has_recovery_key: bool


class Session(Row, frozen=True):
    user_agent: str
    created_at: float
    used_at: float


class Membership(Row, frozen=True):
    name: str
    admin: bool
    joined_at: float


class Grant(Row, frozen=True):
    resource_id: str
    source: str
    role: str
    created_at: float
    used_at: float
    ends_at: float | None


class Knock(Row, frozen=True):
    route_id: str
    admitted: bool
    at: float


class Ticket(Row, frozen=True):
    purpose: str
    email: str
    role: str | None
    created_at: float
    ends_at: float
    used_at: float | None


class LogEntry(Row, frozen=True):
    action: str
    content: str
    at: float


class Owned(Row, frozen=True):
    id: str
    title: str
    version: int
    changed_at: float
    opened_at: float
    trashed_at: float | None


class Holder(Row, frozen=True):
    name: str
    source: str
    role: str
    created_at: float


class TeamShare(Row, frozen=True):
    name: str
    role: str


class Link(Row, frozen=True):
    role: str
    ends_at: float | None


class Version(Row, frozen=True):
    version: int
    place: int
    station_id: str | None
    kind: str
    author_id: str
    at: float
    content: str


def _where(row: type[Any], table: Any, *names: str) -> Query[Any]:
    return Query(row, select(*columns(table, row)).where(matching(table, *names)))


PROFILE = Query(
    Profile,
    select(
        *users.c[Profile.__struct_fields__[:-3]],
        organisations.c.name.label("organisation"),
        users.c.password_hash.is_not(None).label("has_password"),
        users.c.recovery_hash.is_not(None).label("has_recovery_key"),
    )
    .outerjoin_from(users, organisations)
    .where(matching(users, "id")),
)
SESSIONS = _where(Session, sessions, "user_id")
MEMBERSHIPS = Query(
    Membership,
    select(teams.c.name, *memberships.c["admin", "joined_at"])
    .join_from(memberships, teams)
    .where(matching(memberships, "user_id")),
)
GRANTS = _where(Grant, grants, "user_id")
KNOCKS = _where(Knock, knocks, "user_id")
DEPARTURES = Scalar(str, select(departures.c.resource_id).where(matching(departures, "user_id")))
TICKETS = _where(Ticket, tickets, "email")
LOG_ENTRIES = Query(
    LogEntry,
    select(*columns(audit_log, LogEntry))
    .where(contains(audit_log.c.content, "user_id"))
    .order_by(audit_log.c.at),
)

OWNED_IDS = Scalar(
    str, select(resources.c.id).where(matching(resources, "owner_id"), resources.c.kind == "route")
)
OWNED: Query[Owned] = _where(Owned, resources, "id", "owner_id")
HOLDERS = Query(
    Holder,
    select(users.c.name, *grants.c["source", "role", "created_at"])
    .join_from(grants, users)
    .where(matching(grants, "resource_id")),
)
TEAM_SHARES = Query(
    TeamShare,
    select(teams.c.name, team_shares.c.role)
    .join_from(team_shares, teams)
    .where(matching(team_shares, "resource_id")),
)
LINKS = _where(Link, links, "resource_id")
INVITATIONS = _where(Ticket, tickets, "resource_id")

WORKED_ON = Scalar(str, select(versions.c.route_id).where(among(versions.c.author_id, "ids")).distinct())
VERSIONS = Query(
    Version,
    select(*columns(versions, Version))
    .where(
        matching(versions, "route_id"),
        tuple_(versions.c.version, versions.c.place) > tuple_(bindparam("version"), bindparam("place")),
    )
    .order_by(versions.c.version, versions.c.place)
    .limit(bindparam("most")),
)
