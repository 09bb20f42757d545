from sqlalchemy import bindparam, delete, func, insert, select, update

from trailkeep.access.rules import BY_CODE
from trailkeep.storage.schema import codes, grants, knocks, resources, sessions, unsent_reports
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching

# Codes


class Code(Row, frozen=True):
    route_id: str
    digits: str
    behind_door: bool
    active_at: float
    owner_id: str


_codes = select(
    *codes.c["route_id", "digits", "behind_door"], *resources.c["active_at", "owner_id"]
).join_from(codes, resources)
_count_codes = (
    select(func.count()).select_from(codes.join(resources)).where(resources.c.active_at > bindparam("since"))
)

CODE_OF_ROUTE = Query(Code, _codes.where(matching(codes, "route_id")))
CODE_BY_DIGITS = Query(Code, _codes.where(matching(codes, "digits")))
COUNT_CODES = Scalar(int, _count_codes)
COUNT_OWNERS_CODES = Scalar(int, _count_codes.where(matching(resources, "owner_id")))
ADD_CODE = Statement(insert(codes))
DROP_CODE = Statement(delete(codes).where(matching(codes, "route_id")))
PUT_BEHIND_DOOR = Statement(update(codes).where(matching(codes, "route_id")).values(behind_door=True))

# Members


class Member(Row, frozen=True):
    user_id: str
    sending_until: float


_group = (grants.c.resource_id == bindparam("route_id")) & (grants.c.source == BY_CODE)

MEMBERS = Query(
    Member,
    select(*columns(grants, Member))
    .where(_group, grants.c.used_at > bindparam("since"))
    .order_by(grants.c.created_at, grants.c.user_id),
)
DROP_MEMBER = Statement(delete(grants).where(_group, matching(grants, "user_id")))
DROP_MEMBERS = Scalar(str, delete(grants).where(_group).returning(grants.c.user_id))
SET_EDITING = Statement(update(resources).where(matching(resources, "id")).values(given("editing")))


class Report(Row, frozen=True):
    user_id: str
    unsent: int
    at: float


_reports_at_route = matching(unsent_reports, "route_id")

REPORTS = Query(
    Report,
    select(sessions.c.user_id, *unsent_reports.c["unsent", "at"])
    .join_from(unsent_reports, sessions)
    .where(_reports_at_route)
    .order_by(unsent_reports.c.at),
)
ADD_REPORT = Statement(insert(unsent_reports))
DROP_REPORT = Statement(delete(unsent_reports).where(_reports_at_route, matching(unsent_reports, "session")))
DROP_REPORTS = Statement(delete(unsent_reports).where(_reports_at_route))

# The door


class Knock(Row, frozen=True):
    id: str
    route_id: str
    user_id: str
    admitted: bool


_knocks = select(*columns(knocks, Knock))
_at_route = matching(knocks, "route_id")

KNOCK = Query(Knock, _knocks.where(matching(knocks, "id", "user_id")))
WAITING = Query(Knock, _knocks.where(_at_route, ~knocks.c.admitted).order_by(knocks.c.at, knocks.c.id))
ADD_KNOCK = Statement(insert(knocks))
ADMIT_KNOCK = Statement(update(knocks).where(_at_route, matching(knocks, "user_id")).values(admitted=True))
DROP_KNOCK = Statement(delete(knocks).where(_at_route, matching(knocks, "user_id")))
DROP_WAITING = Statement(delete(knocks).where(_at_route, ~knocks.c.admitted))
DROP_OLD_KNOCKS = Scalar(
    str, delete(knocks).where(knocks.c.at <= bindparam("before")).returning(knocks.c.route_id)
)
