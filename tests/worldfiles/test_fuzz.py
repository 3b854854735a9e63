"""A damaged file gives a clear error, or a world that is sound, free of macros and the same after export."""

import copy
import json
import os
import random

import pytest

from bot.worldfiles.checks import problems
from bot.worldfiles.generating.stock_adventure import with_adventure
from bot.worldfiles.importing.fitting import fitted
from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.lore.triggers import constant, triggered
from bot.worldfiles.reader import WorldError, parsed
from bot.worldfiles.solver import Report
from bot.worldfiles.writer import write_world
from tests.worldfiles.files import FILES, VALUES
from tests.worldfiles.samples import SMALL

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "80"))
ODD = [
    None, True, -1, 10**400, 1.5, float("nan"), float("inf"), "", " ", [], {}, [[]], [None, 3], {"a": {}}, "\ud800",
    "{{", "{{{user}}}", "{{char}}{{", "{<start>{user}}", "/(/", "/[/i", "/a{2,1}/", "/\\p{x}/", ["/(?<a/"], "@@",
    "a & b", "a(|b),c\n*#[t=1]", "f*?", "<p>&#123;&#123;", "${a[b]}",
    "@@activate\n", "x" * 300, "Location: Isolde", "Senna is a trader of note.", "The Far End", "\r\x00'''\"\"\"\\",
]  # fmt: skip
FIELDS = (
    "name spec data entries premise keys key keysecondary content constant selective order priority extensions "
    "probability comment nickname mes_example character_book categories category contextConfig type title lore regex "
    "persona attributes keywords entry context lorebook prompt placeholders mode folder greeting"
).split()


def sound_or_explained(data):
    try:
        imported = import_world(data, "fuzz.json")
    except WorldError as error:
        return str(error).endswith((".", "?"))
    world = imported.world
    if imported.problems:
        return all(problem.endswith((".", "?")) for problem in imported.problems)
    playable = with_adventure(fitted(world), 1)
    told = [playable.premise, playable.opening, *constant(playable), *triggered(playable, "the ferry at Mossford")]
    assert "{{" not in " ".join(told)
    assert problems(playable, Report(solvable=True)) == []  # names cannot change what the solver finds
    return import_world(write_world(world)).world == world


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from containers(inner)


@pytest.mark.parametrize("name", [*FILES, "toml"])
def test_damaged_bytes(name):
    chance, original = random.Random(name), FILES.get(name, SMALL.encode())
    for _ in range(ROUNDS):
        at = chance.randrange(len(original))
        data = original[:at] + chance.randbytes(chance.randrange(3)) + original[at + chance.choice([0, 1, 2, 40]) :]
        assert sound_or_explained(data), data


@pytest.mark.parametrize("name", [*VALUES, "own"])
def test_odd_values(name):
    chance, original = random.Random(name), VALUES.get(name) or parsed(SMALL)
    for _ in range(ROUNDS):
        value = copy.deepcopy(original)
        for _ in range(chance.randint(1, 3)):
            holder, odd = chance.choice([*containers(value)]), copy.deepcopy(chance.choice(ODD))
            if isinstance(holder, dict):
                holder[chance.choice(chance.choice([[*holder] or FIELDS, FIELDS]))] = odd
            else:
                holder.append(odd)
        assert sound_or_explained(json.dumps(value).encode()), value
