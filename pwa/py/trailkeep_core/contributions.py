"""What the public puts on the map: the bodies of the HTTP API, and what is valid.

Clients make the ids. Every write says what shall be, so it can be repeated, and needs no key.
``C`` stands for ``/api/contributions/{id}``.

The same for everyone:
    GET    /api/participation                   -> Participation
    GET    /api/contributions[?walk=name]       -> list[Mark], with an ETag
    GET    /api/contributions.geojson and .csv
    GET    /api/news                            -> list[News]
By who asks, which may be nobody:
    GET    /api/me/contributions                -> Own
    GET    C                                    -> Contribution
    GET    C/photos/{sha256}[?size=small]       -> JPEG
After ``POST /api/session``:
    PUT    /api/contribution_photos/{sha256}    the file's bytes; kept for a day, and shown to nobody
    PUT    C            ContributionWrite       -> Contribution; "files_missing" if the photo has to go first
    DELETE C                                    by its author or staff; the id is then "contribution_removed"
    PUT    C/vote       VoteWrite               -> Contribution
Staff:
    PUT    C/correction ContributionWrite       -> Contribution; keeps its review and votes, and is marked
    PUT    C/review     ReviewWrite             -> Contribution
    PUT    C/response   ResponseWrite           -> Contribution
    PUT    /api/news/{id}  NewsWrite,  DELETE /api/news/{id}
"""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core import limits
from trailkeep_core.content import Sha256, one_line, paragraphs
from trailkeep_core.problems import Problem
from trailkeep_core.shapes import Shape, checked_shape
from trailkeep_core.wire import Answer, Colour, Request

DESCRIPTION_CHARACTERS = 5_000  # Also of a reply, and of news.

Review: TypeAlias = Literal["pending", "approved", "rejected"]
Status: TypeAlias = Literal["open", "considering", "planned", "done", "declined"]
Vote: TypeAlias = Literal[-1, 0, 1]  # Dislike, none, like.


class Category(Answer, frozen=True):
    id: str
    en: str
    de: str
    colour: Colour
    retired: bool = False  # Contributions keep it, but no other can get it.


class Participation(Answer, frozen=True, kw_only=True):
    state: Literal["open", "closed", "off"]  # When closed, contributions can still be read and deleted.
    closes_at: float | None
    votes_need_account: bool
    categories: list[Category]


class Mark(Struct, frozen=True, array_like=True):
    """What the map draws. It travels as an array."""

    id: str
    geometry: Shape
    category: str
    status: Status
    likes: int  # By everyone.
    dislikes: int
    title: str  # For the list beside the map.


class Votes(Answer, frozen=True):
    account_likes: int = 0
    account_dislikes: int = 0
    guest_likes: int = 0
    guest_dislikes: int = 0


class Contribution(Answer, frozen=True, kw_only=True):
    id: str
    revision: int
    geometry: Shape
    category: str
    title: str
    description: str
    name: str  # As the author typed it. It says nothing about who they are.
    photo: str | None
    walk: str | None
    walk_titles: dict[str, str] | None  # In each language of the interface, while the walk is public.
    created_at: float
    review: Review
    reason: str  # Why it was rejected.
    corrected: bool  # By a moderator.
    status: Status
    reply: str
    votes: Votes
    mine: bool
    my_vote: Vote


class Own(Answer, frozen=True, kw_only=True):
    """What the map shows to the caller alone."""

    contributions: list[Contribution]  # Whatever their review, newest first.
    votes: dict[str, Vote]
    has_account: bool
    is_staff: bool
    waiting: list[Mark]  # For staff: everyone's pending ones.


class ContributionWrite(Request, frozen=True, kw_only=True):
    geometry: Shape
    category: str
    title: str
    description: str = ""
    name: str = ""
    photo: Sha256 | None = None  # Of the bytes that were uploaded.
    walk: str | None = None  # The name in a published walk's address.
    revision: int | None = None  # To edit: the one that was loaded. Another is "contribution_changed".
    discard_votes: bool = False  # Without it, a change that would cost votes is "votes_would_be_lost".

    def checked(self) -> "ContributionWrite":
        """In the form that is stored."""
        title, name = checked_title(self.title), one_line(self.name)
        if not self.category:
            raise Problem("category_invalid")
        if len(name) > limits.NAME_CHARACTERS:
            raise Problem("name_invalid", limit=limits.NAME_CHARACTERS)
        return replace(
            self,
            geometry=checked_shape(self.geometry),
            title=title,
            description=checked_text(self.description),
            name=name,
            walk=one_line(self.walk or "") or None,
        )


class VoteWrite(Request, frozen=True):
    vote: Vote  # What shall count. To take a vote back, send 0.


class ReviewWrite(Request, frozen=True):
    review: Literal["approved", "rejected"]
    revision: int  # The one that the moderator saw.
    reason: str = ""  # Needed to reject.


class ResponseWrite(Request, frozen=True):
    status: Status
    reply: str = ""


class News(Answer, frozen=True):
    id: str
    title: str
    text: str
    created_at: float


class NewsWrite(Request, frozen=True):
    title: str
    text: str = ""


def checked_title(typed: str) -> str:
    title = one_line(typed)
    if not title:
        raise Problem("title_missing")
    if len(title) > limits.TITLE_CHARACTERS:
        raise Problem("title_too_long", limit=limits.TITLE_CHARACTERS)
    return title


def checked_text(typed: str) -> str:
    text = paragraphs(typed)
    if len(text) > DESCRIPTION_CHARACTERS:
        raise Problem("text_too_long", limit=DESCRIPTION_CHARACTERS)
    return text
