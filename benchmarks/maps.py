"""Cutting offline maps out of a country, taking one into the field, and panning over it."""

import random
import time
from functools import partial
from math import sin

from playwright.sync_api import sync_playwright

from benchmarks.results import Result, megabytes, spread
from tests import maps
from tests.e2e import field
from tests.e2e.people import DESKTOP, Person
from tests.unit.server.files import samples
from trailkeep.maps.cutting import Plan
from trailkeep.maps.opening import open_base_map
from trailkeep_core.areas import area_of, hops_along
from trailkeep_core.limits import MB, PATH_POINTS

AUSTRIA = (9.5, 46.4, 17.2, 49.0)
ROUNDS = 3
LONGEST_MS = 100
WATCH = """() => {
    window.tasks = [];
    const note = (list) => tasks.push(...list.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
}"""


class _Walker(Person):
    flags = ()  # Those of the tests would change the speed.


def measure(bench):
    yield from _cutting(maps.country(bench.folder / "country.pmtiles", AUSTRIA))
    yield from _taking(bench)


def _cutting(path):
    noise = random.Random(1)
    paths = {
        "a 7 km walk": [[(13, 47.5), (13.09, 47.51)]],
        "a path of 500,000 points across it": [
            [(9.6 + 7.5 * n / PATH_POINTS, 47.7 + sin(n / 40_000)) for n in range(PATH_POINTS)]
        ],
        "2,000 stations all over it": [
            [(noise.uniform(9.5, 17.2), noise.uniform(46.4, 49))] for _ in range(2000)
        ],
    }
    for name, segments in paths.items():
        area, times = area_of(hops_along(segments)), []
        for _ in range(ROUNDS):
            base = open_base_map(path)  # With no directory decoded yet.
            began = time.perf_counter()
            plan = Plan(base, area, 50 * MB)
            for number in range(-(-plan.cut_out.bytes // plan.cut_out.piece_bytes)):
                plan.piece(number)
            times.append(1000 * (time.perf_counter() - began))
        work = f"Cut a map of {base.about.tiles:,} small tiles for {name}"
        yield Result(work, f"{spread(times)}, up to zoom {plan.cut_out.max_zoom}", "")


def _taking(bench):
    """On a real city if there is one among the samples, since our own tiles are nearly empty."""
    cities = [
        (path, values["bounds"]) for path, values in samples("maps").items() if values["tile_type"] == "mvt"
    ]
    path, (west, south, east, north) = next(iter(cities), None) or (
        maps.archive(bench.folder / "village.pmtiles", partial(maps.vector_tile, padding=40_000)),
        maps.VILLAGE,
    )
    server = bench.server("maps", map_archive=path)
    with sync_playwright() as playwright:
        person = _Walker(playwright, bench.folder / "walker", server, DESKTOP)
        try:
            field.draft_at(person, (west + 3 * east) / 4, (south + north) / 2)
            person.follow("Take into the field")
            person.ready_for_offline()
            field.picture(person)
            before, began = person.link.received, time.perf_counter()
            person.press("Fetch everything")
            person.page.locator(".readiness.ready").wait_for()
            took, received = time.perf_counter() - began, person.link.received - before
            yield Result(
                f"Take a route into the field ({path.name})", f"{took:.1f} s, {megabytes(received)}", ""
            )
            person.link.cut()
            longest = _longest_task_in_panning(person)
        finally:
            person.leave()
    ours = f"{longest:.0f} ms" if longest else "none over 50 ms"
    target = f"at most {LONGEST_MS} ms"
    yield Result("Longest main-thread task in panning over that map", ours, "", target, longest <= LONGEST_MS)


def _longest_task_in_panning(person):
    person.page.evaluate(WATCH)
    for _ in range(5):
        field.pan_west(person, 2)
        person.page.wait_for_function(field.DRAWN)
        person.press("Zoom out")
        person.page.wait_for_function(field.DRAWN)
    return person.page.evaluate("Math.max(0, ...tasks)")
