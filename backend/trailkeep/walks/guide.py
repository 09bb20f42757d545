"""A walk, made ready to be shown under one address."""

from msgspec import json

from trailkeep.media.sql import Kind
from trailkeep.publishing.walks import Walk
from trailkeep.walks.thinning import Line
from trailkeep_core.translations import languages


class Guide:
    def __init__(self, walk: Walk, path: list[Line], base: str, *, public: bool) -> None:
        self.walk, self.path, self.base, self.public = walk, path, base, public
        stations = [stop.content for stop in walk.stops]
        self.languages = tuple(languages(walk.content, stations))
        self.ids = [stop.short if public and stop.short else stop.id for stop in walk.stops]
        self.places = {station_id: place for place, station_id in enumerate(self.ids)}
        # No other file of the route may be served with it.
        self.kinds: dict[str, Kind] = dict.fromkeys(walk.files(), "recording")
        self.kinds.update((photo.sha256, "photo") for station in stations for photo in station.photos)

    def station_path(self, place: int) -> str:
        return f"/s/{self.ids[place]}" if self.public else f"{self.base}/stations/{self.ids[place]}"

    def size(self) -> int:
        """Roughly, in bytes of memory."""
        return 4 * len(json.encode((self.walk, self.path)))
