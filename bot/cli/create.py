"""`tablekeeper world create`: writing an adventure to a file."""

import argparse
import asyncio
import secrets
import sys
import tempfile
from pathlib import Path

from pydantic import ValidationError

from bot.cli.reporting import explained, show_progress
from bot.cli.wiring import at_the_keyboard, open_parts
from bot.settings import Settings, SetupError
from bot.store.records import ServerOptions
from bot.terminal.screen import Screen
from bot.text.catalogue import words_for
from bot.worldfiles.generating.writing import WorldDraft, Writer, checked_premise, world_of
from bot.worldfiles.summary import contents, effort
from bot.worldfiles.writer import write_world


def create(settings: Settings, options: argparse.Namespace) -> int:
    """Finished pieces are kept beside the file, so the same command goes on where it stopped."""
    out: Path = options.out
    kept, words = out.with_name(f"{out.name or 'world'}.draft"), words_for()
    try:
        with explained():
            premise = checked_premise(options.premise)
            if out.exists():
                raise SetupError(f"{out} exists already: give --out a new file.")
            draft = _draft(kept, premise, options)
            _save(kept, draft.model_dump_json().encode())
            asyncio.run(_write(settings, draft, kept))
        world = world_of(draft)
        _save(out, write_world(world))
        kept.unlink()
    except OSError as error:
        raise SetupError(
            f"{out} cannot be written ({error.strerror}): give --out a file in a folder of yours."
        ) from None
    print(f"{world.name}: {draft.kind}, seed {draft.seed}, in {out}", *contents(words, world), sep="\n")
    print(*effort(words, draft), sep="\n")
    return 0


def _draft(kept: Path, premise: str, options: argparse.Namespace) -> WorldDraft:
    seed = secrets.randbits(31) if options.seed is None else options.seed
    fresh = WorldDraft(premise=premise, seed=seed, kind=options.kind)
    if not kept.exists():
        return fresh
    try:
        draft = WorldDraft.model_validate_json(kept.read_bytes())
    except ValidationError:
        raise SetupError(f"{kept} is not a draft: move it away, or give --out another file.") from None
    if draft.premise == premise and options.seed in (None, draft.seed) and options.kind in (None, draft.kind):
        return draft
    if draft.words:
        raise SetupError(f"{kept} holds another unfinished adventure: delete it, or give --out another file.")
    return fresh


async def _write(settings: Settings, draft: WorldDraft, kept: Path) -> None:
    async def keep() -> None:
        await asyncio.to_thread(_save, kept, draft.model_dump_json().encode())
        done, pieces = draft.progress
        show_progress(words_for()("worlds.writing", done=done, pieces=pieces))

    with tempfile.TemporaryDirectory() as folder:
        async with open_parts(at_the_keyboard(settings), Screen(sys.stdout), Path(folder) / "game.sqlite3") as parts:
            await parts.models.model.prepare(show_progress)
            await Writer(parts.models.for_server("terminal", "world"), draft, ServerOptions()).write(keep)


def _save(path: Path, data: bytes) -> None:
    """Whole, or not at all."""
    part = path.with_name(f"{path.name}.part")
    part.write_bytes(data)
    part.replace(path)
