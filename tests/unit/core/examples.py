"""Example content, and strategies for more."""

from hashlib import sha256

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from trailkeep_core.content import Photo, Recording, StationContent, StationTranslation
from trailkeep_core.problems import Problem

quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)

A, B, C, D = HASHES = [sha256(bytes([number])).hexdigest() for number in range(4)]
MILL = StationContent(
    title="Alte Mühle 🌾",
    rank="i",
    text="Das Rad ist groß. Der Müller wohnt nebenan.",
    position=(8.5, 50.25),
    photos=(Photo(A, "Südseite"), Photo(B)),
    recordings=(Recording(C, "Es klappert 🎵"),),
)

# Few words, so that generated texts have something in common.
prose = st.lists(st.sampled_from(["Mühle", "Bach.", "🌾", "groß", " ", " ", "\n\n"]), max_size=14).map(
    "".join
)


def stations(texts=prose):
    def files(kind):
        return st.lists(st.builds(kind, st.sampled_from(HASHES), texts), max_size=4).map(tuple)

    captions = st.dictionaries(st.sampled_from(HASHES), texts, max_size=2)
    translation = st.builds(
        StationTranslation, title=texts, text=texts, captions=captions, recordings=files(Recording)
    )
    return st.builds(
        StationContent,
        title=texts,
        rank=st.sampled_from(["a", "i"]),
        text=texts,
        position=st.none() | st.tuples(st.floats(-180, 180), st.floats(-90, 90)),
        radius_m=st.floats(5, 1000),
        photos=files(Photo),
        recordings=files(Recording),
        translations=st.dictionaries(st.sampled_from(["tr", "ar"]), translation, max_size=2),
    )


def refusal(function, *arguments):
    with pytest.raises(Problem) as raised:
        function(*arguments)
    return raised.value.details
