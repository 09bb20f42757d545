"""Recognises photos, and makes the upright JPEG without metadata that is served for them."""

import os
import struct
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image, ImageCms, ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from pillow_heif import register_heif_opener

from trailkeep_core import limits
from trailkeep_core.media import check_heic
from trailkeep_core.problems import Problem

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
SMALL_EDGE = 480
# Pillow's decoders have no common exception for a damaged file.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # The stated limit applies instead, before anything is decoded.
ImageFile.LOAD_TRUNCATED_IMAGES = True  # This also forgives the small flaws that browsers forgive.


def is_photo(file: BinaryIO, sha256: str) -> bool:
    """False for one that is cut off, too. Decodes no pixel."""
    try:
        photo = Image.open(file, formats=FORMATS)
    except DAMAGE:
        return False
    if photo.width * photo.height > limits.PHOTO_PIXELS:
        raise Problem(
            "photo_too_many_pixels", limit_megapixels=limits.PHOTO_PIXELS // 1_000_000, sha256=sha256
        )
    try:
        return _is_whole(photo, file)
    except (*DAMAGE, Problem):
        return False


def _is_whole(photo: Image.Image, file: BinaryIO) -> bool:
    if isinstance(photo, JpegImageFile):
        file.seek(0)
        JpegImageFile(file)  # Reads past the header, in which a thumbnail has an end marker of its own.
        # A longer file is refused for its size.
        return b"\xff\xd9" in file.read(limits.PHOTO_BYTES) or bool(file.read(1))
    if photo.format == "HEIF":
        size, boxes = file.seek(0, os.SEEK_END), list[bytes]()
        while (start := check_heic(size, boxes)) is not None:
            file.seek(start)
            boxes.append(file.read(16))
    else:
        photo.verify()  # Walks a PNG's chunks. A WebP that is cut off does not open at all.
    return True


def derive(source: Path, target: Path, edge: int) -> None:
    try:
        with Image.open(source, formats=FORMATS) as photo:
            photo.draft(None, (edge, edge))  # A JPEG then decodes at a fraction of its size.
            image = _scalable(photo)
            image.thumbnail((edge, edge), Image.Resampling.LANCZOS)
            image = _in_srgb(_upright(image, photo), photo.info.get("icc_profile"))
    except DAMAGE as error:
        raise Problem("not_a_photo", sha256=source.name) from error
    image.info.clear()  # Pillow would carry a comment over.
    image.save(target, "JPEG", quality=85)


def _scalable(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which a plain conversion would clip to white.
        return image.point(lambda value: value / 256).convert("L")
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image.convert("RGB") if image.mode in ("P", "1") else image


def _upright(image: Image.Image, photo: Image.Image) -> Image.Image:
    """Not ``ImageOps.exif_transpose``, which writes all other tags anew and fails on a camera's odd ones."""
    with suppress(*DAMAGE):
        if (orientation := photo.getexif().get(ExifTags.Base.Orientation)) in _TURNS:
            return image.transpose(_TURNS[orientation])
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The profile goes with the other metadata, and a phone's wide colours look dull without it."""
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB") or image
    return image.convert("RGB")
