"""The state in words, within a budget. What the players have just mentioned is the last to be left out."""

from collections.abc import Container, Iterable, Iterator

from bot.asking.prompt import Section, clipped, headed, within
from bot.asking.prompts import phrase
from bot.game import people, places
from bot.game.audience import Fact, texts
from bot.game.facts import is_so
from bot.game.heroes import abilities_of
from bot.game.items import Bag, Stack
from bot.game.names import words_of
from bot.game.party import aid
from bot.game.party.groups import groups_of, holds_whole
from bot.game.plot import adventure, endings, pacing
from bot.game.state import Hero, Holder, Npc, State
from bot.game.world import World
from bot.text.tokens import estimate_tokens
from bot.turn.outdated import outdated
from bot.turn.single.open_quests import OpenQuests

BAG_SHOWN = 12
ABSENT_SHOWN = 4
DEAD_SHOWN = 12
SITES_SHOWN = 6  # of those that the story invented
ENDING_TOKENS = 200
TELLING_WORD = 4  # letters


def _say(line: str, /, **blanks: object) -> str:
    return phrase(f"adventure.state.{line}", **blanks)


def _facts(facts: Iterable[Fact]) -> str:
    return " | ".join(f.text if f.audience is None or f.until_seen else _say("secret", text=f.text) for f in facts)


def _abilities(world: World, hero: Hero) -> str:
    known = [_say("cure" if aid.heals(own) else "ability", **vars(own)) for own in abilities_of(world, hero)]
    return _say("abilities", abilities=", ".join(known)) if known else ""


def lasting(world: World, state: State, present: Container[str], tokens: int) -> tuple[Section, ...]:
    """What seldom changes, and so can stand early in the prompt: the heroes, secrets' hints and the newest canon."""
    cast = []
    for hero in (hero for hero in state.heroes if hero.id in present):
        details: tuple[str, ...] = (
            hero.looks and _say("looks", looks=hero.looks),
            hero.past and _say("past", past=hero.past),
        )
        once = [old.name for old in hero.earlier[-1:] if old.ordinary]  # which earlier scenes may still hold
        details += tuple(_say("once", name=hero.name, old=old) for old in once)
        pronouns = f"({hero.pronouns or phrase('table.pronouns')})"
        cast.append(" ".join(filter(None, (_say("cast", **vars(hero)), pronouns, *details, _abilities(world, hero)))))
    gone = (old for hero in state.heroes for old in hero.earlier if old.fate != "renamed")
    cast += [_say(old.fate, name=old.name) for old in sorted(gone, key=lambda old: old.until)[-DEAD_SHOWN:]]
    canon = headed(phrase("table.canon"), within(texts(state.canon)[::-1], tokens)[::-1])
    coming_out = pacing.secrets_due(world, state) if state.ending == "due" else []
    kept = (each for each in world.secrets if not pacing.revealed(state, each) and each not in coming_out)
    hints = (phrase("single.hint", hint=each.hint) for each in kept)
    return (
        Section("heroes", headed(_say("heroes"), cast)),
        Section("world", "\n".join(hints)),
        Section("canon", canon, optional=True),
        Section("canon", _ending(world, state), optional=True),
    )


def _ending(world: World, state: State) -> str:
    """Once it has been told. The world's notes on people and places still speak of the time before."""
    text = endings.text_of(world, state) if state.ending == "told" and world.endings else ""
    return text and _say("ended", text=clipped(text, ENDING_TOKENS))


class Snapshot:
    def __init__(self, world: World, state: State, quests: OpenQuests, mentioned: str = "") -> None:
        self._world, self._state, self._quests = world, state, quests
        self._text = mentioned.casefold()
        self._peopled = {state.at, *(state.place_of(hero.id) for hero in state.heroes)}
        self._words = {word for word in words_of(mentioned) if len(word) >= TELLING_WORD}

    def holdings(self, present: Container[str], tokens: int) -> tuple[Section, ...]:
        """The bags and the open quests, which most turns leave as they were. `tokens` is the quests' room."""
        quests = headed(_say("quests"), self._quests.listed(tokens))
        return Section("party", headed(_say("bags"), self._bags(present))), Section("quests", quests, optional=True)

    def sections(self, present: Container[str], away: Iterable[str], tokens: int, told: str) -> tuple[Section, ...]:
        """The place, the party and people. Bags, quests and canon appear only where `told` had no room for them."""
        state = self._state
        heading = _say("heading", turn=state.turn + 1, chapter=state.chapter)
        place = Section("place", "\n".join(filter(None, [heading, *dict.fromkeys(self._places(present))])))
        bags = headed(_say("bags"), (bag for bag in self._bags(present) if bag not in told))
        party = Section("party", "\n".join(filter(None, [*self._party(present, away), bags])))
        left = max(tokens // 2, tokens - estimate_tokens(place.text + party.text))
        untold_steps = (line for line in self._quests.pressing(self._interest) if line not in told)
        quests = headed(_say("quests"), within(untold_steps, tokens // 2))
        cast = headed(_say("people"), within(self._people(), left * 2 // 3))
        left -= estimate_tokens(cast)
        untold = sorted(
            (fact for fact in texts(state.canon)[::-1] if fact not in told), key=lambda f: -self._interest(f)
        )
        canon = headed(phrase("table.canon"), within(untold, left))
        optional = {"quests": quests, "people": cast, "canon": canon}
        return (place, party, *(Section(name, text, optional=True) for name, text in optional.items()))

    def _interest(self, name: str) -> int:
        """How plainly the players have mentioned something."""
        shared = len(self._words.intersection(words_of(name))) if self._words else 0
        is_named = name.casefold() in self._text and holds_whole(self._text, name.casefold())
        return 10 * is_named + shared

    def _places(self, present: Container[str]) -> Iterator[str]:
        state = self._state
        for group in groups_of(state, (hero.id for hero in state.heroes if hero.id in present)):
            seen = state.seen_from(group.place)
            names = ", ".join([*map(state.name_of, group.heroes), *([seen.ally.name] if seen.ally else [])])
            yield from self._place(seen, _say("company", names=names) if len(self._peopled) > 1 else "")

    def _place(self, state: State, company: str) -> Iterator[str]:
        world, here = self._world, state.here
        if here is None:
            yield _say("nowhere")
            return
        yield " ".join([_say("place", place=here.name), *filter(None, [company]), *self._belongings(here, "lying")])
        place = places.here(world, state)
        yield "" if place or here.description else _say("undescribed", place=here.name)
        spent = [clue.id for clue in adventure.clues_in(world, place) if adventure.is_found(state, clue)]
        spent += [trial.id for trial in adventure.challenges_at(world, place) if adventure.is_passed(state, trial)]
        yield _say("spent", ids=", ".join(spent)) if spent else ""
        ways = places.ways(world, state)
        for known in (place, *(way for way in ways if places.visited(state, way))):
            yield from outdated(world, state, known)
        for way in ways:
            if not places.is_open(state, way):
                yield _say(
                    "barred" if is_so(state, way.when) else "shut", place=way.name, needs=way.needs, why=way.barred
                )
                yield "" if way.forceable else phrase("adventure.unforceable", name=way.name)
            elif (danger := places.danger(state, way)) and danger.ambush and not places.visited(state, way):
                yield _say("ambush", place=way.name)
        near = {way.name for way in ways}
        others = sorted(
            (site for site in state.sites[::-1] if (site.visited or site.marks) and site is not here),
            key=lambda s: -self._interest(s.name),
        )
        for site in (site for site in others if site.name in near or self._interest(site.name)):
            if belongings := [*self._belongings(site, "bag")]:
                yield " ".join([f"{site.name}:", *belongings])
        invented = [f"{site.name} ({site.id})" for site in others if not places.written(world, site.id)]
        yield _say("elsewhere", places=", ".join(invented[:SITES_SHOWN])) if invented else ""

    def _belongings(self, holder: Holder, label: str = "") -> Iterator[str]:
        """Its marks and, given a `label` for them, its things."""
        if label and holder.bag:
            yield _say(label, items=self._things(holder.bag))
        if holder.marks:
            yield _say("marks", marks=_facts(holder.marks))

    def _things(self, bag: Bag) -> str:
        def thing(stack: Stack) -> str:
            hidden = phrase("whispers.hidden") * (stack.audience is not None)
            notes = (
                stack.id,
                hidden,
                f"x{stack.qty}" * (stack.qty > 1),
                _say("in_use") * stack.equipped,
                _facts(stack.marks),
            )
            return f"{stack.name} ({', '.join(filter(None, notes))})"

        ranked = sorted(bag[::-1], key=lambda stack: (not stack.equipped, -self._interest(stack.name)))
        more = [_say("more", count=len(ranked) - BAG_SHOWN)] if len(ranked) > BAG_SHOWN else []
        shown = {stack.id for stack in ranked[:BAG_SHOWN]}
        return ", ".join([*(thing(stack) for stack in bag if stack.id in shown), *more])

    def _bags(self, present: Container[str]) -> list[str]:
        heroes = (hero for hero in self._state.heroes if hero.id in present)
        return [f"{hero.name}: {self._things(hero.bag) or _say('nothing')}." for hero in heroes]

    def _party(self, present: Container[str], away: Iterable[str]) -> list[str]:
        state = self._state
        lines = [self._hero(hero) for hero in state.heroes if hero.id in present]
        if names := ", ".join(map(state.name_of, away)):
            lines.append(_say("away", names=names))
        if ally := state.companion:
            lines.append(" ".join([_say("companion", **vars(ally)), *self._belongings(ally, "bag")]))
        if dead := sorted((npc for npc in state.npcs if not npc.alive), key=self._standing)[:DEAD_SHOWN]:
            lines.append(_say("dead", names=", ".join(npc.name for npc in dead)))
        return lines

    def _hero(self, hero: Hero) -> str:
        hidden = [_say("secret_gold", known=max(0, hero.gold - hero.secret_gold))] if hero.secret_gold else []
        return " ".join([_say("hero", **vars(hero)), *hidden, *self._belongings(hero)])

    def _standing(self, npc: Npc) -> tuple[int, bool, int, int]:
        return -self._interest(npc.name), npc.place not in self._peopled, -npc.importance, -npc.seen

    def _people(self) -> Iterator[str]:
        absent = 0
        for npc in sorted((npc for npc in self._state.npcs if npc.alive), key=self._standing):
            close = npc.place in self._peopled or self._interest(npc.name) > 0
            absent += not close
            if close or absent <= ABSENT_SHOWN:
                yield self._person(npc, close)

    def _person(self, npc: Npc, in_full: bool) -> str:
        """The nature of one of the world's people who is here stands in the adventure's own section."""
        state, is_here = self._state, npc.place in self._peopled
        introduced = is_here and people.written(self._world, npc)
        where = (
            _say("here") if self._peopled == {npc.place} else npc.place and _say("at", place=state.name_of(npc.place))
        )
        parts = [
            ", ".join(filter(None, (f"{npc.name} ({npc.id})", "" if introduced else npc.role, where))) + ".",
            _say("regard", relationship=npc.relationship) if npc.relationship else "",
            _say("remembers", facts=_facts(npc.facts[0 if in_full else -1 :])) if npc.facts else "",
            *self._belongings(npc, "bag"),
        ]
        if in_full and not introduced:
            parts += [npc.mind, npc.aim and phrase("adventure.aim", aim=npc.aim)]
        return " ".join(filter(None, parts))
