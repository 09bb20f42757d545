"""Sends a file with ranges and revalidation, which Litestar lacks and Safari's player needs."""

import asyncio
import re
from collections.abc import AsyncIterator
from pathlib import Path

from litestar.response.streaming import ASGIStreamingResponse

from trailkeep.storage.blocks import BLOCK
from trailkeep.web.call import Answer, Call
from trailkeep_core.problems import Problem

_GZIP = re.compile(r"gzip(?! *; *q=0(\.0*)? *(,|$))")
_RANGE = re.compile("bytes=([0-9]{0,18})-([0-9]{0,18})")


def is_known(call: Call, etag: str) -> bool:
    known = call.header("if-none-match")
    return known is not None and (known == "*" or etag.removeprefix("W/") in known)


def takes_gzip(call: Call) -> bool:
    return bool(_GZIP.search(call.header("accept-encoding") or ""))


def send_file(
    call: Call, path: Path, length: int, media_type: str, etag: str, *, public: bool = False
) -> Answer:
    # A cache may keep the file, but has to ask before each use, because access can end.
    caching = "public, no-cache" if public else "private, no-cache"
    headers = {"etag": etag, "accept-ranges": "bytes", "cache-control": caching}
    if is_known(call, etag):
        return call.empty(304, headers)
    wanted = _wanted(call.header("range") or "", length) if call.header("if-range") in (None, etag) else None
    if wanted is not None:
        if not wanted:
            call.add_header("content-range", f"bytes */{length}")
            raise Problem("range_unsatisfiable", length=length)
        headers["content-range"] = f"bytes {wanted.start}-{wanted.stop - 1}/{length}"
    span = wanted or range(length)
    return ASGIStreamingResponse(
        iterator=_blocks(path, span),
        status_code=206 if wanted else 200,
        media_type=media_type,
        headers=call.answer_headers | headers | {"content-length": str(len(span))},
    )


def _wanted(header: str, length: int) -> range | None:
    """None for anything but one well-formed range. HTTP lets a server answer those with the whole file."""
    match = _RANGE.fullmatch(header)
    first, last = match.groups() if match else ("", "")
    if not first:
        return range(max(0, length - int(last)), length) if last else None
    if last and int(last) < int(first):
        return None
    return range(int(first), min(length, int(last) + 1) if last else length)


async def _blocks(path: Path, span: range) -> AsyncIterator[bytes]:
    for start in span[::BLOCK]:
        yield await asyncio.to_thread(_read, path, start, min(BLOCK, span.stop - start))


def _read(path: Path, start: int, length: int) -> bytes:
    """Opens the file for each block, so that a listener who goes away leaves nothing open."""
    with path.open("rb") as file:
        file.seek(start)
        return file.read(length)
