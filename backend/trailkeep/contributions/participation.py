"""The terms on which the public takes part: whether, until when, and in which categories."""

from datetime import UTC, date, datetime, time

from msgspec import Struct, json
from msgspec.structs import replace
from sqlalchemy import delete, insert, select

from trailkeep.access import audit, policy
from trailkeep.access.staff import require_staff
from trailkeep.contributions import sql
from trailkeep.identity.rules import Caller
from trailkeep.identity.users import checked_name
from trailkeep.storage.schema import participation
from trailkeep.storage.statements import Scalar, Statement
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core.contributions import Category, Participation
from trailkeep_core.problems import Problem

_READ = Scalar(str, select(participation.c.content))
_CLEAR = Statement(delete(participation))
_ADD = Statement(insert(participation))


class _Terms(Struct, frozen=True):
    closes_at: float | None = None
    categories: tuple[Category, ...] = (
        Category("idea", "Idea", "Idee", "amber"),
        Category("favourite", "Favourite place", "Lieblingsort", "moss"),
        Category("story", "Story or memory", "Geschichte oder Erinnerung", "plum"),
        Category("problem", "Damage or danger", "Schaden oder Gefahr", "berry"),
        Category("barrier", "Barrier", "Barriere", "lake"),
        Category("other", "Something else", "Etwas anderes", "slate"),
    )


def read(tx: Transaction) -> Participation:
    decided, terms = policy.read(tx), _terms(tx)
    is_over = terms.closes_at is not None and tx.now >= terms.closes_at
    return Participation(
        state="off" if not decided.contributions else "closed" if is_over else "open",
        closes_at=terms.closes_at,
        votes_need_account=decided.votes_need_account,
        categories=list(terms.categories),
    )


def require_on(tx: Transaction) -> Participation:
    terms = read(tx)
    if terms.state == "off":
        raise Problem("contributions_off")
    return terms


def require_open(tx: Transaction) -> Participation:
    terms = require_on(tx)
    if terms.state == "closed":
        raise Problem("contributions_closed")
    return terms


def take_turn(tx: Transaction) -> None:
    """For ids, limits and categories, which no single row guards. Votes never wait for it."""
    tx.take_turn("contributions")


def set_last_day(tx: Transaction, caller: Caller, typed: str) -> None:
    """It ends at midnight UTC. With no day, nothing closes."""
    actor, typed = require_staff(tx, caller), typed.strip()
    try:
        closes_at = (
            datetime.combine(date.fromisoformat(typed), time(), UTC).timestamp() + DAY if typed else None
        )
    except ValueError as error:
        raise Problem("date_invalid", value=typed[:40]) from error
    take_turn(tx)
    _store(tx, replace(_terms(tx), closes_at=closes_at))
    audit.record(tx, actor, "closing_set" if typed else "closing_lifted", ("", typed))


def put_category(tx: Transaction, caller: Caller, wanted: Category) -> None:
    """One name is enough, and then serves both languages."""
    actor = require_staff(tx, caller)
    en, de = (name.strip() for name in (wanted.en, wanted.de))
    wanted = replace(wanted, en=checked_name(en or de), de=checked_name(de or en))
    take_turn(tx)
    terms = _terms(tx)
    by_id = {category.id: category for category in terms.categories} | {wanted.id: wanted}
    _store(tx, replace(terms, categories=tuple(by_id.values())))
    audit.record(tx, actor, "category_saved", (wanted.id, f"{wanted.en} / {wanted.de}"))


def remove_category(tx: Transaction, caller: Caller, category_id: str) -> bool:
    """False if it is in use, and was only retired."""
    actor = require_staff(tx, caller)
    take_turn(tx)
    terms, in_use = _terms(tx), bool(tx.value(sql.CATEGORY_IN_USE, category=category_id))
    by_id = {category.id: category for category in terms.categories}
    if found := by_id.get(category_id):
        if in_use:
            by_id[category_id] = replace(found, retired=True)
        else:
            del by_id[category_id]
        _store(tx, replace(terms, categories=tuple(by_id.values())))
        action = "category_retired" if in_use else "category_deleted"
        audit.record(tx, actor, action, (found.id, f"{found.en} / {found.de}"))
    return not in_use


def _terms(tx: Transaction) -> _Terms:
    return json.decode(tx.value(_READ) or "{}", type=_Terms)


def _store(tx: Transaction, terms: _Terms) -> None:
    if all(category.retired for category in terms.categories):
        raise Problem("last_category")
    tx.run(_CLEAR)
    tx.run(_ADD, content=json.encode(terms).decode())
