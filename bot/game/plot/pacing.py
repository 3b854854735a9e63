"""What keeps a story moving: time, secrets, hooks, chapters and the spotlight."""

from collections.abc import Sequence

from bot.game.changes import Story
from bot.game.dice import Dice
from bot.game.facts import facts_of, is_so
from bot.game.ledger import Ledger
from bot.game.plot import clocks, effects, endings, quests
from bot.game.state import COMPANION, State, flag
from bot.game.world import Secret, World

CHAPTER_TURNS = 6
SHORTEST_CHAPTER = 3  # so that a model eager to end chapters cannot hurry a secret
SPOTLIGHT_WAIT = 3
TIMELESS = ("question", "chat")
IDLE, FRIENDLY_TALK = ("wait", "rest", "look", "go", *TIMELESS), ("talk", "ask", "praise")
CALM = frozenset(
    {"rested", "healed", "mp_restored", "moved", "item_used", "ability_used", "mp_lost", "equipped", "xp_gained"}
)


def pass_time(book: Ledger, story: Story, before: State) -> None:
    """Run the clocks that were going as the turn began, bring on their stages, and see whether the story is over."""
    talk = story.idle or (story.acts and all(a.steps and all(s.do in TIMELESS for s in a.steps) for a in story.acts))
    acted = book.checks or any(verdict.verdict != "refused" for verdict in book.verdicts)
    if story.phase == "round" and (acted or not talk):
        going = {timer.id for timer in clocks.running(book.world, before)}
        for timer in (timer for timer in clocks.running(book.world, book.state) if timer.id in going):
            travelled = any(book.state.place_of(hero) != before.place_of(hero) for hero in story.present)
            clocks.shift(book, timer, timer.clock.turn + timer.clock.travel * travelled, quietly=True)
    while _goes_on(book) and _next_stage(book, story.present):
        quests.catch_up(book, story.present)
    clocks.make_known(book)
    endings.settle(book)


def _goes_on(book: Ledger) -> bool:
    """No stage comes once the story has earned its ending."""
    return book.state.ending == "ahead" and not (book.world.endings and endings.due(book.world, facts_of(book.state)))


def _next_stage(book: Ledger, heroes: Sequence[str]) -> bool:
    for timer in clocks.timers(book.world, book.state):
        if (stage := timer.coming) and stage.at <= timer.ticks:
            book.set_flag("stage", stage.name)
            book.update(hooked=book.state.turn)
            known = clocks.is_known(book.state, timer)
            if stage.text:
                book.note("stage_announced", timer.name * known, stage.text)
            if known:
                book.note("stage_reached", timer.name, stage.name)
            effects.bring_about(book, stage.then, heroes, everywhere=True)
            return True
    return False


def revealed(state: State, secret: Secret) -> bool:
    return flag("secret", secret.name) in state.done


def is_due(state: State, secret: Secret) -> bool:
    bonded = secret.bond is not None and state.companion is not None and state.companion.bond >= secret.bond
    timely = secret.chapter is not None and state.chapter >= secret.chapter
    earned = bool(secret.quest) and flag("completed", secret.quest) in state.done
    return bonded or timely or earned or (secret.when is not None and is_so(state, secret.when))


def secrets_due(world: World, state: State) -> list[Secret]:
    return [secret for secret in world.secrets if not revealed(state, secret) and is_due(state, secret)]


def reveal_what_is_due(book: Ledger, story: Story) -> None:
    """One secret in a quiet moment, and all that are left with the ending."""
    due = secrets_due(book.world, book.state)
    for secret in due if story.phase == "epilogue" else due[: _is_a_lull(book, story)]:
        book.set_flag("secret", secret.name)
        book.canonise(secret.text)
        book.update(hooked=book.state.turn)
        book.note("secret_revealed", who=secret.name, what=secret.text)


def _is_a_lull(book: Ledger, story: Story) -> bool:
    """The heroes only rest, wait, walk a way that they know or talk to the companion, and nothing else happens."""
    state = book.state
    if story.phase != "round" or story.busy or book.checks or state.fight or state.ending == "due":
        return False
    company = [member.name for member in state.members]
    steps = (step for act in story.acts for step in act.steps)
    idle = all(step.do in IDLE or (step.do in FRIENDLY_TALK and step.target in company) for step in steps)
    calm = all(event.kind in CALM or COMPANION in (event.who, event.whom) for event in book.events)
    return idle and calm and any(map(state.is_here, story.present))


def hook_is_due(state: State) -> bool:
    """Whether the coming turn should stir things: the plot moves every 3 to 5 turns."""
    return state.turn + 1 - state.hooked >= 2 + Dice("hook", state.hooked).roll(3)


def hook_is_asked_for(state: State, story: Story) -> bool:
    """Of a model that writes the turn itself. It has enough to tell when code has settled an action."""
    return story.phase == "round" and hook_is_due(state) and not any(act.is_settled for act in story.acts)


def next_hook(world: World, state: State) -> str:
    """The first of the world's hooks that has not been used, if any is left."""
    return next((hook for n, hook in enumerate(world.arc.hooks) if flag("hook", str(n)) not in state.done), "")


def spend_hook(book: Ledger, hook: str) -> None:
    if hook:
        book.set_flag("hook", str(book.world.arc.hooks.index(hook)))
        book.note("told", what=hook)
    book.update(hooked=book.state.turn)


def overlooked(state: State, present: Sequence[str]) -> str | None:
    """The hero who gets the spotlight in the coming turn, if anyone has been out of it for long."""
    if len(present) < 2:
        return None
    hero = min(map(state.hero, present), key=lambda hero: hero.spotlight)
    return hero.id if state.turn - hero.spotlight >= SPOTLIGHT_WAIT else None


def end_chapter_if_due(book: Ledger, asked: bool) -> None:
    length = book.state.turn - book.state.chapter_began
    if length >= (SHORTEST_CHAPTER if asked else CHAPTER_TURNS):
        book.update(chapter=book.state.chapter + 1, chapter_began=book.state.turn)
