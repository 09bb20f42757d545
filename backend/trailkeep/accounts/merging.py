"""Moves all that a guest has to another person, and ends the guest."""

from msgspec.structs import replace
from sqlalchemy import Table, Text, bindparam, delete, exists, insert, select, update

from trailkeep.access import aftermath
from trailkeep.access import rules as access_rules
from trailkeep.access import sql as access_sql
from trailkeep.access.sql import Grant
from trailkeep.accounts import deleting
from trailkeep.allowances import quota
from trailkeep.contributions import people as contributors
from trailkeep.identity import users as people
from trailkeep.identity.sql import RESOURCES_SHOWING_USER
from trailkeep.sharing import pruning
from trailkeep.storage.expressions import among, packed
from trailkeep.storage.schema import grants, knocks, merges, resources, stations, uploads, users
from trailkeep.storage.statements import Query, Scalar, Statement, columns, matching
from trailkeep.storage.transaction import Transaction

_guest, _user = bindparam("from_id", type_=Text), bindparam("into_id", type_=Text)


def _move(table: Table, column: str, *unique_with: str) -> Statement:
    """Rows that the other person has too stay behind, and go with the guest."""
    moving = update(table).where(table.c[column] == _guest).values({column: _user})
    if unique_with:
        twin = table.alias()
        same = (twin.c[name] == table.c[name] for name in unique_with)
        moving = moving.where(~exists().where(twin.c[column] == _user, *same))
    return Statement(moving)


_MOVES = (
    _move(resources, "owner_id"),
    _move(resources, "heir_id"),
    _move(merges, "user_id"),
    _move(knocks, "user_id", "route_id"),
    _move(uploads, "user_id", "route_id", "sha256"),
)
_MOVE_STATIONS = Statement(
    update(stations)
    .where(among(stations.c.route_id, "ids"), stations.c.creator_id == _guest)
    .values(creator_id=_user)
)
_GRANTS = Query(Grant, select(*columns(grants, Grant)).where(matching(grants, "user_id")))
_DROP_GRANTS_ON_OWN = Statement(
    delete(grants).where(
        matching(grants, "user_id"),
        grants.c.resource_id.in_(select(resources.c.id).where(resources.c.owner_id == bindparam("user_id"))),
    )
)
_STORED_BYTES = Scalar(int, select(users.c.stored_bytes).where(matching(users, "id")))
_ADD_MERGE = Statement(insert(merges))


def merge(tx: Transaction, guest_id: str, user_id: str) -> None:
    # Resources before their owner, as every save locks them. Then again, for one that was made meanwhile.
    tx.lock(access_sql.LOCK_RESOURCES, ids=packed(tx.values(RESOURCES_SHOWING_USER, user_id=guest_id)))
    people.locked(tx, guest_id)
    touched = tx.values(RESOURCES_SHOWING_USER, user_id=guest_id)
    tx.lock(access_sql.LOCK_RESOURCES, ids=packed(touched))
    for move in _MOVES:
        tx.run(move, from_id=guest_id, into_id=user_id)
    tx.run(_MOVE_STATIONS, ids=packed(touched), from_id=guest_id, into_id=user_id)
    quota.overdraw(tx, user_id, tx.count(_STORED_BYTES, id=guest_id))
    _move_grants(tx, guest_id, user_id)
    contributors.hand_over(tx, guest_id, user_id)
    deleting.forget(tx, guest_id)
    tx.run(_ADD_MERGE, guest_id=guest_id, user_id=user_id)
    pruning.prune(tx, user_id)
    aftermath.settle(tx, touched, [user_id])
    tx.changed.update(touched)


def _move_grants(tx: Transaction, guest_id: str, user_id: str) -> None:
    held = {(grant.resource_id, grant.source): grant for grant in tx.rows(_GRANTS, user_id=user_id)}
    for grant in tx.rows(_GRANTS, user_id=guest_id):
        if twin := held.get((grant.resource_id, grant.source)):
            tx.run(access_sql.DROP_GRANT, resource_id=twin.resource_id, user_id=user_id, source=twin.source)
            role = twin.role if access_rules.is_at_least(twin.role, grant.role) else grant.role
            grant = replace(twin, role=role, used_at=max(twin.used_at, grant.used_at))
        tx.put(access_sql.ADD_GRANT, replace(grant, user_id=user_id))
    tx.run(_DROP_GRANTS_ON_OWN, user_id=user_id)
