"""A station's page holds its stylesheet, which saves whoever scans a sign one of three round trips."""

from base64 import b64encode
from functools import cache
from hashlib import sha256

from trailkeep.pages.files import STATIC
from trailkeep.web.guard import content_security_policy


@cache
def stylesheet() -> str:
    return "".join(path.read_text("utf-8") for path in STATIC.glob("assets/pages-*.css"))


@cache
def policy(tile_url: str) -> str:
    """The usual one, and that one stylesheet."""
    digest = b64encode(sha256(stylesheet().encode()).digest()).decode()
    return f"{content_security_policy(tile_url)}; style-src 'self' 'sha256-{digest}'"
