"""Templates get a reader as ``visit``. It knows only that of a request which pages are kept under."""

import asyncio
import re
from collections.abc import Callable, Hashable
from typing import cast, get_args
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import replace

from trailkeep.walks import languages
from trailkeep.walks.handlers import styling
from trailkeep.walks.memo import Memo
from trailkeep.walks.shelf import Packed, Shelf
from trailkeep.web.call import Answer
from trailkeep.web.downloads import is_known, takes_gzip
from trailkeep.web.rendering import Visit
from trailkeep.wording import LANGUAGE_TAG
from trailkeep_core.wire import Language

HTML, JSON = "text/html", "application/json"
INTERFACE_LANGUAGES: tuple[Language, ...] = get_args(Language)
_ORIGIN = re.compile(r"https?://[\w.:\[\]-]{1,260}", re.ASCII)


class Reader(Struct, frozen=True):
    origin: str
    address: str
    language: Language  # Of the interface. A walk has its own.
    chosen: str = ""
    query: tuple[tuple[str, object], ...] = ()
    base_map: Callable[[], dict[str, object]] = dict

    is_form = False
    is_static = False
    problem = None

    def link(self, path: str, **query: object) -> str:
        given = {name: value for name, value in {"lang": self.chosen, **query}.items() if value}
        return f"{path}?{urlencode(given)}" if given else path

    def here(self, **query: object) -> str:
        return self.link(self.address, **dict(self.query) | query)

    def service(self, path: str, **query: object) -> str:
        """A link to something that only the server has."""
        return self.link(path, **query)

    def render(self, visit: Visit, template: str, /, **values: object) -> bytes:
        # The offline map's tiles come from the server's API.
        base_map = visit.base_map() | ({"archive": None} if self.is_static else {})
        return visit.fill(
            template, self.language, visit=replace(self, base_map=base_map.copy), done="", **values
        )


def shelf_of(visit: Visit) -> Shelf:
    return cast(Shelf, visit.state.shelf)


def origin_of(visit: Visit) -> str:
    origin = visit.public_origin
    return (
        origin if visit.services.settings.public_url or _ORIGIN.fullmatch(origin) else visit.configured_origin
    )


def interface_language(wishes: tuple[str, ...]) -> Language:
    return cast(Language, languages.best(wishes, INTERFACE_LANGUAGES))


def reader_of(visit: Visit, path: str, **query: object) -> tuple[Reader, tuple[str, ...]]:
    """Also gives the languages that are wished for."""
    chosen = visit.query("lang") or ""
    chosen = chosen if LANGUAGE_TAG.fullmatch(chosen) else ""
    wishes = languages.wishes(chosen, visit.header("accept-language") or "")
    return Reader(origin_of(visit), path, interface_language(wishes), chosen, tuple(query.items())), wishes


async def answer(
    visit: Visit, media_type: str, make: Callable[[], bytes], pages: Memo[Packed] | None, key: Hashable
) -> Answer:
    """With no ``pages`` to keep it in, it is for this visitor alone."""

    async def pack() -> Packed:
        return await asyncio.to_thread(lambda: Packed.of(make()))

    visit.has_contributions = await shelf_of(visit).has_contributions()
    packed = await (pages.get((key, visit.has_contributions), pack) if pages else pack())
    # With no public URL, the page holds an address that came from a header.
    audience = "public" if visit.services.settings.public_url else "private"
    headers = {
        "cache-control": f"{audience}, no-cache" if pages else "no-store",
        "etag": packed.etag,
        "vary": "accept-language, accept-encoding",
        "content-security-policy": styling.policy(visit.services.settings.tile_url),
    }
    if is_known(visit, packed.etag):
        return visit.empty(304, headers)
    if takes_gzip(visit):
        return visit.send(packed.gzipped, media_type, 200, headers | {"content-encoding": "gzip"})
    return visit.send(packed.plain, media_type, 200, headers)
