"""A Z-machine story at a table. Each turn keeps a snapshot of the game, so a move costs the same at any length."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from bot.game.changes import Act, Typed
from bot.game.names import INVISIBLE, one_line
from bot.game.refusal import RefusalError, check_length
from bot.game.scene import Scene
from bot.modes.classic import ANSWERS, COMMANDS, ClassicMode, answered, chosen
from bot.modes.mode import Told
from bot.modes.zmachine.files import story_in
from bot.modes.zmachine.messages import Answer, Order
from bot.modes.zmachine.workers import Program, Workers
from bot.store import Store
from bot.store.programs import hash_of
from bot.store.table import Table
from bot.text.catalogue import Words

ENGINE = "fernz 0.0.4"  # the pinned release. A snapshot is read only by the release that made it
MAX_COMMAND = 119  # what Zork and Inform's stories read of a line
SEEDS = 2**31
LAST_LETTER = "\u1fff"  # of the alphabets that a story may have a table for
HOSTS_COMMANDS = ("restart", "quit", "q")
KEYS = ("enter", "space")
LEAVING = {*HOSTS_COMMANDS, "yes", "y"}
Notes = tuple[str, ...]  # what the bot adds to a story's answer
OFFERS = {"command": COMMANDS, "question": ANSWERS, "key": KEYS, "ending": ("restart", "restore", "quit")}
# Single quotes, double quotes and dashes as phones type them, and a Chinese keyboard's stops.
STRAIGHT = str.maketrans(
    "\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u201f«»\u2010\u2013\u2014。、", '\'\'\'\'""""""---.,'
)


def straightened(command: str) -> str:
    return unicodedata.normalize("NFKC", INVISIBLE.sub("", command)).translate(STRAIGHT).strip()


class ZMachineMode(ClassicMode):
    help = "zmachine.help"
    reads_numbers = True

    def check(self, table: Table, command: str, by_host: bool) -> None:
        """This spares the table a refusal. What really keeps a restart or a quit to the host is in `tell`."""
        if not (command := straightened(command)):
            raise RefusalError("blank")
        check_length(command, MAX_COMMAND)
        if max(command) > LAST_LETTER:
            raise RefusalError("story_cannot_read")
        if command.lower().strip(". ") in HOSTS_COMMANDS and not by_host and not waits_for_key(table):
            raise RefusalError("story_host_only", name=table.name_of(table.campaign.host))

    def wordless(self, command: str) -> str:
        return "_"

    def forgotten(self, change: Typed, answer: str, theirs: bool, redact: Callable[[str], str]) -> tuple[Typed, str]:
        """A story's memory holds scraps of what was typed, so every snapshot goes, and the game is replayed."""
        if theirs:  # a story says back the word that it does not know
            kept = re.findall(r"\w+", change.known)
            for word in re.findall(r"\w+", change.text.lower()):
                if not any(word == own or (len(own) >= 6 and word.startswith(own)) for own in kept):
                    answer = re.sub(rf"\b{word}\b", "_", answer, flags=re.IGNORECASE)
        text = change.known if theirs else change.text
        return change.but(text=text, snapshot="", status=redact(change.status)), redact(answer)


class Machines:
    """Runs Z-machine stories."""

    def __init__(self, store: Store, workers: Workers) -> None:
        self._store, self._workers = store, workers

    async def tell(self, table: Table, acts: tuple[Act, ...], turn_id: str) -> Told:
        if table.round.job != "round":
            answer = await self._ask(table)
            return _unplayed(table, (), "", answer.fault) if answer.fault else _played(table, (), "", answer)
        act, (snapshot, notes) = chosen(acts), await self._snapshot(table)
        if not snapshot:
            return _unplayed(table, (act,), "", "crashed")
        command = straightened(act.text)
        answer = await self._ask(table, snapshot, command)
        if answer.fault:
            return _unplayed(table, (act,), snapshot, answer.fault, notes)
        by_host = any(action.by_host for action in table.actions if action.taken and action.hero in act.heroes)
        if not by_host and (answer.restarted or (answer.quit and not _is_its_own_end(table, command, answer))):
            return _unplayed(table, (act,), snapshot, "host_only", notes)
        return _played(table, (act,), command, answer, notes)

    async def playable(self, guild_id: str, words: Words, name: str, upload: bytes) -> bytes:
        """The story in an uploaded file, once it has been seen to start. Raises `RefusalError`."""
        story = story_in(name, upload)

        async def read() -> bytes:
            return story

        answer = await self._workers.ask(guild_id, Program(hash_of(story), read), Order(seed=1))
        if answer.fault == "damaged":
            raise RefusalError("story_damaged", file=name)
        if answer.fault or answer.quit:
            raise RefusalError("story_will_not_start", file=name, why=words(f"zmachine.{answer.fault or 'ends'}"))
        return story

    async def _ask(self, table: Table, snapshot: str = "", command: str = "") -> Answer:
        campaign = table.campaign
        program = Program(campaign.program, partial(self._store.programs.get, campaign.guild_id, campaign.program))
        return await self._workers.ask(campaign.guild_id, program, Order(campaign.seed % SEEDS, snapshot, command))

    async def _snapshot(self, table: Table) -> tuple[str, Notes]:
        """The newest or, after /forget-me or a change of engine, one made again from the seed and the commands.

        The table is told of the first move that the story then answers in another way.
        """
        last, notes = _last(table), list[str]()
        if last.snapshot and last.engine == ENGINE:
            return last.snapshot, ()
        snapshot = (await self._ask(table)).snapshot
        for _, _, record in await self._store.turns.records(table.campaign.id, 0, table.head.depth):
            if snapshot and isinstance(record.change, Typed) and (command := record.change.text):
                answer = await self._ask(table, snapshot, command)
                snapshot = snapshot if answer.fault or answer.quit else answer.snapshot
                if not notes and record.scene and not _is_retold(record.scene.narration, answer):
                    notes.append(table.words("zmachine.diverged", command=record.change.known))
        return snapshot, tuple(notes)


def _is_retold(stored: str, answer: Answer) -> bool:
    """Whether the story said the same again, but for words that were erased or cut short since."""
    before, now = (re.findall(r"\w+", text.lower()) for text in (stored, answer.text))
    pairs = zip(before, now, strict=False)
    return not answer.fault and len(before) == len(now) and all("_" in (a, b) or a.startswith(b) for a, b in pairs)


def _is_its_own_end(table: Table, command: str, answer: Answer) -> bool:
    """A story that stops at a win or a death tells of it. One that is asked to quit asks first, or says nothing."""
    was_asked = _offered(table) not in (COMMANDS, KEYS) or not LEAVING.isdisjoint(re.findall(r"\w+", command.lower()))
    return bool(answer.text) and not was_asked


def _last(table: Table) -> Typed:
    change = table.story.record.change if table.story else None
    return change if isinstance(change, Typed) else Typed(text="", finished=False, engine=ENGINE)


def _offered(table: Table) -> tuple[str, ...]:
    scene = table.story.record.scene if table.story else None
    return tuple(choice.text for choice in scene.choices) if scene else ()


def waits_for_key(table: Table) -> bool:
    return _offered(table) == KEYS


def _status(words: Words, answer: Answer) -> str:
    if answer.score is not None:
        return words("zmachine.score", score=answer.score, moves=answer.moves)
    return words("zmachine.time", time=answer.time) if answer.time else answer.status


def _played(table: Table, acts: tuple[Act, ...], command: str, answer: Answer, notes: Notes = ()) -> Told:
    change = Typed(
        text=command,
        finished=answer.quit,
        engine=ENGINE,
        snapshot=answer.snapshot,
        known=answer.known,
        place=one_line(answer.place, MAX_COMMAND),
        status=_status(table.words, answer),
    )
    notes += tuple(table.words(f"zmachine.{key}") for key, due in (("cut", answer.cut), ("over", answer.quit)) if due)
    return answered(table, change, Scene(acts=acts, narration=answer.text, rulings=notes), OFFERS[answer.prompt])


def _unplayed(table: Table, acts: tuple[Act, ...], snapshot: str, why: str, notes: Notes = ()) -> Told:
    """A turn that leaves the game where it was. Its change has no text, so an undo and a replay pass over it."""
    change = _last(table).but(text="", known="", finished=not snapshot, engine=ENGINE, snapshot=snapshot)
    reason = table.words(f"zmachine.{why}", name=table.name_of(table.campaign.host))
    notes += (reason, table.words("zmachine.unplayed" if snapshot else "zmachine.over"))
    return answered(table, change, Scene(acts=acts, rulings=notes), _offered(table))
