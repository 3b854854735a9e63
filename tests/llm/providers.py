"""Stand-ins for ten providers, written from their documentation and their users' bug reports.

Each has the provider's own objections, error bodies, stream shape and way of counting. None is the real thing.
"""

import json
from typing import ClassVar

from aiohttp import web

from tests.llm.server import DONE, KEY, event, stream

READ, WRITTEN = 900, 40  # the tokens of every prompt and answer
THOUGHT = 1500  # more than a lone hero's turn may use
SECRET_THOUGHT = "The ferryman is the murderer, though they must not learn it yet."


def format_of(body):
    return body.get("response_format", {}).get("type")


def schema_nodes(node):
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from schema_nodes(child)


def chunk(finish=None, **fields):
    return {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


class Provider:
    """What they have in common. `write` gives the answer to a request's body."""

    name = ""
    base_url = ""
    limits = ("max_completion_tokens", "max_tokens")
    reasoning_field = ""  # where its thinking appears, if it shows it
    keep_alive = b""
    pages: ClassVar = {}

    def __init__(self, write):
        self.write, self.bodies, self.accepted = write, [], []

    async def handle(self, request):
        if self.base_url.startswith("https") and request.headers.get("Authorization") != f"Bearer {KEY}":
            return self.wrong_key()
        if not request.path.endswith("/chat/completions"):
            page = self.pages.get(request.path)
            return web.Response(status=404) if page is None else web.json_response(page)
        self.bodies.append(body := await request.json())
        if (objection := self.object_to(body)) is not None:
            return objection
        self.accepted.append(body)
        return stream(self.keep_alive, *map(event, self.chunks(body)), DONE)

    def error(self, status, message, **fields):
        error = {"message": message, "type": "invalid_request_error", "param": None, "code": None} | fields
        return web.json_response({"error": error}, status=status)

    def wrong_key(self):
        return self.error(401, "Incorrect API key provided: sk-wr***ng.", code="invalid_api_key")

    def object_to(self, body):
        return None

    def thinks(self, body):
        return False

    def text(self, body):
        return self.write(body)

    def chunks(self, body):
        thought = THOUGHT * self.thinks(body)
        limit = next((body[name] for name in self.limits if name in body), None)
        assert limit, "the request has no limit that this server reads"
        text = self.text(body) if limit > thought else ""
        yield chunk(role="assistant", content="")
        if thought and self.reasoning_field:
            yield chunk(content=None, **{self.reasoning_field: SECRET_THOUGHT})
        yield from (chunk(content=text[at : at + 16]) for at in range(0, len(text), 16))
        yield from self.ending(body, chunk("stop" if text else "length"), self.usage(thought))

    def ending(self, body, last, usage):
        yield last
        if body.get("stream_options", {}).get("include_usage"):
            yield {"choices": [], "usage": usage}

    def usage(self, thought):
        return {"prompt_tokens": READ, "completion_tokens": WRITTEN + thought, "total_tokens": READ + WRITTEN + thought}

    def unknown(self, body, *also):
        usual = {"model", "messages", "stream", "stream_options", "temperature", "stop", "response_format"}
        return next(iter(sorted(body.keys() - usual - {*self.limits, *also})), None)


class OpenAI(Provider):
    """A model that does not reason, such as GPT-4o."""

    name, base_url = "openai", "https://api.openai.com/v1"
    extras = ()

    def object_to(self, body):
        if name := self.unknown(body, *self.extras):
            return self.error(400, f"Unrecognized request argument supplied: {name}")
        for node in schema_nodes(body.get("response_format")):
            is_open = node.get("type") == "object" and (
                node.get("additionalProperties") is not False or set(node["required"]) != set(node["properties"])
            )
            if is_open or node.keys() & {"oneOf", "allOf", "not", "if"}:
                return self.error(400, "Invalid schema for response_format 'reply'", param="response_format")
        return None

    def usage(self, thought):
        details = {"prompt_tokens_details": {"cached_tokens": 0}}
        return super().usage(thought) | details | {"completion_tokens_details": {"reasoning_tokens": thought}}


class OpenAIReasoning(OpenAI):
    """One that always reasons, out of sight, such as GPT-5."""

    extras = ("reasoning_effort",)

    def object_to(self, body):
        for name in ("max_tokens", "stop"):
            if name in body:
                said = f"Unsupported parameter: '{name}' is not supported with this model."
                return self.error(400, said, param=name, code="unsupported_parameter")
        for name, allowed in (("reasoning_effort", ("minimal", "low", "medium", "high")), ("temperature", (1,))):
            if name in body and body[name] not in allowed:
                said = f"Unsupported value: '{name}' does not support {body[name]!r} with this model."
                return self.error(400, said, param=name, code="unsupported_value")
        return super().object_to(body)

    def thinks(self, body):
        return True


class Anthropic(Provider):
    """It holds the reply to no format, so the JSON comes in a fence."""

    name, base_url = "anthropic", "https://api.anthropic.com/v1/"

    def object_to(self, body):
        if format_of(body) == "json_object":
            return self.error(400, "response_format.type: Input should be 'json_schema'")
        if body.get("temperature", 1) < 1:
            return self.error(400, "`temperature` is deprecated for this model.")
        if any(stop.isspace() for stop in body.get("stop", ())):
            return self.error(400, "stop_sequences: each stop sequence must contain non-whitespace")
        return None

    def wrong_key(self):
        return self.error(401, "Invalid Anthropic API Key", code="authentication_error")

    def text(self, body):
        text = self.write(body)
        return f"Here is the turn:\n```json\n{text}\n```" if text.startswith("{") else text


class Gemini(Provider):
    """A Pro model, which must think, and which turns down a large schema without saying what is wrong."""

    name, base_url = "gemini", "https://generativelanguage.googleapis.com/v1beta/openai/"

    def error(self, status, message, **fields):
        error = {"code": status, "message": message, "status": "INVALID_ARGUMENT"}
        return web.json_response([{"error": error}], status=status)

    def wrong_key(self):
        return self.error(400, "API key not valid. Please pass a valid API key.")

    def object_to(self, body):
        if name := self.unknown(body, "reasoning_effort"):
            return self.error(400, f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.')
        if body.get("reasoning_effort") == "none":
            return self.error(400, "Budget 0 is invalid. This model only works in thinking mode.")
        if len(json.dumps(body.get("response_format"))) > 2000:
            return self.error(400, "Request contains an invalid argument.")
        return None

    def thinks(self, body):
        return True

    def usage(self, thought):
        return super().usage(thought) | {"completion_tokens": WRITTEN}


class OpenRouter(Provider):
    """A model whose reasoning cannot be turned off. What a host lacks is dropped without a word."""

    name, base_url = "openrouter", "https://openrouter.ai/api/v1"
    reasoning_field, keep_alive = "reasoning", b": OPENROUTER PROCESSING\n\n"
    pages: ClassVar = {"/api/v1/models": {"data": [{"id": "teller", "context_length": 131072}]}}

    def error(self, status, message, **fields):
        return web.json_response({"error": {"code": status, "message": message}}, status=status)

    def object_to(self, body):
        if body.get("reasoning", {}).get("effort", body.get("reasoning_effort")) == "none":
            return self.error(400, "Reasoning is mandatory for this endpoint and cannot be disabled.")
        return None

    def thinks(self, body):
        return True


class Groq(Provider):
    name, base_url = "groq", "https://api.groq.com/openai/v1"
    pages: ClassVar = {"/openai/v1/models": {"data": [{"id": "teller", "context_window": 131072}]}}

    def object_to(self, body):
        if name := self.unknown(body, "reasoning_effort"):
            return self.error(400, f"property '{name}' is unsupported")
        if "reasoning_effort" in body:
            return self.error(400, "`reasoning_effort` is not supported with this model")
        if format_of(body) and body.get("stream"):
            return self.error(400, "`response_format` does not support streaming")
        return None

    def ending(self, body, last, usage):
        yield last | {"x_groq": {"id": "req_1", "usage": usage | {"queue_time": 0.02}}}


class DeepSeek(Provider):
    name, base_url = "deepseek", "https://api.deepseek.com"
    limits, reasoning_field, keep_alive = ("max_tokens",), "reasoning_content", b": keep-alive\n\n"

    def object_to(self, body):
        if format_of(body) == "json_schema":
            return self.error(400, "This response_format type is unavailable now")
        if format_of(body) and "json" not in json.dumps(body["messages"]).lower():
            return self.error(400, "Prompt must contain the word 'json' to use 'response_format' of type 'json_object'")
        return None

    def thinks(self, body):
        return body.get("thinking") != {"type": "disabled"}

    def ending(self, body, last, usage):
        yield last | {"usage": usage | {"prompt_cache_hit_tokens": 0, "prompt_cache_miss_tokens": READ}}


class Ollama(Provider):
    name, base_url = "ollama", "http://localhost:11434/v1"
    limits, reasoning_field = ("max_tokens",), "reasoning"
    pages: ClassVar = {"/api/ps": {"models": [{"name": "teller:latest", "context_length": 4096}]}}

    def thinks(self, body):
        return body.get("reasoning_effort") != "none"


class LMStudio(Provider):
    """With a schema, a thinking model's whole answer is filed as reasoning."""

    name, base_url = "lmstudio", "http://localhost:1234/v1"
    limits = ("max_tokens",)
    pages: ClassVar = {
        "/api/v0/models": {"data": [{"id": "teller", "max_context_length": 131072, "loaded_context_length": 8192}]}
    }

    def object_to(self, body):
        if format_of(body) == "json_object":
            return web.json_response({"error": "'response_format.type' must be 'json_schema' or 'text'"}, status=400)
        return None

    def chunks(self, body):
        for piece in super().chunks(body):
            if format_of(body) and piece["choices"] and (text := piece["choices"][0]["delta"].get("content")):
                yield chunk(reasoning_content=text)
            else:
                yield piece


class LlamaCpp(Provider):
    name, base_url = "localhost", "http://localhost:8080/v1"
    reasoning_field = "reasoning_content"
    pages: ClassVar = {"/props": {"default_generation_settings": {"n_ctx": 16384}}}

    def thinks(self, body):
        return body.get("chat_template_kwargs", {}).get("enable_thinking", True)

    def ending(self, body, last, usage):
        *before, final = super().ending(body, last, usage)
        yield from (*before, final | {"timings": {"cache_n": 0, "prompt_n": READ}})


class VLLM(Provider):
    """With a template that wants alternating roles, and too old to know the effort "none"."""

    name, base_url = "localhost", "http://localhost:8000/v1"
    reasoning_field = "reasoning"
    pages: ClassVar = {"/v1/models": {"data": [{"id": "teller", "max_model_len": 32768}]}}

    def error(self, status, message, **fields):
        error = {"object": "error", "message": message, "type": "BadRequestError", "param": None, "code": status}
        return web.json_response(error, status=status)

    def object_to(self, body):
        roles = [message["role"] for message in body["messages"]]
        roles = roles[roles[0] == "system" :]
        if roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
            return self.error(400, "Conversation roles must alternate user/assistant/user/assistant/...")
        if body.get("reasoning_effort") == "none":
            fault = {"type": "literal_error", "loc": ("body", "reasoning_effort"), "msg": "Input should be 'low'"}
            return self.error(400, str([fault]))
        if any(node.keys() & {"multipleOf", "uniqueItems"} for node in schema_nodes(body.get("response_format"))):
            return self.error(400, "The provided JSON schema contains features not supported by xgrammar.")
        return None

    def thinks(self, body):
        return body.get("chat_template_kwargs", {}).get("enable_thinking", True)
