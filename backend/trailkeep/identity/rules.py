"""Who a request is from, by its session."""

import re
import secrets
from uuid import UUID

from msgspec import Struct
from msgspec.structs import asdict, replace

from trailkeep.allowances.rates import Rate
from trailkeep.identity import sql, users
from trailkeep.identity.names import friendly_name
from trailkeep.identity.sql import User
from trailkeep.identity.tokens import token_hash
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core.content import one_line
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Language, Me, ProfileWrite

SESSION_SECONDS = 365 * DAY
RENEW_AFTER = DAY
MOST_SECRETS = 4
_SECRET = re.compile(r"[\w-]{43}", re.ASCII)
GUESTS_PER_ADDRESS = Rate("guests", 2_000)


class Browser(Struct, frozen=True):
    user_agent: str = ""
    language: Language = "en"


class Caller:
    """Whoever sent a request, before anything is known about them.

    The cookie is the session's secret, followed by any earlier ones that the server did not know. It may have
    been on a backup or the wrong folder then, and a guest has no other way back to what they own.
    """

    def __init__(self, cookie: str, address: str) -> None:
        self.cookie = cookie
        self.secret = cookie.partition(".")[0]
        self.session = token_hash(self.secret)
        self.address = address
        self.renewal_due = False

    def secrets(self) -> list[str]:
        return [secret for secret in self.cookie.split(".", MOST_SECRETS) if _SECRET.fullmatch(secret)]

    def cookie_led_by(self, secret: str) -> str:
        """The oldest stay when there are too many, since what they own has had the most work."""
        return ".".join([secret, *[other for other in self.secrets() if other != secret][1 - MOST_SECRETS :]])

    def recognised(self, tx: Transaction, session_used_at: float) -> None:
        # Not renewed here and now: the cookie has to be renewed with it, which only an HTTP answer can do.
        self.renewal_due = tx.now - session_used_at >= RENEW_AFTER


def session_of(tx: Transaction, caller: Caller) -> sql.SessionUser | None:
    return tx.row(sql.SESSION, session=caller.session, used_since=tx.now - SESSION_SECONDS)


def find(tx: Transaction, caller: Caller) -> User | None:
    session = session_of(tx, caller)
    if session is None:
        return None
    caller.recognised(tx, session.used_at)
    return tx.row(sql.USER, id=session.user_id)


def require(tx: Transaction, caller: Caller) -> User:
    user = find(tx, caller)
    if user is None:
        raise Problem("no_session")
    return user


def require_locked(tx: Transaction, caller: Caller) -> User:
    """For a write that changes the caller, or hangs something on them."""
    tx.lock(sql.LOCK_USER, id=require(tx, caller).id)
    return require(tx, caller)


def require_account(tx: Transaction, caller: Caller) -> User:
    user = require(tx, caller)
    if user.role == "guest":
        raise Problem("account_needed")
    return user


def recall(tx: Transaction, caller: Caller) -> tuple[Me, str] | None:
    """The caller by the first of their secrets that is known, and the cookie that puts it first."""
    if user := find(tx, caller):
        return introduce(tx, user, caller.cookie)
    for secret in caller.secrets():
        if secret != caller.secret and (user := find(tx, Caller(secret, caller.address))):
            return introduce(tx, user, caller.cookie_led_by(secret))
    return None


def introduce(tx: Transaction, user: User, cookie: str) -> tuple[Me, str]:
    me = Me(
        **asdict(user.seen_by(user.id)),
        role=user.role,
        email=user.email,
        organisation=user.organisation_id and tx.value(sql.ORGANISATION_NAME, id=user.organisation_id),
        has_password=user.password_hash is not None,
        has_recovery_key=user.recovery_hash is not None,
        merged=tx.values(sql.MERGED, user_id=user.id),
        sessions=[session_id(token_hash(secret)) for secret in Caller(cookie, "").secrets()],
    )
    return me, cookie


def session_id(secret_hash: str) -> str:
    """A name for a session that is safe to show."""
    return str(UUID(token_hash(secret_hash)[:32]))


def start_session(tx: Transaction, caller: Caller, browser: Browser) -> tuple[Me, str]:
    """The caller and their cookie. Makes a guest only if they are nobody yet."""
    if known := recall(tx, caller):
        return known
    GUESTS_PER_ADDRESS.spend(tx, caller.address)
    guest = users.add(tx, users.new(friendly_name(browser.language), "guest", browser.language))
    return introduce(tx, guest, caller.cookie_led_by(add_session(tx, guest.id, browser)))


def add_session(tx: Transaction, user_id: str, browser: Browser) -> str:
    """Gives its secret."""
    secret = secrets.token_urlsafe(32)
    tx.run(
        sql.ADD_SESSION,
        secret_hash=token_hash(secret),
        user_id=user_id,
        user_agent=one_line(browser.user_agent[:300]),
        created_at=tx.now,
        used_at=tx.now,
    )
    return secret


def renew_session(tx: Transaction, caller: Caller) -> None:
    tx.run(sql.RENEW_SESSION, secret_hash=caller.session, used_at=tx.now)


def end_sessions(tx: Transaction, user_id: str, only: str | None = None) -> None:
    """All of them, or the one with this hash. Their station locks go with them."""
    tx.changed.update([user_id, *tx.values(sql.ROUTES_LOCKED_BY, user_id=user_id)])
    if only:
        tx.run(sql.DROP_SESSION, secret_hash=only)
    else:
        tx.run(sql.DROP_SESSIONS, user_id=user_id)


def set_profile(tx: Transaction, caller: Caller, profile: ProfileWrite) -> Me:
    user = replace(require_locked(tx, caller), name=users.checked_name(profile.name), colour=profile.colour)
    tx.changed.update(tx.values(sql.RESOURCES_SHOWING_USER, user_id=user.id))
    return introduce(tx, users.store(tx, user), caller.cookie)[0]
