"""Photos and sound that a person picks."""

from trailkeep_core import media
from trailkeep_core.media import Format, MediaKind
from trailkeep_device.device import Device


async def check_media(
    device: Device, kind: MediaKind | None, size: int, head: list[int], pixels: int | None = None
) -> Format:
    """Refuse a file that is too large or of another kind."""
    return media.check_picked(kind, size, bytes(head), pixels)


async def check_heic(device: Device, size: int, boxes: list[list[int]]) -> int | None:
    return media.check_heic(size, list(map(bytes, boxes)))


COMMANDS = (check_media, check_heic)
