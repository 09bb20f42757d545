"""The newcomer's side of a code: entering it, and waiting at the door."""

from uuid import uuid4

from trailkeep.access import policy
from trailkeep.access import rules as access_rules
from trailkeep.groups import codes, guesses, members, sql
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.routes import activity
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Joined

WAITING = 4 * members.MEMBERS
KNOCK_SECONDS = DAY


def join(tx: Transaction, caller: Caller, entered: list[int]) -> Joined:
    access_rules.take_turn(tx)
    person = identity.require(tx, caller)
    digits = codes.as_digits(entered)
    policy.require_sharing(tx)
    guesses.check(tx, person.id, caller.address)
    code = codes.find_holder(tx, digits)
    access = access_rules.find(tx, caller, code.route_id) if code else None
    if access is None or not access.allows("editor"):
        # A lapsed code answers like a wrong one, so it tells a guesser nothing.
        if code is None or tx.now - code.active_at >= guesses.ADMITS_SECONDS:
            guesses.record(tx, person.id, caller.address)
            raise tx.committing(Problem("code_wrong"))
        try:
            policy.require_reach(tx, code.owner_id, person.id)
        except Problem as refusal:
            guesses.record(tx, person.id, caller.address)  # The refusal confirms the code.
            raise tx.committing(refusal) from None
        if code.behind_door or guesses.may_have_hit(tx):
            return Joined(knock_id=_knock(tx, code.route_id, person.id))
        members.add(tx, code.route_id, person.id)
        access = access_rules.require(tx, caller, code.route_id, "editor")
    activity.record(tx, access)
    return Joined(route_id=access.resource_id)


def ask_at_door(tx: Transaction, caller: Caller, knock_id: str) -> Joined:
    person = identity.find(tx, caller)
    knock = tx.row(sql.KNOCK, id=knock_id, user_id=person.id) if person else None
    if knock and not knock.admitted:
        return Joined(knock_id=knock.id)
    if knock and access_rules.find(tx, caller, knock.route_id):
        return Joined(route_id=knock.route_id)
    raise Problem("turned_away")


def sweep(tx: Transaction) -> None:
    tx.changed.update(tx.values(sql.DROP_OLD_KNOCKS, before=tx.now - KNOCK_SECONDS))


def _knock(tx: Transaction, route_id: str, user_id: str) -> str:
    waiting = tx.rows(sql.WAITING, route_id=route_id)
    for knock in waiting:
        if knock.user_id == user_id:
            return knock.id
    if len(waiting) >= WAITING:
        raise Problem("group_full", limit=members.MEMBERS)
    knock = sql.Knock(str(uuid4()), route_id, user_id, admitted=False)
    tx.run(sql.DROP_KNOCK, route_id=route_id, user_id=user_id)  # One from an earlier membership.
    tx.put(sql.ADD_KNOCK, knock, at=tx.now)
    # The answer confirms the code, perhaps to a guesser, who must not get in once the guessing has died down.
    tx.run(sql.PUT_BEHIND_DOOR, route_id=route_id)
    tx.changed.add(route_id)
    return knock.id
