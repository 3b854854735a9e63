"""Putting a set of labelled cases to the model in the settings, with no table and no store."""

import argparse
import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from bot.asking.model_client import ModelClient, UnreadableError
from bot.asking.prompt import Prompt
from bot.cli.wiring import model_for
from bot.llm.chat import Model, ModelError, Request
from bot.llm.remote import RemoteModel
from bot.settings import SetupError, load_settings

Case = TypeVar("Case", bound=BaseModel)
Result = TypeVar("Result")

PATIENCE = 3600.0  # seconds for one call, so that a model that answers through files can be scored


@dataclass
class DirectClient:
    """Stands in for a `ModelClient`, and keeps each call's seconds and reply."""

    model: Model
    seconds: list[float] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)

    async def ask(self, prompt: Prompt, request: Request, read: Callable[[str], Any], **_: object) -> Any:
        began = time.monotonic()
        reply = await self.model.complete(replace(request, messages=prompt.messages))
        self.seconds.append(time.monotonic() - began)
        self.replies.append(reply.text)
        try:
            return read(reply.text)
        except UnreadableError as error:
            raise ModelError("garbled", str(error)) from error

    @property
    def is_embedded(self) -> bool:
        return self.model.origin("fast").provider == "embedded"

    @property
    def client(self) -> ModelClient:
        return cast(ModelClient, self)


def cases_asked_for(description: str, frozen: Path, read: Callable[[str], Result]) -> tuple[list[Result], bool]:
    """Each line of the file that the command line names, and whether single cases may be shown."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("file", nargs="?", type=Path, default=frozen)
    parser.add_argument("--show", action="store_true", help="list the misses (not for the frozen file)")
    args = parser.parse_args()
    if args.show and args.file.resolve() == frozen.resolve():
        parser.error("the frozen file gives totals only, so that nothing is tuned on it")
    try:
        return [read(line) for line in args.file.read_text(encoding="utf-8").split("\n") if line.strip()], args.show
    except (OSError, ValueError) as error:
        parser.error(f"{args.file} must be laid out like {frozen.name}: {error}")


def score(
    description: str, frozen: Path, shape: type[Case], judge: Callable[[Case, DirectClient], Awaitable[Result]]
) -> tuple[list[Result], bool]:
    """Read the command line, and judge every case. Returns the results, and whether single cases may be shown."""
    cases, show = cases_asked_for(description, frozen, shape.model_validate_json)
    try:
        return asyncio.run(_judge_all(cases, judge)), show
    except (SetupError, ModelError) as error:
        raise SystemExit(f"{error} (run `tablekeeper doctor`)") from None


async def _judge_all(cases: Sequence[Case], judge: Callable[[Case, DirectClient], Awaitable[Result]]) -> list[Result]:
    settings = load_settings()
    served = (settings.llm_base_url, settings.llm_api_key.get_secret_value(), settings.llm_model, "")
    model: Model = (
        model_for(settings)
        if settings.embedded
        else RemoteModel(
            *served,
            settings.llm_concurrency,
            fast_model=settings.llm_fast_model,
            headers=settings.headers,
            deadline=PATIENCE,
        )
    )
    slots = asyncio.Semaphore(settings.llm_concurrency)

    async def one(case: Case) -> Result:
        async with slots:
            return await judge(case, DirectClient(model))

    try:
        await model.prepare(lambda line: None)
        return await asyncio.gather(*map(one, cases))
    finally:
        await model.close()


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / max(1, len(hits)):.0%})"
