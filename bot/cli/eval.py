"""`tablekeeper eval`: seeded players play each world against the configured model, and the games are measured."""

import argparse
import asyncio
import json
import signal
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm  # type: ignore[import-untyped]

from bot.cli.reporting import explained, show_progress
from bot.cli.wiring import model_for, narrator_for
from bot.game.world import World
from bot.llm.chat import Model, ModelError
from bot.llm.probe import GREETING
from bot.selfplay.evaluation import RESULTS, Evaluation, EvaluationPlan, write_whole
from bot.selfplay.figures import ENDS, Figures, headlines
from bot.selfplay.players import KINDS
from bot.settings import Settings, SetupError
from bot.store.packing import digest
from bot.timing.clock import WallClock
from bot.worldfiles.importing.sandbox import import_safely
from bot.worldfiles.library import bundled_worlds, id_of
from bot.worldfiles.reader import MAX_BYTES, WorldError

ROUNDS, ROUNDS_TO_ENDING = 10, 100
OPTIONS = "options.json"
TERMINATED = 143


def evaluate(settings: Settings, options: argparse.Namespace) -> int:
    """The exit status is 1 if a game could not be played to its end."""
    try:
        with explained_in(options.out):
            worlds = dict(map(world_named, options.world or bundled_worlds()))
            own = {world_id: world for world_id, world in worlds.items() if world}
            plan = plan_of(settings, options, tuple(worlds))
            with claimed(options.out, asdict(plan), settings, own):
                found = asyncio.run(_run(settings, plan, options.out, own))
    except asyncio.CancelledError:
        return TERMINATED
    print(f"{headlines(found)}\n\nThe traces and {RESULTS} are in {options.out}.")
    return int(any(game["end"] in ENDS for game in found["games"]))


@contextmanager
def explained_in(folder: Path) -> Iterator[None]:
    """Turns whatever stops a run in this folder into a `SetupError`."""
    try:
        with explained():
            yield
    except WorldError as error:
        raise SetupError(str(error)) from None
    except OSError as error:
        raise SetupError(f"{folder} cannot be written ({error.strerror}): give --out another folder.") from None


def plan_of(settings: Settings, options: argparse.Namespace, worlds: tuple[str, ...]) -> EvaluationPlan:
    players = tuple(kind.strip() for kind in options.players.split(",")) if options.players is not None else (*KINDS,)
    if not set(players) <= set(KINDS):
        raise SetupError(f"--players must be some of {', '.join(KINDS)}, with commas between them.")
    return EvaluationPlan(
        worlds=worlds,
        narrators=tuple(dict.fromkeys(options.narrator or [settings.narrator])),
        heroes=options.heroes,
        rounds=options.rounds or (ROUNDS_TO_ENDING if options.to_ending else ROUNDS),
        seed=options.seed,
        players=players,
        to_ending=options.to_ending,
    )


def world_named(name: str, folder: Path = Path()) -> tuple[str, World | None]:
    """A world's id and, if it comes from a file, the world."""
    for world_id, world in bundled_worlds().items():
        if id_of(name) in (world_id, id_of(world.name)):
            return world_id, None
    try:
        with (folder / name).open("rb") as file:
            imported = import_safely(file.read(MAX_BYTES + 1), Path(name).name)
    except OSError:
        known = ", ".join(bundled_worlds())
        raise SetupError(
            f"There is no world called {name}: give a file that you can read, or one of {known}."
        ) from None
    if imported.problems:
        raise SetupError(f"{name} cannot be played: tablekeeper world check shows what to mend.")
    return id_of(imported.world.name), imported.world


@contextmanager
def claimed(folder: Path, plan: Mapping[str, object], settings: Settings, own: Mapping[str, World]) -> Iterator[None]:
    """Hold a folder that is new, empty, or from a run with the same options and model."""
    model = f"embedded {settings.local_model}" if settings.embedded else f"served {settings.llm_model}"
    wanted = json.loads(json.dumps({**plan, "model": model.strip(), "prompt_tokens": settings.prompt_tokens}))
    wanted |= {f"the checksum of {name}": digest(world.model_dump_json()) for name, world in own.items()}
    folder.mkdir(parents=True, exist_ok=True)
    file, lock = folder / OPTIONS, FileLock(folder / f"{OPTIONS}.lock")
    if not file.exists() and any(not entry.name.startswith((OPTIONS, ".")) for entry in folder.iterdir()):
        raise SetupError(f"{folder} holds other files: give --out a new or empty folder.")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise SetupError(f"Another evaluation is running in {folder}: wait for it, or give another --out.") from None
    try:
        if any(folder.glob("*.sqlite3")) or (folder / RESULTS).exists():
            _check_same(file, wanted)
        else:  # nothing has been played, so a mistaken option or model may still be put right
            write_whole(file, json.dumps(wanted, indent=1) + "\n")
        yield
    finally:
        lock.release()


def _check_same(file: Path, wanted: dict[str, object]) -> None:
    try:
        was = dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError):
        raise SetupError(f"{file} cannot be read: give --out a new folder.") from None
    if changed := [f"{name} was {was.get(name)}, not {now}" for name, now in wanted.items() if was.get(name) != now]:
        cure = "repeat its options to resume it, or give --out a new folder"
        raise SetupError(f"{file.parent} holds a different run ({'; '.join(changed)}): {cure}.")


async def _run(settings: Settings, plan: EvaluationPlan, folder: Path, own: Mapping[str, World]) -> Figures:
    narrators = {mode: narrator_for(settings.model_copy(update={"narrator": mode})) for mode in plan.narrators}
    async with ready_model(settings) as model:
        with progress_bar(len(plan.games) * plan.rounds, "round") as advance:
            return await Evaluation(plan, folder, model, narrators, WallClock(), advance, own).run()


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[[str, int], None]]:
    """Gives a function that takes the game being played, and how many more units are done."""
    with tqdm(total=total, unit=unit) as bar:

        def advance(game: str, done: int) -> None:
            bar.set_description(game, refresh=False)
            bar.update(done)

        yield advance


@asynccontextmanager
async def ready_model(settings: Settings) -> AsyncIterator[Model]:
    """The configured model, loaded and answering. From here on, SIGTERM cancels the calling task."""
    task = asyncio.current_task()
    assert task is not None
    # `timeout` signals twice, and a second cancellation would cut short the writing of the results.
    with suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, lambda: task.cancelling() or task.cancel())
    model = model_for(settings)
    try:
        await _warm(model)
        yield model
    finally:
        await model.close()


async def _warm(model: Model) -> None:
    await model.prepare(show_progress)
    try:
        await model.complete(GREETING)
    except ModelError as error:
        if error.fault not in ("garbled", "cut_off"):  # a model that thinks first has not begun by then
            raise
