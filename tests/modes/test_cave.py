import pytest

from bot.modes.adventure.cave import MAX_INPUT_CHARS, Cave, ClassicError, has_words
from tests.modes import walkthroughs
from tests.modes.walkthroughs import AFTER_THE_END, RESUME, lines_of

RESTART_EVERY = 40


@pytest.mark.parametrize("number", walkthroughs.NUMBERS)
def test_a_shipped_walkthrough_matches_line_for_line_across_restarts(number):
    seed, greeting, moves = walkthroughs.read(number)
    cave, played = Cave(seed), []
    assert lines_of(cave.text) == greeting
    assert len(moves) > RESTART_EVERY
    for line, expected in moves:
        if line == RESUME:
            played = played[: cave.saved_at]
            cave = Cave(seed, played)
            continue
        if expected == AFTER_THE_END:
            assert cave.finished
            continue
        if cave.asking or len(played) % RESTART_EVERY == 0:
            cave = Cave(seed, played)
        assert lines_of(cave.step(line)) == expected, line
        played.append(line)


def test_the_winning_game_passes_through_every_scene_and_ends():
    seed, _, moves = walkthroughs.read(2)
    cave = Cave(seed)
    scenes = [cave.scene_key]
    for line, _ in moves:
        cave.step(line)
        scenes.append(cave.scene_key)
    assert list(dict.fromkeys(scenes)) == ["surface", "darkness", "cave", "danger", "endgame"]
    assert "350 OUT OF A POSSIBLE 350" in cave.text
    assert cave.finished


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("", "empty_input"),
        ("???", "empty_input"),
        ("🐉", "empty_input"),
        ("n" * (MAX_INPUT_CHARS + 1), "input_too_large"),
    ],
    ids=["nothing", "punctuation", "emoji", "long"],
)
def test_a_refused_line_leaves_the_game_and_its_dice_alone(line, code):
    cave, untouched = Cave(1), Cave(1)
    for command in ["no", *["frobnicate"] * 10]:
        with pytest.raises(ClassicError) as refusal:
            cave.step(line)
        assert refusal.value.code == code
        assert cave.step(command) == untouched.step(command)


def test_words_are_read_as_the_original_prompt_reads_them():
    assert Cave(1, ["No!", " IN\n"]).step("Get, LAMP.") == "OK\n\n"
    assert [has_words(line) for line in ("n", "é", " ?! ", "")] == [True, True, False, False]


def test_a_question_waits_until_it_is_answered():
    cave = Cave(1)
    assert [(cave.step(line), cave.asking)[1] for line in ("look", "no", "quit", "no")] == [True, False, True, False]
    assert not cave.finished


def test_a_finished_game_stays_finished():
    cave = Cave(1, ["no", "quit", "yes"])
    with pytest.raises(ClassicError) as refusal:
        cave.step("quit")
    assert (refusal.value.code, cave.finished) == ("game_finished", True)
    assert "YOU SCORED" in cave.text


@pytest.mark.parametrize("line", ["save mygame", "save ../mygame", "pause keys", "keys suspend", "save " + "x" * 300])
def test_a_save_is_a_position_and_writes_nothing(line, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    cave = Cave(1, ["no", "in"])
    assert cave.saved_at is None
    assert cave.step(line) == "GAME SAVED\n"
    cave.step("look")
    assert cave.saved_at == 3
    assert list(tmp_path.rglob("*")) == [tmp_path / "here"]
