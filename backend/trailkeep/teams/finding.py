"""The people whom an account can find. Nobody else's existence shows in any answer."""

from functools import cache

from msgspec.structs import asdict
from sqlalchemy import and_, bindparam, exists, select

from trailkeep.access import policy as policies
from trailkeep.access.policy import owner, person
from trailkeep.identity import addresses
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.identity.sql import Named
from trailkeep.storage.expressions import contains
from trailkeep.storage.schema import memberships, teams
from trailkeep.storage.statements import Query, columns, matching
from trailkeep.storage.transaction import Transaction
from trailkeep_core import searching
from trailkeep_core.sharing import Colleague
from trailkeep_core.wire import Policy

MOST = 20
TERMS = 3


class _Found(Named, frozen=True):
    email: str


def search(tx: Transaction, caller: Caller, query: str, team_id: str | None) -> list[Colleague]:
    """By parts of the name, or by the whole mail address."""
    user = identity.require_account(tx, caller)
    terms = [*searching.terms(query), *[""] * TERMS]
    rows = tx.rows(
        _search(policies.require_sharing(tx), for_team=team_id is not None),
        owner_id=user.id,
        team_id=team_id,
        email=query.strip().lower(),
        **{f"term{place}": terms[place] for place in range(TERMS)},
    )
    return [Colleague(**asdict(row.seen_by(user.id)), hint=addresses.hint(row.email)) for row in rows]


@cache
def _search(policy: Policy, *, for_team: bool) -> Query[_Found]:
    named = and_(*(contains(person.c.folded_name, f"term{place}") for place in range(TERMS)))
    found = select(*columns(person, _Found)).where(
        owner.c.id == bindparam("owner_id"),
        policies.finds(policy),
        person.c.active,
        person.c.id != owner.c.id,
        named | matching(person, "email"),
    )
    if for_team:
        own_team = (teams.c.id == memberships.c.team_id) & (memberships.c.user_id == owner.c.id)
        found = found.where(
            exists().where(matching(memberships, "team_id"), own_team, policies.fits_team(policy))
        )
    return Query(_Found, found.order_by(person.c.folded_name, person.c.id).limit(MOST))
