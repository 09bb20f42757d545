"""A published walk along a track, and a visitor who walks it."""

import re
import wave
from io import BytesIO
from math import cos, radians, sin
from random import Random
from uuid import uuid4

import httpx
from playwright.sync_api import expect

from tests.e2e.people import Person
from tests.tracks import METRES_PER_DEGREE, moved, noisy, paced
from tests.unit.server import files
from tests.unit.server.publishing import SUBMISSION
from trailkeep_core.formats.gpx import read_gpx

STEP_M, STEPS = 8, 100
MARKUP = "<img src=x> & Söhne"
NEW = {"If-None-Match": "*"}
# Notes each sound that starts, each position that the page is told of, and a wish to keep the screen on.
LISTENING = """
window.started = [];
if (navigator.wakeLock) navigator.wakeLock.request = async (kind) => void (window.awake = kind);
addEventListener("loadedmetadata", ({ target }) => started.push(target.src.match(/[0-9a-f]{64}/)[0]), true);
const watch = navigator.geolocation.watchPosition.bind(navigator.geolocation);
navigator.geolocation.watchPosition = (told, ...rest) =>
    watch((fix) => (told(fix), (window.latitude = fix.coords.latitude), window.onfix?.()), ...rest);
"""
TOLD = """(wanted) => new Promise((resolve) => {
    (window.onfix = () => Math.abs(window.latitude - wanted) < 1e-9 && resolve())();
    setTimeout(resolve, 20_000);
})"""


def track():
    """800 m of a real hike if there are samples, else of a bend of our own."""
    start, corners = (8.0, 50.0), [(n * 20, 150 * sin(n / 10)) for n in range(50)]
    for path in files.samples("routes"):
        if path.name == "garmin-connect-hike.gpx":
            hike = read_gpx(path.read_bytes()).path[0]
            start = lon, lat = hike[0][:2]
            east = METRES_PER_DEGREE * cos(radians(lat))
            corners = [((point[0] - lon) * east, (point[1] - lat) * METRES_PER_DEGREE) for point in hike]
    return [moved(start, *point) for point in paced(corners, STEP_M)[: STEPS + 1]]


def sound(seed, seconds=0.2):
    with wave.open(file := BytesIO(), "wb") as output:
        output.setparams((1, 2, 8000, 0, "NONE", ""))
        output.writeframes(Random(seed).randbytes(round(seconds * 8000) * 2))
    return file.getvalue()


class Town:
    """Its admin has published five stations. The second has two recordings, and the last has none."""

    def __init__(self, server, way, seconds=0.2):
        token = server.set_up_token()
        self.admin = httpx.Client(base_url=server.url, trust_env=False, timeout=60)
        account = {"token": token, "email": "ada@example.org", "name": "Ada", "password": "Löwenzahn 12"}
        self.send("POST", "/api/auth/set_up", json=account)
        self.route_id = str(uuid4())
        self.route = f"/api/routes/{self.route_id}"
        self.send("PUT", self.route, json={"title": "Am Bach", "path": [way]}, headers=NEW)
        self.positions = way[:: STEPS // 4]
        self.sounds = [
            [self.upload(sound(n, seconds)) for n in seeds] for seeds in ([0], [1, 2], [3], [4], [])
        ]
        self.photo = self.upload(files.photo(edge=600))
        for number, (position, sounds) in enumerate(zip(self.positions, self.sounds, strict=True), 1):
            self.add(f"Halt {number} {MARKUP}", position, sounds)
        self.publish()
        self.base = "/walks/" + self.send("GET", self.route).json()["publication"]["name"]
        self.signs = [
            station["address"] for station in self.send("GET", f"{self.base}/walk.json").json()["stations"]
        ]

    def send(self, method, path, **request):
        answer = self.admin.request(method, path, **request)
        assert not answer.is_error, answer.text
        return answer

    def upload(self, data):
        self.send("POST", f"{self.route}/media", content=data, headers=files.announcing(data))
        return files.digest(data)

    def add(self, title, position, sounds):
        station = {"title": title, "text": f"Über {title}", "position": position, "radius_m": 35}
        media = {"recordings": [{"sha256": each} for each in sounds], "photos": [{"sha256": self.photo}]}
        self.send("PUT", f"{self.route}/stations/{uuid4()}", json=station | media, headers=NEW)

    def publish(self):
        self.send("PUT", f"{self.route}/submission", json=SUBMISSION)
        edition = re.search("/moderation/editions/[0-9a-f-]{36}", self.send("GET", "/moderation").text)[0]
        self.send("POST", f"{edition}/approval")


class Walker(Person):
    """Never opens the app."""

    def start(self, fragment=""):
        self.launch()
        self.context.add_init_script(LISTENING)
        self.context.on("request", lambda request: self.asked.append(request.url))
        self.page.on("dialog", lambda question: question.accept())
        self.asked = []

    def visit(self, path):
        return self.page.goto(self.link.url + path)

    def stand_at(self, position, accuracy=8):
        self.context.set_geolocation(
            {"longitude": position[0], "latitude": position[1], "accuracy": accuracy}
        )

    def walk(self, way, stations, seed):
        for fix in noisy(way, stations, Random(seed)):
            self.stand_at(**fix)
            self.page.evaluate(TOLD, fix["position"][1])

    def is_at(self, number):
        expect(self.page.get_by_role("article").get_by_role("heading")).to_have_text(
            f"Halt {number} {MARKUP}"
        )

    def heard(self):
        return self.page.evaluate("started")

    def saved(self):
        return self.page.evaluate("""async () => {
            const names = (await caches.keys()).filter((name) => name.startsWith("walk:"));
            const kept = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
            return kept.flat().map(({ url }) => url).join(" ");
        }""")

    def save(self):
        self.press("Save this walk")
        self.sees(re.compile(r"It takes about [\d.]+ MB"))
        self.press("Save now")
