"""One vote for each identity and contribution. The table's key enforces that."""

from msgspec.structs import asdict, replace

from trailkeep.allowances.rates import Rate
from trailkeep.contributions import participation, reading, sql
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core.contributions import Contribution, Vote
from trailkeep_core.problems import Problem

PER_ADDRESS = Rate("votes", 6_000)
# Clearing cookies makes a new guest. This is room for a school year behind one address.
GUESTS_PER_ADDRESS_AND_CONTRIBUTION = Rate("guest_voters", 250, seconds=DAY)


def vote(tx: Transaction, caller: Caller, contribution_id: str, wanted: Vote) -> Contribution:
    user = identity.require_locked(tx, caller)
    tx.take_turn(f"{PER_ADDRESS.name} {caller.address}")  # Before the row, so that all lock in one order.
    row = reading.visible(tx, user, contribution_id)
    cast = tx.row(sql.VOTES_AMONG, user_id=user.id, ids=packed([row.id]))
    earlier, is_guest = cast.vote if cast else 0, user.role == "guest"
    if wanted != earlier:
        terms = participation.require_open(tx)
        if not reading.is_public(tx, row):
            raise Problem("forbidden")
        if wanted and is_guest and terms.votes_need_account:
            raise Problem("votes_need_account")
        PER_ADDRESS.spend(tx, caller.address)
        if is_guest and cast is None:
            GUESTS_PER_ADDRESS_AND_CONTRIBUTION.spend(tx, f"{caller.address} {row.id}")
        tx.space.require_room(0)
        statement = sql.SET_VOTE if cast else sql.ADD_VOTE
        tx.run(statement, contribution_id=row.id, user_id=user.id, vote=wanted, by_account=not is_guest)
        counts, who = asdict(row.votes()), "guest" if is_guest else "account"
        counts[f"{who}_likes"] += (wanted == 1) - (earlier == 1)
        counts[f"{who}_dislikes"] += (wanted == -1) - (earlier == -1)
        tx.run(sql.SET_COUNTS, id=row.id, **counts)
        row = replace(row, **counts)
    return reading.shown(tx, user, [row])[0]
