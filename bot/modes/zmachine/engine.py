"""The adapter to `fernz`: a snapshot and a command in, an answer and the next snapshot out."""

import base64
import json
import re
import zlib
from typing import Any, Literal

import fernz._checkpoint  # noqa: F401  the engine imports it at first use, when a worker can open no file
from fernz import FernzEnv, GameState, Memory, Observation, Story
from fernz._input import Dictionary

from bot.modes.zmachine.messages import Answer, Order
from bot.modes.zmachine.screen import HEIGHT, WIDTH, StoryScreen

MAX_STEPS = 3_000_000  # the worker's timer comes first, where there is one
MAX_TEXT = 8000
MAX_SNAPSHOT = 256 * 1024
MAX_STATUS = 100
KEYS = {"enter": "", "return": "", "space": " "}
UNKNOWN = "_"
# Infocom's and Inform's own wording.
QUESTION = re.compile(r"(\(Y is affirmative\):\s*>|\?)\Z")
ENDING = re.compile(r"RESTART\b.*\bRESTORE\b.*\bQUIT\b[^\n]*\s*>\Z")


class _WatchedMemory(Memory):
    """The engine does not report a restart, but nothing else resets its memory in mid-game."""

    was_reset = False

    def reset(self) -> None:
        super().reset()
        self.was_reset = True


class Game:
    """For one order. Whatever the engine raises for a story that breaks its rules passes through."""

    def __init__(self, story: Story, seed: int) -> None:
        self._story, self._saved, self._screen = story, b"", StoryScreen(())
        self._env = FernzEnv(
            story,
            seed=seed,
            save_handler=self._save,
            restore_handler=lambda: self._saved or None,
            screen_width=WIDTH,
            screen_height=HEIGHT,
        )
        self._env.memory = self._memory = _WatchedMemory(story)

    def answer(self, order: Order) -> Answer:
        if not order.snapshot:
            return self._shown(*self._env.reset(max_steps=MAX_STEPS))
        state, line = self._load(order.snapshot), order.command
        assert state.input_request is not None
        if self._env.awaiting_character:
            line = KEYS.get(line.lower(), line[:1])
        elif len(line) > self._memory.read_byte(state.input_request.text) - (self._story.header.version <= 4):
            return Answer("too_long")  # the engine would cut it without a word
        try:
            Dictionary(self._memory).text.encode_input(line)
        except ValueError:
            return Answer("unreadable")
        known = self._known(order.command)
        observation, _, _, info = self._env.step(line, max_steps=MAX_STEPS)
        return self._shown(observation, info)._replace(known=known, restarted=self._memory.was_reset)

    def _save(self, game: bytes) -> bool:
        self._saved = game
        return True

    def _known(self, command: str) -> str:
        """A command that parses as this one does, in the story's own words. It reads only their first letters."""
        if self._env.awaiting_character:
            return command if command.lower() in KEYS else command[:1]
        dictionary = Dictionary(self._memory)
        letters = 6 if self._story.header.version == 3 else 9

        def kept(found: re.Match[str]) -> str:
            word = found[0].lower()[:letters]
            is_number = re.fullmatch(r"\d{1,5}|\d\d?:\d\d", found[0])
            return word if is_number or dictionary.lookup(dictionary.text.encode_input(word)) else UNKNOWN

        return re.sub(f"[^ {re.escape(dictionary.separators.decode('latin-1'))}]+", kept, command)

    def _shown(self, observation: Observation, info: dict[str, Any]) -> Answer:
        env = self._env
        self._screen.draw(observation.stream)
        text, snapshot = self._screen.text(whole=env.awaiting_character), self._snapshot()
        if len(snapshot) > MAX_SNAPSHOT:
            return Answer("greedy")
        prompt, text = self._prompt(text[-WIDTH * 3 :]), text.removesuffix(">").rstrip()
        answer = Answer(None, snapshot, text[:MAX_TEXT], len(text) > MAX_TEXT, prompt=prompt, quit=env.done)
        if self._story.header.version > 3:
            place, *rest = self._screen.status() or [""]
            return answer._replace(place=place, status=" · ".join(rest)[:MAX_STATUS])
        time = f"{info['hours']}:{info['minutes']:02}" if "hours" in info else ""
        return answer._replace(place=self._place(), score=info.get("score"), moves=info.get("moves"), time=time)

    def _place(self) -> str:
        """Version 3's status line names the object in the first global variable."""
        try:
            place = self._env.get_object(self._memory.read_word(self._story.header.globals_table))
        except NotImplementedError:  # an unusual table of objects, which costs only the name
            return ""
        return place.name[:MAX_STATUS] if place else ""

    def _prompt(self, last_lines: str) -> Literal["command", "key", "question", "ending"]:
        if self._env.awaiting_character:
            return "key"
        return "ending" if ENDING.search(last_lines) else "question" if QUESTION.search(last_lines) else "command"

    def _snapshot(self) -> str:
        """Memory is kept as its difference from the story file, which is mostly zeros."""
        checkpoint = json.loads(self._env.get_state().to_json())
        checkpoint["ram_base64"] = self._flipped(checkpoint["ram_base64"])
        whole = {"checkpoint": checkpoint, "saved": self._saved.hex(), "upper": self._screen.rows}
        return base64.b64encode(zlib.compress(json.dumps(whole).encode())).decode()

    def _load(self, snapshot: str) -> GameState:
        whole = json.loads(zlib.decompress(base64.b64decode(snapshot)))
        checkpoint = whole["checkpoint"] | {"ram_base64": self._flipped(whole["checkpoint"]["ram_base64"])}
        state = GameState.from_json(json.dumps(checkpoint), story=self._story)
        self._env.set_state(state)
        self._saved = bytes.fromhex(whole["saved"])
        self._screen = StoryScreen(whole["upper"], bool(state.output.window))
        return state

    def _flipped(self, encoded: str) -> str:
        memory = base64.b64decode(encoded)
        difference = int.from_bytes(memory) ^ int.from_bytes(self._story.data[: len(memory)])
        return base64.b64encode(difference.to_bytes(len(memory))).decode()


def answer(data: bytes, order: Order) -> Answer:
    """Never raises for a fault of the story's."""
    try:
        story = Story(data)
    except ValueError:
        return Answer("damaged")
    if not order.snapshot and story.header.checksum and not story.verify_checksum():
        return Answer("damaged")
    try:
        return Game(story, order.seed).answer(order)
    except MemoryError:
        return Answer("greedy")
    except (RuntimeError, ValueError, LookupError) as error:  # the engine's own errors are kinds of the first two
        return Answer("hung" if "Instruction budget" in str(error) else "crashed")
