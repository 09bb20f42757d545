"""Organisations. Their names differ, since people and the command line choose one by its name."""

from msgspec.structs import asdict

from trailkeep.access import audit
from trailkeep.accounts.setting_up import add_organisation
from trailkeep.admin import sql
from trailkeep.admin.authority import Asker, require_admin
from trailkeep.sharing import pruning
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import one_line
from trailkeep_core.problems import Problem
from trailkeep_core.searching import folded

NAME_CHARACTERS = 100


def choices(tx: Transaction, asker: Asker) -> list[tuple[str, str]]:
    """Ids and names."""
    require_admin(tx, asker)
    return sorted(
        ((row.id, row.name) for row in tx.rows(sql.ORGANISATIONS)), key=lambda pair: folded(pair[1])
    )


def listing(tx: Transaction, asker: Asker) -> list[sql.OrganisationSize]:
    require_admin(tx, asker)
    return sorted(tx.rows(sql.ORGANISATION_SIZES), key=lambda row: folded(row.name))


def get(tx: Transaction, asker: Asker, organisation_id: str) -> sql.OrganisationSize:
    require_admin(tx, asker)
    found = tx.row(sql.ORGANISATION, id=organisation_id)
    if found is None:
        raise Problem("not_found")
    return found


def name_of(tx: Transaction, organisation_id: str) -> str:
    """Of one that was chosen in a form. Both are empty for none."""
    if not organisation_id:
        return ""
    found = tx.row(sql.ORGANISATION, id=organisation_id)
    if found is None:
        raise Problem("organisation_gone")
    return found.name


def called(tx: Transaction, name: str) -> str | None:
    wanted = one_line(name).casefold()
    return next((row.id for row in tx.rows(sql.ORGANISATIONS) if row.name.casefold() == wanted), None)


def create(tx: Transaction, asker: Asker, typed: str) -> None:
    actor, name = require_admin(tx, asker), _free_name(tx, typed, None)
    audit.record(tx, actor, "organisation_created", (add_organisation(tx, name), name))


def rename(tx: Transaction, asker: Asker, organisation_id: str, typed: str) -> None:
    actor, before = require_admin(tx, asker), get(tx, asker, organisation_id)
    name = _free_name(tx, typed, organisation_id)
    if name != before.name:
        tx.run(sql.RENAME_ORGANISATION, id=organisation_id, name=name)
        tx.changed.update(tx.values(sql.PEOPLE_IN, organisation_id=organisation_id))
        audit.record(
            tx, actor, "organisation_renamed", (organisation_id, name), {"log.former_name": before.name}
        )


def delete(tx: Transaction, asker: Asker, organisation_id: str) -> dict[str, int]:
    """Gives what went. Its people leave first, so that pruning empties its teams and counts them."""
    actor, organisation = require_admin(tx, asker), get(tx, asker, organisation_id)
    tx.changed.update(tx.values(sql.PEOPLE_IN, organisation_id=organisation_id))
    tx.run(sql.EMPTY_ORGANISATION, left_id=organisation_id)
    losses = asdict(pruning.prune(tx))
    tx.run(sql.DROP_ORGANISATION, id=organisation_id)
    audit.record(tx, actor, "organisation_deleted", (organisation_id, organisation.name), losses=losses)
    return losses


def _free_name(tx: Transaction, typed: str, own_id: str | None) -> str:
    name = one_line(typed)
    if not 1 <= len(name) <= NAME_CHARACTERS:
        raise Problem("name_invalid", limit=NAME_CHARACTERS)
    if called(tx, name) not in (None, own_id):
        raise Problem("organisation_exists", name=name)
    return name
