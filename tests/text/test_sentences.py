import pytest

from bot.text.sentences import finished, sentence_spans, sentences


@pytest.mark.parametrize(
    "marked",
    [
        "It rains. |Who knocks? |Nobody!",
        '"Run!" she cries. |"Now." |They run.',
        "Dr. Vane and J. Harl owe 3.5 crowns, e.g. for rope. |So it is. |Go. |Then wait.",
        "He waits... and waits… |Then *nothing.* |(Really?!) |_No._ |Yes.",
        "A title\r\n\n|a line with no stop  \n|The end",
        "他说：“走吧。”|雨还在下！？|「はい。」|好",
        "«Стой!» крикнул он. |Ёж спит.",
        "« Partez ! » |Élise hésite... à peine.",
        "Er wartet. |»Komm!« ruft sie.",
        "Τι λες... είπε. |Ναι.",
        "बारिश है। |चलो।",
    ],
)
def test_sentences_end_where_the_punctuation_says(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_spans_leave_out_only_space():
    assert sentence_spans("  One.  Two \n") == [(2, 6), (8, 11)]
    assert sentences("") == sentences(" \n ") == []


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("It rains. The door", "It rains."),
        ('It rains. "Come in." ', 'It rains. "Come in." '),
        ("下雨了。门", "下雨了。"),
        ("The door", "The door"),
        ("", ""),
    ],
)
def test_a_last_sentence_that_was_cut_off_goes_unless_it_is_the_only_one(text, kept):
    assert finished(text) == kept
