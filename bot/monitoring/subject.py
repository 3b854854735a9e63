"""Which campaign and turn the running task works for, so that every line it logs can say so, a library's too."""

import logging
from contextvars import Context, ContextVar, copy_context

_campaign: ContextVar[str] = ContextVar("campaign", default="")
_turn: ContextVar[str] = ContextVar("turn", default="")


def working_on(campaign_id: str, turn_id: str = "") -> None:
    """Holds for the rest of this task, and for those that it starts. A turn is kept while its campaign is."""
    if turn_id or campaign_id != _campaign.get():
        _campaign.set(campaign_id)
        _turn.set(turn_id)


def beyond_the_turn() -> Context:
    """A context for work that belongs to the same campaign, but may outlast its turn."""
    context = copy_context()
    context.run(_turn.set, "")
    return context


def add_subject(record: logging.LogRecord) -> bool:
    """A handler's filter, which sets `record.subject`. A record may name its own `campaign` and `turn`."""
    campaign, turn = getattr(record, "campaign", _campaign.get()), getattr(record, "turn", _turn.get())
    record.subject = (f" campaign={campaign}" if campaign else "") + (f" turn={turn}" if turn else "")
    return True
