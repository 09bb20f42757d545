"""A command belongs to the person who was here when it began.

Once they have left, by any window's doing, each of its transactions and requests is refused. So a late answer
is never stored for the next person, and a send that waited for signal never goes out under their cookie.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from trailkeep_core.problems import Problem
from trailkeep_device.records import Transaction
from trailkeep_device.tables import profile


class _Command:
    era: int | None = None


# Mutable, so that the tasks which a command starts share it.
_COMMAND: ContextVar[_Command] = ContextVar("command")


@contextmanager
def one_command() -> Iterator[None]:
    token = _COMMAND.set(_Command())
    try:
        yield
    finally:
        _COMMAND.reset(token)


def carry_on() -> None:
    """For a command that holds nothing of the last person's: its rest belongs to whoever is here now."""
    _COMMAND.get(_Command()).era = None


class Fence:
    async def enter(self, tx: Transaction) -> int:
        era = (await profile(tx)).era
        if _COMMAND.get(_Command()).era not in (None, era):
            raise Problem("identity_changed")
        return era

    def passed(self, era: int) -> None:
        _COMMAND.get(_Command()).era = era
