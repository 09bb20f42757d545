from sqlalchemy import bindparam, delete, insert, select, union, union_all, update

from trailkeep.storage.expressions import among
from trailkeep.storage.schema import grants, knocks, locks, merges, organisations, resources, sessions, users
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep_core.wire import Colour, Language, Person, ServerRole


class Named(Row, frozen=True):
    id: str
    name: str
    colour: Colour

    def seen_by(self, user_id: str) -> Person:
        return Person(self.id, self.name, self.colour, mine=self.id == user_id)


class Mention(Named, frozen=True):
    mentioned_id: str


class User(Named, frozen=True):
    role: ServerRole
    language: Language
    email: str | None = None
    organisation_id: str | None = None
    active: bool = True
    password_hash: str | None = None
    recovery_hash: str | None = None


class SessionUser(Row, frozen=True):
    user_id: str
    created_at: float
    used_at: float


live_session = (sessions.c.secret_hash == bindparam("session")) & (
    sessions.c.used_at > bindparam("used_since")
)
_users = select(*columns(users, User))

USER = Query(User, _users.where(matching(users, "id")))
USER_BY_EMAIL = Query(User, _users.where(matching(users, "email")))
USER_BY_RECOVERY_KEY = Query(User, _users.where(matching(users, "recovery_hash")))
LOCK_USER = Statement(select(users.c.id).where(matching(users, "id")).with_for_update())
ADD_USER = Statement(insert(users))
SET_USER = Statement(
    update(users).where(matching(users, "id")).values(given("folded_name", *User.__struct_fields__[1:]))
)
MENTIONED = Query(
    Mention,
    union_all(
        select(*columns(users, Named), users.c.id.label("mentioned_id")).where(among(users.c.id, "ids")),
        select(*columns(users, Named), merges.c.guest_id)
        .join_from(merges, users)
        .where(among(merges.c.guest_id, "ids")),
    ),
)
MERGED = Scalar(str, select(merges.c.guest_id).where(matching(merges, "user_id")).order_by(merges.c.guest_id))
ORGANISATION_NAME = Scalar(str, select(organisations.c.name).where(matching(organisations, "id")))
RESOURCES_SHOWING_USER = Scalar(
    str,
    union(
        select(resources.c.id).where(resources.c.owner_id == bindparam("user_id")),
        select(grants.c.resource_id).where(matching(grants, "user_id")),
        select(knocks.c.route_id).where(matching(knocks, "user_id")),
    ),
)

SESSION = Query(SessionUser, select(*columns(sessions, SessionUser)).where(live_session))
ADD_SESSION = Statement(insert(sessions))
RENEW_SESSION = Statement(update(sessions).where(matching(sessions, "secret_hash")).values(given("used_at")))
DROP_SESSION = Statement(delete(sessions).where(matching(sessions, "secret_hash")))
DROP_SESSIONS = Statement(delete(sessions).where(matching(sessions, "user_id")))
ROUTES_LOCKED_BY = Scalar(str, select(locks.c.route_id).where(matching(locks, "user_id")))
