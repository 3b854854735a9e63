"""A model behind any OpenAI-compatible server."""

from bot.llm.chat import ModelError, OnProgress, OnText, Origin, Reply, Request
from bot.llm.client import Client
from bot.llm.endpoint import Endpoint
from bot.llm.gate import Gate
from bot.llm.patience import Patience

DEADLINE_SECONDS = 300.0
LONGEST_WAIT = 600.0  # for a slot; with the deadline, that is as long as Discord lets a command wait


class RemoteModel:
    """An empty `model` means the first that the server lists, and an empty `smart_model` means `model`.

    `secrets` are hidden wherever the API key is. `deadline` bounds a call from when it gets a slot.
    `provider` and `patience` are as for `Client`.
    """

    def __init__(
        self,
        base_url: str,
        api_key: str,
        model: str,
        smart_model: str,
        concurrency: int,
        secrets: tuple[str, ...] = (),
        *,
        deadline: float = DEADLINE_SECONDS,
        provider: str = "",
        patience: Patience | None = None,
    ) -> None:
        self._endpoint = Endpoint(base_url, api_key, secrets)
        self._client = Client(self._endpoint, deadline, provider=provider, patience=patience)
        # A lone slot is a local server, where a rerun is free.
        self._gate = Gate(concurrency, evict=concurrency == 1, longest_wait=LONGEST_WAIT)
        self._model, self._smart_model = model.strip(), smart_model.strip()
        self._listed = ""

    @property
    def waiting(self) -> int:
        """The calls that have no slot yet."""
        return self._gate.waiting

    def origin(self, smart: bool = False) -> Origin:
        return Origin(self._endpoint.provider, self._endpoint.redactor.story(self._name(smart)), self._endpoint.shown)

    async def prepare(self, on_progress: OnProgress) -> None:
        await self._choose(smart=False)

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        async def call() -> Reply:
            return await self._client.complete(await self._choose(request.smart), request, on_text)

        try:
            return await self._gate.run(call, request.queue, request.background)
        except ModelError as error:
            if error.fault == "no_model":
                self._listed = ""  # the server may have loaded another since
            raise

    async def close(self) -> None:
        await self._endpoint.close()

    def _name(self, smart: bool) -> str:
        return (self._smart_model if smart else "") or self._model or self._listed

    async def _choose(self, smart: bool) -> str:
        if not self._name(smart):
            self._listed = await self._endpoint.first_model()
        return self._name(smart)
