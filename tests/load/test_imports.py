"""The bot's process does without the libraries that only the embedded model's own process, or a rare task, needs."""

import subprocess
import sys

HEAVY = {"numpy", "huggingface_hub", "xllamacpp", "gguf", "safetensors", "PIL", "fernz", "json_repair", "yaml"}


def test_the_bot_imports_no_heavy_library():
    script = "import sys, bot.cli.commands, bot.cli.run; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "discord" in loaded
    assert not loaded & HEAVY
