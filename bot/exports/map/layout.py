"""Where each place lies, on a grid like a brick wall. It blocks, so call it off the event loop.

The world's places are laid out together, known or not, and the story's own are added in the order of their invention.
So no place moves when another is found. Nothing is stored: the same world always gives the same layout.
"""

import math
import random
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count

from bot.exports.map.chart import Links, links_of
from bot.game.state import State
from bot.game.world import World
from bot.store.pacing import paced

Cell = tuple[int, int]  # half bricks across and rows down, whose sum is even
CROSSING, HIDDEN_WAY = 40, 120  # what a fault costs, where the shortest way costs 4
WIDTH_COST = 0.5  # a phone shows a tall picture better than a wide one
MAX_UNTANGLED = 48  # places. In a larger world, each only gets the nearest free cell
MOVES_A_PLACE, MAX_WORK = 500, 150_000
HOTTEST = 30
STEPS = ((1, 1), (-1, 1), (2, 0), (-2, 0), (1, -1), (-1, -1))


def positions(world: World, state: State) -> dict[str, Cell]:
    """`state` is the whole state, so that a place stays put when a secret one comes out."""
    links = links_of(world)
    grid = _Grid(dict(links), dict(_world_cells(tuple(links.items()))))
    for site in paced(site for site in state.sites if site.id not in links):
        grid.links[site.id] = (site.near,) if site.near in links else ()
        grid.add(site.id)
    return grid.cells


@lru_cache(maxsize=32)
def _world_cells(links: tuple[tuple[str, tuple[str, ...]], ...]) -> tuple[tuple[str, Cell], ...]:
    grid = _Grid(dict(links), {})
    for place in paced(_outwards(grid.links)):
        grid.add(place)
    if 2 < len(links) <= MAX_UNTANGLED:
        grid.untangle()
    return tuple(grid.cells.items())


def _outwards(links: Links) -> Iterator[str]:
    seen: set[str] = set()
    for start in links:
        waiting = [start]
        for place in waiting:
            if place not in seen:
                seen.add(place)
                waiting += links[place]
                yield place


def _ring(centre: Cell, radius: int) -> Iterator[Cell]:
    x, y = centre[0] + 2 * radius, centre[1]
    for dx, dy in ((-1, 1), (-2, 0), (-1, -1), (1, -1), (2, 0), (1, 1)):
        for _ in range(radius):
            yield x, y
            x, y = x + dx, y + dy


def _side(a: Cell, b: Cell, point: Cell) -> int:
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


def _cross(a: Cell, b: Cell, c: Cell, d: Cell) -> bool:
    return _side(a, b, c) * _side(a, b, d) < 0 and _side(c, d, a) * _side(c, d, b) < 0


@lru_cache(maxsize=1024)
def _covered(dx: int, dy: int) -> frozenset[Cell]:
    """The cells, counted from a way's start, whose boxes it would pass behind."""
    steps = 8 * max(abs(dx), abs(dy))
    points = ((dx * n / steps, dy * n / steps) for n in range(steps))
    near = ((cx, round(y)) for x, y in points if abs(y - round(y)) < 0.35 for cx in (math.floor(x), math.ceil(x)))
    return frozenset(cell for cell in near if sum(cell) % 2 == 0) - {(0, 0), (dx, dy)}


class _Grid:
    def __init__(self, links: dict[str, tuple[str, ...]], cells: dict[str, Cell]) -> None:
        self.links, self.cells = links, cells
        self._places = {cell: place for place, cell in cells.items()}

    def add(self, place: str) -> None:
        """In the best free cell around a neighbour that has one already."""
        centre = next((self.cells[other] for other in self.links[place] if other in self.cells), (0, 0))
        free = [centre] * (centre not in self._places)
        for radius in count(1):
            if len(free) >= len(STEPS):
                break
            free += (cell for cell in _ring(centre, radius) if cell not in self._places)
        ways = self._ways(but=(place,)) if len(self.cells) <= MAX_UNTANGLED else []
        self._put(place, min(free, key=lambda cell: self._cost(place, cell, ways)))

    def untangle(self) -> None:
        """Simulated annealing: move a place, or swap two, and now and then accept a worse layout."""
        chance, places = random.Random(0).random, [*self.cells]  # only `random` is the same in every Python
        moves = min(MOVES_A_PLACE * len(places), MAX_WORK * 2 // max(1, sum(map(len, self.links.values()))))
        for move in paced(range(moves)):
            place = places[int(chance() * len(places))]
            around = (place, *self.links[place])
            (x, y), (dx, dy) = self.cells[around[int(chance() * len(around))]], STEPS[int(chance() * len(STEPS))]
            old, new = self.cells[place], (x + dx, y + dy)
            moved = [place, *([self._places[new]] if new in self._places and new != old else [])]
            ways = self._ways(but=moved)
            before = sum(self._cost(each, self.cells[each], ways) for each in moved)
            self._swap(old, new)
            worse = sum(self._cost(each, self.cells[each], ways) for each in moved) - before
            if worse > 0 and chance() >= math.exp(-worse / (HOTTEST * (1 - move / moves) ** 2)):
                self._swap(old, new)

    def _put(self, place: str, cell: Cell) -> None:
        self.cells[place], self._places[cell] = cell, place

    def _swap(self, one: Cell, other: Cell) -> None:
        for place, cell in ((self._places.pop(one, None), other), (self._places.pop(other, None), one)):
            if place:
                self._put(place, cell)

    def _ways(self, but: Iterable[str]) -> list[tuple[Cell, Cell]]:
        placed = self.cells.keys() - but
        return [(self.cells[a], self.cells[b]) for a in placed for b in self.links[a] if a < b and b in placed]

    def _cost(self, place: str, cell: Cell, ways: list[tuple[Cell, Cell]]) -> float:
        """Of a place in a cell, among the `ways` between the others."""
        x, y = cell
        cost = WIDTH_COST * x * x + (0 if self.links[place] else y * y)
        cost += HIDDEN_WAY * sum((x - a[0], y - a[1]) in _covered(b[0] - a[0], b[1] - a[1]) for a, b in ways)
        for end in (self.cells[other] for other in self.links[place] if other in self.cells):
            dx, dy = end[0] - x, end[1] - y
            cost += dx * dx + 3 * dy * dy
            cost += HIDDEN_WAY * sum((x + cx, y + cy) in self._places for cx, cy in _covered(dx, dy))
            cost += CROSSING * sum(_cross(cell, end, a, b) for a, b in ways)
        return cost
