"""Keeping the parts of a world that are in every prompt small enough to leave room for the story."""

from collections.abc import Iterator

from bot.game.world import Companion, Lore, World
from bot.text.catalogue import words_for
from bot.text.tokens import estimate_tokens
from bot.worldfiles.lore.passages import head

WORLD_TOKENS = {"premise": 250, "tone": 100, "opening": 500}
COMPANION_TOKENS = {"role": 30, "mind": 120, "voice": 80}
OPINIONS_TOKENS = 120
HINTS_TOKENS = 300


def fitted(world: World) -> World:
    """The world with its overlong parts cut at a sentence. But for the opening's, what is cut becomes lore."""
    cut: list[str] = []

    def fit(text: str, limit: int) -> str:
        kept = _shortened(text, limit)
        cut.append(text.strip().removeprefix(kept).strip() if kept != text else "")
        return kept

    changes: dict[str, object] = {name: fit(getattr(world, name), WORLD_TOKENS[name]) for name in ("premise", "tone")}

    def fit_companion(ally: Companion) -> Companion:
        ally = ally.but(**{name: fit(getattr(ally, name), limit) for name, limit in COMPANION_TOKENS.items()})
        if estimate_tokens(opinions := " ".join(ally.opinions)) > OPINIONS_TOKENS:
            ally = ally.but(opinions=(fit(opinions, OPINIONS_TOKENS),))
        return ally

    changes["companion"] = world.companion and fit_companion(world.companion)
    changes["companions"] = tuple(map(fit_companion, world.companions))
    if sum(estimate_tokens(secret.hint) for secret in world.secrets) > HINTS_TOKENS:
        share = HINTS_TOKENS // len(world.secrets)
        changes["secrets"] = tuple(secret.but(hint=_shortened(secret.hint, share)) for secret in world.secrets)
    lore = (*world.lore, *(Lore(kind="other", text=text) for text in cut if text))
    return world.but(opening=_shortened(world.opening, WORLD_TOKENS["opening"]), lore=lore, **changes)


def overlong(world: World) -> Iterator[str]:
    """A note for each of the world's own parts that `fitted` would cut."""
    for name, limit in WORLD_TOKENS.items():
        if estimate_tokens(getattr(world, name)) > limit:
            yield words_for()(f"left_out.long_{name}", words=limit * 3 // 4)


def _shortened(text: str, limit: int) -> str:
    return text if estimate_tokens(text) <= limit else head(text, limit)
