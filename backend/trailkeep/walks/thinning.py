"""Fewer points for a path, in one pass over it."""

from collections.abc import Sequence
from math import dist
from typing import TypeAlias

from trailkeep_core.geometry import Position, Vertex

Line: TypeAlias = list[Position]


def thinned(path: Sequence[Sequence[Vertex]], most: int) -> list[Line]:
    """Points go where they lie closest together. Gaps stay; of very many segments, only the longest do."""
    lines = [[(vertex[0], vertex[1]) for vertex in segment] for segment in path]
    if sum(map(len, lines)) <= most:
        return lines
    lengths = [sum(map(dist, line, line[1:])) for line in lines]
    kept = sorted(sorted(range(len(lines)), key=lengths.__getitem__)[-(most // 4) :])
    step = sum(lengths[place] for place in kept) / (most - 2 * len(kept))
    return [_spaced(lines[place], step) for place in kept]


def _spaced(line: Line, step: float) -> Line:
    kept = line[:1]
    for point in line[1:-1]:
        if dist(kept[-1], point) > step:
            kept.append(point)
    return kept + line[1:][-1:]
