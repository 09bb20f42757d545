"""A job is done at least once, by any process. It holds no secret."""

from uuid import uuid4

from msgspec import Struct, json
from sqlalchemy import bindparam, delete, insert, select, update

from trailkeep.storage.expressions import contains
from trailkeep.storage.schema import jobs
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep.storage.transaction import HOUR, MINUTE, Transaction

TOPIC = "jobs"
AT_ONCE = 8
# A job that is taken comes due again after this, in case its process dies.
LEASE_SECONDS = 2 * MINUTE
FIRST_PAUSE_SECONDS = 2


class Task(Struct, frozen=True, tag=True):
    """What is to be done. The class's name is stored with it."""


class Job(Row, frozen=True):
    id: str
    content: str
    attempts: int
    last_error: str
    due_at: float
    ends_at: float


_ADD = Statement(insert(jobs))
_DUE = Query(
    Job,
    select(*columns(jobs, Job))
    .where(jobs.c.due_at <= bindparam("now"))
    .order_by(jobs.c.due_at)
    .limit(AT_ONCE),
)
_NEXT = Scalar(float, select(jobs.c.due_at).order_by(jobs.c.due_at).limit(1))
_POSTPONE = Statement(
    update(jobs).where(matching(jobs, "id")).values(given("attempts", "last_error", "due_at"))
)
_DROP = Statement(delete(jobs).where(matching(jobs, "id")))
_DROP_TAGGED = Statement(delete(jobs).where(contains(jobs.c.content, "tag")))


def add(tx: Transaction, task: Task, ends_at: float, job_id: str | None = None) -> None:
    """After ``ends_at`` it is no longer worth doing."""
    tx.put(_ADD, Job(job_id or str(uuid4()), json.encode(task).decode(), 0, "", tx.now, ends_at))
    tx.changed.add(TOPIC)


def seconds_to_next(tx: Transaction) -> float | None:
    due_at = tx.value(_NEXT)
    return None if due_at is None else due_at - tx.now


def take(tx: Transaction) -> list[Job]:
    tx.take_turn(TOPIC)
    due = tx.rows(_DUE, now=tx.now)
    for job in due:
        _postpone(tx, job, job.last_error, LEASE_SECONDS)
    return due


def retry(tx: Transaction, job: Job, error: str) -> None:
    """Each pause is twice the last, but leaves room for more tries before the job's end."""
    longest = min(HOUR, max(MINUTE / 2, (job.ends_at - tx.now) / 10))
    _postpone(tx, job, error, min(FIRST_PAUSE_SECONDS * 2 ** min(job.attempts, 20), longest))


def drop(tx: Transaction, job_id: str) -> None:
    tx.run(_DROP, id=job_id)


def drop_all(tx: Transaction, kind: type[Task]) -> None:
    tx.run(_DROP_TAGGED, tag=f'{{"type":"{kind.__name__}"')


def _postpone(tx: Transaction, job: Job, error: str, seconds: float) -> None:
    tx.run(_POSTPONE, id=job.id, attempts=job.attempts + 1, last_error=error, due_at=tx.now + seconds)
