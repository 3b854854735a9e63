"""The ops that draw on what the world wrote: its clues, its challenges and its people's lines."""

from collections.abc import Sequence

from bot.game import people, places
from bot.game.facts import is_so
from bot.game.names import Fit, matching, named, resolve
from bot.game.ops import Attempt, Deed, RevealClue, Talk
from bot.game.party import upkeep
from bot.game.plot import adventure, effects, outline, quest_log, quests, topics
from bot.game.plot.adventure import Lead
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.plot.topics import NumberedTopic
from bot.game.referee import ideas
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError
from bot.game.state import Ally, FoundClue, Npc, flag

TALK_WARMTH = 2


def take_step(referee: Referee, lead: Lead, heroes: Sequence[str]) -> None:
    """A secret or the ending may hang on one of the world's quests, so it goes a step a turn, on the spot."""
    book = referee.book
    stops = [referee.before, book.state] if lead.step.do == "win" else referee.stops()  # no foe is beaten in passing
    if lead.place and lead.place not in (places.region(book.world, state) for state in stops):
        raise RefusalError("step_elsewhere", name=lead.place.name)
    if not lead.ready:
        raise RefusalError("not_yet")
    if bearer := adventure.bearer_elsewhere(book.state, lead.step):
        raise RefusalError("not_here", name=bearer)
    if not referee.allowance.draw(1, 1, ("step", lead.quest.id)):
        raise RefusalError("one_step", name=lead.quest.name)
    if lead.step.do in ("pass", "win"):
        book.set_flag(lead.step.do, lead.step.target)
    quests.advance(book, lead, heroes)
    quests.catch_up(book, heroes)


def reveal_clue(referee: Referee, op: RevealClue) -> None:
    book, act = referee.book, referee.doers(op.target)
    if asked := matching(op.clue, topics.numbered(book.world), Fit.SAME):
        _ask(referee, asked[0], referee.luckiest(act))
        return quests.catch_up(book, referee.party(act))
    clue = resolve(op.clue, adventure.clues(book.world), "no_such_clue", Fit.SAME)
    if lead := next((lead for lead in adventure.leads(book.world, book.state) if lead.clue.id == clue.id), None):
        if lead.step.do in ("pass", "win"):  # those come of their challenge or their fight
            raise RefusalError("no_such_clue")
        return take_step(referee, lead, referee.party(act))
    if adventure.is_found(referee.before, clue):
        referee.paid_before.append(clue.source)
    if adventure.is_found(book.state, clue):
        raise RefusalError("nothing_to_do")
    at_hand = (places.here(book.world, state) for state in referee.stops())
    if not any(clue in adventure.unfound(book.world, book.state, place) for place in at_hand if place):
        raise RefusalError("no_such_clue")
    quests.discover(book, clue, [referee.luckiest(act)])
    return quests.catch_up(book, referee.party(act))


def _ask(referee: Referee, asked: NumberedTopic, hero: str) -> None:
    """It may be told again, but its effects come once."""
    book, stops = referee.book, referee.stops()
    if not referee.allowance.draw(1, 1, ("topic", asked.id)):
        raise RefusalError("nothing_to_do")
    if not any(asked in topics.on_offer(book.world, book.state, state.at) for state in stops):
        if not any(asked in topics.left_behind(book.world, book.state, state.place) for state in stops):
            raise RefusalError("will_not_say", name=asked.speaker)
        return _trace(referee, asked, hero)
    company: list[Ally | Npc] = [*filter(None, [book.state.companion]), *book.state.npcs]
    speaker = named(asked.speaker, company)
    assert speaker is not None
    book.note("talked", hero, speaker.name, whom=speaker.id)
    book.note("said", speaker.id, asked.topic.says.replace(HERO_MARK, book.state.name_of(hero)))
    if not topics.is_heard(book.state, asked):
        book.set_flag("heard", asked.id)
        if flag("done", asked.name) in outline.asked(book.world):
            book.set_flag("done", asked.name)
            book.credit("done", asked.name, hero)
        if not effects.is_news(book.state, asked.topic.then):
            book.update(clues=(*book.state.clues, FoundClue(id=asked.id, finder=hero, in_full=True)))
        effects.bring_about(book, asked.topic.then, [hero])
    return None


def _trace(referee: Referee, left: NumberedTopic, hero: str) -> None:
    referee.book.note("traced", hero, left.speaker)
    effects.learn(referee.book, left.topic.then.learn if left.topic.then else (), [hero])


def attempt(referee: Referee, op: Attempt) -> None:
    book, act = referee.book, referee.doers(op.target)
    hero = referee.luckiest(act)
    referee.check_may_lose(hero, hero)
    if not referee.allowance.draw(1, 1, ("attempt", act.heroes[0])):
        raise RefusalError("nothing_to_do")
    if not op.challenge:
        return ideas.improvise(referee, act, op)
    at_hand = [
        each
        for state in referee.stops()
        for each in adventure.challenges_at(book.world, places.here(book.world, state))
    ]
    found = resolve(op.challenge, dict.fromkeys(at_hand), "no_such_challenge", Fit.SURE)
    if adventure.is_passed(referee.before, found):
        referee.paid_before.append(found.challenge)
        raise RefusalError("passed_already")
    if adventure.is_passed(book.state, found):
        raise RefusalError("nothing_to_do")
    challenge, name = found.challenge, book.state.name_of(hero)
    if not is_so(book.state, challenge.when):
        raise RefusalError("not_yet")
    if (result := referee.roll(act, challenge.skill)) == "failure":
        book.note("stumbled", hero, challenge.failure.replace(HERO_MARK, name))
        effects.once(book, "fail", challenge.name, challenge.otherwise, [hero])
        return book.hurt(hero, challenge.harm)
    book.note("passed", hero, challenge.success.replace(HERO_MARK, name))
    book.set_flag("pass", challenge.name)
    book.hurt(hero, (challenge.harm + 1) // 2 if result == "cost" else 0)
    book.credit("done", challenge.name, hero)
    quests.reward(book, challenge, [hero])
    effects.once(book, "pass", challenge.name, challenge.then, [hero])
    return quests.catch_up(book, referee.party(act))


def do(referee: Referee, op: Deed) -> None:
    if op.op == "rest":
        return upkeep.rest(referee.book, referee.hero(op.target))
    book, act = referee.book, referee.doers(op.target)
    hero = referee.luckiest(act)
    if lead := adventure.waiting_on(book.world, book.state, "search", book.state.place):
        return take_step(referee, lead, referee.party(act))  # a clue that the plot needs never hangs on a roll
    if behind := topics.left_behind(book.world, book.state, book.state.place):
        return _trace(referee, behind[0], hero)
    left = adventure.unfound(book.world, book.state)
    if not left or (result := referee.roll(act, "wits")) == "failure":
        return book.note("found_nothing", hero)
    book.tire(hero, 1 if result == "cost" else 0)
    return quests.discover(book, left[0], [hero])


def talk(referee: Referee, op: Talk) -> None:
    book, act, companion = referee.book, referee.doers(op.target), referee.book.state.ally
    company: list[Npc | Ally] = [*people.nearby(book.state), *([companion] if companion else [])]
    if not matching(op.npc_name, company, Fit.MAYBE):
        raise RefusalError("not_here", name=book.state.name_of(op.npc_name))
    listener = resolve(op.npc_name, company, "not_here", Fit.MAYBE)
    book.note("talked", act.heroes[0], listener.name, whom=listener.id)
    if op.aside:
        return None
    if lead := adventure.waiting_on(book.world, book.state, "talk", listener.name):
        if isinstance(listener, Npc):
            people.warm(book, listener, TALK_WARMTH if listener.relationship >= 0 else 0)
        return take_step(referee, lead, referee.party(act))
    if offered := adventure.offered_by(book.world, book.state, listener.name):
        offer = offered.offer or offered.description
        book.note("told" if '"' in offer or "“" in offer else "said", listener.id, offer)  # a passage, or bare speech
        return quest_log.take_up(book, adventure.entry_for(book.world, offered))
    if isinstance(listener, Ally):
        lines = ally.lines if (ally := people.companion(book.world, book.state)) else ()
        book.shift_bond(listener.talks < len(lines))
    elif listener.relationship <= people.COLD:  # they have no small talk for this party
        return None
    else:
        lines = person.lines if (person := people.written(book.world, listener)) else ()
    if lines:
        book.note("said", listener.id, lines[listener.talks % len(lines)])
    return book.change(listener.id, talks=listener.talks + 1)
