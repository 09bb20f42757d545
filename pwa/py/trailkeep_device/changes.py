"""An entry of the outbox, and every step that it can take. No I/O.

    idle ──typed──▶ unsent ──froze──▶ frozen ──received──▶ idle, or unsent if there was later input
                     ▲  │ ◀──thawed───┘
                     └──┘ typed, rebased

Invariants:

- ``mine`` changes only by a person's input or choice. Sending and refreshing never touch it.
- ``baseline`` moves only by a receipt, by a person's choice, or to content that this entry itself wrote.
- A frozen operation goes only by its receipt or by the server's definite refusal. Until then it is replayed
  before anything else, and later input waits in ``mine``.
- Each entry has one form at most, so no window's input overwrites another's.
"""

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core import limits
from trailkeep_core.comparison import Choice
from trailkeep_core.content import Content, StationContent
from trailkeep_core.problems import ProblemDetails


class Operation(Struct, frozen=True, kw_only=True):
    """One write, exactly as it goes out each time."""

    key: str
    expects: str | None  # The station's fingerprint or the route's revision. None creates.
    body: str | None  # None removes.
    content: Content
    set_aside: tuple[Content, ...]


class HeldLock(Struct, frozen=True):
    """Stored before it is asked for: repeating ``request`` gets the same lock, even after a crash."""

    request: str
    key: str = ""
    id: str = ""


class Pick(Struct, frozen=True):
    """What has been entered in one row of a comparison that is not finished."""

    key: str
    row: str  # Names the row's states, so that the choice never applies to any others.
    choice: Choice | None
    text: str | None


class Change(Struct, frozen=True, kw_only=True):
    id: str
    route_id: str
    station_id: str | None  # None for the route's own title, description and path.
    baseline: Content | None  # None for something new.
    mine: Content
    edited_at: float | None = None  # None while a form is open and nothing has been entered.
    removed: bool = False
    set_aside: tuple[Content, ...] = ()  # What lost in a comparison, on its way into the history.
    frozen: Operation | None = None
    attempts: tuple[Content, ...] = ()  # Of thawed operations, in case a delayed copy still arrives.
    refusal: ProblemDetails | None = None
    lock: HeldLock | None = None
    lock_lost_to: str | None = None  # Empty if the lock lapsed, or its taker is not known.
    after_restore: bool = False  # The server went back to a backup, so the baseline proves nothing.
    takes: tuple[str, ...] = ()  # Recordings under way, whose pieces are in storage.
    picks: tuple[Pick, ...] = ()

    @property
    def unsent(self) -> bool:
        if self.frozen:
            return True
        if self.edited_at is None:
            return False
        if self.baseline is None:
            return not self.removed or bool(self.attempts)  # Once it was tried, the server may have it.
        return (
            self.removed
            or self.after_restore
            or bool(self.set_aside)
            or self.mine.normalised() != self.baseline
        )

    @property
    def walking(self) -> bool:
        """A take of the route itself is a walk."""
        return bool(self.takes) and self.station_id is None

    def files(self) -> set[str]:
        in_flight = (self.frozen.content, *self.frozen.set_aside) if self.frozen else ()
        contents = (self.baseline, self.mine, *self.set_aside, *in_flight)
        return {sha256 for content in contents if content for sha256 in content.files()}

    def follows(self, current: Content) -> bool:
        """Whether writing over ``current`` overwrites nothing that this person has not seen."""
        if self.after_restore:
            return current == self.mine.normalised() and not self.removed
        return current in (self.baseline, *self.attempts) or current == self.mine.normalised()

    def typed(self, mine: Content, removed: bool, now: float) -> "Change":
        return replace(self, mine=mine, removed=removed, edited_at=now, refusal=None)

    def same_input(self, other: "Change") -> bool:
        fields = ("station_id", "mine", "removed", "edited_at")
        return all(getattr(self, field) == getattr(other, field) for field in fields)

    def is_carried_by(self, other: "Change") -> bool:
        fields = ("station_id", "mine", "removed", "set_aside", "takes")
        return other.unsent and all(getattr(self, field) == getattr(other, field) for field in fields)

    def carried_over(self) -> "Change":
        """A lock belongs to the session that took it, and a refusal to the moment."""
        return replace(self, lock=None, lock_lost_to=None, refusal=None)

    def with_input_of(self, earlier: "Change") -> "Change":
        """This entry as it would be if nothing had been typed since ``earlier``. Never stored."""
        return replace(self, mine=earlier.mine, removed=earlier.removed)

    def setting_aside(self, lost: Content) -> "Change":
        """The server takes only so many. The first always stays, since the later ones are made from it."""
        first, *later = self.set_aside if lost in self.set_aside else (*self.set_aside, lost)
        return replace(self, set_aside=(first, *later[1 - limits.SET_ASIDE :]))

    def without_set_aside_file(self, sha256: str) -> "Change":
        kept = (c.without_files({sha256}) if isinstance(c, StationContent) else c for c in self.set_aside)
        return replace(self, set_aside=tuple(kept))

    def rebased(self, current: Content) -> "Change":
        return replace(self, baseline=current, refusal=None, after_restore=False)

    def doubted(self) -> "Change":
        return replace(self, after_restore=True)

    def reset(self, current: Content) -> "Change":
        """Give up the input, and begin again from ``current``. New input builds on no earlier attempt."""
        change = replace(self.rebased(current), mine=current, edited_at=None, removed=False)
        return replace(change, set_aside=(), attempts=(), picks=())

    def froze(self, operation: Operation) -> "Change":
        return replace(self, frozen=operation, refusal=None)

    def thawed(self) -> "Change":
        if self.frozen is None:
            return self
        others = (content for content in self.attempts if content != self.frozen.content)
        return replace(self, frozen=None, attempts=(*others, self.frozen.content))

    def received(self, operation: Operation) -> "Change":
        if operation.body is None:
            return self.gone()
        set_aside = tuple(content for content in self.set_aside if content not in operation.set_aside)
        return replace(self.rebased(operation.content), frozen=None, attempts=(), set_aside=set_aside)

    def gone(self) -> "Change":
        """The station is removed, as was asked. Input since then stays, as a change to a removed station."""
        if self.removed:
            return replace(self, frozen=None, lock=None, edited_at=None)
        refusal = ProblemDetails(code="station_removed")
        return replace(self, frozen=None, lock=None, baseline=None, refusal=refusal)
