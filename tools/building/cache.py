"""Keeps the results of slow steps, keyed by the content of their inputs."""

import shutil
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path

from tools.building.paths import ROOT, STEPS


def fingerprint(files: Iterable[Path]) -> str:
    digest = sha256()
    for path in files:
        digest.update(path.relative_to(ROOT).as_posix().encode())
        digest.update(sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def cached_folder(step: str, key: str, fill: Callable[[Path], None]) -> Path:
    """The folder that `fill` made for this key. Only a step's latest result is kept."""
    home = STEPS / step
    result = home / sha256(key.encode()).hexdigest()[:16]
    if not result.exists():
        # The result gets its name last, so that an interrupted step never counts as done.
        unfinished = empty_folder(home) / "unfinished"
        unfinished.mkdir()
        fill(unfinished)
        unfinished.rename(result)
    return result


def empty_folder(path: Path) -> Path:
    if path.exists():
        shutil.rmtree(path)
    path.mkdir(parents=True)
    return path
