"""Makes accounts and changes their standing. Whoever calls has checked the right to, and taken the turn."""

from msgspec.structs import replace
from sqlalchemy import func, select

from trailkeep.access.staff import STAFF
from trailkeep.identity import addresses, users
from trailkeep.identity import rules as identity
from trailkeep.identity.sql import USER_BY_EMAIL, User
from trailkeep.sharing import pruning
from trailkeep.sharing.pruning import Pruned
from trailkeep.storage import schema
from trailkeep.storage.statements import Scalar
from trailkeep.storage.transaction import Transaction
from trailkeep_core import limits
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Language, ServerRole

_COUNT_ADMINS = Scalar(int, select(func.count()).where(schema.users.c.role == "admin", schema.users.c.active))


def create_account(
    tx: Transaction,
    email: str,
    name: str = "",
    role: ServerRole = "member",
    organisation_id: str | None = None,
    language: Language = "en",
) -> User:
    """With no name, it is called after its address."""
    email = addresses.normalised(email)
    if tx.row(USER_BY_EMAIL, email=email):
        raise Problem("account_exists", email=email)
    user = users.new(name.strip() or email.partition("@")[0][: limits.NAME_CHARACTERS], role, language)
    return users.add(tx, replace(user, email=email, organisation_id=organisation_id))


def set_role(tx: Transaction, user_id: str, role: ServerRole) -> User:
    user = _account(tx, user_id)
    if role == user.role:
        return user
    require_another_admin(tx, user)
    identity.end_sessions(tx, user.id)
    return users.store(
        tx, replace(user, role=role, password_hash=user.password_hash if role in STAFF else None)
    )


def set_organisation(tx: Transaction, user_id: str, organisation_id: str | None) -> Pruned:
    users.store(tx, replace(_account(tx, user_id), organisation_id=organisation_id))
    return pruning.prune(tx, user_id)


def set_active(tx: Transaction, user_id: str, active: bool) -> User:
    """A deactivated account keeps its things and shares, but cannot sign in and cannot be found."""
    user = _account(tx, user_id)
    if not active:
        require_another_admin(tx, user)
        identity.end_sessions(tx, user.id)
    user = users.store(tx, replace(user, active=active))
    pruning.prune(tx, user.id)
    return user


def count_admins(tx: Transaction) -> int:
    return tx.count(_COUNT_ADMINS)


def require_another_admin(tx: Transaction, leaving: User) -> None:
    if leaving.role == "admin" and leaving.active and count_admins(tx) == 1:
        raise Problem("last_admin")


def _account(tx: Transaction, user_id: str) -> User:
    user = users.locked(tx, user_id)
    if user.role == "guest":
        raise Problem("not_found")
    return user
