"""All that the share dialog shows."""

from collections import Counter

from msgspec.structs import astuple

from trailkeep.access import rules as access_rules
from trailkeep.groups import sql as groups_sql
from trailkeep.identity.directory import Directory
from trailkeep.identity.rules import Caller
from trailkeep.sharing import links, rules, sql
from trailkeep.storage.transaction import Transaction
from trailkeep_core.sharing import Invitation, Sharing, TeamShare


def get(tx: Transaction, caller: Caller, resource_id: str, origin: str) -> Sharing:
    access = access_rules.require(tx, caller, resource_id, "owner", None)
    [resource] = tx.rows(sql.RESOURCE, id=resource_id)
    pending = tx.rows(sql.INVITATIONS, resource_id=resource_id, now=tx.now)
    unsent = Counter[str]()
    for report in tx.rows(groups_sql.REPORTS, route_id=resource_id):
        unsent[report.user_id] += report.unsent
    return Sharing(
        people=rules.people(tx, resource_id, access.user_id),
        teams=[TeamShare(*astuple(row)) for row in tx.rows(sql.TEAM_SHARES, resource_id=resource_id)],
        links=[links.shown(tx, link, origin) for link in tx.rows(sql.LINKS, resource_id=resource_id)],
        invitations=[Invitation(*astuple(row)) for row in pending],
        heir=Directory(tx, access.user_id)[resource.heir_id] if resource.heir_id else None,
        unsent=+unsent,
        now=tx.now,
    )
