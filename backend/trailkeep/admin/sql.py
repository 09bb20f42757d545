from sqlalchemy import ColumnElement, Text, and_, bindparam, delete, func, null, or_, select, update

from trailkeep.storage.expressions import contains
from trailkeep.storage.schema import audit_log, organisations, sessions, teams, users
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep_core.wire import Colour, ServerRole

TERMS = 4

# People


class User(Row, frozen=True):
    id: str
    name: str
    colour: Colour
    role: ServerRole
    email: str | None
    organisation_id: str | None
    active: bool
    stored_bytes: int
    created_at: float
    organisation: str | None

    @property
    def subject(self) -> tuple[str, str]:
        """For the audit log."""
        return self.id, f"{self.name} ({self.email or self.id})"


def _unless_empty(name: str, condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return or_(bindparam(name, type_=Text) == "", condition)


_users = select(*users.c[User.__struct_fields__[:-1]], organisations.c.name.label("organisation"))
_users = _users.outerjoin_from(users, organisations)
_words = users.c.folded_name + " " + func.coalesce(users.c.email, "")
_found = and_(
    or_(matching(users, "role"), and_(bindparam("role", type_=Text) == "", users.c.role != "guest")),
    _unless_empty("organisation_id", matching(users, "organisation_id")),
    *(contains(_words, f"term{place}") for place in range(TERMS)),
)

USER = Query(User, _users.where(matching(users, "id")))
USER_BY_EMAIL = Query(User, _users.where(matching(users, "email")))
USERS = Query(
    User,
    _users.where(_found)
    .order_by(users.c.folded_name, users.c.id)
    .limit(bindparam("most"))
    .offset(bindparam("skip")),
)
COUNT_USERS = Scalar(int, select(func.count()).select_from(users).where(_found))
LAST_SEEN = Scalar(
    float, select(sessions.c.used_at).where(matching(sessions, "user_id")).order_by(sessions.c.used_at.desc())
)

# Organisations


class Organisation(Row, frozen=True):
    id: str
    name: str


class OrganisationSize(Organisation, frozen=True):
    people: int
    teams: int


_sizes = select(
    *columns(organisations, Organisation),
    *(
        select(func.count()).where(table.c.organisation_id == organisations.c.id).label(label)
        for table, label in ((users, "people"), (teams, "teams"))
    ),
)

ORGANISATIONS = Query(Organisation, select(*columns(organisations, Organisation)))
ORGANISATION = Query(OrganisationSize, _sizes.where(matching(organisations, "id")))
ORGANISATION_SIZES = Query(OrganisationSize, _sizes)
PEOPLE_IN = Scalar(str, select(users.c.id).where(matching(users, "organisation_id")))
EMPTY_ORGANISATION = Statement(
    update(users).where(users.c.organisation_id == bindparam("left_id")).values(organisation_id=null())
)
DROP_ORGANISATION = Statement(delete(organisations).where(matching(organisations, "id")))
RENAME_ORGANISATION = Statement(
    update(organisations).where(matching(organisations, "id")).values(given("name"))
)

# The audit log


class Entry(Row, frozen=True):
    actor: str
    action: str
    content: str
    at: float


ENTRIES = Query(
    Entry,
    select(*columns(audit_log, Entry))
    .order_by(audit_log.c.at.desc(), audit_log.c.id)
    .limit(bindparam("most"))
    .offset(bindparam("skip")),
)
COUNT_ENTRIES = Scalar(int, select(func.count()).select_from(audit_log))
