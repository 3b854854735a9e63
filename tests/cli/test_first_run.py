import os
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.cli.first_run import Console, first_run, save
from bot.settings import SetupError, load_settings
from bot.ui.account import invite_link
from tests.cli.conftest import APPLICATION_ID, KEY, TOKEN


def converse(typed=(), hidden=()):
    """The new settings, and all that was said. When answers run out, the host presses Ctrl-C."""
    said, typed, hidden = [], list(typed), list(hidden)

    def answering(answers):
        def ask(question):
            said.append(question)
            if not answers:
                raise KeyboardInterrupt
            return answers.pop(0)

        return ask

    settings = first_run(load_settings(), Console(answering(typed), answering(hidden), said.append))
    assert typed == hidden == []
    return settings, "\n".join(said)


def test_a_token_and_enter_give_the_embedded_model_and_an_invite_link(env_file):
    settings, said = converse(typed=[""], hidden=[f" {TOKEN} "])
    assert env_file.read_text() == f"DISCORD_TOKEN={TOKEN}\n"
    assert (settings.embedded, settings.secrets) == (True, (TOKEN,))
    assert invite_link(APPLICATION_ID) in said
    assert TOKEN not in said


def test_the_invite_asks_for_commands_messages_and_threads_and_no_more():
    query = parse_qs(urlsplit(invite_link(7)).query)
    assert query == {"client_id": ["7"], "scope": ["bot applications.commands"], "permissions": ["274878024704"]}


def test_a_wrong_token_is_asked_for_again():
    settings, said = converse(typed=["1"], hidden=["two words", "wrong.token", TOKEN])
    assert "no spaces" in said
    assert "Discord does not accept" in said
    assert settings.secrets == (TOKEN,)


def test_a_token_that_cannot_be_checked_is_kept(server):
    server.stop()
    settings, said = converse(typed=["1"], hidden=[TOKEN])
    assert "cannot be reached (no connection)" in said
    assert settings.secrets == (TOKEN,)


def test_no_token_means_playing_here_and_writes_nothing(env_file):
    settings, _ = converse(typed=["1"], hidden=[""])
    assert not settings.discord_token
    assert not env_file.exists()


def test_ollama_needs_only_a_models_name():
    settings, said = converse(typed=["ollama?", "2", "", "", "qwen3:8b"], hidden=[TOKEN])
    assert (settings.llm_base_url, settings.llm_model) == ("http://localhost:11434/v1", "qwen3:8b")
    assert "OLLAMA_CONTEXT_LENGTH" in said


def test_a_providers_key_is_asked_for_hidden():
    settings, said = converse(typed=["3", "models.test", "https://models.test/v1", "teller"], hidden=[TOKEN, KEY])
    assert (settings.llm_base_url, settings.llm_api_key.get_secret_value()) == ("https://models.test/v1", KEY)
    assert "must be a web address" in said
    assert KEY not in said


def test_a_model_that_is_already_set_is_not_asked_for(env_file):
    env_file.write_text("LLM_BASE_URL=https://models.test/v1")
    settings, _ = converse(hidden=[TOKEN])
    assert (settings.llm_base_url, settings.secrets) == ("https://models.test/v1", (TOKEN,))


def test_stopping_at_the_model_question_keeps_the_token():
    with pytest.raises(KeyboardInterrupt):
        converse(hidden=[TOKEN])
    assert load_settings().secrets == (TOKEN,)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_saving_keeps_the_other_lines(env_file, encoding):
    env_file.write_text("# réglages\nOTHER='a b'\n\nexport discord_token=\nDISCORD_TOKEN=\nLAST=1", encoding=encoding)
    save(env_file, {"discord_token": TOKEN, "llm_model": "teller"})
    expected = f"# réglages\nOTHER='a b'\n\nDISCORD_TOKEN={TOKEN}\nLAST=1\nLLM_MODEL=teller\n"
    assert env_file.read_text(encoding="utf-8") == expected


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_only_its_owner_can_read_the_saved_file(env_file):
    env_file.touch(0o644)
    save(env_file, {"discord_token": TOKEN})
    assert env_file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("value", ["it's #1", r"C:\new\table", "${HOME}", 'a"b', r"a\'b"])
def test_an_awkward_value_is_read_back_as_it_was_saved(env_file, value):
    save(env_file, {"llm_model": value})
    assert load_settings().llm_model == value


def test_a_place_that_cannot_be_written_is_a_plain_error(tmp_path):
    with pytest.raises(SetupError, match="cannot be written"):
        save(tmp_path / "gone" / ".env", {"discord_token": TOKEN})
