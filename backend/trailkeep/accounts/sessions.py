"""Signing in and out, whatever the proof was."""

from sqlalchemy import bindparam, delete, select

from trailkeep.access import aftermath
from trailkeep.access import rules as access_rules
from trailkeep.accounts import merging
from trailkeep.identity import rules as identity
from trailkeep.identity import users
from trailkeep.identity.rules import Browser, Caller
from trailkeep.identity.sql import User
from trailkeep.storage.schema import grants, sessions
from trailkeep.storage.statements import Query, Row, Scalar, columns, matching
from trailkeep.storage.transaction import Transaction
from trailkeep_core.accounts import Session
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Me


class _Stored(Row, frozen=True):
    secret_hash: str
    user_agent: str
    created_at: float
    used_at: float


_SESSIONS = Query(
    _Stored,
    select(*columns(sessions, _Stored))
    .where(matching(sessions, "user_id"), sessions.c.used_at > bindparam("since"))
    .order_by(sessions.c.used_at.desc(), sessions.c.created_at.desc()),
)
_DROP_GRANTS = Scalar(str, delete(grants).where(matching(grants, "user_id")).returning(grants.c.resource_id))


def sign_in(tx: Transaction, caller: Caller, browser: Browser, user: User) -> tuple[Me, str]:
    """Gives the new cookie. A guest in this browser becomes the user, and any other session here ends."""
    if not user.active:
        raise Problem("account_deactivated")
    unknown = []
    for secret in caller.secrets():
        earlier = Caller(secret, caller.address)
        present = identity.find(tx, earlier)
        if present is None:
            unknown.append(secret)
        elif present.role == "guest" and present.id != user.id:
            merging.merge(tx, present.id, user.id)
        else:
            identity.end_sessions(tx, present.id, only=earlier.session)
    caller.renewal_due = False
    cookie = Caller(".".join(unknown), caller.address).cookie_led_by(
        identity.add_session(tx, user.id, browser)
    )
    return identity.introduce(tx, users.locked(tx, user.id), cookie)


def sign_out(tx: Transaction, caller: Caller) -> None:
    access_rules.take_turn(tx)
    for secret in caller.secrets():
        here = Caller(secret, caller.address)
        if session := identity.session_of(tx, here):
            identity.end_sessions(tx, session.user_id, only=here.session)
            _free_places(tx, session.user_id)


def sign_out_everywhere(tx: Transaction, caller: Caller) -> None:
    access_rules.take_turn(tx)
    user = identity.require(tx, caller)
    identity.end_sessions(tx, user.id)
    _free_places(tx, user.id)


def end(tx: Transaction, caller: Caller, session_id: str) -> None:
    user = identity.require(tx, caller)
    for row in _stored(tx, user.id):
        if identity.session_id(row.secret_hash) == session_id:
            identity.end_sessions(tx, user.id, only=row.secret_hash)


def listing(tx: Transaction, caller: Caller) -> list[Session]:
    import ua_parser  # Its patterns take a fifth of a second to load.

    found = []
    for row in _stored(tx, identity.require(tx, caller).id):
        browser, system = ua_parser.parse_user_agent(row.user_agent), ua_parser.parse_os(row.user_agent)
        found.append(
            Session(
                identity.session_id(row.secret_hash),
                browser.family if browser else "",
                system.family if system else "",
                row.created_at,
                row.used_at,
                current=row.secret_hash == caller.session,
            )
        )
    return sorted(found, key=lambda session: not session.current)


def _free_places(tx: Transaction, user_id: str) -> None:
    """A guest who can never come back leaves their groups, or shared tablets would fill those up."""
    user = users.locked(tx, user_id)
    if user.role == "guest" and user.recovery_hash is None and not _stored(tx, user_id):
        left = tx.values(_DROP_GRANTS, user_id=user_id)
        aftermath.settle(tx, left, [user_id])
        tx.changed.update(left)


def _stored(tx: Transaction, user_id: str) -> list[_Stored]:
    return tx.rows(_SESSIONS, user_id=user_id, since=tx.now - identity.SESSION_SECONDS)
