"""What a hero is told of what the party knows."""

from bot.text.catalogue import words_for
from bot.turn.listening.answers import known_answers
from tests.game.test_adventures import Tale, ask


def test_what_someone_said_is_recalled_with_their_name():
    story = Tale(('then.learn = "Oily Boots"', "then.xp = 5"))
    state = story.turn(ask(1)).state
    answers = known_answers(words_for("en"), story.world, state, state.hero("h1"))

    recalled = {answer.text for answer in answers if "Footprints" in answer.text}
    assert recalled == {"From Odo: Footprints, shining like slugs. They went to Wick's."}
