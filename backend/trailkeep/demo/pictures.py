"""Flat landscapes, each with one landmark."""

from collections.abc import Callable
from io import BytesIO
from math import cos, pi, sin
from random import Random

from PIL import Image, ImageDraw, ImageOps

WIDTH, HEIGHT = 1200, 800
_FINER = 2  # Pillow draws with hard edges, which scaling down smooths.
_WOOD, _WALL, _ROOF, _LEAF, _WATER = "#5b4130", "#f3e6cb", "#b4533a", "#3f6b3c", "#7fb6c9"


class Canvas:
    def __init__(self, sky: str, seed: int) -> None:
        self.chance = Random(seed)
        shade = Image.linear_gradient("L").resize((WIDTH * _FINER, HEIGHT * _FINER))
        self._image = ImageOps.colorize(shade, sky, "#fdf1d8", whitepoint=150)
        self._draw = ImageDraw.Draw(self._image)
        self.disc(self.chance.uniform(150, 1050), 150, 60, "#fff6d5")
        for level, colour in ((390, "#b5c9b0"), (470, "#94b383"), (570, "#77a05f")):
            self.wave(level, 35, colour)
            for _ in range(7):
                self.tree(self.chance.uniform(0, WIDTH), level + 60, level / 2600)

    def shape(self, colour: str, *points: tuple[float, float]) -> None:
        self._draw.polygon([(x * _FINER, y * _FINER) for x, y in points], colour)

    def box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        self.shape(colour, (left, top), (right, top), (right, bottom), (left, bottom))

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self._draw.circle((x * _FINER, y * _FINER), radius * _FINER, colour)

    def line(self, colour: str, width: int, *points: tuple[float, float]) -> None:
        self._draw.line([(x * _FINER, y * _FINER) for x, y in points], colour, width * _FINER, "curve")

    def wave(self, level: float, height: float, colour: str) -> None:
        shift, length = self.chance.uniform(0, 2 * pi), self.chance.uniform(140, 260)
        crest = [(x, level + height * sin(shift + x / length)) for x in range(0, WIDTH + 1, 10)]
        self.shape(colour, *crest, (WIDTH, HEIGHT), (0, HEIGHT))

    def tree(self, x: float, foot: float, size: float) -> None:
        self.box(x - 24 * size, foot - 220 * size, x + 24 * size, foot, _WOOD)
        for across, up, radius in ((-110, 250, 105), (110, 255, 110), (0, 350, 135), (0, 250, 100)):
            self.disc(x + across * size, foot - up * size, radius * size, _LEAF)

    def house(self, left: float, top: float, right: float, roof: float) -> None:
        self.box(left, top, right, 690, _WALL)
        self.shape(_ROOF, (left - 25, top), ((left + right) / 2, top - roof), (right + 25, top))
        for x in range(int(left) + 35, int(right) - 50, 85):
            self.box(x, top + 45, x + 36, top + 100, _WOOD)

    def jpeg(self) -> bytes:
        file = BytesIO()
        self._image.reduce(_FINER).save(file, "JPEG", quality=88)
        return file.getvalue()


def mill(canvas: Canvas) -> None:
    canvas.house(330, 430, 700, 150)
    canvas.wave(700, 8, _WATER)
    rim = [(770 + 115 * cos(step * pi / 24), 600 + 115 * sin(step * pi / 24)) for step in range(50)]
    canvas.line(_WOOD, 16, *rim)
    for spoke in rim[::4]:
        canvas.line(_WOOD, 8, (770, 600), spoke)


def brook(canvas: Canvas) -> None:
    canvas.wave(640, 14, _WATER)
    arch = [(x, 690 - 130 * sin((x - 300) * pi / 600)) for x in range(300, 901, 20)]
    canvas.line(_WOOD, 26, *arch)
    canvas.line(_WOOD, 9, *((x, y - 70) for x, y in arch))
    for x, y in arch[::3]:
        canvas.line(_WOOD, 8, (x, y), (x, y - 70))


def lime_tree(canvas: Canvas) -> None:
    canvas.tree(600, 730, 1.3)
    for height in (655, 690):
        canvas.line(_WALL, 14, (680, height), (850, height))
    for x in (700, 830):
        canvas.line(_WALL, 10, (x, 650), (x, 735))


def bell_tower(canvas: Canvas) -> None:
    canvas.house(560, 520, 900, 110)
    canvas.house(430, 280, 560, 170)
    canvas.disc(495, 450, 36, _WOOD)
    canvas.line(_WALL, 5, (495, 425), (495, 450), (513, 460))


def picture(landmark: Callable[[Canvas], None], sky: str, seed: int) -> bytes:
    canvas = Canvas(sky, seed)
    landmark(canvas)
    return canvas.jpeg()
