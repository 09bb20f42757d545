"""Walk mode's decisions, under Node. Places are in metres east and north of a start."""

import json
import subprocess
from functools import cache
from pathlib import Path
from random import Random
from urllib.parse import quote

from tests.tracks import moved, noisy, paced
from tools.building.paths import ROOT

START = (8.0, 50.0)
LINE = [(0, 0), (150, 0), (300, 40), (450, 0), (600, 0)]
LOOP = [(0, 0), (200, 0), (300, 150), (200, 300), (0, 300), (-100, 150), (-12, 5)]
EIGHT = [(-200, 0), (0, 0), (200, 0), (200, 200), (0, 200), (0, 10), (0, -200)]


@cache
def module():
    """As an address that Node can import, which knows no TypeScript before version 22."""
    source = (ROOT / "pwa/src/public/walking/deciding.ts").read_text()
    strip = """import("vite")
        .then((vite) => vite.transformWithOxc(process.argv[1], "deciding.ts"))
        .then(({ code }) => console.log(code))"""
    return "data:text/javascript," + quote(subprocess.check_output(["node", "-e", strip, source], cwd=ROOT))


def decide(walks):
    command = ["node", Path(__file__).with_name("decide_walks.mjs"), module()]
    done = subprocess.run(command, input=json.dumps(walks), stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def walked(stations, way=None, radius=25, start=START):
    """Six walks with different noise."""
    places = [{"position": moved(start, *station), "radius_m": radius} for station in stations]
    way = way or stations
    track = [moved(start, *point) for point in [way[0]] * 10 + paced(way, 1.4) + [way[-1]] * 10]
    positions = [place["position"] for place in places]
    return decide([{"places": places, "fixes": noisy(track, positions, Random(seed))} for seed in range(6)])


def orders(walks, key="played"):
    return {tuple(walk[key]) for walk in walks}


def test_each_station_plays_once_despite_strays_and_vague_fixes_also_across_the_date_line():
    assert orders(walked(LINE, start=(179.997, -17))) == {(0, 1, 2, 3, 4)}


def test_lingering_on_the_edge_and_coming_back_plays_nothing_again():
    way = [(0, 0), *[(125, 0), (115, 0)] * 10, (150, 0), (0, 0), (150, 0)]
    assert orders(walked(LINE, way)) == {(0, 1)}


def test_a_station_that_is_passed_at_a_distance_stays_silent():
    assert orders(walked(LINE, [(0, 0), (150, 60), (300, 40)])) == {(0, 2)}


def test_a_radius_smaller_than_the_jitter_is_still_reached():
    assert orders(walked(LINE, radius=5)) == {(0, 1, 2, 3, 4)}


def test_overlapping_stations_play_in_their_order_whichever_way_they_are_walked():
    stations = [(0, 0), (150, 0), (300, 0), (300, 0), (450, 0), (600, 0)]
    assert orders(walked(stations)) == {(0, 1, 2, 3, 4, 5)}
    assert orders(walked(stations, stations[::-1])) == {(5, 4, 3, 2, 1, 0)}


def test_walking_backwards_leads_backwards():
    assert orders(walked(LINE, LINE[::-1]), "next") == {(3, 2, 1, 0, None)}


def test_a_loop_keeps_its_last_station_for_the_return():
    from_behind = [(-80, 0), *LOOP]
    back_for_a_coat = [*LOOP[:2], *LOOP]
    for way in (from_behind, back_for_a_coat):
        assert orders(walked(LOOP, way)) == {(0, 1, 2, 3, 4, 5, 6)}


def test_a_loop_can_be_walked_backwards_or_joined_halfway():
    backwards = walked(LOOP, [LOOP[0], *LOOP[::-1], LOOP[-1]])
    assert orders(backwards) == {(0, 5, 4, 3, 2, 1, 6)}
    assert orders(backwards, "next") == {(1, 4, 3, 2, 1, 6, None)}
    assert orders(walked(LOOP, LOOP[3:] + LOOP[:3])) == {(3, 4, 5, 6, 0, 1, 2)}


def test_a_crossing_plays_one_station_on_each_pass():
    assert orders(walked(EIGHT)) == {(0, 1, 2, 3, 4, 5, 6)}
    assert orders(walked(EIGHT, EIGHT[::-1])) == {(6, 5, 4, 3, 2, 1, 0)}


def test_an_unplaced_station_of_a_preview_waits_to_be_chosen():
    places = [{"position": None, "radius_m": 25}, {"position": START, "radius_m": 25}]
    [walk] = decide([{"places": places, "fixes": [{"position": START, "accuracy": 5}] * 5}])
    assert walk == {"played": [1], "next": [0]}
