"""One page of a long list."""

from collections.abc import Callable
from math import ceil
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")
PAGE = 50


class Paged(Struct, Generic[T], frozen=True):
    rows: list[T]
    total: int
    number: int
    pages: int


def paged(total: int, number: int, fetch: Callable[..., list[T]]) -> Paged[T]:
    """A number past the end gives the last page: the list may have shrunk since the link was made."""
    pages = max(1, ceil(total / PAGE))
    number = min(max(1, number), pages)
    return Paged(fetch(most=PAGE, skip=(number - 1) * PAGE), total, number, pages)
