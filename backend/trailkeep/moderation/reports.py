"""What visitors report about a public page. A report names nobody, and is deleted once it is dealt with."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from uuid import uuid4

from msgspec import Struct
from sqlalchemy import bindparam, delete, func, insert, select

from trailkeep.access import audit
from trailkeep.access.staff import require_staff
from trailkeep.allowances.rates import Rate
from trailkeep.identity.rules import Caller
from trailkeep.mail import notices
from trailkeep.publishing import sql as publishing
from trailkeep.publishing import walks
from trailkeep.storage.paging import Paged, paged
from trailkeep.storage.schema import reports
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, matching
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import one_line, paragraphs
from trailkeep_core.problems import Problem
from trailkeep_core.publishing import REASON_CHARACTERS

CONTACT_CHARACTERS = 300
PER_ADDRESS = Rate("reports_by_address", 60)
MAILS = Rate("report_mails", 1)
_PUBLIC_PAGE = re.compile(r"/(?:walks|s|map|contributions|news)(?:/[\w-]{1,80}){0,3}", re.ASCII)


class Report(Row, frozen=True):
    id: str
    about: str
    text: str
    contact: str
    created_at: float


class Open(Struct, frozen=True):
    report: Report
    edition_id: str | None = None  # Of the walk that it is about, if that is public.
    titles: tuple[str, ...] = ()  # That walk's, and the station's.


_ADD = Statement(insert(reports))
_COUNT = Scalar(int, select(func.count()).select_from(reports))
_OLDEST = Query(
    Report,
    select(*columns(reports, Report))
    .order_by(reports.c.created_at, reports.c.id)
    .limit(bindparam("most"))
    .offset(bindparam("skip")),
)
_DROP = Scalar(str, delete(reports).where(matching(reports, "id")).returning(reports.c.about))


def public_page(path: str) -> str:
    """Moderators follow this link, so it can lead nowhere else."""
    path = path.partition("?")[0].removesuffix("/")
    return path if _PUBLIC_PAGE.fullmatch(path) else "/walks"


def add(tx: Transaction, caller: Caller, about: str, text: str, contact: str, origin: str | None) -> None:
    report = Report(str(uuid4()), public_page(about), paragraphs(text), one_line(contact), tx.now)
    if not 0 < len(report.text) <= REASON_CHARACTERS:
        raise Problem("report_invalid", limit=REASON_CHARACTERS)
    if len(report.contact) > CONTACT_CHARACTERS:
        raise Problem("text_too_long", limit=CONTACT_CHARACTERS)
    tx.space.require_room(0)
    PER_ADDRESS.spend(tx, caller.address)
    tx.put(_ADD, report)
    with suppress(Problem):  # One mail an hour is enough to fetch a moderator.
        MAILS.spend(tx, "")
        notices.tell_staff(tx, origin, "reported", "/moderation/reports")


def count(tx: Transaction) -> int:
    return tx.count(_COUNT)


def listing(tx: Transaction, caller: Caller, page: int) -> Paged[Open]:
    require_staff(tx, caller)
    walk_named = cache(partial(walks.public, tx))  # Many reports are about one walk, which may be large.
    return paged(
        count(tx), page, lambda **span: [_placed(tx, row, walk_named) for row in tx.rows(_OLDEST, **span)]
    )


def close(tx: Transaction, caller: Caller, report_id: str) -> None:
    actor = require_staff(tx, caller)
    if about := tx.value(_DROP, id=report_id):
        audit.record(tx, actor, "report_closed", (report_id, about))


def _placed(tx: Transaction, report: Report, walk_named: Callable[[str], walks.Walk]) -> Open:
    _, kind, key, *_ = f"{report.about}/".lower().split("/")
    with suppress(Problem):
        walk = walk_named(walks.name_behind(tx, key) if kind == "s" else key if kind == "walks" else "")
        [edition] = [
            e for e in tx.rows(publishing.EDITIONS, route_id=walk.route_id) if e.number == walk.number
        ]
        stations = (stop.content.title for stop in walk.stops if stop.short == key)
        return Open(report, edition.id, (walk.content.title, *stations))
    return Open(report)
