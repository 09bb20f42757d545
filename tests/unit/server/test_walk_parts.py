import asyncio
from math import cos, dist, sin

import pytest

from tests.unit.server import files
from trailkeep.media import sound
from trailkeep.walks import languages
from trailkeep.walks.memo import Memo
from trailkeep.walks.shapes import Pin, Words
from trailkeep.walks.sketching import HEIGHT, WIDTH, sketch
from trailkeep.walks.thinning import thinned


def pins(*positions):
    return [Pin("", n, Words("", "de", "ltr"), position) for n, position in enumerate(positions, 1)]


def test_thinning_keeps_gaps_ends_and_the_corners_of_a_sparse_stretch():
    circle = [(cos(n / 5000), sin(n / 5000), 300) for n in range(30_000)]
    drawn = [(2, 0), (3, 0), (3, 1), (2, 1)]
    round_, corners = thinned([circle, drawn], 200)
    assert 100 < len(round_) + len(corners) <= 200
    assert (round_[0], round_[-1], corners) == (circle[0][:2], circle[-1][:2], drawn)


def test_of_very_many_segments_the_longest_stay():
    path = [[(n, 0), (n, 1 if n == 700 else 0.1)] for n in range(1000)]
    kept = thinned(path, 100)
    assert sum(map(len, kept)) <= 100
    assert path[700] in kept


@pytest.mark.parametrize("positions", [[(8, 50)], [(179.999, -16), (-179.999, -16)], [(0, 90), (90, -90)]])
def test_a_sketch_holds_its_stations_anywhere_on_earth(positions):
    marks = sketch([], pins(*positions, None)).marks
    assert [0 < x < WIDTH and 0 < y < HEIGHT for _, x, y in marks] == [True] * len(positions)
    assert [x for _, x, _ in marks] == sorted(x for _, x, _ in marks)


def test_a_sketchs_scale_is_true_in_both_directions():
    drawn = sketch([], pins((8, 60), (8, 60.009), (8.018, 60)))  # A kilometre north, and one east.
    corner, north, east = [(x, y) for _, x, y in drawn.marks]
    for end in (north, east):
        assert dist(corner, end) / drawn.scale_width * drawn.scale_m == pytest.approx(1000, rel=0.02)
    assert north[1] < corner[1]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("pt-BR", "pt-BR"),
        ("pt-AO", "pt"),
        ("zh-Hant-TW", "zh-Hant"),
        ("it, zh;q=0.1", "zh-Hans"),
        ("*", "de"),
    ],
)
def test_the_nearest_language_is_chosen(header, expected):
    assert (
        languages.best(languages.wishes("", header), ("de", "pt", "pt-BR", "zh-Hans", "zh-Hant")) == expected
    )


def test_a_language_that_nobody_knows_goes_by_its_tag():
    assert (languages.own_name("qqq"), languages.direction("qqq")) == ("qqq", "auto")
    assert languages.own_name("de-x-leicht") == "Deutsch (de-x-leicht)"


def test_a_recording_that_does_not_say_how_long_it_is_is_measured(tmp_path):
    (tmp_path / "take").write_bytes(files.recording("webm", "libopus", live="1"))
    assert sound.seconds(tmp_path / "take") == pytest.approx(2, abs=0.1)


@pytest.mark.anyio
async def test_a_memo_makes_a_thing_once_and_drops_what_was_unused_for_longest():
    memo, made = Memo(25_000, len), []

    async def get(key):
        async def make():
            made.append(key)
            await asyncio.sleep(0)
            return key * 10_000

        return await memo.get(key, make)

    await asyncio.gather(get("a"), get("a"))
    for key in "bacab":
        assert await get(key) == key * 10_000
    assert made == ["a", "b", "c", "b"]
