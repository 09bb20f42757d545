"""Tells people by mail what has happened, if the server sends mail and they have an address."""

from sqlalchemy import or_, select

from trailkeep.access.staff import STAFF
from trailkeep.identity.sql import USER, User
from trailkeep.jobs import queue
from trailkeep.mail.letters import Letter
from trailkeep.storage.schema import users
from trailkeep.storage.statements import Query, columns
from trailkeep.storage.transaction import DAY, Transaction

TRIED_SECONDS = 3 * DAY
_STAFF = Query(User, select(*columns(users, User)).where(or_(*(users.c.role == role for role in STAFF))))


def tell(tx: Transaction, origin: str | None, user_id: str, template: str, path: str, **facts: str) -> None:
    _tell(tx, origin, tx.rows(USER, id=user_id), template, path, facts)


def tell_staff(tx: Transaction, origin: str | None, template: str, path: str, **facts: str) -> None:
    _tell(tx, origin, tx.rows(_STAFF), template, path, facts)


def _tell(
    tx: Transaction, origin: str | None, readers: list[User], template: str, path: str, facts: dict[str, str]
) -> None:
    for reader in readers:
        if origin and reader.email and reader.active:
            given = facts | {"url": origin + path}
            letter = Letter(
                to=reader.email, language=reader.language, template=template, origin=origin, facts=given
            )
            queue.add(tx, letter, tx.now + TRIED_SECONDS)
