import pytest
from msgspec.structs import replace

from tests.unit.core.examples import MILL, A, B, C, D, refusal
from trailkeep_core.choosing import choose
from trailkeep_core.comparison import compare
from trailkeep_core.content import (
    Photo,
    Recording,
    RouteContent,
    RouteTranslation,
    StationTranslation,
    differing,
)
from trailkeep_core.translations import in_language, is_complete, languages

TURKISH = StationTranslation(
    title="Değirmen", text="Çark büyük. Dere soğuk.", captions={A: "Güney"}, recordings=(Recording(D, "Ses"),)
)
ROUTE = RouteContent(title="Weg", language="de")


def mill(**fields):
    return replace(MILL, translations={"tr": replace(TURKISH, **fields)})


def route(**titles):
    return replace(ROUTE, translations={tag: RouteTranslation(title=title) for tag, title in titles.items()})


def as_suggested(original, mine, current, **choices):
    rows = compare(original, mine, current)
    merged = {row.key: row.merged for row in rows if row.suggested == "edited"}
    return choose(rows, mine, current, {row.key: row.suggested for row in rows} | choices, merged)


def test_each_part_falls_back_by_itself_and_tells_its_language():
    shown = in_language(mill(text=""), "tr")
    assert shown.content == replace(
        MILL, title="Değirmen", photos=(Photo(A, "Güney"), Photo(B)), recordings=TURKISH.recordings
    )
    parts = ("title", "text", A, B, "recordings")
    assert [shown.language_of(part, "de") for part in parts] == ["tr", "de", "tr", "de", "tr"]
    assert in_language(mill(), "ar").content == MILL


def test_visitors_are_offered_only_languages_that_have_something():
    assert languages(route(ar="طريق", pl=""), [MILL, mill()]) == ["de", "ar", "tr"]


@pytest.mark.parametrize("lacking", [{"title": ""}, {"text": ""}, {"captions": {}}, {"recordings": ()}])
def test_a_translation_is_complete_once_it_has_all_that_the_original_has(lacking):
    assert is_complete(mill(), "tr") and not is_complete(mill(**lacking), "tr")


def test_the_normal_form_has_no_empty_translation_and_no_caption_without_its_photo():
    untidy = {
        "tr": replace(TURKISH, captions={C: "Yok", B: " ", A: " Güney"}),
        "ar": StationTranslation(text="\n"),
    }
    assert replace(MILL, translations=untidy).normalised() == mill()
    assert mill().without_files({A, D}).translations == {"tr": replace(TURKISH, captions={}, recordings=())}


@pytest.mark.parametrize(
    ("content", "code"),
    [
        *((route(**{tag: ""}), "language_invalid") for tag in ("", "TR", "pt_BR", "pt-br", "tr\n", "../tr")),
        (replace(ROUTE, language="Deutsch"), "language_invalid"),
        (route(**{f"a{letter}": "" for letter in "abcdefghijklm"}), "too_many_languages"),
        (route(tr="ü" * 201), "title_too_long"),
        (mill(captions={A: "ü" * 100_001}), "text_too_long"),
        (mill(recordings=tuple(Recording(f"{n:064x}") for n in range(198))), "too_many_files"),
    ],
)
def test_translations_past_a_limit_are_refused_with_the_cause(content, code):
    assert refusal(content.normalised().check).code == code


def test_tags_may_name_a_script_a_region_or_a_variant():
    route(**dict.fromkeys(["hsb", "pt-BR", "zh-Hant-TW", "es-419", "de-CH-1901", "de-x-leicht"], "")).check()


def test_work_on_different_languages_and_sentences_merges_with_no_question():
    mine = replace(mill(text="Çark çok büyük. Dere soğuk."), title="Mühle")
    arabic = {"ar": StationTranslation(title="طاحونة", recordings=(Recording(B),))}
    current = mill(text="Çark büyük. Dere derin.", captions={A: "Kuzey"})
    current = replace(current, translations=arabic | current.translations)
    merged = replace(TURKISH, text="Çark çok büyük. Dere derin.", captions={A: "Kuzey"})
    assert as_suggested(mill(), mine, current) == replace(mine, translations=arabic | {"tr": merged})
    assert differing(current, mill()) == ["translations/ar", "translations/tr"]


def test_removing_a_photo_clashes_with_translating_its_caption_which_stays_with_it():
    mine, current = mill().without_files({A}), mill(captions={A: "Kuzey"})
    assert [(row.key, row.suggested) for row in compare(mill(), mine, current)] == [(f"photos/{A}", None)]
    assert as_suggested(mill(), mine, current, **{f"photos/{A}": "current"}) == current
    assert as_suggested(mill(), mine, mill()) == mine


def test_languages_of_a_route_are_added_and_removed_one_by_one():
    current = replace(route(tr="Yol", pl="", ar=""), language="nds")
    chosen = as_suggested(route(tr="Yol", pl=""), route(pl="Droga", fr=""), current)
    assert chosen == replace(route(ar="", fr="", pl="Droga"), language="nds")
    [clash] = compare(route(tr="Yol"), route(), route(tr="Patika"))
    assert (clash.language, clash.suggested) == ("tr", None)
