"""A station's page on a thin line and under load, and the public pages at the stated limits."""

import time
from itertools import cycle
from math import cos, sin
from statistics import median
from uuid import uuid4

import httpx
from PIL import Image
from sqlalchemy import NullPool, create_engine, insert, select

from benchmarks.bench import SETTLE_S
from benchmarks.chromium import Tab
from benchmarks.load import requests_per_second
from benchmarks.results import Result, spread
from tests.unit.server import files
from tests.unit.server.walks import Shown, prepared, published
from trailkeep.storage.location import database_url
from trailkeep.storage.schema import publications, resources

ROUNDS, SECONDS, CLIENTS = 5, 2, 32
LATENCY_MS, BYTES_A_SECOND = 400, 50_000
MOST_BYTES, MOST_MS, SHARE = 60_000, 2_000, 0.5
WALKS, STATIONS, POINTS = 2_000, 2_000, 500_000
HEADERS = {"Accept-Language": "de-DE,de;q=0.9,en;q=0.8", "Accept-Encoding": "gzip, deflate, br"}
TEXT = "Am Wehr staute der Müller den Bach, bis das Rad genug Wasser für einen Tag hatte. " * 15
SHOWN = """({
  ms: Math.max(performance.getEntriesByName("first-contentful-paint")[0].startTime,
    performance.getEntriesByType("navigation")[0].responseEnd),
  bytes: performance.getEntries().filter((entry) => !entry.name.includes("/media/"))
    .reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
})"""


class Visitor:
    def __init__(self, paths):
        self._paths = cycle(paths)

    def request(self):
        return "GET", next(self._paths), HEADERS, b""

    def answered(self, body):
        pass


def measure(bench):
    data, (usual, largest) = prepared(bench.folder, _build)
    url = bench.server("walks", data=data).url
    httpx.get(url + usual.signs[0], trust_env=False)  # The server's first page compiles the templates.
    yield from _thin_line(bench, url + usual.signs[5])
    yield _under_load(url, usual.signs)
    with httpx.Client(base_url=url, headers=HEADERS, trust_env=False, timeout=60) as client:
        size = f"{STATIONS:,} stations and {POINTS:,} points"
        for work, path in {
            f"First station page of {size}": largest.signs[0],
            "Another station of it": largest.signs[STATIONS // 2],
            "Its overview": largest.base,
            "Its walk.json": f"{largest.base}/walk.json",
            "Its first 50 signs": f"{largest.base}/signs",
            f"Catalogue of {WALKS:,} walks": "/walks",
            "A search in it": "/walks?q=wehr",
            "Its map's data": "/walks/map.json",
        }.items():
            began = time.perf_counter()
            answer = client.get(path).raise_for_status()
            ms, kilobytes = (time.perf_counter() - began) * 1000, answer.num_bytes_downloaded / 1000
            yield Result(f"{work}, not yet cached", f"{ms:,.0f} ms, {kilobytes:,.0f} kB", "")


def _thin_line(bench, address):
    """Chromium delays each request, but not the making of a connection. So one round trip is added."""
    visits = []
    for number in range(ROUNDS):
        with bench.browser(f"walker-{number}") as browser:
            session = browser.attach(browser.ask("Target.createTarget", url="about:blank")["targetId"])
            line = {"downloadThroughput": BYTES_A_SECOND, "uploadThroughput": BYTES_A_SECOND}
            browser.ask("Network.enable", session)
            browser.ask(
                "Network.emulateNetworkConditions", session, offline=False, latency=LATENCY_MS, **line
            )
            tab = Tab(browser, session)
            time.sleep(SETTLE_S)
            tab.go(address)
            tab.run("document.fonts.ready.then(() => {})")
            visits.append(tab.run(SHOWN))
    size, times = max(visit["bytes"] for visit in visits), [visit["ms"] + LATENCY_MS for visit in visits]
    yield Result("Station page without media", f"{size / 1000:.1f} kB", "", "under 60 kB", size < MOST_BYTES)
    work = f"Its text and play button at 400 kbit/s and {LATENCY_MS} ms"
    yield Result(work, spread(times), "", "within 2 s", median(times) <= MOST_MS)


def _under_load(url, signs):
    rounds = [
        [
            requests_per_second(url, [Visitor(paths) for _ in range(CLIENTS)], SECONDS)
            for paths in (signs, ["/api/health"])
        ]
        for _ in range(1 + ROUNDS)
    ]
    pages, fixed = zip(*rounds[1:], strict=True)
    share = median(pages) / median(fixed)
    return Result(
        f"Station pages, {CLIENTS} clients",
        f"{spread(pages, 'a second')}, {share:.2f}× as many",
        f"A fixed string: {spread(fixed, 'a second')}",
        f"{SHARE}× as many",
        share >= SHARE,
    )


async def _build(server, owner):
    walks = [await _walk(server, owner, 12, 2_000), await _walk(server, owner, STATIONS, POINTS)]
    # Only the catalogue's rows, which are all that it reads.
    with create_engine(database_url(server.settings), poolclass=NullPool).begin() as connection:
        route_id, ids = walks[0].route[-36:], [str(uuid4()) for _ in range(WALKS - len(walks))]
        resource = connection.execute(select(resources).filter_by(id=route_id)).one()._asdict()
        entry = connection.execute(select(publications).filter_by(route_id=route_id)).one()._asdict()
        connection.execute(insert(resources), [resource | {"id": each} for each in ids])
        connection.execute(insert(publications), [entry | {"route_id": each, "name": each} for each in ids])
    return walks


async def _walk(server, owner, stations, points):
    turns = [6 * n / points for n in range(points)]
    path = [(round(8 + cos(at) / 50 + sin(at * 40) / 900, 7), round(50 + sin(at) / 80, 7)) for at in turns]
    route = await owner.new_route(description=TEXT, path=[path], language="de")
    photo = await files.upload(owner, route, files.encoded(Image.effect_noise((2048, 1536), 24)))
    walk = Shown(route, [], photo, await files.upload(owner, route, files.recording()))
    media = {"photos": [{"sha256": photo}], "recordings": [{"sha256": walk.sound, "transcript": TEXT}]}
    for number, position in enumerate(path[:: points // stations][:stations]):
        fields = {"title": f"Wehr {number}", "text": TEXT, "position": position}
        walk.stations.append(await owner.new_station(route, **fields, **media))
    return await published(server, owner, walk)
