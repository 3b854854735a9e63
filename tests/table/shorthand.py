"""Short ways to say what the table's tests keep saying."""

import re

import pytest

from bot.game.changes import Story
from bot.game.refusal import RefusalError
from bot.llm.chat import ModelError
from bot.text.card import plain_text

RAT = {"op": "start_combat", "enemies": [{"name": "Cellar Rat", "threat": 0.3}]}
OGRE = {"op": "start_combat", "enemies": [{"name": "Bog Ogre", "threat": 1.0}]}


def gold(amount, target="player"):
    return {"op": "add_gold", "target": target, "amount": amount}


def refused(reason):
    return pytest.raises(RefusalError, match=re.escape(f"'{reason}'"))


def mention(game, name):
    return f"<@{game.visitor(name).user_id}>"


def break_model(game):
    """The next call fails in a way that is not tried again."""
    game.model.replies.append(ModelError("auth"))


def asked(game):
    """The last prompt's last message, which holds the state and the actions."""
    return game.model.turns[-1].messages[-1].content


def showing(game, text):
    return [card for card in game.cards if text in plain_text(card)]


def pings(game):
    return [set(page.pings) for page in game.display.messages.values() if page.pings]


async def path(game):
    return [turn async for turn in game.store.turns.path((await game.table()).campaign.id)]


async def deeds(game):
    """The text of every action that the story has resolved."""
    changes = (turn.record.change for turn in await path(game))
    return [act.text for change in changes if isinstance(change, Story) for act in change.acts]


async def turn_number(game):
    return (await game.state()).turn


async def everyone_acts(game, *names, **reply):
    for name in names[:-1]:
        await game.act(name, f"{name} looks about")
    await game.act(names[-1], f"{names[-1]} looks about", **reply)


async def fight_it_out(game, *names):
    while (state := await game.state()).fighting:
        for hero in state.heroes:
            if hero.name in names and hero.hp:
                await game.act(hero.name, "attack")
