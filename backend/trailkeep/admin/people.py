"""Accounts and guests, as an admin sees and changes them. Nothing here shows what is in their routes."""

from collections.abc import Mapping
from functools import partial
from itertools import zip_longest
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import asdict

from trailkeep.access import audit
from trailkeep.accounts import deleting, managing
from trailkeep.admin import organisations, sql
from trailkeep.admin.authority import Asker, require_admin
from trailkeep.storage.paging import Paged, paged
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.searching import terms

AccountRole: TypeAlias = Literal["member", "moderator", "admin"]


class Search(Struct, frozen=True):
    words: str = ""
    role: str = ""  # By default all but guests.
    organisation_id: str = ""

    def parameters(self) -> dict[str, str]:
        pairs = zip_longest(range(sql.TERMS), terms(self.words)[: sql.TERMS], fillvalue="")
        wanted = {f"term{place}": term for place, term in pairs}
        return {"role": self.role, "organisation_id": self.organisation_id, **wanted}


class Holding(Struct, frozen=True):
    """Without its title."""

    id: str
    others: int
    editors: list[tuple[str, str]]


def find(tx: Transaction, asker: Asker, search: Search, page: int) -> Paged[sql.User]:
    require_admin(tx, asker)
    wanted = search.parameters()
    return paged(tx.count(sql.COUNT_USERS, **wanted), page, partial(tx.rows, sql.USERS, **wanted))


def get(tx: Transaction, asker: Asker, user_id: str) -> sql.User:
    require_admin(tx, asker)
    return _user(tx, user_id)


def last_seen(tx: Transaction, asker: Asker, user_id: str) -> float | None:
    require_admin(tx, asker)
    return tx.value(sql.LAST_SEEN, user_id=user_id)


def create(
    tx: Transaction, asker: Asker, email: str, name: str, role: AccountRole, organisation_id: str
) -> str:
    actor = require_admin(tx, asker)
    facts = {"role": role, "organisation": organisations.name_of(tx, organisation_id)}
    user = managing.create_account(tx, email, name, role, organisation_id or None)
    audit.record(tx, actor, "user_created", _user(tx, user.id).subject, facts)
    return user.id


def set_role(tx: Transaction, asker: Asker, user_id: str, role: AccountRole) -> None:
    actor, user = require_admin(tx, asker), _user(tx, user_id)
    managing.set_role(tx, user_id, role)
    if role != user.role:
        audit.record(tx, actor, "role_changed", user.subject, {"role": role})


def move(tx: Transaction, asker: Asker, user_id: str, organisation_id: str) -> dict[str, int]:
    """Gives what went."""
    actor, user = require_admin(tx, asker), _user(tx, user_id)
    facts = {"organisation": organisations.name_of(tx, organisation_id)}
    losses = asdict(managing.set_organisation(tx, user_id, organisation_id or None))
    audit.record(tx, actor, "user_moved", user.subject, facts, losses)
    return losses


def set_active(tx: Transaction, asker: Asker, user_id: str, active: bool) -> None:
    actor, user = require_admin(tx, asker), _user(tx, user_id)
    managing.set_active(tx, user_id, active)
    if active != user.active:
        audit.record(tx, actor, "user_activated" if active else "user_deactivated", user.subject)


def holdings(tx: Transaction, asker: Asker, user_id: str) -> list[Holding]:
    require_admin(tx, asker)
    return [
        Holding(each.id, each.others, [(editor.id, editor.name) for editor in each.editors])
        for each in sorted(deleting.holdings(tx, user_id), key=lambda each: each.id)
    ]


def delete(tx: Transaction, asker: Asker, user_id: str, heirs: Mapping[str, str]) -> None:
    actor, user = require_admin(tx, asker), _user(tx, user_id)
    try:
        deleting.delete(tx, user_id, heirs)
    except Problem as problem:
        if problem.code == "heir_invalid":  # It quotes the title.
            raise Problem("heir_gone") from None
        raise
    audit.record(tx, actor, "user_deleted", user.subject, {"log.handed_over": str(len(heirs))})


def _user(tx: Transaction, user_id: str) -> sql.User:
    user = tx.row(sql.USER, id=user_id)
    if user is None:
        raise Problem("not_found")
    return user
