"""What `continue` must undo for a world's plot to be played again."""

from bot.game import people
from bot.game.changes import Begin
from bot.game.names import key
from bot.game.plot import outline
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.state import Npc
from bot.game.world import Epilogue, World


def plot_undone(world: World, carried: Begin) -> Begin:
    """Those whom the plot needs are alive, no ending is due for someone's regard, and nothing is settled yet."""
    effects = [then for part, _ in outline.parts(world) for then in outline.effects_of(part)]
    needed = _needed(world) | {key(name) for then in effects for name in then.kill}
    tests = (each for ending in world.endings for each in ending.when.tests())
    judged = {key(name) for test, name, _ in tests if test in ("friendly", "hostile")}
    notes = {marking.note for then in effects for marking in then.mark}

    def afresh(npc: Npc) -> Npc:
        return npc.but(
            alive=npc.alive or key(npc.name) in needed,
            relationship=0 if key(npc.name) in judged else npc.relationship,
            secret_regard=() if key(npc.name) in judged else npc.secret_regard,
            marks=tuple(mark for mark in npc.marks if mark.text not in notes),
        )

    npcs = tuple(map(afresh, carried.npcs))
    stale = {people.death_of(npc) for npc in npcs if npc.alive}
    stale |= {each.text.replace(HERO_MARK, hero.name) for each in world.conclusions for hero in carried.heroes}
    return carried.but(npcs=npcs, canon=tuple(each for each in carried.canon if each.text not in stale))


def _needed(world: World) -> set[str]:
    """Whoever can be accused, or whose death changes more than an epilogue."""
    parts = (part for part, _ in outline.parts(world) if not isinstance(part, Epilogue))
    tests = (each for part in parts for when in outline.conditions_of(part) for each in when.tests())
    accused = {key(each.accuses) for each in world.conclusions if each.accuses}
    return accused | {key(name) for test, name, _ in tests if test == "dead"}
