"""Whatever the table does, the state is a replay of the selected path, and no discarded text reaches a prompt.

Each seed shuffles a deck that holds every kind of step, so a short run still mixes them all.
"""

import re
from collections import Counter
from contextlib import suppress
from itertools import count, pairwise
from random import Random

import pytest

from bot.game.changes import Correct
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import State
from bot.table.commands import heroes, history, hosting, lobby
from tests.table.shorthand import RAT, break_model, fight_it_out, gold, path

SEEDS, DEALS = range(3), 3
HOST, GUESTS = "Rhen", ("Mira", "Tam")
TOKEN = re.compile(r"zq\d+x")  # each action, narration, fact and instruction bears one of its own
DECK = "play play play act act join give give fight regenerate fix flip flip correct undo undo kick restart".split()
REPLIES = ("gold", "gold", "fact", "fact", "pie", "wound", "failure")


class Evening:
    def __init__(self, game, seed):
        self.game, self.random, self.numbers = game, Random(seed), count()
        self.allowed = set()  # the tokens that this step's prompts may hold
        self.done = Counter()

    async def step(self, name):
        with suppress(RefusalError):  # a refusal is a fine answer, and anything else that is raised is a bug
            await getattr(self, name)()
            self.done[name] += 1
        await self.check()

    async def check(self):
        table, turns, model = await self.game.table(), await path(self.game), self.game.model
        assert all(turn.parent_id == parent.id for parent, turn in pairwise(turns))
        state = State()
        for turn in turns:
            state = apply(table.world, state, turn.record.change, table.campaign.seed).state
        assert (turns[-1].id, state) == (table.head.id, table.state)
        assert all(state.has_hero(seat.hero) for seat in table.seated)
        assert not table.writing

        live = set(TOKEN.findall(str([*(turn.record for turn in turns), table.actions, state])))
        for request in model.requests:  # a summary or a chapter follows the path as it is after the step
            assert set(TOKEN.findall(str(request.messages))) <= (live if request.smart else self.allowed)
        model.requests.clear()
        model.replies.clear()
        self.allowed = live

    def token(self):
        token = f"zq{next(self.numbers)}x"
        self.allowed.add(token)
        return token

    def script(self, reply=""):
        ops = {
            "gold": gold(9, HOST),
            "fact": {"op": "update_npc", "npcName": "Cuthbert", "patch": {"fact": f"Hums {self.token()}"}},
            "pie": {"op": "add_item", "target": HOST, "item": {"name": "Pie"}},
            "wound": {"op": "damage", "target": HOST, "amount": 4},
            "fight": RAT,
        }
        if op := ops.get(reply or self.random.choice(REPLIES)):
            self.game.model.will_reply(f"A sign reads {self.token()}.", state_ops=[op])
        else:
            break_model(self.game)

    async def act(self):
        self.script()
        await self.game.act(self.random.choice((HOST, *GUESTS)), f"read the sign at {self.token()}")

    async def play(self, reply=""):
        """A whole round."""
        self.script(reply)
        await self.game.act(HOST, f"read the sign at {self.token()}")
        await self.game.wait(60)

    async def join(self):
        details = heroes.Details(calling=self.random.choice(["", "Mage"]), looks="tall")
        await self.game.do(self.random.choice(GUESTS), heroes.join, details)

    async def give(self):
        heroes_here = (await self.game.state()).heroes
        await self.game.do(HOST, heroes.give, "gold", heroes_here[-1].name, max(1, heroes_here[0].gold - 2))

    async def fight(self):
        """The next step meets it under way, and the one after that finds it over."""
        await self.play("fight")
        await self.check()
        await self.step(self.random.choice(["act", "join", "kick", "restart", "undo", "regenerate", "correct"]))
        table = await self.game.table()
        await fight_it_out(self.game, *map(table.name_of, table.present))

    async def regenerate(self, instruction=None):
        told = (await self.game.table()).story.record
        self.allowed -= set(TOKEN.findall(f"{told.scene.narration} {told.change.ops}"))
        self.script()
        await self.game.do(HOST, history.regenerate, instruction)

    async def fix(self):
        await self.regenerate(f"mention {self.token()}")

    async def flip(self):
        if len((await self.game.table()).variants) < 2:
            await self.step("regenerate")
            await self.step(self.random.choice(["give", "join", "correct"]))
        table = await self.game.table()
        others = [variant for variant in table.variants if variant != table.story.id] or table.variants
        await self.game.do(HOST, history.flip, table.campaign.scene_id, self.random.choice(others))

    async def correct(self):
        fact = Correct(subject="fact", name="Cuthbert", value=self.token())
        await self.game.do(
            HOST, history.correct, self.random.choice([fact, Correct(subject="hp", name=HOST, value="9")])
        )

    async def undo(self):
        await self.game.confirm(HOST, history.ask_to_undo)

    async def kick(self):
        await self.game.do(HOST, hosting.kick, self.random.choice(GUESTS))

    async def reset(self):
        mode, state = self.random.choice(["fresh", "continue"]), await self.game.state()
        self.allowed = set(TOKEN.findall(str(state.npcs))) if mode == "continue" else set()
        self.script("gold")
        await self.game.confirm(HOST, lobby.ask_to_reset, mode)
        async with self.game.parts.editor.edit(self.game.channel) as table:
            table.campaign.seed = self.random.randrange(99)  # a reset draws its own, and this test is seeded

    async def restart(self):
        await self.game.restart()


@pytest.mark.parametrize("seed", SEEDS)
async def test_after_every_step_the_state_is_a_replay_and_no_prompt_holds_discarded_text(game, seed):
    await game.open(HOST, *GUESTS, seed=seed)
    evening = Evening(game, seed)
    steps = [name for _ in range(DEALS) for name in evening.random.sample(DECK, len(DECK))]
    steps.insert(len(steps) * 3 // 4, "reset")
    for name in steps:
        await evening.step(name)
    assert set(evening.done) == set(steps)
