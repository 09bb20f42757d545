import pytest
from hypothesis import given
from msgspec.structs import replace

from tests.unit.core.examples import MILL, A, B, C, D, quick, refusal, stations
from trailkeep_core.choosing import choose, gives_up_mine
from trailkeep_core.comparison import compare
from trailkeep_core.content import Photo, Recording, RouteContent, StationContent
from trailkeep_core.geometry import PathSummary

normal = stations().map(StationContent.normalised)


def suggestions(rows):
    return {row.key: row.suggested for row in rows}


def as_suggested(original, mine, current, choices=None):
    rows = compare(original, mine, current)
    texts = {row.key: row.merged for row in rows if row.suggested == "edited"}
    return choose(rows, mine, current, suggestions(rows) | (choices or {}), texts)


def showing(*hashes):
    return replace(MILL, photos=tuple(map(Photo, hashes)))


@quick
@given(normal, normal, normal)
def test_choosing_all_of_one_side_gives_that_side(original, mine, current):
    rows = compare(original, mine, current)
    for side, content in (("mine", mine), ("current", current)):
        assert choose(rows, mine, current, {row.key: side for row in rows}, {}) == content
    assert not gives_up_mine(rows, {row.key: "mine" for row in rows})


@quick
@given(normal, normal)
def test_the_suggestions_follow_the_only_side_that_changed(original, changed):
    assert as_suggested(original, changed, original) == changed
    assert as_suggested(original, original, changed) == changed
    assert as_suggested(original, changed, changed) == changed


def test_only_changed_fields_have_rows_and_a_clash_has_no_suggestion():
    mine, current = replace(MILL, title="Säge", radius_m=40.0), replace(MILL, title="Öl", rank="k")
    rows = compare(MILL, mine, current)
    assert suggestions(rows) == {"title": None, "radius_m": "mine", "rank": "current"}
    assert (rows[0].original, rows[0].mine, rows[0].current) == (MILL.title, "Säge", "Öl")
    assert refusal(as_suggested, MILL, mine, current).code == "choice_missing"


def test_text_that_both_changed_in_different_places_is_offered_merged():
    mine = replace(MILL, text=MILL.text.replace("groß", "grün"))
    current = replace(MILL, text=MILL.text + " 🐈")
    assert as_suggested(MILL, mine, current).text == "Das Rad ist grün. Der Müller wohnt nebenan. 🐈"


def test_only_text_can_be_edited_and_it_needs_the_words():
    mine, current = replace(MILL, title="Säge", radius_m=40.0), replace(MILL, title="Öl")
    rows, choices = compare(MILL, mine, current), {"title": "edited", "radius_m": "mine"}
    assert choose(rows, mine, current, choices, {"title": " Öl und\nSäge"}).title == "Öl und Säge"
    assert refusal(choose, rows, mine, current, choices, {}).code == "choice_missing"
    edited_number = {"title": "mine", "radius_m": "edited"}
    assert refusal(choose, rows, mine, current, edited_number, {"radius_m": "7"}).code == "choice_missing"


def test_positions_show_how_far_they_moved():
    [row] = compare(MILL, replace(MILL, position=(8.5, 50.251)), replace(MILL, position=None))
    assert row.mine_moved_m == pytest.approx(111.2, abs=0.1)
    assert (row.current_moved_m, row.apart_m, row.suggested) == (None, None, None)


def test_other_bytes_count_although_words_and_number_of_files_are_the_same():
    current = replace(MILL, recordings=(Recording(D, "Es klappert 🎵"),))
    assert suggestions(compare(MILL, MILL, current)) == {f"recordings/{sha}": "current" for sha in (C, D)}


def test_each_file_is_chosen_by_itself():
    sides = showing(A, B), showing(A, B, C), showing(D, B)
    assert as_suggested(*sides) == showing(D, B, C)
    assert as_suggested(*sides, {f"photos/{A}": "mine", f"photos/{C}": "current"}) == showing(D, A, B)


def test_removing_a_file_clashes_with_a_change_to_its_caption():
    mine, current = showing(B), replace(MILL, photos=(Photo(A, "Südseite im März"), Photo(B)))
    assert suggestions(compare(MILL, mine, current)) == {f"photos/{A}": None}
    assert as_suggested(MILL, mine, current, {f"photos/{A}": "current"}) == current


def test_one_sides_new_order_combines_with_the_others_new_file():
    assert as_suggested(showing(A, B, C), showing(A, D, B, C), showing(C, B, A)) == showing(C, B, A, D)


def test_two_new_orders_clash():
    assert suggestions(compare(showing(A, B, C), showing(B, A, C), showing(A, C, B))) == {"photos": None}


def test_a_new_path_combines_with_a_new_description():
    route, path = RouteContent(title="Mühlenweg"), PathSummary(A, 2, 10.0)
    chosen = as_suggested(route, replace(route, path=path), replace(route, description="Schön 🌾"))
    assert chosen == replace(route, path=path, description="Schön 🌾")


def test_mine_is_given_up_only_where_i_changed_something():
    rows = compare(MILL, replace(MILL, title="Säge"), replace(MILL, rank="k"))
    assert not gives_up_mine(rows, {"title": "mine", "rank": "current"})
    assert gives_up_mine(rows, {"title": "current", "rank": "current"})
