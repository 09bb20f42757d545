"""The server's own words, from the catalogues that it shares with the app."""

import re
from functools import cache
from importlib.resources import files

from msgspec import json

from trailkeep_core.wire import Language

_PREFERENCE = re.compile(r"(?:^|,) *(en|de)(?:-[\w-]*)? *(?:; *q=([01](?:\.\d*)?))? *(?=,|$)")


@cache
def catalogue(name: str, language: Language) -> dict[str, str]:
    """A catalogue can have parts, as "pages" has "pages_walks"."""
    messages: dict[str, str] = {}
    for path in (files("trailkeep_core") / "messages").iterdir():
        if re.fullmatch(rf"{name}(_\w+)?\.{language}\.json", path.name):
            messages |= json.decode(path.read_bytes(), type=dict[str, str])
    return messages


def preferred_language(accept_language: str) -> Language:
    wishes = [(float(weight or 1), tag) for tag, weight in _PREFERENCE.findall(accept_language.lower())]
    weight, tag = max(wishes, key=lambda wish: wish[0], default=(0, "en"))
    return "de" if weight and tag == "de" else "en"
