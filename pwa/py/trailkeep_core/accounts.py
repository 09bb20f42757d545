"""The bodies of the HTTP API for signing in, and for looking after an account."""

from typing import Literal, TypeAlias

from msgspec import field

from trailkeep_core.sharing import Kind, SharedRole
from trailkeep_core.wire import Answer, Language, Me, Person, Request

Purpose: TypeAlias = Literal["sign_in", "invitation", "set_up"]

PASSWORD_CHARACTERS = (10, 200)


class MailRequest(Request, frozen=True):
    email: str
    return_to: str | None = None  # A path on this site. Anything else becomes "/".
    language: Language | None = None  # By default from Accept-Language.


class MailSent(Answer, frozen=True):
    minutes: int  # How long the link and the code last.


class TokenWrite(Request, frozen=True):
    token: str


class TicketInfo(Answer, frozen=True, kw_only=True):
    """What a link would do."""

    purpose: Purpose
    email: str  # Empty for the link that makes the first admin.
    # "signs_in" as that address, "joins" as whoever the caller is, or "needs_sign_in" as that address first.
    effect: Literal["signs_in", "joins", "needs_sign_in"]
    title: str | None = None  # These three are for an invitation.
    inviter: str | None = None
    role: SharedRole | None = None


class Proof(Request, frozen=True):
    """Either the link's token, or the address with its six-digit code."""

    token: str | None = None
    email: str | None = None
    code: str | None = None
    invitation_code: str | None = None


class PasswordProof(Request, frozen=True):
    email: str
    password: str


class RecoveryProof(Request, frozen=True):
    key: str


class SetUpWrite(Request, frozen=True):
    token: str
    email: str
    name: str
    password: str | None = None  # Needed if the server sends no mail.


class SignedIn(Answer, frozen=True):
    me: Me
    return_to: str = "/"
    resource_id: str | None = None  # What an invitation was for.
    is_new: bool = False  # This made the account.


class Session(Answer, frozen=True):
    id: str
    browser: str  # Empty if it is not known, as is the system.
    system: str
    created_at: float
    used_at: float  # To the day.
    current: bool


class PasswordWrite(Request, frozen=True):
    password: str
    current: str | None = None  # Needed to replace one, except within 15 minutes of signing in.


class RecoveryKey(Answer, frozen=True):
    key: str
    url: str
    qr: str  # The URL, as the data: address of a picture.


class Holding(Answer, frozen=True):
    """Something that a person owns, and who could take it over."""

    id: str
    kind: Kind
    title: str
    others: int  # How many other people have access.
    editors: list[Person]


class Farewell(Request, frozen=True):
    heirs: dict[str, str] = field(
        default_factory=dict
    )  # By resource, the editor who gets it. Everything else is deleted.
