"""A send, which only a person starts: several changes side by side, for as long as it takes."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core.editing import HINDRANCES
from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_device import copies, locks, suggesting_delivery, upkeep
from trailkeep_device.changes import Change
from trailkeep_device.delivery import Delivery
from trailkeep_device.device import Device, Progress, send_claim, upkeep_claim
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.server import BRIEF_S
from trailkeep_device.tables import OUTBOX, ROUTES, SUGGESTIONS, Suggestion
from trailkeep_device.uploads import Uploads

_PAUSES_S = (0, 0.25, 0.5, 1, 2, 4)
# Browsers open six connections to a server. The others are for the page.
_SIDE_BY_SIDE = 4


class Outcome(Struct, frozen=True):
    change_id: str
    problem: ProblemDetails | None  # None if it is on the server.


class Report(Struct):
    outcomes: list[Outcome]
    stopped: bool = False


async def send(device: Device, change_ids: list[str] | None = None, take_over: str | None = None) -> Report:
    """Send these changes, or all. It waits out lost signal until ``stop_sending`` is called."""
    run = _Run(device, take_over)
    task = asyncio.ensure_future(run.send(change_ids))
    device.sends.add(task)
    try:
        await asyncio.wait([task])
    finally:
        device.sends.discard(task)
        task.cancel()
    if task.cancelled():
        run.report.stopped = True
        await upkeep.tidy(device)
    else:
        task.result()
    if device.records.failure:
        await upkeep.sweep_files(device)
    return run.report


async def stop_sending(device: Device) -> None:
    for task in device.sends:
        task.cancel()


class _Run:
    def __init__(self, device: Device, take_over: str | None) -> None:
        self._device = device
        self._take_over = take_over
        self._uploads = Uploads(device, self._moved)
        self._moves = 0
        self._progress = Progress(0, 0)
        self.report = Report([])

    async def send(self, change_ids: list[str] | None) -> None:
        device = self._device
        changes, size = await device.records.run(_plan, change_ids)
        suggestions, photos = await device.records.run(_plan_suggestions, change_ids)
        self._progress = Progress(len(changes) + len(suggestions), size + photos)
        device.progress = device.progress or self._progress
        self._show()
        try:
            async with device.alone("sender"):
                device.progress = self._progress
                await self._send_all(changes)
                for suggestion in suggestions:
                    self._note(suggestion, await self._suggest(suggestion))
        finally:
            if device.progress is self._progress:
                device.progress = None
            self._show()
        order = {change.id: place for place, change in enumerate(changes)}
        self.report.outcomes.sort(key=lambda outcome: order.get(outcome.change_id, len(order)))

    async def _send_all(self, changes: list[Change]) -> None:
        """Routes go first, since a station needs its route. Two changes to one station go in turn."""
        refusals: dict[str, ProblemDetails] = {}
        by_station: dict[tuple[str, str], list[Change]] = {}
        for change in changes:
            if change.station_id:
                by_station.setdefault((change.route_id, change.station_id), []).append(change)
            elif problem := self._note(change, await self._send_one(change)):
                refusals[change.route_id] = problem
        existing = {route.id for route in (await self._device.records.all(ROUTES)).values() if route.revision}
        waiting = iter(by_station.values())

        async def work() -> None:
            for turn in waiting:
                for change in turn:
                    blocked = None if change.route_id in existing else refusals.get(change.route_id)
                    self._note(change, blocked or await self._send_one(change))

        async with asyncio.TaskGroup() as group:
            for _ in range(min(_SIDE_BY_SIDE, len(by_station))):
                group.create_task(work())

    def _note(self, change: Change | Suggestion, problem: ProblemDetails | None) -> ProblemDetails | None:
        self.report.outcomes.append(Outcome(change.id, problem))
        self._progress.changes_done += 1
        self._show()
        return problem

    async def _send_one(self, asked: Change) -> ProblemDetails | None:
        device, change_id, refusal = self._device, asked.id, None
        async with device.alone(send_claim(change_id)):
            try:
                async with device.alone(upkeep_claim(change_id)):
                    # A discard or a decision that began before the claim is over now.
                    change = await device.records.get(OUTBOX, change_id)
                if change and change.unsent and not change.same_input(asked):
                    # Before the claim, more than typing was possible, so the earlier input may be unwanted.
                    return ProblemDetails(code="changes_unsent")
                await self._ride_out(Delivery(device, asked, self._take_over, self._uploads).attempt)
            except Problem as problem:
                refusal = problem.details
                with suppress(Problem):
                    change = await device.records.update(OUTBOX, change_id, partial(replace, refusal=refusal))
                    if change.lock and change.lock.key:
                        await locks.heartbeat(device, change, sending=False)
                    # These refusals are listed only while the copy bears them out.
                    if refusal.lock_id or refusal.code in ("forbidden", *HINDRANCES):
                        await copies.refresh(device, change.route_id, BRIEF_S)
        with suppress(Problem):  # Storage that cannot be read must not end the other changes' sends.
            await upkeep.tidy_change(device, change_id)
        return refusal

    async def _suggest(self, asked: Suggestion) -> ProblemDetails | None:
        device = self._device
        async with device.alone(send_claim(asked.id)), device.alone(upkeep_claim(asked.id)):
            try:
                await self._ride_out(partial(suggesting_delivery.deliver, device, asked, self._moved))
            except Problem as problem:
                return problem.details
        return None

    async def _ride_out(self, attempt: Callable[[], Awaitable[None]]) -> None:
        failures = 0
        while True:
            moves = self._moves
            try:
                await attempt()
                self._moved()
                return
            except Problem as problem:
                if problem.code != "offline":
                    raise
            self._uploads.link_broke()
            failures = 1 if self._moves > moves else failures + 1
            pause = _PAUSES_S[min(failures, len(_PAUSES_S)) - 1]
            self._progress.waiting = pause > 0
            self._show()
            await self._device.host.sleep(pause)

    def _moved(self, size: int = 0) -> None:
        self._moves += 1
        self._progress.bytes_done += size
        self._progress.waiting = False
        self._show()

    def _show(self) -> None:
        self._device.host.notify("status")


async def _plan(tx: Transaction, change_ids: list[str] | None) -> tuple[list[Change], int]:
    """The changes in the order in which they go, and the size of the files that they add."""
    unsent = {change.id: change for change in (await tx.all(OUTBOX)).values() if change.unsent}
    wanted = set(unsent) if change_ids is None else unsent.keys() & change_ids
    routes = {unsent[change_id].route_id for change_id in wanted}
    # A station cannot go before the route that it belongs to exists.
    wanted |= {c.id for c in unsent.values() if c.route_id in routes and not c.station_id and not c.baseline}
    changes = sorted(
        map(unsent.__getitem__, wanted), key=lambda c: (bool(c.station_id), c.edited_at or 0, c.id)
    )
    added = {
        sha256
        for change in changes
        if change.station_id and not change.removed
        for sha256 in change.files().difference(change.baseline.files() if change.baseline else ())
    }
    sizes = await tx.all(FILES)
    return changes, sum(sizes.get(sha256, 0) for sha256 in added)


async def _plan_suggestions(tx: Transaction, ids: list[str] | None) -> tuple[list[Suggestion], int]:
    wanted = [each for each in (await tx.all(SUGGESTIONS)).values() if ids is None or each.id in ids]
    sizes = await tx.all(FILES)
    return sorted(wanted, key=lambda s: s.edited_at), sum(sizes.get(s.write.photo or "", 0) for s in wanted)


COMMANDS = (send, stop_sending)
