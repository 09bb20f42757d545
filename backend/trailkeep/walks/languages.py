"""Which language a visitor gets, and what it calls itself."""

from contextlib import suppress
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from trailkeep.wording import accepted_languages


def wishes(chosen: str, accept_language: str) -> tuple[str, ...]:
    """In lower case, the dearest first."""
    accepted = accepted_languages(accept_language)
    return (chosen.lower(), *accepted) if chosen else accepted


@lru_cache(4096)
def best(wished: tuple[str, ...], offered: tuple[str, ...]) -> str:
    """Someone who wishes for de-AT takes de or de-CH before their next wish. Failing all, the first offer."""
    for wish in wished:
        kin = [tag for tag in offered if tag.partition("-")[0] == wish.partition("-")[0]]
        if kin:
            begun = [tag for tag in kin if f"{wish}-".startswith(f"{tag.lower()}-")]
            return max(begun, key=len, default=kin[0])
    return offered[0]


@lru_cache(1024)
def own_name(tag: str) -> str:
    locale = _locale(tag)
    name = (locale and locale.display_name) or tag
    return f"{name} ({tag})" if locale and "-x-" in tag else name


@lru_cache(1024)
def direction(tag: str) -> str:
    locale = _locale(tag)
    return locale.text_direction if locale else "auto"


def _locale(tag: str) -> Locale | None:
    for spelling in (tag.partition("-x-")[0], tag.partition("-")[0]):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(spelling, sep="-")
    return None
