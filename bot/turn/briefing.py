"""Gathering what a narrator may know. Only the selected path is read, so discarded turns never come back."""

from bot.game.changes import Retract, Story
from bot.game.events import Event, Verdict
from bot.game.party.groups import gathered, groups_of
from bot.game.party.renaming import renamer
from bot.game.scene import Speech
from bot.game.state import State
from bot.memory.history import BLOCK, recallable, scenes_in, usable_summaries
from bot.memory.recall import Recalled, Search
from bot.store import Store
from bot.store.database import View
from bot.store.memory.recall import Found, SearchScope, scope_at
from bot.store.records import Turn
from bot.store.table import Table
from bot.store.turns import read_records
from bot.turn.brief import Brief

RECENT_BLOCKS = 3  # whole blocks of earlier turns that are offered to a prompt, besides the one being filled
CARD_TURNS = 3  # for which a safety card is recent
MAX_CUES = 12


def _recall(db: View, table: Table, after: Turn, cues: list[str]) -> tuple[Recalled, ...]:
    hidden, state, campaign = table.hidden, after.state, table.campaign

    def allowed(found: Found) -> str:
        return "" if found.turn_id in hidden else recallable(found.text, found.number or 0, state)

    if not cues or table.classic:
        return ()
    told = Search(db, scope_at(db, campaign.id, after.id), state, allowed).recall(cues)
    if not table.world.lore:
        return told
    return told + Search(db, SearchScope(campaign.world_hash), state, allowed).lore(cues)


async def brief_for(
    store: Store, table: Table, after: Turn, story: Story, said: tuple[Speech, ...] = (), question: str = ""
) -> Brief:
    """The brief for a story turn that follows `after`, which is on the selected path, or for a `question`."""
    return await store.memory.fetch(lambda db: _gather(db, table, after, story, said, question))


def _as_seen(state: State, story: Story) -> State:
    """From where the party is or, if a fight keeps it busy, from where the first of the other heroes are."""
    state = gathered(state, story.playing)
    return next((state.seen_from(group.place) for group in groups_of(state, story.present)), state)


def _gather(db: View, table: Table, after: Turn, story: Story, said: tuple[Speech, ...], question: str) -> Brief:
    state, hidden = after.state, table.hidden
    since: list[Event] = []
    refused: tuple[Verdict, ...] = ()
    first = max(0, state.turn // BLOCK - RECENT_BLOCKS) * BLOCK
    records = read_records(db, table.campaign.id, first, after.depth)
    for turn_id, _, record in records:
        if isinstance(record.change, Retract):  # what was done before it may name what it took away
            since = []
        elif not isinstance(record.change, Story) or record.scene is None:
            since += record.events
        else:
            since = []
            verdicts = () if turn_id in hidden else record.verdicts
            refused = tuple(v for v in verdicts if v.verdict == "refused" and v.reason != "nothing_to_do")
    cues = [*filter(None, (question, *(act.text for act in story.acts), *(speech.text for speech in said)))]
    card_ages = [state.turn - note.number for note in table.notes if note.kind == "card"]  # below 0 after an undo
    campaign = table.campaign
    return Brief(
        world=table.world,
        state=_as_seen(state, story),
        seed=campaign.seed,
        story=story,
        options=campaign.options,
        server=table.server,
        language=campaign.language,
        history=tuple(scenes_in(records, table, state)),
        said=said,
        since=tuple(event for event in since if recallable(event.what, state.turn, state) == event.what),
        refused=tuple(v for v in refused if recallable(str(v.details), state.turn, state) == str(v.details)),
        away=tuple(s.hero for s in table.seated if s.hero not in story.playing and state.has_hero(s.hero)),
        pins=tuple(renamer(state, pin.number)(pin.text) for pin in table.pins),
        steer=any(-CARD_TURNS < age <= 0 for age in card_ages),
        recent_card=any(abs(age) < CARD_TURNS for age in card_ages),
        instruction=table.round.instruction,
        summaries=usable_summaries(db, table, state),
        recalled=_recall(db, table, after, cues[:MAX_CUES]),
    )
