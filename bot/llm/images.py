"""Pictures, through the OpenAI images API."""

import asyncio
from base64 import b64decode

from bot.llm.chat import ModelError, Origin
from bot.llm.endpoint import Endpoint

DEADLINE_SECONDS = 180.0
AT_ONCE = 2
MAX_ANSWER_BYTES = 12 * 2**20  # of base64, which leaves a picture that Discord's smallest limit takes
# OpenAI's own default has been withdrawn.
DEFAULT_MODELS = {"openai": "gpt-image-2.6-flare", "api.x.ai": "grok-imagine-image"}


class RemotePainter:
    def __init__(self, base_url: str, api_key: str, model: str, secrets: tuple[str, ...] = ()) -> None:
        self._endpoint = Endpoint(base_url, api_key, secrets)
        self._model = model or DEFAULT_MODELS.get(self._endpoint.provider, "")
        # xAI sends a link unless asked for base64. OpenAI always sends base64, and refuses to be asked.
        self._ask_for_base64 = "gpt-image" not in self._model
        self._slots = asyncio.Semaphore(AT_ONCE)

    def origin(self) -> Origin:
        return Origin(self._endpoint.provider, self._model, self._endpoint.shown)

    async def paint(self, prompt: str) -> bytes:
        async with self._slots:
            try:
                answer = await self._generate(prompt, self._ask_for_base64)
            except ModelError as error:
                advice = "" if self._model else " (IMAGE_MODEL is not set, and the server may need it)"
                raise ModelError(error.fault, error.detail.replace("LLM_", "IMAGE_") + advice) from None
        match answer:
            # A link in its place is not followed: the bot would be fetching an address that someone else chose.
            case {"data": [{"b64_json": str(encoded)}, *_]} if encoded:
                try:
                    return b64decode(encoded)
                except ValueError:
                    pass
        raise ModelError("garbled", "The image server's answer holds no picture in b64_json")

    async def _generate(self, prompt: str, ask_for_base64: bool) -> object:
        body = {"prompt": prompt, "n": 1} | ({"model": self._model} if self._model else {})
        body |= {"response_format": "b64_json"} if ask_for_base64 else {}
        url = self._endpoint.url("images/generations")
        try:
            answer = await self._endpoint.json(url, body, DEADLINE_SECONDS, MAX_ANSWER_BYTES)
        except ModelError as error:
            if not ask_for_base64 or (error.fault != "rejected" and "response_format" not in error.raw):
                raise
            return await self._generate(prompt, False)
        self._ask_for_base64 = ask_for_base64
        return answer

    async def close(self) -> None:
        await self._endpoint.close()
