"""The built scripts of rendered pages. ``pwa/src/public/**/NAME.entry.ts`` becomes the script NAME."""

import re
from functools import lru_cache
from pathlib import Path

from msgspec import Struct, json

_FOLDER = "/assets/public/"
_STATIC = Path(__file__).parent.parent / "static"
_MANIFEST = _STATIC / _FOLDER[1:] / "manifest.json"


class Script(Struct, frozen=True):
    """Each is an address on this server, and a path under ``static``."""

    entry: str
    imports: list[str]
    styles: list[str]
    files: list[str]  # Those, and all that it may load later.


class _Chunk(Struct, rename="camel"):
    file: str
    name: str = ""
    is_entry: bool = False
    imports: list[str] = []
    dynamic_imports: list[str] = []
    css: list[str] = []
    assets: list[str] = []


def common_files() -> list[str]:
    """The addresses of what every rendered page loads: the icon, and the stylesheet with its fonts."""
    [style] = _STATIC.glob("assets/pages-*.css")
    fonts = set(re.findall(r"/assets/[\w./-]+", style.read_text("utf-8")))
    return ["/icon.svg", f"/assets/{style.name}", *sorted(fonts)]


def built_script(name: str) -> Script:
    # A build replaces the files under a running server.
    return _scripts(_MANIFEST.stat().st_mtime_ns)[name]


@lru_cache(1)
def _scripts(_built_at: int) -> dict[str, Script]:
    chunks = json.decode(_MANIFEST.read_bytes(), type=dict[str, _Chunk])

    def reached(entry: str, *, later: bool) -> list[_Chunk]:
        keys = [entry]
        for key in keys:
            onward = chunks[key].imports + (chunks[key].dynamic_imports if later else [])
            keys.extend(other for other in onward if other not in keys)
        return [chunks[key] for key in keys]

    def script(key: str) -> Script:
        entry, *imports = at_once = reached(key, later=False)
        files = {
            file for chunk in reached(key, later=True) for file in (chunk.file, *chunk.css, *chunk.assets)
        }
        return Script(
            _FOLDER + entry.file,
            [_FOLDER + chunk.file for chunk in imports],
            [_FOLDER + style for chunk in reversed(at_once) for style in chunk.css],
            [_FOLDER + file for file in sorted(files)],
        )

    return {chunk.name: script(key) for key, chunk in chunks.items() if chunk.is_entry}
