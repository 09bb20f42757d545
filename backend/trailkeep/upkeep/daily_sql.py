"""Each kind of thing has one condition, which both finds it and, once it is locked, is checked again."""

from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    bindparam,
    delete,
    except_,
    exists,
    func,
    or_,
    select,
    union,
    update,
)

from trailkeep.access.rules import BY_CODE
from trailkeep.routes.sql import is_unpublished
from trailkeep.storage.expressions import among
from trailkeep.storage.schema import (
    contribution_photos,
    contributions,
    erased,
    files,
    grants,
    invitation_codes,
    knocks,
    merges,
    resources,
    sessions,
    tickets,
    uploads,
    users,
    versions,
    votes,
)
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, matching

_before = bindparam("before", type_=sessions.c.used_at.type)


def _due(key: Column[Any], *conditions: ColumnElement[bool]) -> tuple[Scalar[str], Scalar[str]]:
    """All that are due, and those among the given ids that still are."""
    due = select(key).where(*conditions)
    return Scalar(str, due), Scalar(str, due.where(among(key, "ids")))


def _dropped(key: Column[Any], condition: ColumnElement[bool]) -> tuple[Scalar[str], Statement]:
    """The same for rows on which nothing else depends, so that they can simply be deleted."""
    return _due(key, condition)[0], Statement(delete(key.table).where(condition, among(key, "ids")))


OLD_SESSIONS, DROP_SESSIONS = _dropped(sessions.c.secret_hash, sessions.c.used_at <= _before)
OLD_TICKETS, DROP_TICKETS = _dropped(
    tickets.c.id, func.coalesce(tickets.c.used_at, tickets.c.ends_at) <= _before
)
OLD_CODES, DROP_CODES = _dropped(invitation_codes.c.id, invitation_codes.c.ends_at <= _before)

# Resources

OLD_TRASH, STILL_OLD_TRASH = _due(resources.c.id, resources.c.trashed_at <= _before)
LAPSED, STILL_LAPSED = _due(
    resources.c.id,
    resources.c.trashed_at.is_(None),
    is_unpublished,
    resources.c.opened_at <= _before,
    resources.c.active_at <= _before,
    exists().where(users.c.id == resources.c.owner_id, users.c.role == "guest"),
)

# Guests

_own_session = sessions.c.user_id == users.c.id
_empty = (
    users.c.role == "guest",
    users.c.created_at <= _before,
    ~exists().where(_own_session, sessions.c.used_at > _before),
    ~exists().where(resources.c.owner_id == users.c.id),
    # What a code gave has ended after as long as a guest has to be away.
    ~exists().where(
        grants.c.user_id == users.c.id, (grants.c.source != BY_CODE) | (grants.c.used_at > _before)
    ),
    ~exists().where(knocks.c.user_id == users.c.id),
    ~exists().where(contributions.c.author_id == users.c.id),
    ~exists().where(votes.c.user_id == users.c.id, votes.c.vote != 0),
)
_has_way_in = or_(users.c.recovery_hash.is_not(None), exists().where(_own_session))

# No index leads from an author to their versions, so the history is read once for everyone.
NAMELESS_GUESTS = Scalar(
    str,
    except_(
        select(users.c.id).where(*_empty),
        select(func.coalesce(merges.c.user_id, versions.c.author_id)).select_from(
            versions.outerjoin(merges, merges.c.guest_id == versions.c.author_id)
        ),
    ),
)
EMPTY_GUESTS_WITH_A_WAY_IN = _due(users.c.id, *_empty, _has_way_in)[0]
STILL_EMPTY = _due(users.c.id, *_empty)[1]
LOCK_USERS = Statement(
    select(users.c.id).where(among(users.c.id, "ids")).order_by(users.c.id).with_for_update()
)
DROP_USERS = Statement(delete(users).where(among(users.c.id, "ids")))
DROP_USERS_SESSIONS = Statement(delete(sessions).where(among(sessions.c.user_id, "ids")))
DROP_RECOVERY_KEYS = Statement(update(users).where(among(users.c.id, "ids")).values(recovery_hash=None))

# Files


class UnnamedFile(Row, frozen=True):
    sha256: str
    length: int


class Claim(Row, frozen=True):
    route_id: str
    sha256: str


_unnamed = ~files.c.named & (files.c.created_at <= _before)

ROUTES_WITH_UNNAMED_FILES = Scalar(str, select(files.c.route_id).where(_unnamed).distinct())
DROP_UNNAMED_FILES = Query(
    UnnamedFile,
    delete(files).where(matching(files, "route_id"), _unnamed).returning(*columns(files, UnnamedFile)),
)
# An upload's bytes are in their place before its file has a row.
CLAIMS = Query(
    Claim,
    union(
        *(select(*columns(table, Claim)).where(among(table.c.route_id, "ids")) for table in (files, uploads)),
        select(*contribution_photos.c["id", "sha256"]).where(among(contribution_photos.c.id, "ids")),
    ),
)
ERASED = Scalar(str, select(erased.c.id).where(among(erased.c.id, "ids")))
