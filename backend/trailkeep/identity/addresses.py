"""Mail addresses. Each has one spelling, so that it has one account."""

import re
from contextlib import suppress

import idna

from trailkeep_core.problems import Problem

LENGTH = 254
_WORD = r"[a-z0-9#$&'*+/=^_`{|}~-]+"
_LABEL = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
_ADDRESS = re.compile(rf"{_WORD}(?:\.{_WORD})*@{_LABEL}(?:\.{_LABEL})+")


def normalised(typed: str) -> str:
    typed = typed.strip()
    if len(typed) <= LENGTH:
        # As it is copied from a mail program or a web page.
        bare = re.sub(r"^[^<>]*<(.*)>$|^mailto:", r"\1", typed.lower())
        name, _, domain = bare.rpartition("@")
        with suppress(UnicodeError):
            # Python's own codec would make strasse.de of straße.de, which can belong to someone else.
            if _ADDRESS.fullmatch(address := f"{name}@{idna.encode(domain, uts46=True).decode()}"):
                return address
    raise Problem("email_invalid", value=typed[:80])


def hint(address: str) -> str:
    name, _, domain = address.partition("@")
    return f"{name[: min(3, len(name) // 2)]}…@{domain}"
