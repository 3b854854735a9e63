"""What a narrator is given, and what it gives back."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from typing import Protocol

from bot.asking.model_client import ModelClient
from bot.asking.prompt import Section, fixed, headed
from bot.asking.prompts import phrase
from bot.game import whispers
from bot.game.changes import Act, Intent, Story, Whisper
from bot.game.events import Event, Outcome, Verdict
from bot.game.ops import Help, Op, UseAbility
from bot.game.party.groups import groups_of
from bot.game.plot import endings
from bot.game.plot.hero_mark import HERO_MARK, leading
from bot.game.rules import apply
from bot.game.scene import Scene, Speech
from bot.game.state import State
from bot.game.world import World
from bot.memory.history import Past
from bot.memory.recall import Recalled, sections_of
from bot.store.memory.summaries import Summary
from bot.store.records import NarratorName, Options, Record, ServerOptions
from bot.store.table import Judged
from bot.text.catalogue import Words, words_for

Preview = Callable[[Callable[[], Scene]], None]  # given a way to get the scene so far, should anyone want it


def aid_ops(act: Act, step: Intent) -> list[Op]:
    """Of a step that helps a friend or uses an ability."""
    if step.do == "cast":
        return [UseAbility(op="use_ability", target=act.heroes[0], ability=step.target, on=step.to)]
    return [Help(op="help", target=hero, whom=step.target) for hero in act.heroes if step.do == "help"]


@dataclass(frozen=True)
class Brief:
    """`story` holds the phase, the heroes and their acts. The narrator fills in the rest of it."""

    world: World
    state: State
    seed: int
    story: Story
    options: Options
    server: ServerOptions
    language: str = ""
    said: tuple[Speech, ...] = ()
    history: tuple[Past, ...] = ()
    since: tuple[Event, ...] = ()  # of the commands and the fight after the last story turn
    refused: tuple[Verdict, ...] = ()  # in the last story turn
    away: tuple[str, ...] = ()
    pins: tuple[str, ...] = ()
    steer: bool = False  # this is the scene that follows a safety card
    recent_card: bool = False
    instruction: str = ""
    unseen: bool = False  # the story's one act is a whisper, which follows those that the story lists
    previously: tuple[str, ...] = ()  # what the scene opens with, after a long pause
    summaries: tuple[Summary, ...] = ()  # newest first
    recalled: tuple[Recalled, ...] = ()  # what bears on the actions, best first, and then lore

    @property
    def words(self) -> Words:
        return words_for(self.language, self.world.terms)

    @property
    def spoken(self) -> str:
        """Everything that the players wrote for this turn."""
        return "\n".join([*(act.text for act in self.story.acts), *(speech.text for speech in self.said)])

    @property
    def deeds(self) -> tuple[tuple[str, str, bool], ...]:
        """The stunts and parleys of the fight just ended. A safety card keeps their words out."""
        return self.state.fight.deeds if self.state.fight and not self.recent_card else ()

    @property
    def ending(self) -> str:
        """The world's own words for the ending, in the turn that tells it."""
        return self.filled(endings.text_of(self.world, self.state)) if self.story.phase == "epilogue" else ""

    @property
    def aid(self) -> tuple[Event, ...]:
        """What comes of the help and the abilities that the acts are already known to hold."""
        ops = tuple(op for act in self.story.acts for step in act.steps for op in aid_ops(act, step))
        return self.outcome(self.story.but(ops=ops, exact=False)).events if ops else ()

    def seen_by(self, hero: str) -> "Brief":
        """For reading or telling what happens where one hero stands. Only a whole brief may be asked its outcome."""
        state = self.state.seen_by(hero)
        present = tuple(filter(state.is_here, self.story.present))
        acts = tuple(act for act in self.story.acts if state.is_here(act.heroes[0]))
        return replace(self, state=state, story=self.story.but(present=present, acts=acts))

    @property
    def parts(self) -> list["Brief"]:
        """One for each place where the turn's heroes stand."""
        found = groups_of(self.state, self.story.present)
        return [self.seen_by(group.heroes[0]) for group in found] if len(found) > 1 else [self]

    def framed(self, prose: str) -> str:
        return f"{self.ending}\n\n{prose}".strip() if self.ending else prose

    def outcome(self, story: Story) -> Outcome:
        if not self.unseen:
            return apply(self.world, self.state, story, self.seed)
        own = Whisper(hero=story.acting[0], act=story.acts[0], ops=story.ops)
        story = story.but(acts=(), ops=(), whispers=(*story.whispers, own))
        return apply(self.world, self.state, story, self.seed).private[own.hero]

    def rulings(self, outcome: Outcome) -> list[str]:
        """A plain line for each op that was refused or cut down. Some have one wording for the model, and one here."""
        words = self.words
        return [
            words(f"ruling.{v.reason}", **v.details) if f"ruling.{v.reason}" in words.lines else words.refusal(v)
            for v in outcome.verdicts
            if v.reason not in ("", "nothing_to_do")
        ]

    def names(self, heroes: tuple[str, ...]) -> str:
        return words_for().listed(map(self.state.name_of, heroes))

    def filled(self, text: str) -> str:
        """The world's text, with a name for {hero}."""
        return text.replace(HERO_MARK, leading(self.state, self.story))

    def house_rules(self) -> Section:
        """What the server and the host have asked of every turn."""
        lines = [
            phrase(f"table.rating.{self.server.rating}"),
            self.server.banned_topics and phrase("table.banned", topics=self.server.banned_topics),
            self.options.style and phrase("table.style", style=self.options.style),
            phrase("table.terms", money=self.words.money) if self.world.terms.money else "",
            self.language and phrase("table.language", language=self.language),
        ]
        return fixed("house rules", "\n".join(filter(None, lines)))

    def memories(self, tokens: int, shown: Container[int] = (), known: str = "") -> tuple[Section, ...]:
        """The best of what was recalled, as sections that fit `tokens`.

        It leaves out the story turns that are `shown` in the prompt, and facts that the text `known` holds.
        """
        return sections_of(self.recalled, self.state, tokens, shown, known)

    def wishes(self) -> tuple[Section, ...]:
        """What the table asks of this turn."""
        return (
            Section("pins", headed(phrase("table.pins"), self.pins)),
            Section("safety", phrase("table.steer") if self.steer else "", vital=True),
            Section("instruction", self.instruction and phrase("table.instruction", instruction=self.instruction)),
        )


@dataclass(frozen=True)
class Telling:
    story: Story
    outcome: Outcome
    scene: Scene
    narrator: NarratorName
    findings: tuple[tuple[str, str, str], ...] = ()  # of the check: each one's kind, its quote, and what was done
    judged: tuple[Judged, ...] = ()

    @property
    def record(self) -> Record:
        told = {"scene": self.scene, "narrator": self.narrator, "audit": self.findings}
        events = (*whispers.events_of(self.outcome), *self.outcome.events)
        return Record(change=self.story, events=events, verdicts=whispers.verdicts_of(self.outcome), **told)


class Narrator(Protocol):
    @property
    def mode(self) -> NarratorName: ...

    async def tell(self, brief: Brief, client: ModelClient, preview: Preview) -> Telling:
        """Raises `ModelError` when the model cannot be made to answer."""
