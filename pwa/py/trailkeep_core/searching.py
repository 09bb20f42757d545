"""What counts as a match, on the server and on the device alike."""

from unicodedata import combining, normalize

QUERY_CHARACTERS = 200


def folded(text: str) -> str:
    """Without case, accents and extra spaces, so that "muhle" finds "Mühle"."""
    plain = normalize("NFKD", text.casefold())
    for accent in filter(
        combining, set(plain)
    ):  # A step for each letter would slow the search of long texts.
        plain = plain.replace(accent, "")
    return " ".join(plain.split())


def terms(query: str) -> list[str]:
    """Something matches if its folded text holds them all. The longest is first, as it rules out most."""
    return sorted(folded(query[:QUERY_CHARACTERS]).split(), key=len, reverse=True)
