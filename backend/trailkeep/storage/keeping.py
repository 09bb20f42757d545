"""Keeps files from being deleted under a backup or a check, whose snapshot still names them."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def files_kept(data: Path, kind: int = fcntl.LOCK_SH) -> Iterator[None]:
    """To be entered before the snapshot is taken."""
    descriptor = os.open(data / "files", os.O_RDONLY)
    try:
        fcntl.flock(descriptor, kind)
        yield
    finally:
        os.close(descriptor)


def require_unkept(data: Path) -> None:
    """Raises BlockingIOError, or else a file whose row has gone by now is in no snapshot. It never waits."""
    with files_kept(data, fcntl.LOCK_EX | fcntl.LOCK_NB):
        pass
