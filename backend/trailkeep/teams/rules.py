"""A team exists only for its members. Its admins run it, and anyone can leave."""

from collections.abc import Collection

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict

from trailkeep.access import aftermath, policy
from trailkeep.access import rules as access_rules
from trailkeep.allowances.rates import Rate
from trailkeep.identity import rules as identity
from trailkeep.identity import users
from trailkeep.identity.rules import Caller
from trailkeep.sharing import pruning
from trailkeep.sharing import sql as sharing_sql
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction
from trailkeep.teams import sql
from trailkeep_core.problems import Problem
from trailkeep_core.searching import folded
from trailkeep_core.sharing import Team, TeamMember

MEMBERS = 500
TEAMS_PER_USER = Rate("teams_by_user", 60)


def listing(tx: Transaction, caller: Caller) -> list[Team]:
    user = identity.find(tx, caller)
    if user is None:
        return []
    fellows = sorted(tx.rows(sql.FELLOWS, user_id=user.id), key=lambda row: (folded(row.name), row.id))
    teams = {
        row.team_id: Team(row.team_id, row.team_name, row.admin, []) for row in fellows if row.id == user.id
    }
    for row in fellows:
        teams[row.team_id].members.append(TeamMember(**asdict(row.seen_by(user.id)), admin=row.admin))
    return sorted(teams.values(), key=lambda team: (folded(team.name), team.id))


def put(tx: Transaction, caller: Caller, team_id: str, typed_name: str) -> None:
    """Makes the team, or renames it."""
    access_rules.take_turn(tx)
    user, name = identity.require_account(tx, caller), users.checked_name(typed_name)
    if policy.require_sharing(tx).mode == "organizations" and user.organisation_id is None:
        raise Problem("no_organisation")
    if tx.run(sql.ADD_TEAM, id=team_id, name=name, organisation_id=user.organisation_id, created_at=tx.now):
        tx.space.require_room(0)
        TEAMS_PER_USER.spend(tx, user.id)
        tx.put(sql.ADD_MEMBER, sql.Membership(team_id, user.id, admin=True), joined_at=tx.now)
    _, members = _enter(tx, caller, team_id)
    tx.run(sql.RENAME_TEAM, id=team_id, name=name)
    tx.changed.update(members)


def delete(tx: Transaction, caller: Caller, team_id: str) -> None:
    _, members = _enter(tx, caller, team_id)
    shared = tx.values(sharing_sql.SHARED_WITH, ids=packed([team_id]))
    tx.run(sql.DROP_TEAM, id=team_id)
    aftermath.settle(tx, shared, members)


def put_member(tx: Transaction, caller: Caller, team_id: str, user_id: str, admin: bool | UnsetType) -> None:
    """Adds someone, or says whether a member is an admin."""
    caller_id, members = _enter(tx, caller, team_id)
    membership = sql.Membership(team_id, user_id, admin is True)
    if user_id not in members:
        policy.require_findable(tx, caller_id, user_id)
        if len(members) >= MEMBERS:
            raise Problem("team_full", limit=MEMBERS)
        tx.put(sql.ADD_MEMBER, membership, joined_at=tx.now)
    elif admin is not UNSET:
        tx.put(sql.SET_ADMIN, membership)
    if pruning.prune(tx, user_id).memberships:
        raise Problem("outside_team_organisation")
    tx.changed.update([user_id, *members])


def remove_member(tx: Transaction, caller: Caller, team_id: str, user_id: str) -> None:
    _, members = _enter(tx, caller, team_id, unless=user_id)
    if user_id in members:
        withdraw(tx, user_id, [team_id])
        tx.changed.update(members)


def withdraw(tx: Transaction, user_id: str, team_ids: Collection[str]) -> None:
    """What they had shared with these teams goes with them."""
    shared = tx.values(sharing_sql.SHARED_WITH, ids=packed(team_ids))
    for team_id in team_ids:
        tx.run(sql.DROP_MEMBER, team_id=team_id, user_id=user_id)
    pruning.prune(tx, user_id, team_ids)
    aftermath.settle(tx, shared, [user_id])


def _enter(tx: Transaction, caller: Caller, team_id: str, unless: str | None = None) -> tuple[str, list[str]]:
    """Gives the caller's id and all members'. The caller has to be an admin, unless they are this member."""
    access_rules.take_turn(tx)
    user = identity.find(tx, caller)
    admins = {row.user_id: row.admin for row in tx.rows(sql.MEMBERSHIPS, team_id=team_id)}
    if user is None or user.id not in admins:
        raise Problem("not_found")
    if not admins[user.id] and user.id != unless:
        raise Problem("team_admins_only")
    return user.id, list(admins)
