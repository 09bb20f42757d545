"""The log of what staff did. It names people and things in words, since they may be gone."""

from uuid import uuid4

from msgspec import Struct, json
from sqlalchemy import insert

from trailkeep.storage.schema import audit_log
from trailkeep.storage.statements import Statement
from trailkeep.storage.transaction import Transaction

_ADD = Statement(insert(audit_log))


class Actor(Struct, frozen=True):
    id: str
    label: str


SHELL = Actor("", "")  # Whoever runs ``trailkeep admin``.


class Deed(Struct, frozen=True, kw_only=True, omit_defaults=True):
    actor_id: str = ""
    subject_id: str = ""
    subject: str = ""
    facts: dict[str, str] = {}  # By the key of their label in ``messages/pages.*.json``.
    losses: dict[str, int] = {}


def record(
    tx: Transaction,
    actor: Actor,
    action: str,
    subject: tuple[str, str] = ("", ""),
    facts: dict[str, str] | None = None,
    losses: dict[str, int] | None = None,
) -> None:
    """In the action's transaction, so that neither can be without the other. The subject is id and name."""
    deed = Deed(
        actor_id=actor.id, subject_id=subject[0], subject=subject[1], facts=facts or {}, losses=losses or {}
    )
    tx.run(
        _ADD, id=str(uuid4()), actor=actor.label, action=action, content=json.encode(deed).decode(), at=tx.now
    )
