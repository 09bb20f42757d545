"""Every input is a mark that occurs only once: a word, a file's hash, or the removal of a station."""

from functools import lru_cache
from hashlib import sha256

from msgspec import json

from trailkeep_core.translations import all_words
from trailkeep_core.wire import Station
from trailkeep_device.changes import Change
from trailkeep_device.tables import OUTBOX, ROUTES, StoredRoute

REMOVAL = "removal of "


def marks_of(content):
    if content is None:
        return set()
    return {*" ".join(all_words(content)).split(), *content.files()}


def marks_of_change(change):
    marks = marks_of(change.mine).union(*map(marks_of, change.set_aside))
    return marks | {REMOVAL + change.station_id} if change.removed else marks


def marks_of_stored_change(disk, change_id):
    """With what no view shows: what it has set aside, and its unfinished recordings."""
    change = stored_change(disk, change_id)
    return marks_of_change(change) | marks_of_takes(disk, change.takes) if change else set()


def stored_change(disk, change_id):
    return json.decode(disk.records.get((OUTBOX.name, change_id), "null"), type=Change | None)


def marks_of_takes(disk, take_ids):
    return {sha256(b"".join(disk.takes.get(take_id, ()))).hexdigest() for take_id in take_ids}


def is_file(mark):
    return len(mark) == 64


@lru_cache(maxsize=1024)
def marks_of_record(table, text):
    """What a stored record keeps safe. An idle change keeps nothing, since it may go at any time."""
    if table == OUTBOX.name:
        change = json.decode(text, type=Change)
        return marks_of_change(change) if change.unsent else set()
    if table == ROUTES.name:
        route = json.decode(text, type=StoredRoute)
        return marks_of(route.content) | {REMOVAL + station_id for station_id in route.removed}
    return marks_of(json.decode(text, type=Station)) if table.startswith("stations/") else set()
