"""The public map with 10,000 contributions: opening it, panning, zooming and sorting."""

import random
import sqlite3
import time
import uuid
from contextlib import closing
from math import cos, sin, tau

from msgspec import json
from msgspec.structs import asdict
from playwright.sync_api import sync_playwright

from benchmarks.maps import LONGEST_MS, WATCH
from benchmarks.results import Result
from tests.browser import launch_options
from tests.e2e.people import DESKTOP
from trailkeep.contributions.sql import Stored
from trailkeep_core.shapes import MOST_POINTS, LineString, Point, Polygon, checked_shape

COUNT = 10_000
CATEGORIES = ("idea", "favourite", "story", "problem", "barrier", "other")
_TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def measure(bench):
    server = bench.server("public-map")
    with sync_playwright() as playwright, playwright.chromium.launch(**launch_options()) as browser:
        context = browser.new_context(**DESKTOP, locale="en-GB", base_url=server.url)
        fill(server, context.request.post("/api/session").json()["id"])
        context.clear_cookies()
        page = context.new_page()
        page.add_init_script(f"({WATCH})()")
        began = time.perf_counter()
        page.goto("/map")
        page.wait_for_selector(f"canvas[data-drawn='{COUNT}']")
        yield Result(
            f"Open the public map with {COUNT:,} contributions", f"{time.perf_counter() - began:.1f} s", ""
        )
        yield _longest_task(page, "opening it")
        _roam(page)
        yield _longest_task(page, "panning, zooming and sorting it")


def fill(server, author_id, count=COUNT):
    """Half are points, 30% lines, 20% areas. One shape in fifty has the most points allowed."""
    noise = random.Random(1)
    rows = [
        Stored(
            id=str(uuid.UUID(int=noise.getrandbits(128), version=4)),
            review="approved",
            category=noise.choice(CATEGORIES),
            guest_likes=noise.randrange(50),
            guest_dislikes=noise.randrange(10),
            created_at=number,
            changed_at=number,
            geometry=json.encode(_shape(noise)).decode(),
            author_id=author_id,
            revision=1,
            first_write="",
            title=f"Eine Bank im Schatten, Nummer {number}",
        )
        for number in range(count)
    ]
    names = Stored.__struct_fields__
    insert = (
        f"INSERT INTO contributions ({', '.join(names)}) VALUES ({', '.join(f':{name}' for name in names)})"
    )
    with closing(sqlite3.connect(server.data / "trailkeep.sqlite3")) as database, database:
        database.executemany(insert, map(asdict, rows))


def _shape(noise):
    lon, lat, kind = noise.gauss(8.5, 0.03), noise.gauss(50.1, 0.02), noise.random()
    if kind < 0.5:
        return checked_shape(Point((lon, lat)))
    count = MOST_POINTS if noise.random() < 0.02 else noise.randint(3, 30)
    size, start = noise.uniform(0.0002, 0.003), noise.uniform(0, tau)
    turns = [start + step / count * (2 if kind < 0.8 else tau) for step in range(count)]
    points = [(round(lon + 1.5 * size * cos(turn), 7), round(lat + size * sin(turn), 7)) for turn in turns]
    return LineString(points) if kind < 0.8 else Polygon([[*points, points[0]]])


def _roam(page):
    page.get_by_label("Order").select_option("votes")
    for step in range(7):
        for direction in (1, -1):
            page.mouse.move(450, 450)
            page.mouse.down()
            page.mouse.move(450 + 250 * direction, 450 + 10 * step, steps=10)
            page.mouse.up()
            page.wait_for_selector(".leaflet-map-pane:not(.leaflet-pan-anim)", state="attached")
            page.evaluate(_TWO_FRAMES)
        page.get_by_role("button", name="Zoom in").click()
        page.evaluate(_TWO_FRAMES)
        page.wait_for_selector(".leaflet-map-pane:not(.leaflet-zoom-anim)", state="attached")
    page.get_by_label("Category").select_option("idea")


def _longest_task(page, work):
    page.evaluate(_TWO_FRAMES)
    longest = page.evaluate("Math.max(0, ...tasks.splice(0))")
    ours = f"{longest:.0f} ms" if longest else "none over 50 ms"
    return Result(
        f"Longest main-thread task in {work}", ours, "", f"at most {LONGEST_MS} ms", longest <= LONGEST_MS
    )
