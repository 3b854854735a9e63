"""A simulated Discord server with the real bot in it: only the model and the clock are fakes."""

import re
from contextlib import AsyncExitStack, asynccontextmanager

import discord
import simcord

from bot.app import Tablekeeper
from bot.store import Store
from bot.table.config import Config
from bot.table.wiring import stop, wire
from bot.turn.single import SingleNarrator
from tests.harness import FakeClock, ScriptedModel

PATIENCE = 15  # seconds. simcord waits out a sleep that is shorter, and leaves a longer one to `advance_time`


def text_of(*messages):
    """What some messages say, with the bot's own bold and italics taken out and its escapes undone."""
    parts = []
    for message in messages:
        parts.append(message.content)
        parts += [text for embed in message.embeds for text in (embed.title, embed.description, embed.footer.text)]
    text = "\n".join(filter(None, parts)).replace("\N{NO-BREAK SPACE}", " ")
    return re.sub(r"\\(\W|_)|\*|__", lambda mark: mark[1] or "", text)


def buttons(message):
    return [button for row in message.components for button in row.children]


class Answer:
    """The reply to a command, a click or a form. Making one checks that nobody else can see it."""

    def __init__(self, result):
        assert result.acknowledged
        self.result, self.form = result, result.modal
        self.messages = [reply.message for reply in (result.response, *result.followups) if reply]
        assert self.form or self.messages
        assert all(message.flags.ephemeral for message in self.messages)
        self.text = text_of(*self.messages)

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return repr(self.text)


class Server:
    """Rhen, Mira and Odo are ordinary members, and Ada has Manage Server. Commands are run in `channel`."""

    def __init__(self, path, chat_actions=False):
        self.path, self.chat_actions, self.config = path, chat_actions, Config()
        self.model, self.clock = ScriptedModel(), FakeClock()
        self.model.heroes = ["Rhen", "Mira", "Odo"]

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._close_bot)
            self.env = simcord.Env(self._new_bot(), settle_timeout=PATIENCE)
            await self.env.start()
            stack.push_async_callback(self.env.shutdown)
            self.guild = self.env.create_guild()
            self.channel = self.guild.create_text_channel("table")
            managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
            self.rhen, self.mira, self.odo = map(self.member, ("Rhen", "Mira", "Odo"))
            self.ada = self.member("Ada", roles=[managers])
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *error):
        await self._stack.__aexit__(*error)
        self.env.raise_errors()

    def _new_bot(self):
        self.bot = Tablekeeper(self._open_parts, self.chat_actions)
        self._connector = self.bot.http.connector  # simcord replaces the client that would close it
        return self.bot

    async def _close_bot(self):
        await self.bot.close()
        await self._connector.close()
        self.clock.alarms.clear()

    @asynccontextmanager
    async def _open_parts(self, display):
        store = await Store.open(self.path)
        parts = wire(store, self.model, SingleNarrator(), display, self.clock, self.config)
        try:
            yield parts
        finally:
            await stop(parts)
            await store.close()

    async def restart(self, meanwhile=None):
        """`meanwhile` is called while the bot is down, and hears nothing."""
        await self._close_bot()
        if meanwhile:
            listeners, self.env.backend.subscribers = self.env.backend.subscribers, []
            meanwhile()
            self.env.backend.subscribers = listeners
        await self.env.restart_bot(self._new_bot())

    async def settle(self):
        await self.bot.parts.tasks.idle()
        await self.env.settle()

    async def wait(self, seconds):
        until = self.clock.time + seconds
        with self.env.time_context():
            while self.clock.ring_next(until):
                await self.settle()
        self.clock.time = until

    def member(self, name, bot=False, **details):
        return self.guild.add_member(self.env.create_user(name, bot=bot), **details)

    def thread(self, parent):
        self.env.backend.create_thread(parent.id, "side quest", self.rhen.id)
        return parent.threads[-1]

    async def slash(self, member, command, /, **options):
        return Answer(await member.slash(self.channel, command, **options))

    async def start(self, *friends, **options):
        """Rhen starts a story, and so is its host."""
        return await self.slash(self.rhen, "start", players=" ".join(friend.mention for friend in friends), **options)

    async def act(self, member, action, mark="", **fields):
        """Type an action, after scripting the next reply if `mark` or `fields` are given."""
        if mark or fields:
            self.model.will_reply(mark, **fields)
        return await self.slash(member, "act", action=action)

    async def click(self, member, label, on=None):
        """Press a button whose label holds some text: the newest public one, or one on an answer or a message."""
        messages = on.messages if isinstance(on, Answer) else [on] if on else self.public[::-1]
        message, button = next((m, b) for m in messages for b in buttons(m) if label in b.label)
        return Answer(await member.click(message, custom_id=button.custom_id))

    async def submit(self, member, opened, **values):
        return Answer(await member.submit_modal(opened.result, values))

    async def offered(self, member, command, option, typed=""):
        return [choice["value"] for choice in await member.autocomplete(self.channel, command, option, typed)]

    @property
    def public(self):
        return [message for message in self.channel.history() if not message.flags.ephemeral]

    @property
    def text(self):
        return text_of(*self.public)

    @property
    def scene(self):
        return next(message for message in reversed(self.public) if message.components)

    @property
    def pinged(self):
        """For each message that notified anyone, whom."""
        stored = [self.env.backend.get_message(self.channel.id, message.id) for message in self.public]
        assert not any(message.mention_everyone or message.ping_role_ids for message in stored)
        return [set(message.ping_user_ids) for message in stored if message.ping_user_ids]
