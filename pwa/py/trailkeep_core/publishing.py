"""The bodies of the HTTP API for publishing."""

from trailkeep_core.content import paragraphs
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Answer, Request

CREDIT_CHARACTERS = 200
REASON_CHARACTERS = 2_000


class Submission(Request, frozen=True, kw_only=True):
    credit: str  # The only name that the public sees. It may be empty.
    allow_copies: bool = True
    has_rights: bool  # To all texts, photos and recordings.
    has_consent: bool  # Of everyone who can be seen or heard.
    version: int | None = None  # The route's version that the owner looked at. A later one is refused.


class CopiesWrite(Request, frozen=True):
    allow_copies: bool


class Copied(Answer, frozen=True):
    route_id: str


def checked_reason(typed: str) -> str:
    reason = paragraphs(typed)
    if not 0 < len(reason) <= REASON_CHARACTERS:
        raise Problem("reason_invalid", limit=REASON_CHARACTERS)
    return reason
