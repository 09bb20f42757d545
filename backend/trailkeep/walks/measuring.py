"""What a page has to say about a file before its served form exists. Every call here blocks."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import av
from PIL import ExifTags, Image

from trailkeep.media import forms, photos, sound
from trailkeep.storage.files import FileStore
from trailkeep.walks.shapes import Picture

_BYTES_PER_PIXEL = 0.25
_ON_ITS_SIDE = (5, 6, 7, 8)


def pictures(files: FileStore, route_id: str, sha256: str, folder: str) -> list[Picture]:
    """No photo is scaled up, so a small one has fewer sizes."""
    width, height = _upright_size(files.original(route_id, sha256))
    found = []
    for edge, form in forms.PHOTOS.items():
        scale = min(1, edge / max(width, height))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        length = _length(files.derived(route_id, sha256, form.name), size[0] * size[1] * _BYTES_PER_PIXEL)
        found.append(Picture(f"{folder}/{sha256}.{form.name}", *size, length))
        if scale == 1:
            break
    return found


def recording(files: FileStore, route_id: str, sha256: str) -> tuple[float, int]:
    """Seconds and bytes."""
    served = files.derived(route_id, sha256, forms.SOUND.name)
    seconds = _seconds(served if served.exists() else files.original(route_id, sha256))
    return seconds, _length(served, seconds * sound.BITS_PER_CHANNEL / 8)


def _length(path: Path, estimate: float) -> int:
    return path.stat().st_size if path.exists() else round(estimate)


@lru_cache(20_000)
def _upright_size(path: Path) -> tuple[int, int]:
    # One bad file must not take the page with it.
    with suppress(*photos.DAMAGE), Image.open(path, formats=photos.FORMATS) as photo:
        width, height = photo.size
        with suppress(*photos.DAMAGE):
            if photo.getexif().get(ExifTags.Base.Orientation) in _ON_ITS_SIDE:
                return height, width
        return width, height
    return 2048, 1536


@lru_cache(20_000)
def _seconds(path: Path) -> float:
    with suppress(av.FFmpegError, OSError):
        return round(sound.seconds(path), 1)
    return 0
