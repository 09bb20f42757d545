"""What the admins have decided, and what that means for two people.

The conditions are SQL, so that one spelling serves to search, to check a new share and to prune old ones.
"""

from functools import cache

from msgspec import json
from sqlalchemy import ColumnElement, FromClause, bindparam, false, select, true

from trailkeep.access import sql
from trailkeep.storage.schema import teams, users
from trailkeep.storage.statements import Scalar
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Policy

owner, person = users.alias("owner"), users.alias("person")
pair = (owner.c.id == bindparam("owner_id")) & (person.c.id == bindparam("user_id"))


def read(tx: Transaction) -> Policy:
    return json.decode(tx.values(sql.POLICY)[0], type=Policy)


def store(tx: Transaction, policy: Policy) -> None:
    """Pruning has to follow."""
    tx.run(sql.SET_POLICY, content=json.encode(policy).decode())


def finds(policy: Policy) -> ColumnElement[bool]:
    """Whether ``owner`` can find ``person``, and so share with them directly."""
    if policy.mode == "open":
        return (owner.c.role != "guest") & (person.c.role != "guest")
    return _together(owner, person) if policy.mode == "organizations" else false()


def reaches(policy: Policy) -> ColumnElement[bool]:
    """Whether a code, link or invitation of ``owner`` works for ``person``."""
    if policy.mode == "private":
        return false()
    return true() if policy.reach_outside else owner.c.organisation_id.is_(None) | _together(owner, person)


def fits_team(policy: Policy) -> ColumnElement[bool]:
    """Whether ``person`` can be in a team. Only an open server has teams of no organisation."""
    if policy.mode == "open":
        return teams.c.organisation_id.is_(None) | _together(teams, person)
    return _together(teams, person) if policy.mode == "organizations" else false()


def require_sharing(tx: Transaction) -> Policy:
    policy = read(tx)
    if policy.mode == "private":
        raise Problem("sharing_off")
    return policy


def require_reach(tx: Transaction, owner_id: str, user_id: str) -> None:
    if not tx.value(_reached(require_sharing(tx)), owner_id=owner_id, user_id=user_id):
        raise Problem("outside_organisation")


def require_findable(tx: Transaction, owner_id: str, user_id: str) -> None:
    if owner_id == user_id or not tx.value(_found(require_sharing(tx)), owner_id=owner_id, user_id=user_id):
        raise Problem("person_unknown")


def _together(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    """Never true of someone in no organisation, since NULL equals nothing."""
    return one.c.organisation_id == other.c.organisation_id


@cache
def _reached(policy: Policy) -> Scalar[str]:
    return Scalar(str, select(person.c.id).where(pair, reaches(policy)))


@cache
def _found(policy: Policy) -> Scalar[str]:
    return Scalar(str, select(person.c.id).where(pair, finds(policy), person.c.active))
