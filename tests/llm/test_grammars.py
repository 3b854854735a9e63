import pytest

from bot.llm.chat import Request
from bot.llm.dialect import Dialect, Wording

BOTH = Request((), 10, schema={"type": "object"}, grammar='root ::= "{}"')


@pytest.mark.parametrize(("provider", "sent"), [("embedded", "grammar"), ("openai", "response_format")])
def test_a_server_gets_a_grammar_or_a_schema_since_llama_cpp_refuses_both(provider, sent):
    body = Wording(Dialect(), provider, "model", BOTH).body()
    assert body.keys() & {"grammar", "response_format"} == {sent}
