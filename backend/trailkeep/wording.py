"""The server's own words, from the catalogues that it shares with the app."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from msgspec import json

from trailkeep_core.wire import Language

LANGUAGE_TAG = re.compile("[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8}){0,8}")
_WISH = re.compile(rf"(?:^|,) *({LANGUAGE_TAG.pattern}) *(?:; *q=([01](?:\.\d*)?))? *(?=,|$)")
_HEADER_CHARACTERS = 300


@cache
def catalogue(name: str, language: Language) -> dict[str, str]:
    """A catalogue can have parts, as "pages" has "pages_walks"."""
    messages: dict[str, str] = {}
    for path in (files("trailkeep_core") / "messages").iterdir():
        if re.fullmatch(rf"{name}(_\w+)?\.{language}\.json", path.name):
            messages |= json.decode(path.read_bytes(), type=dict[str, str])
    return messages


def accepted_languages(accept_language: str) -> tuple[str, ...]:
    """In lower case, the dearest first."""
    return _accepted(accept_language[:_HEADER_CHARACTERS])


def preferred_language(accept_language: str) -> Language:
    wished = (tag.partition("-")[0] for tag in accepted_languages(accept_language))
    return "de" if next((tag for tag in wished if tag in ("en", "de")), None) == "de" else "en"


@lru_cache(1024)
def _accepted(header: str) -> tuple[str, ...]:
    weighed = [(float(weight or 1), tag) for tag, weight in _WISH.findall(header.lower())]
    return tuple(tag for weight, tag in sorted(weighed, key=lambda wish: -wish[0]) if weight)
