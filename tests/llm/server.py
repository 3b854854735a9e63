"""A loopback chat server that answers as a test tells it to."""

import asyncio
import json

from aiohttp import web

from bot.llm.chat import Message, Request

KEY = "sk-test-4be1c07d93af52e86610"
DONE = b"data: [DONE]\n\n"
SCHEMA = {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"], "additionalProperties": False}


def ask(text="Go on.", max_tokens=50, **fields):
    return Request((Message("user", text),), max_tokens, **fields)


def event(data):
    return f"data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def delta(content="", finish=None, **fields):
    return event({"choices": [{"delta": {"content": content, **fields}, "finish_reason": finish}]})


def stream(*chunks):
    return web.Response(body=b"".join(chunks), content_type="text/event-stream")


def says(text, finish="stop"):
    """One character a chunk, so that every tag and secret is split."""
    return stream(*map(delta, text), delta(finish=finish), DONE)


def refuses(status, message, headers=None, **fields):
    return web.json_response({"error": {"message": message, **fields}}, status=status, headers=headers)


class Server:
    def __init__(self):
        self.url = ""
        self.bodies = []
        self.requests = []
        self.answers = []  # responses, or handlers, each used once
        self.objection = lambda body: None  # a response to give instead of any other
        self.pages = {"/v1/models": {"data": [{"id": "first"}, {"id": "second"}]}}

    async def handle(self, request):
        self.requests.append(request)
        if request.path != "/v1/chat/completions":
            page = self.pages.get(request.path)
            return web.Response(status=404) if page is None else web.json_response(page)
        self.bodies.append(await request.json())
        if (objection := self.objection(self.bodies[-1])) is not None:
            return objection
        answer = self.answers.pop(0) if self.answers else says("Dawn comes.")
        return await answer(request) if callable(answer) else answer


class Pause:
    """An answer that sends `before`, and `after` only once `over` is set. With no `before`, not even headers go."""

    def __init__(self, before=b"", after=b""):
        self.before, self.after, self.over = before, after, asyncio.Event()

    async def __call__(self, request):
        response = web.StreamResponse()
        if self.before:
            await response.prepare(request)
            await response.write(self.before)
        await self.over.wait()
        await response.prepare(request)
        await response.write(self.after)
        return response
