"""Having a model write an adventure's words. A draft holds all that is done, so the work can stop and go on."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from bot.asking.model_client import Meter, ModelClient
from bot.asking.prompt import Prompt, Section, clipped, fixed
from bot.asking.prompts import phrase
from bot.game.names import key, one_line
from bot.game.party import kit
from bot.game.refusal import RefusalError, check_length
from bot.game.world import World
from bot.llm.chat import ModelError, Request
from bot.llm.grammars import TITLE, literal
from bot.store.records import ServerOptions
from bot.store.usage import Along
from bot.text.sentences import STOP
from bot.worldfiles.checks import problems
from bot.worldfiles.generating.pieces import Blank, Piece, pieces_of
from bot.worldfiles.generating.skeleton import KINDS, PLACES, Kind, Skeleton, skeleton_of
from bot.worldfiles.generating.vetting import PROSE, answers_in, is_fit, shaped, without_echoes
from bot.worldfiles.generating.wording import filled, with_stock, worded
from bot.worldfiles.macros import Macros

MAX_PREMISE = 1000
PREMISE_TOKENS = 250
TEMPERATURE, RETRY_TEMPERATURE = 0.8, 1.0
TOKENS = {"passage": 100, "sentence": 55, "speech": 45}
OPENERS = {"thing": "the ", "proper": "The "}  # with which the grammar begins an answer
SHORT_TOKENS = 22  # for any other answer, with its label
USELESS = ("garbled", "cut_off", "filtered")  # faults of one reply, after which the next may be fine
# The words stay free: the grammar holds only the labels, and where each answer ends.
RULES = rf"""short ::= [^\n:*"]{{2,100}}
sentence ::= ([^.!?\n*"] | {TITLE})+ [.!?]
crime ::= [a-z]+ (" of " short)?
speech ::= "\"" sentence "\""
passage ::= sentence (" " sentence)?"""
RESERVED = frozenset(key(item.name) for item in kit.ITEMS if item.kind != "consumable")  # the callings' gear


class WorldDraft(BaseModel):
    """`words` has each slot that is settled, and `plain` lists those of them that came from stock."""

    premise: str
    seed: int
    kind: Kind | None = None
    words: dict[str, str] = {}
    plain: list[str] = []
    tokens_read: int = 0
    tokens_written: int = 0
    seconds: float = 0

    @property
    def skeleton(self) -> Skeleton:
        return skeleton_of(self.seed, self.kind)

    @property
    def progress(self) -> tuple[int, int]:
        """The pieces that are done, and how many there are."""
        pieces = pieces_of(self.skeleton)
        return sum(all(blank.slot in self.words for blank in piece.blanks) for piece in pieces), len(pieces)


def checked_premise(text: str) -> str:
    """Raises `RefusalError` for one that is blank or too long."""
    check_length(text, MAX_PREMISE)
    if not (premise := one_line(Macros().expand(text), MAX_PREMISE)):
        raise RefusalError("no_premise")
    return premise


def world_of(draft: WorldDraft) -> World:
    """It passes `checks.problems`. It blocks while the solver runs."""
    skeleton, premise = draft.skeleton, draft.premise + ("" if STOP.search(draft.premise) else ".")
    # Two sound names could still add up to one button twice. The names are then stock's, which cannot.
    for given in (draft.words, {}):
        words = with_stock(skeleton, given)
        world = worded(skeleton, words, f"{premise} {filled(skeleton.goal, words)}")
        if not problems(world):
            return world
        draft.plain = [*draft.words]
    raise AssertionError(f"The {skeleton.kind} skeleton of seed {skeleton.seed} is unsound")


@dataclass
class _Counting:
    meter: Meter
    draft: WorldDraft

    async def hold(self, tokens: int) -> None:
        await self.meter.hold(tokens)

    async def charge(
        self, held: int, model: str, prompt_tokens: int, completion_tokens: int, along: Along = None
    ) -> None:
        self.draft.tokens_read += prompt_tokens
        self.draft.tokens_written += completion_tokens
        await self.meter.charge(held, model, prompt_tokens, completion_tokens, along)


class Writer:
    """It changes its draft as it goes. No name that it keeps is one of those `taken`."""

    def __init__(
        self,
        client: ModelClient,
        draft: WorldDraft,
        server: ServerOptions,
        taken: Collection[str] = (),
        background: bool = True,
    ) -> None:
        self._client, self._draft = replace(client, meter=_Counting(client.meter, draft)), draft
        self._server, self._taken = server, RESERVED | set(map(key, taken))
        self._request = Request((), 0, TEMPERATURE, may_run_out=True, smart=True, background=background)

    async def write(self, keep: Callable[[], Awaitable[None]] | None = None) -> None:
        """`keep` is called after each piece. Raises `ModelError` if the model cannot be asked."""
        draft, began = self._draft, self._client.now() - self._draft.seconds
        draft.kind = draft.kind or await self._kind()
        skeleton = await asyncio.to_thread(skeleton_of, draft.seed, draft.kind)
        for piece in pieces_of(skeleton):
            if blanks := [blank for blank in piece.blanks if blank.slot not in draft.words]:
                await self._piece(skeleton, piece, blanks)
                draft.seconds = self._client.now() - began
                if keep:
                    await keep()

    async def _kind(self) -> Kind:
        request = replace(self._request, max_tokens=SHORT_TOKENS, temperature=0, options=KINDS)
        reply = key(await self._ask(phrase("generating.kind"), request))
        return next((kind for kind in KINDS if reply.startswith(kind)), None) or self._draft.skeleton.kind

    async def _piece(self, skeleton: Skeleton, piece: Piece, blanks: Sequence[Blank]) -> None:
        """What is unfit is asked for once more, and then comes from stock."""
        draft, words = self._draft, dict(self._draft.words)
        known = with_stock(skeleton, words, self._taken)
        goal = filled(skeleton.goal, known) if "deadline" in words else ""
        for again in (False, True):
            if not (asked := {blank: _question(blank, known) for blank in blanks if blank.slot not in words}):
                break
            request = replace(
                self._request,
                max_tokens=sum(TOKENS.get(blank.shape, SHORT_TOKENS) for blank in asked),
                temperature=RETRY_TEMPERATURE if again else TEMPERATURE,
                grammar=_grammar(asked),
            )
            # The questions come first, since pieces of one sort share them, and a server then reads them once.
            lines = [*asked.values(), "", _heading(piece, known, skeleton.homes), *[phrase("generating.again")] * again]
            answers = answers_in(await self._ask("\n".join(lines), request, goal))
            for blank, question in asked.items():
                text = shaped(without_echoes(answers.get(key(_label(question)), ""), lines), blank.shape)
                if is_fit(blank, text, question, words, self._taken):
                    words[blank.slot] = text
        missing, stock = [b.slot for b in blanks if b.slot not in words], with_stock(skeleton, words, self._taken)
        draft.words, draft.plain = words | {slot: stock[slot] for slot in missing}, [*draft.plain, *missing]

    async def _ask(self, text: str, request: Request, goal: str = "") -> str:
        server = self._server
        shared = (
            phrase("generating.system"),
            phrase(f"table.rating.{server.rating}"),
            server.banned_topics and phrase("table.banned", topics=server.banned_topics),
            phrase("generating.premise", premise=clipped(self._draft.premise, PREMISE_TOKENS)),
            goal,
        )
        prompt = Prompt().then("system", fixed("rules", "\n".join(filter(None, shared))))
        try:
            return await self._client.ask(prompt.then("user", Section("request", text, vital=True)), request, str)
        except ModelError as error:
            if error.fault not in USELESS:
                raise
            return ""


def _question(blank: Blank, words: Mapping[str, str]) -> str:
    named = {slot: words.get(slot) for slot in ("start", "wild", "lair", "boss", "prize", "victim")}
    owner = blank.slot.partition(".")[0]
    named |= {"name": words[owner].replace(":", ""), "home": words.get(f"{owner}.home")}
    return phrase(f"generating.question.{blank.question or blank.slot}", **named)


def _heading(piece: Piece, words: Mapping[str, str], homes: Mapping[str, str]) -> str:
    """It recalls the earlier answers with which this piece must agree."""
    about = {aspect: words.get(f"{piece.subject}.{aspect}") for aspect in ("role", "home")}
    if piece.subject in homes:
        about["looks"] = words[f"{homes[piece.subject]}.about"]
    if piece.subject in PLACES:
        about["purpose"] = phrase(f"generating.purpose.{piece.subject}", lair=words["lair"])
    return phrase(f"generating.ask.{piece.ask}", name=words.get(piece.subject), **about)


def _label(question: str) -> str:
    return question.partition(":")[0]


def _grammar(asked: Mapping[Blank, str]) -> str:
    lines = (
        f"{literal(_label(question) + ': ' + OPENERS.get(blank.shape, ''))} "
        + (blank.shape if blank.shape in PROSE else "crime" if blank.slot == "deed" else "short")
        for blank, question in asked.items()
    )
    return "root ::= " + ' "\\n" '.join(lines) + f"\n{RULES}"
