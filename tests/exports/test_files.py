import gzip
import random
from types import SimpleNamespace

import discord
import pytest

from bot.exports.split_upload import fit
from bot.game.refusal import RefusalError
from bot.text.card import notice
from bot.ui.files import MIB, batches, send_files, upload_limit


def sized(folder, sizes):
    paths = [folder / str(n) for n in range(len(sizes))]
    for path, size in zip(paths, sizes, strict=True):
        with path.open("wb") as file:
            file.truncate(size)
    return paths


@pytest.mark.parametrize(("sizes", "counts"), [([0] * 23, [10, 10, 3]), ([10 * MIB] * 3 + [1], [2, 2])])
def test_a_message_takes_ten_files_and_under_25_mib(tmp_path, sizes, counts):
    paths = sized(tmp_path, sizes)

    assert [len(batch) for batch in batches(paths)] == counts
    assert [path for batch in batches(paths) for path in batch] == paths


async def test_files_beyond_the_first_message_follow_privately(tmp_path):
    sent = []

    async def edit(embed, attachments):
        sent.append((embed.description, len(attachments)))

    async def follow(files, ephemeral):
        sent.append((ephemeral, len(files)))

    interaction = SimpleNamespace(edit_original_response=edit, followup=SimpleNamespace(send=follow))
    await send_files(interaction, notice("Spoilers"), sized(tmp_path, [1] * 12))

    assert sent == [("Spoilers", 10), (True, 2)]


def test_a_boosted_servers_limit_is_held_to_what_a_message_takes():
    boosted = SimpleNamespace(app_permissions=discord.Permissions(attach_files=True), filesize_limit=100 * MIB)

    assert 20 * MIB < upload_limit(boosted) < 25 * MIB


def test_a_channel_where_the_bot_cannot_attach_is_refused():
    with pytest.raises(RefusalError) as caught:
        upload_limit(SimpleNamespace(app_permissions=discord.Permissions(send_messages=True), filesize_limit=MIB))

    assert caught.value.reason == "cannot_attach"


def test_parts_of_a_file_that_will_not_compress_fit_and_end_with_whole_lines(tmp_path):
    dice, path = random.Random(1), tmp_path / "noise.txt"
    path.write_bytes(b"".join(dice.randbytes(dice.randrange(900)).replace(b"\n", b"") + b"\n" for _ in range(200)))

    parts = [part.read_bytes() for part in fit(path, 8000)]

    assert max(map(len, parts)) <= 8000
    assert all(gzip.decompress(part).endswith(b"\n") for part in parts)
    assert gzip.decompress(b"".join(parts)) == path.read_bytes()
