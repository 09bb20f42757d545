from sqlalchemy import bindparam, delete, func, insert, literal_column, select, update

from trailkeep.access.sql import Pair
from trailkeep.storage.expressions import among, contains
from trailkeep.storage.schema import (
    departures,
    erased,
    grants,
    links,
    memberships,
    resources,
    stations,
    team_shares,
    teams,
    tickets,
    users,
)
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep_core.sharing import Kind, SharedRole

# Resources


class Resource(Row, frozen=True):
    id: str
    kind: Kind
    owner_id: str
    heir_id: str | None
    title: str
    trashed_at: float | None


class Match(Row, frozen=True):
    id: str
    title: str
    folded_text: str


class StationMatch(Row, frozen=True):
    route_id: str
    folded_title: str
    content: str


_resources = select(*columns(resources, Resource))
_update_resource = update(resources).where(matching(resources, "id"))

RESOURCE = Query(Resource, _resources.where(matching(resources, "id")))
OWNED = Query(Resource, _resources.where(matching(resources, "owner_id")).order_by(resources.c.id))
SET_OWNER = Statement(_update_resource.values(**given("owner_id"), heir_id=None))
SET_TRASHED = Statement(_update_resource.values(**given("trashed_at", "opened_at"), heir_id=None))
DROP_RESOURCE = Statement(delete(resources).where(matching(resources, "id")))
ADD_ERASED = Statement(insert(erased))
SEARCHED = Query(
    Match,
    select(*columns(resources, Match))
    .where(among(resources.c.id, "ids"))
    .order_by(resources.c.changed_at.desc()),
)
STATION_MATCHES = Query(
    StationMatch,
    select(*columns(stations, StationMatch)).where(
        among(stations.c.route_id, "ids"), contains(stations.c.folded_title, "term")
    ),
)

# People

_own_grants = matching(grants, "resource_id", "user_id")

DROP_GRANTS = Statement(delete(grants).where(_own_grants))
SET_ROLE = Statement(
    update(grants).where(_own_grants, among(grants.c.source, "sources")).values(given("role"))
)
ADD_DEPARTURE = Statement(insert(departures), unless_present=True)
DROP_DEPARTURES = Statement(
    delete(departures).where(matching(departures, "resource_id"), among(departures.c.user_id, "ids"))
)


class PendingInvitation(Row, frozen=True):
    id: str
    email: str
    role: SharedRole
    ends_at: float


is_pending = (
    tickets.c.resource_id.is_not(None) & tickets.c.used_at.is_(None) & (tickets.c.ends_at > bindparam("now"))
)
INVITATIONS = Query(
    PendingInvitation,
    select(*columns(tickets, PendingInvitation))
    .where(matching(tickets, "resource_id"), is_pending)
    .order_by(tickets.c.created_at, tickets.c.email),
)
is_to_user = (
    tickets.c.email == select(users.c.email).where(users.c.id == bindparam("user_id")).scalar_subquery()
)
_users_invitation = matching(tickets, "resource_id") & is_pending & is_to_user
SET_INVITED_ROLE = Statement(update(tickets).where(_users_invitation).values(given("role")))
DROP_USERS_INVITATIONS = Scalar(str, delete(tickets).where(_users_invitation).returning(tickets.c.id))

# Teams


class SharedTeam(Row, frozen=True):
    id: str
    name: str
    members: int
    role: SharedRole


TEAM_SHARES = Query(
    SharedTeam,
    select(
        *teams.c["id", "name"],
        select(func.count()).where(memberships.c.team_id == teams.c.id).label("members"),
        team_shares.c.role,
    )
    .join_from(team_shares, teams)
    .where(matching(team_shares, "resource_id"))
    .order_by(teams.c.name),
)
ADD_TEAM_SHARE = Statement(insert(team_shares))
DROP_TEAM_SHARE = Statement(delete(team_shares).where(matching(team_shares, "resource_id", "team_id")))
TEAMS_OF = Scalar(str, select(memberships.c.team_id).where(matching(memberships, "user_id")))
MEMBERS_OF = Scalar(str, select(memberships.c.user_id).where(among(memberships.c.team_id, "ids")))
SHARED_WITH = Scalar(str, select(team_shares.c.resource_id).where(among(team_shares.c.team_id, "ids")))

# Links


class Link(Row, frozen=True):
    resource_id: str
    role: SharedRole
    id: str
    token_hash: str
    ends_at: float | None


_links = select(*columns(links, Link))
_through_link = matching(grants, "resource_id", "source")

LINKS = Query(Link, _links.where(matching(links, "resource_id")).order_by(links.c.role))
LINK_BY_TOKEN = Query(Link, _links.where(matching(links, "token_hash")))
ADD_LINK = Statement(insert(links))
DROP_LINK = Statement(delete(links).where(matching(links, "resource_id", "role")))
SET_GRANTS_END = Statement(update(grants).where(_through_link).values(given("ends_at")))
DROP_LINKS_GRANTS = Scalar(str, delete(grants).where(_through_link).returning(grants.c.user_id))
DROP_ENDED_GRANTS = Query(
    Pair,
    delete(grants)
    .where(grants.c.ends_at > literal_column("0"), grants.c.ends_at <= bindparam("now"))  # As its index says.
    .returning(*columns(grants, Pair)),
)
