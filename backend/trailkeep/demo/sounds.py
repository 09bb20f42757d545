"""Short soundscapes. Each is a function from seconds to a level between -1 and 1."""

import wave
from array import array
from collections.abc import Callable
from io import BytesIO
from math import exp, sin, tau
from random import Random

RATE = 16_000
SECONDS = 6
_noise = Random(0)


def wheel(at: float) -> float:
    knock = at % 0.55
    return 0.6 * exp(-28 * knock) * sin(tau * 130 * knock) + 0.3 * water(at)


def water(at: float) -> float:
    """Bubbles, each a tone that rises as it dies away."""
    level = 0.04 * _noise.uniform(-1, 1)
    for period in (0.11, 0.17, 0.23):
        number, age = divmod(at, period)
        pitch = 500 + number * 7919 * period % 700
        level += 0.2 * exp(-45 * age) * sin(tau * pitch * age * (1 + 6 * age))
    return level


def birds(at: float) -> float:
    number, age = divmod(at, 0.16)
    if number % 9 > 5 or age > 0.11:
        return 0
    return 0.4 * sin(tau * age / 0.22) ** 2 * sin(tau * age * (2600 + number * 530 % 900 - 4000 * age))


def bell(at: float) -> float:
    age = at % 2
    return sum(
        0.18 * exp(-(1.5 + part) * age) * sin(tau * 440 * part * age) for part in (0.5, 1, 1.2, 1.5, 2)
    )


def recording(sound: Callable[[float], float]) -> bytes:
    times = (sample / RATE for sample in range(SECONDS * RATE))
    levels = array("h", (round(32_000 * min(1, 4 * at, SECONDS - at) * sound(at)) for at in times))
    file = BytesIO()
    with wave.open(file, "wb") as output:
        output.setparams((1, 2, RATE, 0, "NONE", ""))
        output.writeframes(levels)
    return file.getvalue()
