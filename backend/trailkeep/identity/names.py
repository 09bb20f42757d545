"""Friendly names for guests."""

import random

from trailkeep_core.wire import Language

# The German animals are all masculine, so that every adjective fits every one of them.
_WORDS = {
    "en": (
        "Brave Bright Calm Cheerful Clever Curious Eager Friendly Gentle Jolly Lively Lucky "
        "Nimble Quiet Swift Wise",
        "Badger Beaver Falcon Finch Fox Frog Hare Hedgehog Heron Ibex Lynx Marmot Otter Owl Robin Squirrel",
    ),
    "de": (
        "Flinker Freundlicher Fröhlicher Heiterer Kluger Leiser Lustiger Munterer Mutiger Neugieriger "
        "Pfiffiger Sanfter Schlauer Tapferer Wacher Weiser",
        "Biber Dachs Falke Fink Frosch Fuchs Hase Hirsch Igel Kauz Luchs Otter Reiher Specht Uhu Storch",
    ),
}


def friendly_name(language: Language) -> str:
    return " ".join(random.choice(words.split()) for words in _WORDS[language])
