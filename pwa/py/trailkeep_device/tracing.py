"""Drawing a path, recording it while walking, and its elevation profile.

A walk is a take of the route's own form. The page stores each fix as a piece, so a crash loses none.
"""

from typing import Literal

from msgspec import Struct

from trailkeep_core import drawing, heights, tracking
from trailkeep_core.drawing import Stroke
from trailkeep_core.geometry import Path, PathSummary, distance_m
from trailkeep_core.heights import Elevation
from trailkeep_core.problems import Problem
from trailkeep_core.tracking import Fix
from trailkeep_device import copies, forms
from trailkeep_device.device import Device
from trailkeep_device.paths import StagedPath, read_path, stage_path
from trailkeep_device.tables import OUTBOX

# Android may end the app while its camera is open. Hours later, the walk is over.
RESUME_WITHIN_S = 30 * 60


class Drawn(StagedPath, frozen=True):
    chosen: int | None


class Step(Struct, frozen=True):
    kind: Literal["inexact", "standing", "line", "gap"]
    metres: float = 0


class Interrupted(Struct, frozen=True):
    route_id: str
    resume: bool


async def draw_path(device: Device, route_id: str, path: PathSummary | None, stroke: Stroke) -> Drawn:
    points, chosen = drawing.draw(await _points(device, route_id, path), stroke)
    staged = stage_path(device.storage, points)
    return Drawn(staged.path, staged.files, chosen)


async def elevation(device: Device, path: PathSummary) -> Elevation | None:
    points = await read_path(device.storage, path)
    if points is None:
        raise Problem("not_found")
    return heights.elevation(points)


async def begin_walk(device: Device, route_id: str, form_id: str, path: PathSummary | None) -> str:
    await copies.fetch_path(device, route_id, path)  # Finding it missing at the end would be too late.
    return await forms.begin_take(device, form_id)


async def walk_step(device: Device, previous: Fix | None, fix: Fix) -> Step:
    """What a fix adds to the last one that was kept."""
    if not tracking.is_usable(fix):
        return Step("inexact")
    if previous is None or tracking.is_gap(previous, fix):
        return Step("gap")
    if not tracking.has_moved(previous, fix):
        return Step("standing")
    return Step("line", distance_m(previous.position, fix.position))


async def end_walk(device: Device, route_id: str, path: PathSummary | None, fixes: list[Fix]) -> StagedPath:
    return stage_path(device.storage, tracking.extended(await _points(device, route_id, path), fixes))


async def interrupted_walk(device: Device) -> Interrupted | None:
    """Ask before ``tidy``, which adds such a walk to its path."""
    for change in (await device.records.all(OUTBOX)).values():
        if change.walking and not await device.in_use(change.id):
            file = await device.storage.join_take(change.takes[-1])
            fixes = tracking.read_fixes((file and await device.storage.read_file(file[0])) or b"")
            resume = bool(fixes) and device.host.now() - fixes[-1].at < RESUME_WITHIN_S
            return Interrupted(change.route_id, resume)
    return None


async def _points(device: Device, route_id: str, path: PathSummary | None) -> Path:
    await copies.fetch_path(device, route_id, path)
    points = await read_path(device.storage, path)
    if points is None:
        raise Problem("storage_failed")
    return points


COMMANDS = (draw_path, elevation, begin_walk, walk_step, end_walk, interrupted_walk)
