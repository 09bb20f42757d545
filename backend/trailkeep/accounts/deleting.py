"""Ends an account or a guest. What they wrote in others' routes stays, as a former member's."""

from collections.abc import Mapping

from msgspec.structs import astuple
from sqlalchemy import select

from trailkeep.access import rules as access_rules
from trailkeep.accounts import managing, tickets
from trailkeep.contributions import people as contributors
from trailkeep.identity import rules as identity
from trailkeep.identity import users
from trailkeep.identity.rules import Caller
from trailkeep.identity.sql import RESOURCES_SHOWING_USER
from trailkeep.media import rules as media
from trailkeep.media.sql import Upload
from trailkeep.sharing import ownership, trash
from trailkeep.sharing import rules as sharing
from trailkeep.sharing.sql import OWNED, TEAMS_OF
from trailkeep.storage import schema
from trailkeep.storage.statements import Query, Statement, columns, matching
from trailkeep.storage.transaction import Transaction
from trailkeep.teams import rules as teams
from trailkeep_core.accounts import Holding
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Person

_UPLOADS = Query(Upload, select(*columns(schema.uploads, Upload)).where(matching(schema.uploads, "user_id")))
_DROP_USER = Statement(schema.users.delete().where(matching(schema.users, "id")))


def own_holdings(tx: Transaction, caller: Caller) -> list[Holding]:
    return holdings(tx, identity.require(tx, caller).id)


def delete_self(tx: Transaction, caller: Caller, heirs: Mapping[str, str]) -> None:
    access_rules.take_turn(tx)
    delete(tx, identity.require(tx, caller).id, heirs)


def holdings(tx: Transaction, user_id: str) -> list[Holding]:
    """Without the trash. Each one's editors come in the order in which they joined."""
    found = []
    for resource in tx.rows(OWNED, owner_id=user_id):
        if not resource.trashed_at:
            others = sharing.people(tx, resource.id, user_id)
            editors = [Person(*astuple(other)[:4]) for other in others if other.role == "editor"]
            found.append(Holding(resource.id, resource.kind, resource.title, len(others), editors))
    return sorted(found, key=lambda holding: holding.title)


def delete(tx: Transaction, user_id: str, heirs: Mapping[str, str]) -> None:
    """``heirs`` names, by resource, the editor who gets it. Everything else that they own is erased."""
    user = users.locked(tx, user_id)
    managing.require_another_admin(tx, user)
    owned = tx.rows(OWNED, owner_id=user_id)
    if heirs.keys() - {resource.id for resource in owned}:
        raise Problem("not_found")
    for resource in owned:
        access_rules.lock_resource(tx, resource.id)
        if resource.id not in heirs:
            trash.erase(tx, resource.id)
        elif "editor" in access_rules.holders(tx, resource.id).get(heirs[resource.id], {}).values():
            ownership.transfer(tx, resource, heirs[resource.id], within_quota=False)
        else:
            raise Problem("heir_invalid", title=resource.title)
    teams.withdraw(tx, user_id, tx.values(TEAMS_OF, user_id=user_id))
    contributors.erase(tx, user_id)
    if user.email:
        tickets.withdraw_all(tx, user.email)
    forget(tx, user_id)


def forget(tx: Transaction, user_id: str) -> None:
    """Removes someone who owns nothing and is in no team."""
    tx.changed.update(tx.values(RESOURCES_SHOWING_USER, user_id=user_id))
    for upload in tx.rows(_UPLOADS, user_id=user_id):
        media.drop(tx, upload)
    identity.end_sessions(tx, user_id)
    tx.run(_DROP_USER, id=user_id)
