"""Files as private replies."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import discord

from bot.game.refusal import RefusalError
from bot.text.card import Card
from bot.ui.embeds import descriptions, embed_of
from bot.ui.replies import has_expired

MIB = 1024 * 1024
USUAL_LIMIT = 10 * MIB
MAX_FILES = 10  # in a message
MAX_MESSAGE = 24 * MIB  # Discord takes 25 for the whole request


def may_attach(interaction: discord.Interaction) -> bool:
    return interaction.app_permissions.attach_files or interaction.app_permissions.administrator


def upload_limit(interaction: discord.Interaction) -> int:
    """The largest file that can be sent in answer. Refuses where the bot may not attach one."""
    if not may_attach(interaction):
        raise RefusalError("cannot_attach")
    return min(interaction.filesize_limit or USUAL_LIMIT, MAX_MESSAGE)


def batches(paths: Sequence[Path]) -> list[list[Path]]:
    """The files of each message, in order."""
    messages: list[list[Path]] = []
    room = 0
    for path in paths:
        size = path.stat().st_size
        if not messages or len(messages[-1]) == MAX_FILES or size > room:
            messages.append([])
            room = MAX_MESSAGE
        messages[-1].append(path)
        room -= size
    return messages


async def send_files(interaction: discord.Interaction, card: Card, paths: Sequence[Path]) -> None:
    """Answer an interaction that was deferred privately, in as many messages as the files need."""
    for n, batch in enumerate(batches(paths)):
        with ExitStack() as stack, _uploading(batch[0].name):
            files = [stack.enter_context(closing(discord.File(path))) for path in batch]
            if n == 0:
                await interaction.edit_original_response(embed=embed_of(card, 0), attachments=files)
            else:
                await interaction.followup.send(files=files, ephemeral=True)


async def send_picture(interaction: discord.Interaction, card: Card, picture: bytes, name: str) -> None:
    """Answer an interaction that was deferred privately. The picture is above the card, which describes it."""
    first, *rest = (embed_of(card, part) for part in range(len(descriptions(card))))
    with closing(discord.File(io.BytesIO(picture), name, description=card.title)) as file, _uploading(name):
        await interaction.edit_original_response(embed=first, attachments=[file])
    for embed in rest:
        await interaction.followup.send(embed=embed, ephemeral=True)


@contextmanager
def _uploading(name: str) -> Iterator[None]:
    try:
        yield
    except discord.Forbidden as error:
        raise RefusalError("cannot_attach") from error
    except discord.HTTPException as error:
        if has_expired(error):
            raise
        raise RefusalError("upload_failed", name=name, status=error.status) from error
