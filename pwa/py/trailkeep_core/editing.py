"""What keeps an editor from changing a route. The server enforces it, and the device shows it."""

from typing import Literal, TypeAlias

from trailkeep_core.problems import Code

Editing: TypeAlias = Literal["everything", "own_stations", "paused"]
Stage: TypeAlias = Literal["draft", "submitted", "published"]
HINDRANCES: tuple[Code, ...] = ("editing_paused", "not_your_station", "under_review", "route_published")


def hindrance(stage: Stage, editing: Editing, *, is_owner: bool, own_station: bool) -> Code | None:
    """A new station is one's own, and the route's title, description and path are nobody's."""
    if stage != "draft":
        return "under_review" if stage == "submitted" else "route_published"
    if is_owner:
        return None
    if editing == "paused":
        return "editing_paused"
    return "not_your_station" if editing == "own_stations" and not own_station else None
