"""The owner's side of a code: choosing it, reading it, and closing the group."""

from collections.abc import Sequence

from trailkeep.access import aftermath, policy, receipts
from trailkeep.access import rules as access_rules
from trailkeep.access.receipts import Operation
from trailkeep.groups import guesses, members, sql
from trailkeep.identity.rules import Caller
from trailkeep.routes import activity, locks
from trailkeep.storage.transaction import Transaction
from trailkeep_core import codes
from trailkeep_core.problems import Problem
from trailkeep_core.wire import CodeInfo

OPEN_GROUPS = 12


def as_digits(code: Sequence[int]) -> str:
    codes.check(code)
    return "".join(map(str, code))


def find_holder(tx: Transaction, digits: str) -> sql.Code | None:
    """The reserved code with these digits. No other writer gets at its route until the commit."""
    seen = tx.row(sql.CODE_BY_DIGITS, digits=digits)
    if seen is None:
        return None
    access_rules.lock_resource(tx, seen.route_id)
    code = tx.row(sql.CODE_OF_ROUTE, route_id=seen.route_id)  # It may have changed while this waited.
    if code is None or code.digits != digits:
        return None
    if not activity.keeps_code(tx, code.active_at):
        tx.run(sql.DROP_CODE, route_id=code.route_id)
        return None
    return code


def get(tx: Transaction, caller: Caller, route_id: str) -> CodeInfo:
    access_rules.require(tx, caller, route_id, "owner")
    return _info(tx, route_id)


def choose(tx: Transaction, caller: Caller, route_id: str, operation: Operation, code: list[int]) -> CodeInfo:
    access_rules.take_turn(tx)
    access = access_rules.require(tx, caller, route_id, "owner")
    if receipts.is_repeat(tx, access, operation):
        return _info(tx, route_id)
    policy.require_sharing(tx)
    digits = as_digits(code)
    guesses.check(tx, access.user_id, caller.address)
    current = reserved(tx, route_id)
    if current is None:
        require_room_for_group(tx, access.owner_id)
    elif current.digits != digits and (held := locks.held(tx, route_id)):
        raise locks.refusal(tx, "stations_locked", held[0].user_id)
    guesses.record(tx, access.user_id, caller.address)
    holder = find_holder(tx, digits)
    if holder and holder.route_id != route_id:
        # The caller now knows another group's code.
        tx.run(sql.PUT_BEHIND_DOOR, route_id=holder.route_id)
        tx.changed.add(holder.route_id)
        raise tx.committing(Problem("code_held"))
    activity.record(tx, access)
    if holder is None:
        _withdraw_invitation(tx, route_id)
        tx.run(sql.ADD_CODE, route_id=route_id, digits=digits, behind_door=False)
    receipts.mark_done(tx, access, operation)
    tx.changed.add(route_id)
    return _info(tx, route_id)


def close(tx: Transaction, caller: Caller, route_id: str, operation: Operation) -> None:
    access = access_rules.require(tx, caller, route_id, "owner")
    if receipts.is_repeat(tx, access, operation):
        return
    require_no_send(tx, route_id)
    dissolve(tx, route_id)
    receipts.mark_done(tx, access, operation)


def require_no_send(tx: Transaction, route_id: str) -> None:
    for lock in locks.held(tx, route_id):
        if lock.sending_until > tx.now:
            raise locks.refusal(tx, "send_under_way", lock.user_id, lock.id)
    for member in members.current(tx, route_id):
        if member.sending_until > tx.now:
            raise locks.refusal(tx, "send_under_way", member.user_id)


def dissolve(tx: Transaction, route_id: str) -> None:
    _withdraw_invitation(tx, route_id)
    locks.drop_all(tx, route_id)
    aftermath.settle(tx, [route_id], tx.values(sql.DROP_MEMBERS, route_id=route_id))
    tx.run(sql.DROP_REPORTS, route_id=route_id)
    tx.run(sql.SET_EDITING, id=route_id, editing="everything")
    tx.changed.add(route_id)


def _withdraw_invitation(tx: Transaction, route_id: str) -> None:
    tx.run(sql.DROP_CODE, route_id=route_id)
    tx.run(sql.DROP_WAITING, route_id=route_id)


def require_room_for_group(tx: Transaction, owner_id: str) -> None:
    since = tx.now - activity.CODE_RESERVED_SECONDS
    if tx.count(sql.COUNT_OWNERS_CODES, owner_id=owner_id, since=since) >= OPEN_GROUPS:
        raise Problem("too_many_groups", limit=OPEN_GROUPS)


def reserved(tx: Transaction, route_id: str) -> sql.Code | None:
    code = tx.row(sql.CODE_OF_ROUTE, route_id=route_id)
    return code if code and activity.keeps_code(tx, code.active_at) else None


def _info(tx: Transaction, route_id: str) -> CodeInfo:
    code = reserved(tx, route_id)
    if code is None:
        raise Problem("no_code")
    return CodeInfo(
        code=list(map(int, code.digits)),
        admits_until=code.active_at + guesses.ADMITS_SECONDS,
        now=tx.now,
        behind_door=code.behind_door or guesses.may_have_hit(tx),
    )
