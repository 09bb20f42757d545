"""Rate limits. They are counted in the database, so they hold across processes and restarts."""

from math import ceil

from msgspec import Struct

from trailkeep.allowances import sql
from trailkeep.storage.transaction import DAY, HOUR, MINUTE, Transaction
from trailkeep_core.problems import Code, Problem


class Rate(Struct, frozen=True):
    name: str
    most: int
    refusal: Code = "too_many_requests"
    seconds: int = HOUR

    def check(self, tx: Transaction, subject: str) -> None:
        tx.take_turn(f"{self.name} {subject}")
        blocking = tx.value(
            sql.NTH_LATEST_ATTEMPT,
            rate=self.name,
            subject=subject,
            since=tx.now - self.seconds,
            skip=self.most - 1,
        )
        if blocking is not None:
            raise Problem(self.refusal, minutes=ceil((blocking + self.seconds - tx.now) / MINUTE))

    def record(self, tx: Transaction, subject: str) -> None:
        tx.run(sql.ADD_ATTEMPT, rate=self.name, subject=subject, at=tx.now)

    def spend(self, tx: Transaction, subject: str) -> None:
        self.check(tx, subject)
        self.record(tx, subject)

    def forgive(self, tx: Transaction, subject: str) -> None:
        tx.run(sql.DROP_SUBJECTS_ATTEMPTS, rate=self.name, subject=subject)

    def past_day(self, tx: Transaction) -> int:
        """By everyone together."""
        return tx.count(sql.COUNT_ATTEMPTS, rate=self.name, since=tx.now - DAY)


def sweep(tx: Transaction) -> None:
    """Attempts hold network addresses, so they go as soon as nothing counts them."""
    tx.run(sql.DROP_ATTEMPTS, before=tx.now - DAY)
