from sqlalchemy import bindparam, delete, insert, select, update

from trailkeep.identity.sql import Named
from trailkeep.storage.schema import memberships, teams, users
from trailkeep.storage.statements import Query, Row, Statement, columns, given, matching


class Membership(Row, frozen=True):
    team_id: str
    user_id: str
    admin: bool


class Fellow(Named, frozen=True):
    admin: bool
    team_id: str
    team_name: str


_own = memberships.alias()
_membership = matching(memberships, "team_id", "user_id")

FELLOWS = Query(
    Fellow,
    select(*columns(users, Named), *memberships.c["admin", "team_id"], teams.c.name.label("team_name"))
    .select_from(memberships.join(users).join(teams, teams.c.id == memberships.c.team_id))
    .where(teams.c.id.in_(select(_own.c.team_id).where(_own.c.user_id == bindparam("user_id")))),
)
MEMBERSHIPS = Query(
    Membership, select(*columns(memberships, Membership)).where(matching(memberships, "team_id"))
)
ADD_TEAM = Statement(insert(teams), unless_present=True)
RENAME_TEAM = Statement(update(teams).where(matching(teams, "id")).values(given("name")))
ADD_MEMBER = Statement(insert(memberships))
SET_ADMIN = Statement(update(memberships).where(_membership).values(given("admin")))
DROP_MEMBER = Statement(delete(memberships).where(_membership))
DROP_TEAM = Statement(delete(teams).where(matching(teams, "id")))
