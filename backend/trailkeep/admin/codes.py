"""Invitation codes."""

import re
from datetime import UTC, datetime

from trailkeep.access import audit
from trailkeep.accounts import invitation_codes
from trailkeep.accounts.invitation_codes import InvitationCode
from trailkeep.admin import organisations
from trailkeep.admin.authority import Asker, require_admin
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core import limits
from trailkeep_core.content import one_line
from trailkeep_core.problems import Problem

MOST_USES = 10_000


def listing(tx: Transaction, asker: Asker) -> list[InvitationCode]:
    require_admin(tx, asker)
    return invitation_codes.listing(tx)


def issue(tx: Transaction, asker: Asker, note: str, organisation_id: str, uses: str, last_day: str) -> str:
    """Takes them as they were typed. Gives the code, which cannot be had again."""
    actor, note = require_admin(tx, asker), one_line(note)
    if len(note) > limits.TITLE_CHARACTERS:
        raise Problem("text_too_long", limit=limits.TITLE_CHARACTERS)
    if not re.fullmatch("[0-9]{1,9}", uses) or not 1 <= int(uses) <= MOST_USES:
        raise Problem("number_invalid", least=1, most=MOST_USES)
    ends_at = _end_of(last_day)
    if ends_at <= tx.now:
        raise Problem("end_in_past")
    organisation = organisations.name_of(tx, organisation_id)
    facts = {"organisation": organisation, "code.uses": uses, "code.last_day": last_day}
    audit.record(tx, actor, "code_issued", ("", note), facts)
    return invitation_codes.issue(tx, note, organisation_id or None, int(uses), ends_at)


def withdraw(tx: Transaction, asker: Asker, code_id: str) -> None:
    """One that has gone already is as withdrawn as can be."""
    actor = require_admin(tx, asker)
    for code in invitation_codes.listing(tx):
        if code.id == code_id:
            invitation_codes.withdraw(tx, code_id)
            audit.record(tx, actor, "code_withdrawn", (code_id, code.note))


def _end_of(day: str) -> float:
    try:
        return datetime.strptime(day, "%Y-%m-%d").replace(tzinfo=UTC).timestamp() + DAY
    except ValueError:
        raise Problem("date_invalid", value=day[:40]) from None
