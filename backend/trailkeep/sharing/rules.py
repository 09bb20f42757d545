"""Shares with people and teams. Only the owner makes and ends them, and anyone else can leave."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from msgspec.structs import asdict

from trailkeep.access import aftermath, policy, receipts
from trailkeep.access import rules as access_rules
from trailkeep.access.receipts import Operation
from trailkeep.access.rules import Access
from trailkeep.groups import members
from trailkeep.identity.directory import Directory
from trailkeep.identity.rules import Caller
from trailkeep.jobs import queue
from trailkeep.sharing import sql
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.sharing import Holder, SharedRole, Source

P = ParamSpec("P")

# What was given to one person by name.
PERSONAL: tuple[Source, ...] = ("direct", "invitation", "handover")


def by_owner(
    change: Callable[Concatenate[Transaction, Access, P], None],
) -> Callable[Concatenate[Transaction, Caller, str, Operation, P], None]:
    """Makes a change of who has access into a rule: for the owner only, and done once for each key."""

    @wraps(change)
    def rule(
        tx: Transaction,
        caller: Caller,
        resource_id: str,
        operation: Operation,
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        access_rules.take_turn(tx)
        access = access_rules.require(tx, caller, resource_id, "owner", None)
        if not receipts.is_repeat(tx, access, operation):
            change(tx, access, *args, **kwargs)
            receipts.mark_done(tx, access, operation)
            tx.changed.add(resource_id)

    return rule


def people(tx: Transaction, resource_id: str, reader_id: str) -> list[Holder]:
    holders, directory = access_rules.holders(tx, resource_id), Directory(tx, reader_id)
    directory.look_up(holders)
    return [
        Holder(
            **asdict(directory[user_id]),
            role=access_rules.highest(given.values()) or "viewer",
            sources=list(given),
            own_role=access_rules.highest(given[source] for source in PERSONAL if source in given),
        )
        for user_id, given in holders.items()
    ]


def set_own_role(tx: Transaction, resource_id: str, user_id: str, role: SharedRole) -> bool:
    """False if nothing has been given to this person by name."""
    found = tx.run(
        sql.SET_ROLE, resource_id=resource_id, user_id=user_id, sources=packed(PERSONAL), role=role
    )
    aftermath.settle(tx, [resource_id], [user_id])
    return bool(found)


@by_owner
def share_with_person(tx: Transaction, access: Access, user_id: str, role: SharedRole) -> None:
    if not set_own_role(tx, access.resource_id, user_id, role):
        policy.require_findable(tx, access.owner_id, user_id)
        access_rules.grant(tx, access.resource_id, user_id, "direct", role)
    # Or accepting an older invitation would undo this.
    tx.run(sql.SET_INVITED_ROLE, resource_id=access.resource_id, user_id=user_id, role=role, now=tx.now)


@by_owner
def remove_person(tx: Transaction, access: Access, user_id: str) -> None:
    person = {"resource_id": access.resource_id, "user_id": user_id}
    if access_rules.role_for(tx, **person):  # For anyone else, this would tell whose address was invited.
        for ticket_id in tx.values(sql.DROP_USERS_INVITATIONS, **person, now=tx.now):
            queue.drop(tx, ticket_id)
    members.expel(tx, access.resource_id, user_id)
    if tx.run(sql.DROP_GRANTS, **person):
        aftermath.settle(tx, [access.resource_id], [user_id])


@by_owner
def share_with_team(tx: Transaction, access: Access, team_id: str, role: SharedRole | None) -> None:
    """With no role, the share ends."""
    team, resource_id = tx.values(sql.MEMBERS_OF, ids=packed([team_id])), access.resource_id
    had_it = tx.run(sql.DROP_TEAM_SHARE, resource_id=resource_id, team_id=team_id)
    if role:
        policy.require_sharing(tx)
        if access.owner_id not in team:
            raise Problem("not_found")
        tx.run(sql.ADD_TEAM_SHARE, resource_id=resource_id, team_id=team_id, role=role)
        if not had_it:
            tx.run(sql.DROP_DEPARTURES, resource_id=resource_id, ids=packed(team))
    if role or had_it:
        aftermath.settle(tx, [resource_id], team)


def leave(tx: Transaction, caller: Caller, resource_id: str) -> None:
    access_rules.take_turn(tx)
    access = access_rules.require(tx, caller, resource_id, "viewer", None)
    if access.role == "owner":
        raise Problem("owner_cannot_leave")
    tx.run(sql.DROP_GRANTS, resource_id=resource_id, user_id=access.user_id)
    if access_rules.role_for(tx, resource_id, access.user_id):
        tx.run(sql.ADD_DEPARTURE, resource_id=resource_id, user_id=access.user_id)
    aftermath.settle(tx, [resource_id], [access.user_id])
    tx.changed.add(resource_id)
