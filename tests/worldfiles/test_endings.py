"""Every bundled world can be played to its end with buttons alone, and keeps its secrets on the way."""

import logging

import pytest

from bot.game.heroes import abilities_of
from bot.game.names import named, words_of
from bot.game.party import upkeep
from bot.game.plot import endings, pacing
from bot.table.commands import heroes
from bot.turn.guided import GuidedNarrator
from bot.worldfiles.library import bundled_worlds
from tests.harness import Game, ScriptedModel

PLAYERS = ("Rhen", "Mira", "Oskar")
SEED = 1
MAX_ROUNDS = 120  # of story and of fighting together
ROUNDS_AFTER_THE_END = 3
PHRASE = 5  # words in a row that count as a quotation
MYSTERY, MYSTERY_TURNS = "nine-seconds-of-canary", 20
PROSE = "The light shifts a little."


class ProseModel(ScriptedModel):
    """Says the same plain sentence to everything, so that only the world can move the story."""

    async def complete(self, request, on_text=None):
        self.replies = [PROSE]
        return await super().complete(request, on_text)


def phrases(text):
    words = words_of(text)
    return {tuple(words[at : at + PHRASE]) for at in range(len(words) - PHRASE + 1)}


def pick_move(world, state, hero):
    """The labels to press: guard against a wind-up when hurt, heal when low, or else hit as hard as can be paid for."""
    affordable = [ability for ability in abilities_of(world, hero) if ability.cost <= hero.mp]
    cures = [ability for ability in affordable if ability.effect in ("heal", "mend")]
    blows = [ability for ability in affordable if ability not in cures]
    remedies = [stack for stack in hero.bag if stack.item.usable and stack.item.heal]
    if hero.hp < 0.7 * hero.max_hp and any(foe.hp and foe.aim == hero.id for foe in state.fight.foes):
        return ["Defend"]
    if cures and any(friend.hp < 0.35 * friend.max_hp for friend in state.heroes):
        return ["Ability", cures[0].name]
    if remedies and hero.hp < 0.35 * hero.max_hp:
        return ["Item", remedies[0].name]
    if blows:
        return ["Ability", max(blows, key=lambda ability: ability.power).name]
    return ["Attack"]


class Party:
    """Players who follow the first choice, fight sensibly, and rest when they are worn."""

    def __init__(self, game, world, names):
        self.game, self.world, self.names = game, world, names
        self._prompts_read = 0

    async def play_to_the_end(self):
        for _ in range(MAX_ROUNDS):
            await self.play_round()
            if (await self.game.state()).ending == "told":
                return
        pytest.fail(f"No ending after {MAX_ROUNDS} rounds. The last scene:\n{self.game.text[-1500:]}")

    async def play_round(self):
        state = await self.game.state()
        if state.fighting:
            await self._fight(state)
        else:
            await self._rest(state)
            scene = self._newest("choose")
            for name in self.names:
                await self.game.press(name, scene.rows[0][0].label, scene)
        await self._check_secrets()

    def _newest(self, verb):
        return next(card for card in reversed(self.game.cards) if card.rows and card.rows[0][0].verb == verb)

    async def _rest(self, state):
        for hero in state.heroes:
            worn = hero.hp < 0.7 * hero.max_hp or hero.mp < 0.7 * hero.max_mp
            if worn and not upkeep.turns_until_rest(state, hero):
                await self.game.do(hero.name, heroes.rest)

    async def _fight(self, state):
        for hero in (hero for hero in state.heroes if hero.hp):
            card = self._newest("move")
            for label in pick_move(self.world, state, hero):
                card = await self.game.press(hero.name, label, card)
            if card.rows and card.rows[0][0].verb == "move":
                targets = [button.label for row in card.rows for button in row]
                await self.game.press(hero.name, min(targets, key=self._hp_on), card)

    @staticmethod
    def _hp_on(label):
        """A target's button ends as in "(7/26)"."""
        return int(label.rpartition("(")[2].partition("/")[0])

    async def _check_secrets(self):
        """No prompt since the last check quotes a secret that the players have yet to be told."""
        state, requests = await self.game.state(), self.game.model.requests
        sent = phrases(" ".join(m.content for request in requests[self._prompts_read :] for m in request.messages))
        self._prompts_read = len(requests)
        kept = [secret for secret in self.world.secrets if not pacing.revealed(state, secret)]
        assert [secret.name for secret in kept if phrases(secret.text) & sent] == []


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("world_id", bundled_worlds())
async def test_buttons_alone_reach_the_ending_and_play_goes_on(tmp_path, caplog, world_id, size):
    world, names = bundled_worlds()[world_id], PLAYERS[:size]
    main = named(world.arc.quest, world.quests)
    async with Game(tmp_path / "game.sqlite3", narrator=GuidedNarrator(), model=ProseModel()) as game:
        await game.open(*names, world=world_id, seed=SEED)
        party = Party(game, world, names)

        await party.play_to_the_end()

        ended, shown = await game.state(), game.text
        assert named(main.name, ended.quests).status == "completed"
        ending = endings.text_of(world, ended).partition("\n\n")[0]
        story = [shown.index(text) for text in (world.opening, *(step.text for step in main.steps), ending)]
        assert story == sorted(story)
        epilogue = shown.partition(ending)[2]
        asked = game.model.turns[-1].messages[-1].content
        assert all(name in asked for name in names)  # the model writes a line on what became of each
        assert all(secret.text in epilogue for secret in world.secrets if secret.quest == main.name)
        assert game.model.turns

        for _ in range(ROUNDS_AFTER_THE_END):
            await party.play_round()

        assert (await game.state()).beat >= ended.beat + ROUNDS_AFTER_THE_END
        assert game.text.count(ending) == 1
    assert [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR] == []


async def test_the_mystery_is_a_short_evening_with_one_fight(tmp_path):
    async with Game(tmp_path / "game.sqlite3", narrator=GuidedNarrator(), model=ProseModel()) as game:
        await game.open(PLAYERS[0], world=MYSTERY, seed=SEED)

        await Party(game, bundled_worlds()[MYSTERY], PLAYERS[:1]).play_to_the_end()

        assert (await game.state()).turn <= MYSTERY_TURNS
        assert [card.tone for card in game.cards].count("fight") == 1
