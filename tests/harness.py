"""A table to test with: the real commands, rules and SQLite, and a scripted model, a fake channel and a fake clock."""

import asyncio
import inspect
import json
from dataclasses import dataclass, field
from itertools import count, takewhile

from bot.delivery.display import DisplayError
from bot.llm.chat import Origin, Reply
from bot.store import Store
from bot.table import wiring
from bot.table.commands import buttons, heroes, lobby, typed
from bot.table.config import Config
from bot.table.editor import look
from bot.table.seats import Visitor
from bot.text.card import plain_text
from bot.turn.single import SingleNarrator

CHOICES = ["Open the gate", "Ring the bell", "Wait for dusk"]
_serial = count(1)


@dataclass
class FakeAlarm:
    when: float
    callback: object
    cancelled: bool = False

    def cancel(self):
        self.cancelled = True


class FakeClock:
    """Stands still until a test moves it. Sleeping returns at once, and is noted."""

    def __init__(self):
        self.time, self.alarms, self.slept = 1_000_000.0, [], []

    def now(self):
        return self.time

    def call_at(self, when, callback):
        self.alarms.append(FakeAlarm(when, callback))
        return self.alarms[-1]

    async def sleep(self, seconds):
        self.slept.append(seconds)

    def ring_next(self, until):
        """Move to the next alarm that is due by then, and ring it. Returns whether there was one."""
        self.alarms = sorted((alarm for alarm in self.alarms if not alarm.cancelled), key=lambda alarm: alarm.when)
        if not self.alarms or self.alarms[0].when > until:
            return False
        alarm = self.alarms.pop(0)
        self.time = max(self.time, alarm.when)
        alarm.callback()
        return True


class FakeDisplay:
    """Keeps each message's page. `faults` are raised by the next sends, one each."""

    preview_seconds = 2.0
    calls_a_second = 0

    def __init__(self):
        self.messages, self.nonces, self.faults, self.edits, self.pictures = {}, {}, [], [], {}

    def parts(self, card):
        return 1

    async def send(self, page, nonce):
        if self.faults:
            raise self.faults.pop(0)
        if nonce not in self.nonces:
            self.nonces[nonce] = str(next(_serial))
            self.messages[self.nonces[nonce]] = page
        return self.nonces[nonce]

    async def edit(self, page, message_id):
        if message_id not in self.messages:
            raise DisplayError("gone")
        self.edits.append(page)
        self.messages[message_id] = page

    async def attach(self, channel_id, message_id, picture, about):
        self.pictures[message_id] = picture

    async def delete(self, channel_id, message_id):
        self.messages.pop(message_id, None)

    async def find(self, page):
        return next((key for key, shown in self.messages.items() if shown.tag == page.tag), None)


class ScriptedModel:
    """Answers from `replies`, and then with a harmless turn that names everyone in `heroes`.

    A reply is raw text, an exception to raise, or fields over the harmless turn, where `mark` is added to its prose.
    """

    def __init__(self):
        self.requests, self.replies, self.heroes, self.embedder = [], [], [], None
        self.side_reply = "A Quiet Answer\n\nNothing more is known."  # for calls to the smart model
        self.claims, self.readings = (
            [],
            [],
        )  # the fast model's: what it finds where a passage holds the quote; its answers
        self.tellings = []  # of a fight's rounds: text, an exception, or a future to wait for
        self.called, self.released = asyncio.Event(), asyncio.Event()
        self.released.set()

    @property
    def turns(self):
        return [request for request in self.requests if not request.tier]

    @property
    def last_prompt(self):
        return "\n".join(message.content for message in self.turns[-1].messages)

    def will_reply(self, mark="", **fields):
        self.replies.append({"mark": mark, **fields})

    def hold(self):
        """Have turns hang, half written, until `released` is set."""
        self.called.clear()
        self.released.clear()

    def origin(self, tier=""):
        return Origin("script", f"scripted-{tier}" if tier else "scripted", "http://127.0.0.1/v1")

    async def prepare(self, on_progress):
        pass

    async def complete(self, request, on_text=None):
        self.requests.append(request)
        if request.fast and request.background and not request.schema:
            return await self._telling()
        if request.fast:
            return self._aside(request)
        reply = self.side_reply if request.smart else self.replies.pop(0) if self.replies else {}
        text = self._turn(dict(reply)) if isinstance(reply, dict) else reply
        if not request.smart:
            if on_text and isinstance(text, str):
                on_text(text[: len(text) // 2])
            self.called.set()
            await self.released.wait()
        if isinstance(text, BaseException):
            raise text
        return Reply(text, text, {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120})

    async def close(self):
        pass

    async def _telling(self):
        told = self.tellings.pop(0) if self.tellings else "Steel rings in the dust."
        if isinstance(told, BaseException):
            raise told
        text = told if isinstance(told, str) else await told
        return Reply(text, text, {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12})

    def _aside(self, request):
        if request.options or request.odds:
            text = self.readings.pop(0) if self.readings else "try wits"
        elif isinstance(self.claims, list):
            text = json.dumps({"claims": [c for c in self.claims if c["quote"] in request.messages[-1].content]})
        else:
            text = self.claims
        if isinstance(text, BaseException):
            raise text
        return Reply(text, text, {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12})

    def _turn(self, fields):
        n = next(_serial)
        around = [f"Wind {n} tugs at {hero}." for hero in self.heroes]
        narrative = " ".join([f"Cloud {n} drifts by.", *around, fields.pop("mark", "")]).strip()
        return json.dumps({"narrative": narrative, "choices": CHOICES, "state_ops": []} | fields, ensure_ascii=False)


@dataclass
class Game:
    """One channel. Players are named by their display names, and those in `admins` have Manage Server."""

    path: object
    channel: str = "100"
    admins: tuple = ("Rhen",)
    config: Config = field(default_factory=Config)
    narrator: object = field(default_factory=SingleNarrator)
    model: object = field(default_factory=ScriptedModel)
    painter: object = None
    display: FakeDisplay = field(default_factory=FakeDisplay)
    clock: FakeClock = field(default_factory=FakeClock)

    async def __aenter__(self):
        self.wire(await Store.open(self.path))
        await wiring.resume(self.parts)
        return self

    def wire(self, store, model=None, display=None):
        model, display, self.store = model or self.model, display or self.display, store
        self.parts = wiring.wire(store, model, self.narrator, display, self.clock, self.config, self.painter)

    async def __aexit__(self, *_):
        await wiring.stop(self.parts)
        await self.store.close()
        self.clock.alarms.clear()

    async def restart(self):
        await self.__aexit__()
        await self.__aenter__()
        await self.settle()

    def visitor(self, name):
        user_id = str(int.from_bytes(name.encode()[:7]))
        return Visitor(user_id, name, "1", self.channel, str(next(_serial)), manages_server=name in self.admins)

    async def settle(self):
        """Wait until there is nothing to do, or until a held model has been called."""
        if self.model.released.is_set():
            await self.parts.tasks.idle()
            await self.parts.fight_teller.tasks.idle()
            await self.parts.tasks.idle()
            return
        waits = [asyncio.ensure_future(work) for work in (self.parts.tasks.idle(), self.model.called.wait())]
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for wait in waits:
            wait.cancel()

    async def release(self):
        self.model.released.set()
        await self.settle()

    async def wait(self, seconds):
        """Let time pass."""
        until = self.clock.time + seconds
        while self.clock.ring_next(until):
            await self.settle()
        self.clock.time = until

    def call(self, command, *args, **options):
        """Call a function with the parts that its first parameters name, and then `args`. Nothing is waited for."""
        known = vars(self.parts) | {"parts": self.parts}
        parts = (known[name] for name in takewhile(known.__contains__, inspect.signature(command).parameters))
        return command(*parts, *args, **options)

    async def do(self, name, command, *args, **options):
        """Run a command as a player, wait for all that follows, and return the private reply."""
        reply = await self.call(command, self.visitor(name), *args, **options)
        await self.settle()
        return reply

    async def open(self, host="Rhen", *guests, **options):
        self.model.heroes = [host, *guests]
        friends = {self.visitor(guest).user_id: guest for guest in guests}
        return await self.do(host, lobby.start, friends=friends, **{"seed": 1} | options)

    async def join(self, name, **details):
        self.model.heroes.append(name)
        return await self.do(name, heroes.join, heroes.Details(**{"name": name} | details))

    async def act(self, name, text, mark="", **fields):
        """Type an action, after scripting the next reply if `mark` or `fields` are given."""
        if mark or fields:
            self.model.will_reply(mark, **fields)
        return await self.do(name, typed.act, text)

    async def press(self, name, label, card=None):
        """Press the newest public button whose label holds some text, or one on the given card."""
        cards = [card] if card else self.cards[::-1]
        button = next(b for shown in cards for row in shown.rows for b in row if label in b.label)
        return await self.do(name, buttons.press, button.verb, button.ref, button.arg)

    async def confirm(self, name, command, *args, **options):
        """Run a command that asks first, and press its red button."""
        asked = await self.do(name, command, *args, **options)
        return await self.press(name, next(b.label for b in asked.rows[0] if b.style == "danger"), asked)

    async def table(self):
        return await look(self.store, self.channel)

    async def state(self):
        return (await self.table()).state

    async def hero(self, name):
        return next(hero for hero in (await self.state()).heroes if hero.name == name)

    @property
    def cards(self):
        return [page.card for page in self.display.messages.values() if page.channel_id == self.channel]

    @property
    def text(self):
        """All that the channel shows."""
        return "\n".join(map(plain_text, self.cards))
