import json
import re
from importlib.resources import files
from typing import get_args

import pytest

from trailkeep_core.problems import Code

FOLDER = files("trailkeep_core") / "messages"


def catalogue(name, language):
    return json.loads((FOLDER / f"{name}.{language}.json").read_bytes())


def placeholders(name, language):
    return {key: set(re.findall(r"\{(\w+)\}", text)) for key, text in catalogue(name, language).items()}


@pytest.mark.parametrize("name", sorted({file.name.partition(".")[0] for file in FOLDER.iterdir()}))
def test_german_and_english_have_the_same_keys_and_placeholders(name):
    assert placeholders(name, "de") == placeholders(name, "en")


@pytest.mark.parametrize("language", ["de", "en"])
def test_every_problem_has_its_sentence(language):
    assert {code for code, text in catalogue("problems", language).items() if text} == set(get_args(Code))
