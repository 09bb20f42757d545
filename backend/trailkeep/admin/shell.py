"""``trailkeep admin``. Each command is one unit of work, and gives the lines to print."""

from argparse import Namespace
from collections.abc import Callable

from trailkeep.access import audit
from trailkeep.access.audit import SHELL
from trailkeep.accounts import recovery, tickets
from trailkeep.admin import organisations, people, sql
from trailkeep.admin.authority import require_admin
from trailkeep.identity import addresses, users
from trailkeep.settings import SetupError
from trailkeep.storage.transaction import Transaction


def list_users(tx: Transaction, flags: Namespace) -> list[str]:
    wanted = people.Search(" ".join(flags.words), flags.role or "").parameters()
    found = tx.rows(sql.USERS, **wanted, most=tx.count(sql.COUNT_USERS, **wanted), skip=0)
    return [_line(user) for user in found]


def create(tx: Transaction, flags: Namespace) -> list[str]:
    organisation_id = flags.organisation and organisations.called(tx, flags.organisation)
    if flags.organisation and not organisation_id:
        known = ", ".join(name for _, name in organisations.choices(tx, SHELL)) or "none"
        raise SetupError(f"No organisation is called {flags.organisation!r}. This server has: {known}.")
    user_id = people.create(tx, SHELL, flags.email, flags.person, flags.role, organisation_id or "")
    return [_line(_find(tx, user_id))]


def set_role(tx: Transaction, flags: Namespace) -> list[str]:
    people.set_role(tx, SHELL, _account(tx, flags.who).id, flags.role)
    return [_line(_find(tx, flags.who))]


def set_active(tx: Transaction, flags: Namespace) -> list[str]:
    people.set_active(tx, SHELL, _account(tx, flags.who).id, flags.action == "activate")
    return [_line(_find(tx, flags.who))]


def sign_in_link(tx: Transaction, flags: Namespace) -> list[str]:
    """A guest has no address to sign in with, and gets a recovery key."""
    actor, user = require_admin(tx, SHELL), _find(tx, flags.who)
    if not user.active:
        raise SetupError(f"{user.email} is deactivated. Run `trailkeep admin activate` first.")
    audit.record(tx, actor, "link_issued", user.subject)
    if user.email:
        return [tickets.url(tx, tickets.issue(tx, "sign_in", user.email), flags.origin)]
    key = recovery.give_key(tx, users.locked(tx, user.id))
    return [f"{flags.origin}/#/recover/{key}"]


COMMANDS: dict[str, Callable[[Transaction, Namespace], list[str]]] = {
    "users": list_users,
    "create": create,
    "role": set_role,
    "activate": set_active,
    "deactivate": set_active,
    "sign-in-link": sign_in_link,
}


def _find(tx: Transaction, who: str) -> sql.User:
    user = (
        tx.row(sql.USER_BY_EMAIL, email=addresses.normalised(who)) if "@" in who else tx.row(sql.USER, id=who)
    )
    if user is None:
        raise SetupError(f"Nobody has the mail address or id {who!r}. See `trailkeep admin users`.")
    return user


def _account(tx: Transaction, who: str) -> sql.User:
    user = _find(tx, who)
    if user.role == "guest":
        raise SetupError(f"{user.name} is a guest. This needs an account.")
    return user


def _line(user: sql.User) -> str:
    state = "active" if user.active else "deactivated"
    return "\t".join([user.id, user.role, state, user.email or "-", user.name, user.organisation or "-"])
