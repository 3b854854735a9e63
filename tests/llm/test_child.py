"""What a child process is given."""

from bot.llm.local.child import Child

NOSY = """
import os
from bot.llm.local.child import obey
obey(lambda: None, lambda order, on_progress: {"seen": list(os.environ.values())})
"""


async def test_a_child_gets_no_secret_in_any_letter_case_that_the_settings_accept(tmp_path, monkeypatch):
    (tmp_path / "nosy.py").write_text(NOSY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    given = {"DISCORD_TOKEN": "first secret", "llm_api_key": "second secret", "HF_HOME": "harmless"}
    for name, value in given.items():
        monkeypatch.setenv(name, value)

    async with Child("nosy") as child:
        said = await child.ask({})

    assert set(given.values()).intersection(said["seen"]) == {"harmless"}
