"""Files as private replies."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import discord

from bot.game.refusal import RefusalError
from bot.text.card import Card
from bot.ui.embeds import embed_of
from bot.ui.replies import has_expired

MIB = 1024 * 1024
USUAL_LIMIT = 10 * MIB
MAX_FILES = 10  # in a message
MAX_MESSAGE = 24 * MIB  # Discord takes 25 for the whole request


def upload_limit(interaction: discord.Interaction) -> int:
    """The largest file that can be sent in answer. Refuses where the bot may not attach one."""
    held = interaction.app_permissions
    if not held.attach_files and not held.administrator:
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
        with ExitStack() as stack:
            files = [stack.enter_context(closing(discord.File(path))) for path in batch]
            try:
                if n == 0:
                    await interaction.edit_original_response(embed=embed_of(card, 0), attachments=files)
                else:
                    await interaction.followup.send(files=files, ephemeral=True)
            except discord.Forbidden as error:
                raise RefusalError("cannot_attach") from error
            except discord.HTTPException as error:
                if has_expired(error):
                    raise
                raise RefusalError("upload_failed", name=batch[0].name, status=error.status) from error
