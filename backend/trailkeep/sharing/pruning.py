"""Removes whatever the mode, the organisations and the teams no longer allow.

A change to any of those takes ``access.rules.take_turn``, makes its writes, and ends with ``prune``.
"""

from collections.abc import Callable, Collection
from functools import cache

from msgspec import Struct
from sqlalchemy import (
    ColumnElement,
    Table,
    bindparam,
    delete,
    exists,
    or_,
    select,
    true,
    tuple_,
    union,
    update,
)

from trailkeep.access import aftermath
from trailkeep.access import policy as policies
from trailkeep.access import rules as access_rules
from trailkeep.access.policy import owner, person
from trailkeep.routes.activity import CODE_RESERVED_SECONDS
from trailkeep.sharing import links as link_rules
from trailkeep.sharing import sql
from trailkeep.storage.database import Database
from trailkeep.storage.expressions import among, packed
from trailkeep.storage.schema import (
    codes,
    grants,
    knocks,
    links,
    memberships,
    resources,
    team_shares,
    teams,
    tickets,
    users,
)
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, matching
from trailkeep.storage.transaction import T, Transaction
from trailkeep_core.sharing import Source
from trailkeep_core.wire import Policy


class Pruned(Struct, frozen=True, kw_only=True):
    """How many of each went."""

    memberships: int = 0
    teams: int = 0
    direct_shares: int = 0
    team_shares: int = 0
    admissions: int = 0  # Access that came from a code, a link, an invitation or a handover.
    links: int = 0
    codes: int = 0
    invitations: int = 0


class _Membership(Row, frozen=True):
    team_id: str
    user_id: str


class _TeamShare(Row, frozen=True):
    resource_id: str
    team_id: str


class _Grant(Row, frozen=True):
    resource_id: str
    user_id: str
    source: Source
    used_at: float


class _Forbidden:
    """The deletions under one policy: everywhere, or only around the parameter ``user_id``."""

    def __init__(self, policy: Policy, everywhere: bool) -> None:
        def around(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
            return true() if everywhere else or_(*conditions)

        def unless(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
            return ~exists().where(*conditions).correlate(table)

        def owns(resource_id: ColumnElement[str]) -> ColumnElement[bool]:
            return (resources.c.id == resource_id) & (resources.c.owner_id == owner.c.id)

        theirs = select(resources.c.id).where(resources.c.owner_id == bindparam("user_id"))
        reaches, is_direct = policies.reaches(policy), grants.c.source == "direct"
        self.memberships = Query(
            _Membership,
            delete(memberships)
            .where(
                around(matching(memberships, "user_id")),
                unless(
                    memberships,
                    teams.c.id == memberships.c.team_id,
                    person.c.id == memberships.c.user_id,
                    policies.fits_team(policy),
                ),
            )
            .returning(*columns(memberships, _Membership)),
        )
        self.team_shares = Query(
            _TeamShare,
            delete(team_shares)
            .where(
                around(team_shares.c.resource_id.in_(theirs)),
                unless(
                    team_shares,
                    resources.c.id == team_shares.c.resource_id,
                    memberships.c.team_id == team_shares.c.team_id,
                    memberships.c.user_id == resources.c.owner_id,
                ),
            )
            .returning(*columns(team_shares, _TeamShare)),
        )
        self.grants = Query(
            _Grant,
            delete(grants)
            .where(
                around(matching(grants, "user_id"), grants.c.resource_id.in_(theirs)),
                unless(
                    grants,
                    owns(grants.c.resource_id),
                    person.c.id == grants.c.user_id,
                    (is_direct & policies.finds(policy)) | (~is_direct & reaches),
                ),
            )
            .returning(*columns(grants, _Grant)),
        )
        self.knocks = Scalar(
            str,
            delete(knocks)
            .where(
                around(matching(knocks, "user_id"), knocks.c.route_id.in_(theirs)),
                unless(knocks, owns(knocks.c.route_id), person.c.id == knocks.c.user_id, reaches),
            )
            .returning(knocks.c.route_id),
        )
        # The outer join stands in for an invited person who has no account yet.
        invited = resources.join(owner, owner.c.id == resources.c.owner_id).outerjoin(
            person, person.c.email == tickets.c.email
        )
        still_works = exists().select_from(invited).where(resources.c.id == tickets.c.resource_id, reaches)
        near = union(
            select(tickets.c.id).where(tickets.c.resource_id.in_(theirs)).correlate(None),
            select(tickets.c.id).where(sql.is_to_user).correlate(None),
        )
        self.invitations = Statement(
            delete(tickets).where(
                around(tickets.c.id.in_(near)), sql.is_pending, ~still_works.correlate(tickets)
            )
        )


class _Code(Row, frozen=True):
    owner_id: str
    active_at: float


_forbidden = cache(_Forbidden)
_CODES = Query(_Code, select(*columns(resources, _Code)).join_from(codes, resources))
_DROP_CODES = Statement(delete(codes))
_DROP_LINKS = Statement(delete(links))
_ALL_TEAMS = Scalar(str, select(teams.c.id))
_these_teams = among(teams.c.id, "ids")
_DROP_EMPTY_TEAMS = Statement(
    delete(teams).where(_these_teams, ~exists().where(memberships.c.team_id == teams.c.id))
)

_fellow = memberships.alias()
_active_fellows = (
    select(_fellow.c.user_id).join_from(_fellow, users).where(_fellow.c.team_id == teams.c.id, users.c.active)
)
_longest_in = _active_fellows.order_by(_fellow.c.joined_at, _fellow.c.user_id).limit(1).scalar_subquery()
_successors = select(teams.c.id, _longest_in).where(
    _these_teams, ~_active_fellows.where(_fellow.c.admin).exists()
)
_APPOINT_ADMINS = Scalar(
    str,
    update(memberships)
    .where(tuple_(memberships.c.team_id, memberships.c.user_id).in_(_successors))
    .values(admin=True)
    .returning(memberships.c.user_id),
)


def prune(tx: Transaction, user_id: str | None = None, former_teams: Collection[str] = ()) -> Pruned:
    """With a user, it looks only at what a change to them, their teams or their things can have touched."""
    policy = policies.read(tx)
    forbidden, around = _forbidden(policy, user_id is None), {"user_id": user_id}
    link_rules.sweep(tx)  # What has already ended is not counted.
    team_ids = packed([*former_teams, *tx.values(sql.TEAMS_OF if user_id else _ALL_TEAMS, **around)])
    left = tx.rows(forbidden.memberships, **around)
    resource_ids = set(tx.values(sql.SHARED_WITH, ids=packed({row.team_id for row in left})))
    unshared = tx.rows(forbidden.team_shares, **around)
    ungranted = tx.rows(forbidden.grants, **around)
    tx.changed.update(tx.values(forbidden.knocks, **around))
    user_ids = set(tx.values(sql.MEMBERS_OF, ids=packed({row.team_id for row in unshared})))
    user_ids.update([row.user_id for row in left], [row.user_id for row in ungranted])
    resource_ids.update([row.resource_id for row in unshared], [row.resource_id for row in ungranted])
    closed, unlinked = [], 0
    if policy.mode == "private":
        closed = [
            code.owner_id for code in tx.rows(_CODES) if tx.now - code.active_at < CODE_RESERVED_SECONDS
        ]
        tx.run(_DROP_CODES)
        unlinked = tx.run(_DROP_LINKS)
    aftermath.settle(tx, resource_ids, [*user_ids, *closed, *tx.values(_APPOINT_ADMINS, ids=team_ids)])
    tx.changed.update(resource_ids)  # Their owners see who has access.
    used_since = tx.now - access_rules.CODE_GRANT_SECONDS
    sources = [
        row.source for row in ungranted if row.source != access_rules.BY_CODE or row.used_at > used_since
    ]
    return Pruned(
        memberships=len(left),
        teams=tx.run(_DROP_EMPTY_TEAMS, ids=team_ids),
        direct_shares=sources.count("direct"),
        team_shares=len(unshared),
        admissions=len(sources) - sources.count("direct"),
        links=unlinked,
        codes=len(closed),
        invitations=tx.run(forbidden.invitations, **around, now=tx.now),
    )


async def rehearsed(database: Database, unit: Callable[[Transaction], T]) -> T:
    """What the unit would give. It really runs and is then undone, so the real thing cannot differ."""

    class Undone(Exception):
        result: T

    def rehearse(tx: Transaction) -> T:
        undone = Undone()
        undone.result = unit(tx)
        raise undone

    try:
        return await database.write(rehearse)
    except Undone as undone:
        return undone.result
