"""How a scene is laid out when its heroes stand apart. Each place has a sign, which its buttons bear too."""

from collections.abc import Callable

from bot.game.party.groups import Group
from bot.game.scene import Choice, Scene
from bot.game.state import State
from bot.text.card import Block, Line, block
from bot.text.catalogue import Words

SIGNS = "🔴⭐🟩⬜🔶💜🖤🔷"  # each stands out on a button, and from the others
RULE = "┈" * 12


def _sign(scene: Scene, place: str) -> str:
    """A group has the sign of whichever of its heroes joined first, so that signs stay put from scene to scene."""
    seated = sorted((hero for group in scene.groups for hero in group.heroes), key=lambda hero: (len(hero), hero))
    there = next((group.heroes for group in scene.groups if group.place == place), ())
    return next((sign for sign, hero in zip(SIGNS, seated, strict=False) if hero in there), "")


def label_of(words: Words, scene: Scene, choice: Choice) -> str:
    sign = _sign(scene, choice.at)
    return words("scene.signed", sign=sign, text=choice.text) if sign else choice.text


def by_place(words: Words, state: State, scene: Scene, told: Callable[[Scene], list[Block]]) -> list[Block]:
    """`told` lays out a scene at one place. A narration that is all of a piece stays so.

    A place with nothing to show has no heading. The key names every place alike, so it points at no whisperer.
    A rule closes the last heading.
    """
    paragraphs = scene.paragraphs
    places = scene.told_at if len(scene.told_at) == len(paragraphs) else ("",) * len(paragraphs)

    def heading(group: Group) -> str:
        return words("scene.signed", sign=_sign(scene, group.place), text=state.name_of(group.place))

    def company(group: Group) -> str:
        line = "scene.group_fights" if state.seen_from(group.place).fighting else "scene.group"
        there = (*group.heroes, *([state.companion.id] if state.companion and group.place == state.at else []))
        return words(line, place=heading(group), names=words.listed(map(state.name_of, there)))

    key = [Line(text=company(group), style="aside") for group in scene.groups]
    if paragraphs and not any(places):
        return [*told(scene.but(groups=())), block(RULE, *key)]
    last = scene.companion_first and not any(passage.at for passage in scene.passages)  # or it would follow them
    opening = next((n for n, place in enumerate(places) if place), 0)
    blocks = told(Scene(narration="\n\n".join(paragraphs[:opening])))
    placed = [*zip(places, paragraphs, strict=True)][opening:]
    for group in sorted(scene.groups, key=lambda group: (*places, group.place).index(group.place)):
        share = Scene(
            acts=tuple(act for act in scene.acts if act.heroes[0] in group.heroes),
            said=tuple(speech for speech in scene.said if speech.speaker in group.heroes),
            checks=scene.checks,
            narration="\n\n".join(text for place, text in placed if place == group.place),
            passages=tuple(passage for passage in scene.passages if passage.at == group.place),
            companion_line=scene.companion_line if group.place == state.at and not last else "",
            companion_first=scene.companion_first,
        )
        if own := told(share):
            blocks += [own[0].but(heading=heading(group)), *own[1:]]
    rest = Scene(
        narration="\n\n".join(text for place, text in placed if not place),
        passages=tuple(passage for passage in scene.passages if not passage.at),
        companion_line=scene.companion_line if last else "",
        companion_first=True,
    )
    return [*blocks, block(RULE), *shared, block(*key)] if (shared := told(rest)) else [*blocks, block(RULE, *key)]
