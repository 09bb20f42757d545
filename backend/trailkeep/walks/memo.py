"""Keeps what is costly to make, up to a size."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

_ENTRY_BYTES = 1_000


class Memo(Generic[T]):
    """Those who ask at the same time share one making. Failures are not kept."""

    def __init__(self, most_bytes: int, size: Callable[[T], int]) -> None:
        self._room, self._size = most_bytes, size
        self._kept: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._making: dict[Hashable, asyncio.Task[T]] = {}

    async def get(self, key: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        if kept := self._kept.get(key):
            self._kept.move_to_end(key)
            return kept[0]
        if key not in self._making:
            self._making[key] = asyncio.create_task(self._keep(key, make))
        return await asyncio.shield(self._making[key])

    async def _keep(self, key: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        try:
            value = await make()
        finally:
            del self._making[key]
        size = self._size(value) + _ENTRY_BYTES
        self._room -= size
        while self._room < 0 and self._kept:  # The newest stays, however large.
            self._room += self._kept.popitem(last=False)[1][1]
        self._kept[key] = value, size
        return value
