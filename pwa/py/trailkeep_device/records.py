"""Transactions over the device's storage, serialisable among all windows.

A transaction works on cached tables, and commits on the condition that the store's stamp has not moved. If
another window wrote first it runs again, so it must do nothing but read and write records.

If storage refuses a commit, the writes stay in memory as *unkept*, and every later commit tries them again.
The app goes on working, so that the person can still send, and ``failure`` says that it must not be closed.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from msgspec import json

from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_device.ports import Batch, Host, Storage

T = TypeVar("T")
Tables: TypeAlias = dict[str, dict[str, Any]]  # Records by table and key.


class Table(Generic[T]):
    def __init__(self, name: str, record: type[T]) -> None:
        self.name = name
        self.record = record

    def decode(self, text: str) -> dict[str, T]:
        return json.decode(text, type=dict[str, self.record])  # type: ignore[name-defined]


# The size of each stored file, by SHA-256. The bytes lie apart, and are written once.
FILES = Table("files", int)


class _Writes:
    def __init__(self) -> None:
        self.tables: Tables = {}  # None deletes.
        self.drop_takes: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.tables or self.drop_takes)

    def then(self, later: "_Writes") -> "_Writes":
        both = _Writes()
        both.tables = {
            n: self.tables.get(n, {}) | later.tables.get(n, {}) for n in self.tables | later.tables
        }
        both.drop_takes = self.drop_takes | later.drop_takes
        return both

    def encoded(self) -> list[tuple[str, str, str | None]]:
        return [
            (name, key, None if record is None else json.encode(record).decode())
            for name, table in self.tables.items()
            for key, record in table.items()
        ]

    def overlaps(self, other: "_Writes") -> bool:
        return any(writes.keys() & other.tables.get(name, {}).keys() for name, writes in self.tables.items())


class Transaction:
    def __init__(self, load: Callable[[Table[Any]], Awaitable[dict[str, Any]]], unkept: _Writes) -> None:
        self._load = load
        self._unkept = unkept
        self.writes = _Writes()

    async def all(self, table: Table[T]) -> Mapping[str, T]:
        stored = await self._load(table)
        newer = self._unkept.tables.get(table.name, {}) | self.writes.tables.get(table.name, {})
        return (
            {key: value for key, value in (stored | newer).items() if value is not None} if newer else stored
        )

    async def get(self, table: Table[T], key: str) -> T | None:
        for writes in (self.writes, self._unkept):
            if key in (newer := writes.tables.get(table.name, {})):
                return newer[key]  # type: ignore[no-any-return]
        return (await self._load(table)).get(key)

    async def require(self, table: Table[T], key: str) -> T:
        record = await self.get(table, key)
        if record is None:
            raise Problem("not_found")
        return record

    async def put(self, table: Table[T], key: str, record: T | None) -> None:
        if record != await self.get(table, key):
            self.writes.tables.setdefault(table.name, {})[key] = record

    async def delete(self, table: Table[Any], key: str) -> None:
        await self.put(table, key, None)

    def drop_take(self, take_id: str) -> None:
        self.writes.drop_takes.add(take_id)

    def is_kept(self, table: Table[Any], key: str) -> bool:
        return key not in self._unkept.tables.get(table.name, {})


class Custodian(Protocol):
    """Looks after unkept writes, since it knows what the records mean."""

    def belong_together(self, writes: Tables, unkept: Tables) -> bool:
        """Whether the writes would be wrong if they were stored without the unkept ones."""

    async def guard(self, unkept: Tables, stored: Tables) -> None:
        """Called whenever the unkept writes may have changed."""

    async def refit(self, tx: Transaction, unkept: Tables, before: Tables) -> None:
        """Another window has stored something since ``before``. Write again whatever is to stay."""


class Fence(Protocol):
    async def enter(self, tx: Transaction) -> int:
        """Raises if the caller may no longer use the records."""

    def passed(self, era: int) -> None:
        """With what ``enter`` gave, once the transaction has proved to be of the latest state."""


class Records:
    def __init__(self, storage: Storage, host: Host, custodian: Custodian, fence: Fence) -> None:
        self._fence = fence
        self._custodian = custodian
        self._storage = storage
        self._host = host
        self._turn = asyncio.Lock()
        self._stamp: str | None = None
        self._cache: Tables = {}
        self._unkept = _Writes()
        self.failure: ProblemDetails | None = None

    async def run(self, work: Callable[..., Awaitable[T]], *arguments: Any, or_fail: bool = False) -> T:
        """Run ``work(transaction, *arguments)`` and commit what it wrote.

        With ``or_fail``, writes that storage refuses are given up, and the refusal is raised.
        """
        async with self._turn:
            while True:
                if self._stamp is None:
                    await self._reload()
                tx = Transaction(self._load, self._unkept)
                try:
                    era = await self._fence.enter(tx)
                    result = await work(tx, *arguments)
                except Problem:
                    if await self._is_fresh():
                        raise
                else:
                    if await (self._keep(tx.writes, or_fail) if tx.writes else self._is_fresh()):
                        self._fence.passed(era)
                        return result
                self._stamp = None

    async def get(self, table: Table[T], key: str) -> T | None:
        return await self.run(Transaction.get, table, key)

    async def require(self, table: Table[T], key: str) -> T:
        return await self.run(Transaction.require, table, key)

    async def all(self, table: Table[T]) -> dict[str, T]:
        return dict(await self.run(Transaction.all, table))

    async def update(self, table: Table[T], key: str, change: Callable[[T], T]) -> T:
        async def work(tx: Transaction) -> T:
            record = change(await tx.require(table, key))
            await tx.put(table, key, record)
            return record

        return await self.run(work)

    async def is_current(self) -> bool:
        """False while storage is down: another window may have stored what this one has not seen."""
        async with self._turn:
            try:
                if self._stamp != await self._storage.stamp():
                    self._stamp = None  # The next transaction reads afresh, or fails.
            except Problem:
                return False
            return True

    def unkept(self) -> list[tuple[str, str, str | None]]:
        return self._unkept.encoded()

    async def retry_unkept(self) -> None:
        async with self._turn:
            if self._unkept and self._stamp is not None:
                await self._keep(_Writes())

    async def _reload(self) -> None:
        stamp = await self._storage.stamp()
        before, self._cache = self._cache, {}
        if self._unkept:
            tx = Transaction(self._load, _Writes())
            try:
                await self._custodian.refit(tx, self._unkept.tables, before)
            except BaseException:
                self._cache = before
                raise
            self._unkept.tables = tx.writes.tables
            self.failure = self.failure if self._unkept else None
            await self._custodian.guard(self._unkept.tables, self._cache)
        self._stamp = stamp

    async def _load(self, table: Table[Any]) -> dict[str, Any]:
        if table.name not in self._cache:
            self._cache[table.name] = table.decode(await self._storage.table(table.name))
        return self._cache[table.name]

    async def _is_fresh(self) -> bool:
        try:
            return self._stamp == await self._storage.stamp()
        except Problem:
            return True  # Storage is down, so memory is the best there is.

    async def _keep(self, writes: _Writes, or_fail: bool = False) -> bool:
        """False if another window wrote first."""
        try:
            if not await self._commit(self._unkept.then(writes)):
                return False
            self._unkept, self.failure = _Writes(), None
        except Problem as refusal:
            if or_fail:
                raise
            self.failure = refusal.details
            if not await self._keep_apart(writes):
                return False
        await self._custodian.guard(self._unkept.tables, self._cache)
        self._host.notify("records")
        return True

    async def _keep_apart(self, writes: _Writes) -> bool:
        """What cannot be stored must not hold up unrelated writes, least of all those that free space."""
        if (
            writes
            and self._unkept
            and not self._custodian.belong_together(writes.tables, self._unkept.tables)
            and not writes.overlaps(self._unkept)
            and not self._refers_to_unkept(writes)
        ):
            try:
                return await self._commit(writes)
            except Problem as refusal:
                self.failure = refusal.details
        self._unkept = self._unkept.then(writes)
        return True

    def _refers_to_unkept(self, writes: _Writes) -> bool:
        """Stored without the file or the route that it names, a record would be broken after a restart."""
        text = json.encode(writes.tables).decode()
        return any(
            key in text
            for name, table in self._unkept.tables.items()
            for key in table.keys() - self._cache.get(name, {}).keys()
        )

    async def _commit(self, writes: _Writes) -> bool:
        files = writes.tables.get(FILES.name, {})
        batch = Batch(
            expect=self._stamp or "",
            stamp=self._host.new_id(),
            records=writes.encoded(),
            keep_files=[sha256 for sha256, size in files.items() if size is not None],
            drop_files=[sha256 for sha256, size in files.items() if size is None],
            drop_takes=sorted(writes.drop_takes),
        )
        if not await self._storage.commit(batch):
            return False
        self._stamp = batch.stamp
        for name in writes.tables.keys() & self._cache.keys():
            for key, record in writes.tables[name].items():
                if record is None:
                    self._cache[name].pop(key, None)
                else:
                    self._cache[name][key] = record
        return True
