"""What a phone reports on a walk: a fix a second, with drift, jitter, strays and vague spells."""

from itertools import pairwise
from math import cos, dist, radians

METRES_PER_DEGREE = 111_195


def moved(position, east, north):
    lon, lat = position
    lon += east / METRES_PER_DEGREE / cos(radians(lat))
    return [(lon + 180) % 360 - 180, lat + north / METRES_PER_DEGREE]


def paced(corners, step):
    """Points along a line, in its own units."""
    points, ahead = [], 0
    for start, end in pairwise(corners):
        length = dist(start, end)
        while ahead < length:
            points.append([a + (b - a) * ahead / length for a, b in zip(start, end, strict=True)])
            ahead += step
        ahead -= length
    return [*points, corners[-1]]


def noisy(track, stations, random):
    """Each stray lands on a station, and so does each vague spell."""
    fixes, drift = [], [0, 0]
    for second, position in enumerate(track):
        drift = [0.9 * part + random.gauss(0, 1.3) for part in drift]
        jittered = moved(position, *(part + random.gauss(0, 3) for part in drift))
        fixes.append({"position": jittered, "accuracy": random.uniform(6, 20)})
        if second % 23 == 11:
            fixes.append({"position": random.choice(stations), "accuracy": 8})
        if second % 71 == 50:
            fixes += [{"position": random.choice(stations), "accuracy": 900}] * 4
    return fixes
