"""A chart as a PNG. It blocks, and only a bot that has drawn a map has Pillow in memory."""

import io
import math
import textwrap
from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw

from bot.exports.map.chart import Chart, Spot
from bot.exports.map.fonts import SYSTEM_FONTS, Fonts
from bot.exports.map.layout import Cell

Point = tuple[float, float]
ACROSS, DOWN = 150, 190  # pixels to half a brick, and to a row
HALF_WIDTH, HALF_HEIGHT = 116, 50  # of a place's box
MARGIN = 46
SMOOTHING = 2  # Pillow's lines are jagged, so the picture is drawn this much larger and then reduced
MAX_PIXELS = 4_000_000  # while it is drawn
NAME_SIZES, NUMBER_SIZE, HERO_SIZE = ((32, 2), (28, 2), (24, 3), (21, 3)), 24, 24  # a name's, with its most lines
BENDS = (0, 90, -90, 160, -160, 240, -240)
CURVE_POINTS = 48
PAPER, CARD, INK, FAINT, GOLD, RED, BLUE = "#efe6d2", "#fffdf6", "#2f2a24", "#6f6657", "#ffdf8e", "#b3261e", "#1d4f8c"


def draw(chart: Chart, cells: Mapping[str, Cell], fonts: Sequence[str] = SYSTEM_FONTS) -> bytes:
    spots = {spot.number: spot for spot in chart.spots}
    centres = {n: (cells[spot.id][0] * ACROSS, cells[spot.id][1] * DOWN) for n, spot in spots.items()}
    ways = {(a, b): _way(a, b, centres) for a, spot in spots.items() for b in spot.ways if a < b}
    corners = [(x + s * HALF_WIDTH, y + s * HALF_HEIGHT) for x, y in centres.values() for s in (-1, 1)]
    sheet = _Sheet([*corners, *(point for way in ways.values() for point in way)], Fonts(fonts))
    for (a, b), way in ways.items():
        ends = (spots[a], spots[b])
        if any(end.barred for end in ends):
            sheet.barred_way(way)
        else:
            sheet.line(way, INK if all(end.visited for end in ends) else FAINT, 5)
    for number, spot in spots.items():
        sheet.place(spot, centres[number])
    return sheet.png()


def _way(a: int, b: int, centres: Mapping[int, Point]) -> list[Point]:
    """A straight line or, where that would pass behind another place, a curve around it."""
    (ax, ay), (bx, by) = centres[a], centres[b]
    length, others = math.dist((ax, ay), (bx, by)), [centre for n, centre in centres.items() if n not in (a, b)]

    def curve(bend: int) -> list[Point]:
        shares = ((t, 4 * t * (1 - t) * bend / length) for t in (n / CURVE_POINTS for n in range(CURVE_POINTS + 1)))
        return [(ax + (bx - ax) * t - (by - ay) * off, ay + (by - ay) * t + (bx - ax) * off) for t, off in shares]

    def hidden(points: list[Point]) -> int:
        return sum(
            abs(x - ox) < HALF_WIDTH + 8 and abs(y - oy) < HALF_HEIGHT + 8 for ox, oy in others for x, y in points
        )

    return min(map(curve, BENDS), key=hidden) if hidden(curve(0)) else curve(0)


class _Sheet:
    """Paper that holds some points. Every measure that it is given is in the finished picture's pixels."""

    def __init__(self, points: list[Point], fonts: Fonts) -> None:
        xs, ys = zip(*points, strict=True)
        width, height = max(max(xs) - min(xs), 4 * ACROSS) + 2 * MARGIN, max(ys) - min(ys) + 2 * MARGIN
        self._left, self._top = (min(xs) + max(xs) - width) / 2, min(ys) - MARGIN
        self._scale = min(SMOOTHING, math.sqrt(MAX_PIXELS / (width * height)))
        self._image = Image.new("RGB", (round(width * self._scale), round(height * self._scale)), PAPER)
        self._size = (round(width), round(height)) if self._scale > 1 else self._image.size
        self._pen = ImageDraw.Draw(self._image)
        self._fonts = fonts

    def png(self) -> bytes:
        out = io.BytesIO()
        self._image.resize(self._size, Image.Resampling.HAMMING).save(out, "PNG")
        return out.getvalue()

    def line(self, points: list[Point], colour: str, width: int) -> None:
        self._pen.line([*map(self._at, points)], colour, self._scaled(width), joint="curve")

    def barred_way(self, way: list[Point]) -> None:
        """Red, with a cross on it for those who cannot tell red."""
        x, y = way[len(way) // 2]
        self.line(way, RED, 5)
        self._box((x, y), 20, 20, 20, CARD, RED, 3)
        for side in (-9, 9):
            self.line([(x - 9, y - side), (x + 9, y + side)], RED, 5)

    def place(self, spot: Spot, centre: Point) -> None:
        x, y = centre
        edge = RED if spot.barred else INK if spot.visited else FAINT
        fill = GOLD if spot.heroes else CARD if spot.visited else PAPER
        self._box(centre, HALF_WIDTH, HALF_HEIGHT, 18, fill, edge, 5 if spot.visited else 2)
        if name := self._fonts.legible(spot.name):
            self._name(name, centre, edge)
        corner = (x - HALF_WIDTH + 2, y - HALF_HEIGHT - 2) if name else centre
        self._box(corner, 20, 20, 20, edge, edge, 1)
        self._write(str(spot.number), corner, NUMBER_SIZE, CARD)
        if spot.heroes:
            label = self._heroes(spot.heroes)
            self._box((x, y + HALF_HEIGHT + 10), self._length(label, HERO_SIZE) / 2 + 14, 19, 19, BLUE, BLUE, 1)
            self._write(label, (x, y + HALF_HEIGHT + 10), HERO_SIZE, CARD)

    def _name(self, name: str, centre: Point, colour: str) -> None:
        """As large as fits. The legend has the whole of one that is cut."""
        room = 2 * HALF_WIDTH - 24
        for size, most in NAME_SIZES:
            wraps = (textwrap.wrap(name, letters) for letters in range(min(len(name), 30), 0, -1))
            lines = next(lines for lines in wraps if all(self._length(line, size) <= room for line in lines))
            if len(lines) <= most and (" ".join(lines) == name or not name.isascii()):  # no word is broken
                break
        lines = lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1][:-1]}…"]
        for n, line in enumerate(lines):
            self._write(line, (centre[0], centre[1] + (n - (len(lines) - 1) / 2) * size * 1.15), size, colour)

    def _heroes(self, heroes: tuple[str, ...]) -> str:
        """As many names as fit, and a count of the others."""
        names, room = [self._fonts.legible(name) or "?" for name in heroes], 2 * HALF_WIDTH + 20
        labels = [
            ", ".join(names),
            *(f"{', '.join(names[:n])} +{len(names) - n}" for n in range(len(names) - 1, 0, -1)),
        ]
        labels += [labels[-1].replace(names[0], f"{names[0][:n]}…", 1) for n in range(len(names[0]) - 1, 0, -1)]
        return next((label for label in labels if self._length(label, HERO_SIZE) <= room), labels[-1])

    def _box(self, centre: Point, across: float, down: float, radius: int, fill: str, edge: str, width: int) -> None:
        x, y = centre
        corners = [self._at((x - across, y - down)), self._at((x + across, y + down))]
        self._pen.rounded_rectangle(corners, self._scaled(radius), fill, edge, self._scaled(width))

    def _write(self, text: str, centre: Point, size: int, colour: str) -> None:
        font = self._fonts.for_text(text, self._scaled(size))
        self._pen.text(self._at((centre[0], centre[1] + size * 0.37)), text, colour, font, anchor="ms")

    def _length(self, text: str, size: int) -> float:
        return self._fonts.for_text(text, self._scaled(size)).getlength(text) * size / self._scaled(size)

    def _at(self, point: Point) -> Point:
        return (point[0] - self._left) * self._scale, (point[1] - self._top) * self._scale

    def _scaled(self, length: float) -> int:
        return max(1, round(length * self._scale))
