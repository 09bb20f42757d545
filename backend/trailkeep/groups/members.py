"""A route's group is the grants that came from its code."""

from collections import defaultdict

from msgspec.structs import asdict

from trailkeep.access import aftermath, receipts
from trailkeep.access import rules as access_rules
from trailkeep.access.receipts import Operation
from trailkeep.groups import sql
from trailkeep.identity.directory import Directory
from trailkeep.identity.rules import Caller
from trailkeep.routes import activity
from trailkeep.storage.transaction import Transaction
from trailkeep_core.editing import Editing
from trailkeep_core.problems import Problem
from trailkeep_core.wire import DoorWrite, Member, Members, UnsentReport

MEMBERS = 50


def current(tx: Transaction, route_id: str) -> list[sql.Member]:
    return tx.rows(sql.MEMBERS, route_id=route_id, since=tx.now - access_rules.CODE_GRANT_SECONDS)


def add(tx: Transaction, route_id: str, user_id: str) -> None:
    tx.run(sql.DROP_MEMBER, route_id=route_id, user_id=user_id)  # A grant that has lapsed.
    if len(current(tx, route_id)) >= MEMBERS:
        raise Problem("group_full", limit=MEMBERS)
    access_rules.grant(tx, route_id, user_id, access_rules.BY_CODE, "editor")
    tx.run(sql.ADMIT_KNOCK, route_id=route_id, user_id=user_id)


def get(tx: Transaction, caller: Caller, route_id: str) -> Members:
    people = Directory(tx, access_rules.require(tx, caller, route_id, "owner").user_id)
    devices = defaultdict(list)
    for report in tx.rows(sql.REPORTS, route_id=route_id):
        devices[report.user_id].append(UnsentReport(report.unsent, report.at))
    return Members(
        members=[
            Member(**asdict(people[m.user_id]), devices=devices[m.user_id]) for m in current(tx, route_id)
        ],
        waiting=[people[knock.user_id] for knock in tx.rows(sql.WAITING, route_id=route_id)],
    )


def report_unsent(tx: Transaction, caller: Caller, counts: dict[str, int]) -> None:
    """Devices do this by themselves, so it is neither activity nor a use of anyone's access."""
    reachable = {access.resource_id for access in access_rules.reachable(tx, caller, "route")}
    for route_id in sorted(reachable & counts.keys()):  # In one order, or two reports could deadlock.
        if access_rules.lock_resource(tx, route_id):
            tx.run(sql.DROP_REPORT, route_id=route_id, session=caller.session)
            tx.run(
                sql.ADD_REPORT, route_id=route_id, session=caller.session, unsent=counts[route_id], at=tx.now
            )


def set_editing(
    tx: Transaction, caller: Caller, route_id: str, operation: Operation, editing: Editing
) -> None:
    access = access_rules.require(tx, caller, route_id, "owner")
    if receipts.is_repeat(tx, access, operation):
        return
    tx.run(sql.SET_EDITING, id=route_id, editing=editing)
    tx.changed.add(route_id)
    receipts.mark_done(tx, access, operation)


def remove(tx: Transaction, caller: Caller, route_id: str, operation: Operation, user_id: str) -> None:
    access = access_rules.require(tx, caller, route_id, "owner")
    if receipts.is_repeat(tx, access, operation):
        return
    expel(tx, route_id, user_id)
    receipts.mark_done(tx, access, operation)


def expel(tx: Transaction, route_id: str, user_id: str) -> None:
    if tx.run(sql.DROP_MEMBER, route_id=route_id, user_id=user_id):
        aftermath.settle(tx, [route_id], [user_id])
        tx.run(sql.PUT_BEHIND_DOOR, route_id=route_id)  # They still know the code.
        tx.changed.add(route_id)


def answer_door(
    tx: Transaction, caller: Caller, route_id: str, operation: Operation, write: DoorWrite
) -> None:
    """Passes over anyone who is not waiting: the owner's list may be a moment old."""
    access_rules.take_turn(tx)
    access = access_rules.require(tx, caller, route_id, "owner")
    if receipts.is_repeat(tx, access, operation):
        return
    admit, turn_away = set(write.admit), set(write.turn_away)
    for knock in tx.rows(sql.WAITING, route_id=route_id):
        if knock.user_id in turn_away:
            tx.run(sql.DROP_KNOCK, route_id=route_id, user_id=knock.user_id)
            tx.changed.add(route_id)
        elif knock.user_id in admit:
            add(tx, route_id, knock.user_id)
            activity.record(tx, access)
    receipts.mark_done(tx, access, operation)
