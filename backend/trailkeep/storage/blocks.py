import asyncio
from collections.abc import AsyncIterator, Iterator

BLOCK = 256 * 1024


async def in_blocks(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Draws on something that blocks, with few hops to a thread."""

    def gather() -> bytes:
        block = bytearray()
        while len(block) < BLOCK and (piece := next(pieces, None)) is not None:
            block += piece
        return bytes(block)

    while block := await asyncio.to_thread(gather):
        yield block
