"""Under `single`, a table that only presses buttons can finish each bundled world, if the model does as it is told."""

import pytest

from bot.game import places
from bot.game.names import named
from bot.game.plot import adventure, endings
from bot.text.tokens import estimate_tokens
from bot.turn.single.prompting import budget
from bot.worldfiles.library import bundled_worlds
from bot.worldfiles.solver import solve
from tests.harness import CHOICES, Game
from tests.worldfiles.test_endings import PLAYERS, Party


def obeying(world, state, intent):
    """The ops for a pressed button, and the words that the brief must hold for a model to know them."""
    step = adventure.waiting_on(world, state, intent.do, intent.to or intent.target or state.place)
    if intent.topic or intent.do == "accuse":
        return [], "Settled, so send no op"
    if step and intent.do in ("talk", "give", "search"):
        return [{"op": "reveal_clue", "clue": step.clue.id}], f"reveal_clue {step.clue.id}"
    if intent.do == "talk" and (quest := adventure.offered_by(world, state, intent.target)):
        return [{"op": "add_quest", "quest": {"title": quest.name}}], f'"{quest.name}", by add_quest'
    if intent.do == "search" and (finds := adventure.unfound(world, state)):
        return [{"op": "reveal_clue", "clue": finds[0].id}], f"{finds[0].id}, for a good search"
    if intent.do == "try" and (trial := named(intent.target, adventure.open_challenges(world, state))):
        return [{"op": "attempt", "challenge": trial.id}], f"{trial.id}, {trial.name}"
    if intent.do == "fight":
        foes = places.here(world, state).encounter.enemies
        return [{"op": "start_combat", "enemies": [{"name": foe} for foe in foes]}], f"with: {', '.join(foes)}"
    if intent.do == "go":
        near = named(intent.target, places.ways(world, state))
        way = f"Next door, {intent.target}" if near else f"{intent.target}, one move_to takes it all the way"
        return [{"op": "move_to", "locationName": intent.target}], way
    return [{"op": "buy", "itemName": intent.target}] * (intent.do == "buy"), ""


class ButtonParty(Party):
    """They press the first of code's buttons, since the scripted model's own suggestions lead nowhere."""

    async def play_round(self):
        table = await self.game.table()
        if table.state.fighting:
            return await self._fight(table.state)
        await self._rest(table.state)
        choices = table.story.record.scene.choices
        verdicts = [each for each in choices if each.intent and each.intent.do == "accuse"]
        choice = verdicts[0] if len(verdicts) > 1 else next(each for each in choices if each.intent)
        assert any(each.text in CHOICES for each in choices)
        ops, needed = obeying(self.world, table.state, choice.intent)
        self.game.model.will_reply(state_ops=[{"target": self.names[0]} | op for op in ops])
        card, calls = self._newest("choose"), len(self.game.model.turns)
        for name in self.names:
            await self.game.press(name, choice.text, card)
        prompt = "\n".join(message.content for message in self.game.model.turns[calls].messages)
        assert needed in prompt, choice.text
        assert estimate_tokens(prompt) <= budget(None, len(self.names))
        return None


@pytest.mark.parametrize("world_id", bundled_worlds())
async def test_the_buttons_and_the_brief_lead_to_an_ending_that_is_no_loss(tmp_path, world_id):
    world = bundled_worlds()[world_id]
    async with Game(tmp_path / "game.sqlite3") as game:
        await game.open(PLAYERS[0], world=world_id)

        await ButtonParty(game, world, PLAYERS[:1]).play_to_the_end()

        state = await game.state()
    ending = endings.reached(world, state)
    counted = next(each.turns for each in solve(world).endings if each.name == ending.name)
    assert not ending.loss
    assert counted < state.turn  # authors size their clocks by it, so a table that wanders must not beat it
