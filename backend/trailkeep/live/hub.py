"""Wakes this process's watchers of a resource or a user. It carries no data: watchers read the database."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# Announced whenever what the public sees of walks may have changed.
WALKS = "walks"


class Hub:
    def __init__(self) -> None:
        self._watchers: dict[str, set[asyncio.Event]] = {}

    def announce(self, resource_ids: Iterable[str]) -> None:
        for resource_id in resource_ids:
            for changed in self._watchers.get(resource_id, ()):
                changed.set()

    def announce_all(self) -> None:
        self.announce(self._watchers)

    @contextmanager
    def watch(self, topic: str, changed: asyncio.Event | None = None) -> Iterator[asyncio.Event]:
        """An event, not a queue, so that any number of changes costs a slow reader one message."""
        changed = changed or asyncio.Event()
        watchers = self._watchers.setdefault(topic, set())
        watchers.add(changed)
        try:
            yield changed
        finally:
            watchers.remove(changed)
            if not watchers:
                del self._watchers[topic]
