"""Turns, tables and cards as they are once a player has been forgotten. Rewriting twice changes nothing more."""

from typing import TypeVar

from bot.game.changes import Act, Begin, Change, Clash, Correct, Enlist, Retract, Story, Typed, Whisper
from bot.game.state import Hero, State
from bot.modes.classic import ClassicMode
from bot.privacy.quotes import BLANK
from bot.privacy.redaction import PlayerRedactor
from bot.store.records import Action, Record, Turn
from bot.store.table import Table
from bot.text.card import Card, Line

H = TypeVar("H", Hero, Enlist)


class Rewriter:
    """For one hero of one campaign. Turns come oldest first; cards and the table belong to the `head` state."""

    def __init__(self, redactor: PlayerRedactor, hero: str, classic: ClassicMode | None, head: State) -> None:
        self._redactor, self._hero, self._classic, self._head = redactor, hero, classic, head

    def turn(self, turn: Turn) -> Turn:
        self._redactor.stand_at(turn.state)
        mode = self._classic if turn.is_told else None
        record = self._classic_record(mode, turn.record) if mode else self._record(turn.record)
        return turn.but(record=record, state=self._state(turn.state))

    def is_told_in(self, turn: Turn, rewritten: Turn) -> bool:
        """Whether a summary or a chapter that read this turn may hold their name or words."""
        present = isinstance(change := turn.record.change, Story | Clash) and self._hero in change.present
        return present or turn.record.scene != rewritten.record.scene

    def is_pictured_in(self, turn: Turn, rewritten: Turn) -> bool:
        """Whether a picture that was painted for this turn may show them, or is filed under their name."""
        subject, new = (scene.image_prompt if (scene := each.record.scene) else "" for each in (turn, rewritten))
        present = isinstance(change := turn.record.change, Story) and self._hero in change.present
        return bool(subject and present) or (subject, turn.state.place) != (new, rewritten.state.place)

    def card(self, card: Card) -> Card:
        def line(shown: Line) -> Line:
            if shown.by == self._hero:
                return shown.but(text="")
            theirs = shown.label.endswith(":") and self._redactor.is_theirs(shown.label[:-1])
            return shown.but(label=f"{self._redactor.alias}:", text=BLANK) if theirs else shown

        self._redactor.stand_at(self._head)
        blocks = tuple(part.but(lines=tuple(map(line, part.lines))) for part in card.blocks)
        return self._redactor.model(card.but(blocks=blocks))

    def table(self, table: Table) -> None:
        """Redact what lives outside the tree."""
        self._redactor.stand_at(self._head)
        for other in table.seats:
            if joining := other.joining:
                other.joining = self._redactor.model(joining).but(name=joining.name)
        table.actions = [self._action(action) for action in table.actions if action.hero != self._hero]
        table.notes = [note.but(text=self._redactor.text(note.text)) for note in table.notes]
        table.round.instruction = self._redactor.text(table.round.instruction)
        table.campaign.options = table.campaign.options.but(style=self._redactor.text(table.campaign.options.style))

    def _action(self, action: Action) -> Action:
        if self._classic:
            names_them = self._redactor.text(action.text) != action.text
            return action.but(text=self._classic.wordless(action.text)) if names_them else action
        return self._redactor.model(action).but(id=action.id)

    def _anonymous(self, hero: H) -> H:
        return hero.but(name=hero.name and self._redactor.alias, pronouns="", looks="", past="")

    def _heroes(self, heroes: tuple[Hero, ...]) -> tuple[Hero, ...]:
        return tuple(
            self._anonymous(hero).but(aliases=(), earlier=(), secrets=()) if hero.id == self._hero else hero
            for hero in heroes
        )

    def _acts(self, acts: tuple[Act, ...]) -> tuple[Act, ...]:
        """An act that heroes share is a button's text."""
        return tuple(act.but(text=BLANK) if act.heroes == (self._hero,) else act for act in acts)

    def _whisper(self, whisper: Whisper) -> Whisper:
        if whisper.hero != self._hero:
            return whisper
        return whisper.but(act=whisper.act and whisper.act.but(text=BLANK), text="")

    def _state(self, state: State) -> State:
        alias = self._redactor.alias  # a hero who has retired or died is credited by name
        credited = {deed: alias if self._redactor.is_theirs(who) else who for deed, who in state.credits.items()}
        state = state.but(heroes=self._heroes(state.heroes), credits=credited)
        if fight := state.fight:
            deeds = tuple((who, BLANK if who == self._hero else words, worked) for who, words, worked in fight.deeds)
            state = state.but(fight=fight.but(deeds=deeds))
        return self._redactor.model(state)

    def _change(self, change: Change) -> Change:
        match change:
            case Begin():
                return change.but(heroes=self._heroes(change.heroes))
            case Enlist() if change.hero == self._hero:
                return self._anonymous(change)
            case Story():
                return change.but(acts=self._acts(change.acts), whispers=tuple(map(self._whisper, change.whispers)))
            case Clash() if (move := change.moves.get(self._hero)) and move.words:
                return change.but(moves=change.moves | {self._hero: move.but(words=BLANK)})
            case Retract():
                return change.but(secrets=tuple(each for each in change.secrets if each[0] != self._hero))
            case Correct() if change.subject in ("hp", "mp", "gold", "xp", "item"):
                return change.but(name=self._redactor.hero(change.name))
        return change

    def _record(self, record: Record) -> Record:
        events = tuple(event for event in record.events if (event.kind, event.who) != ("renamed", self._hero))
        record = record.but(change=self._change(record.change), events=events)
        if scene := record.scene:
            said = tuple(speech.but(text=BLANK) if speech.speaker == self._hero else speech for speech in scene.said)
            private = {hero: own for hero, own in scene.private.items() if hero != self._hero}
            record = record.but(scene=scene.but(acts=self._acts(scene.acts), said=said, private=private))
        return self._redactor.model(record)

    def _classic_record(self, mode: ClassicMode, record: Record) -> Record:
        change, scene, redact = record.change, record.scene, self._redactor.text
        if not isinstance(change, Typed) or scene is None:
            return record
        theirs = any(self._hero in act.heroes or redact(act.text) != act.text for act in scene.acts)
        change, answer = mode.forgotten(change, scene.narration, theirs, redact)
        acts = tuple(act.but(text=change.text or BLANK) if theirs else act for act in scene.acts)
        scene = scene.but(acts=self._acts(acts), narration=answer, rulings=tuple(map(redact, scene.rulings)))
        return record.but(change=change, scene=scene)
