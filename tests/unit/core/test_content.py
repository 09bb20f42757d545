import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json
from msgspec.structs import replace

from tests.unit.core.examples import MILL, A, B, C, D, quick, refusal, stations
from trailkeep_core.content import (
    Photo,
    Recording,
    RouteContent,
    StationContent,
    StationTranslation,
    fingerprint,
    paragraphs,
)

EDITS = [
    ("title", "Alte Muhle 🌾"),
    ("rank", "j"),
    ("text", ""),
    ("position", None),
    ("position", (50.25, 8.5)),
    ("position", (8.5000001, 50.25)),
    ("radius_m", 25.1),
    ("photos", MILL.photos[::-1]),
    ("photos", (Photo(A, "Nordseite"), Photo(B))),
    ("photos", (Photo(D, "Südseite"), Photo(B))),
    ("recordings", (Recording(C, "Es klappert"),)),
    ("recordings", (Recording(D, "Es klappert 🎵"),)),
    ("translations", {"tr": StationTranslation(title="Değirmen")}),
    ("translations", {"az": StationTranslation(title="Değirmen")}),
    ("translations", {"tr": StationTranslation(text="Değirmen")}),
    ("translations", {"tr": StationTranslation(captions={A: "Değirmen"})}),
    ("translations", {"tr": StationTranslation(recordings=(Recording(D),))}),
]


def test_every_field_counts_in_the_fingerprint():
    assert {field for field, _ in EDITS} == set(StationContent.__struct_fields__)
    edited = [replace(MILL, **{field: value}).normalised() for field, value in EDITS]
    assert len({fingerprint(station) for station in [MILL, *edited]}) == len(EDITS) + 1


def test_words_that_move_to_the_next_field_change_the_fingerprint():
    assert fingerprint(replace(MILL, title="ab", text="c")) != fingerprint(
        replace(MILL, title="a", text="bc")
    )


def test_spellings_of_the_same_content_share_a_fingerprint():
    tidy = replace(MILL, text="Rad\n\nBach", position=(0.0, 50.0))
    untidy = replace(
        MILL,
        title=" Alte \n Mühle\t🌾",
        text="Rad\r\n\rBach\x00 \n",
        position=(-0.00000001, 50),
        radius_m=25,
        photos=(Photo(A, " Südseite "), Photo(B), Photo(A, "noch einmal")),
    )
    assert fingerprint(untidy.normalised()) == fingerprint(tidy)


@quick
@given(stations(st.text("aü🌾 \t\r\n\v\x00\x1c\x85\xa0", max_size=8)))
def test_normalised_content_survives_the_wire_and_normalising_again(station):
    normal = station.normalised()
    again = json.decode(json.encode(normal), type=StationContent).normalised()
    assert (again, fingerprint(again)) == (normal, fingerprint(normal))


def test_line_breaks_pasted_from_a_word_processor_still_part_words():
    assert paragraphs("Mühle\vBach\fSteg") == "Mühle\nBach\nSteg"


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"title": " \n"}, "title_missing"),
        ({"title": "ü" * 201}, "title_too_long"),
        ({"text": "ü" * 100_001}, "text_too_long"),
        ({"photos": (Photo(A, "ü" * 100_001),)}, "text_too_long"),
        ({"position": (8.5, 90.1)}, "position_invalid"),
        ({"position": (float("nan"), 0)}, "position_invalid"),
        ({"radius_m": 4.9}, "radius_invalid"),
        ({"rank": "i0"}, "rank_invalid"),
        ({"photos": tuple(Photo(f"{n:064x}") for n in range(200))}, "too_many_files"),
    ],
)
def test_content_past_a_limit_is_refused_with_its_cause(fields, code):
    assert refusal(replace(MILL, **fields).normalised().check).code == code


def test_limits_count_characters_and_not_bytes():
    RouteContent(title="🌾" * 200, description="🌾" * 100_000).check()
    assert refusal(RouteContent(title="🌾" * 201).check).facts == {"limit": 200}
