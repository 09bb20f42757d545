"""The bodies of the HTTP API for sharing, teams, search and the trash."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, UnsetType

from trailkeep_core.wire import Answer, Language, Person, Request, Role

Kind: TypeAlias = Literal["route"]
SharedRole: TypeAlias = Literal["viewer", "editor"]
Source: TypeAlias = Literal["code", "viewer_link", "editor_link", "invitation", "direct", "handover", "team"]


class Colleague(Person, frozen=True):
    """An account that the caller is allowed to find."""

    hint: str  # The start and the domain of their mail address, which tells namesakes apart.


class Holder(Person, frozen=True):
    role: Role
    sources: list[Source]
    own_role: SharedRole | None  # What was given to this very person, and so can be changed for them alone.


class Link(Answer, frozen=True):
    role: SharedRole
    url: str | None  # None if the server has lost its key. The link still works, but cannot be shown again.
    ends_at: float | None


class Invitation(Answer, frozen=True):
    id: str
    email: str
    role: SharedRole
    ends_at: float


class TeamShare(Answer, frozen=True):
    id: str
    name: str
    members: int
    role: SharedRole


class Sharing(Answer, frozen=True):
    people: list[Holder]  # Everyone with access, except the owner.
    teams: list[TeamShare]
    links: list[Link]
    invitations: list[Invitation]  # Those that wait for an answer.
    heir: Person | None  # Has been offered the ownership.
    unsent: dict[str, int]  # By person, the unsent changes that their devices last reported.
    now: float


class RoleWrite(Request, frozen=True):
    role: SharedRole


class LinkWrite(Request, frozen=True):
    # Access gained through it ends then too.
    ends_at: Annotated[float, Meta(ge=0, le=1e10)] | UnsetType | None = UNSET
    renew: bool = False


class InvitationWrite(Request, frozen=True):
    email: str
    role: SharedRole
    language: Language | None = None  # For someone without an account. By default from Accept-Language.


class HeirWrite(Request, frozen=True):
    user_id: str


class Redeemed(Answer, frozen=True):
    resource_id: str
    kind: Kind
    role: Role


class Found(Answer, frozen=True):
    id: str
    kind: Kind
    title: str
    stations: list[str]  # The titles of those that match.


class Trashed(Answer, frozen=True):
    id: str
    kind: Kind
    title: str
    trashed_at: float
    erased_at: float


class TeamMember(Person, frozen=True):
    admin: bool


class Team(Answer, frozen=True):
    id: str
    name: str
    admin: bool  # Whether the caller is one.
    members: list[TeamMember]


class TeamWrite(Request, frozen=True):
    name: str


class MembershipWrite(Request, frozen=True):
    admin: bool | UnsetType = UNSET
