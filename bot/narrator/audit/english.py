"""English grammar words, and the inflection that lets a word list give each word once."""

from functools import cache

from bot.narrator.audit.vocabulary import Vocabulary

Words = frozenset[str]

_IRREGULAR = """bear:bore,borne beat:beaten begin:began,begun bend:bent bite:bit,bitten bleed:bled blow:blew,blown
break:broke,broken bring:brought build:built burn:burnt buy:bought catch:caught choose:chose,chosen come:came
cling:clung creep:crept deal:dealt dig:dug draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate fall:fell,fallen
feel:felt fight:fought find:found flee:fled fling:flung fly:flew,flown get:got give:gave,given go:went,gone
grow:grew,grown hang:hung hear:heard hide:hid hold:held keep:kept kneel:knelt know:knew lay:laid lead:led leap:leapt
leave:left lend:lent lie:lay lose:lost make:made mean:meant meet:met pay:paid ride:rode,ridden ring:rang rise:rose,risen
run:ran say:said see:saw,seen sell:sold send:sent shake:shook shine:shone shoot:shot sing:sang sink:sank,sunk sit:sat
slay:slew,slain slide:slid sling:slung sneak:snuck speak:spoke,spoken spend:spent spill:spilt spin:spun spit:spat
spring:sprang stand:stood steal:stole,stolen stick:stuck sting:stung stride:strode strike:struck swear:swore,sworn
sweep:swept swim:swam swing:swung take:took,taken tear:tore,torn tell:told think:thought throw:threw,thrown
teach:taught undertake:undertook wake:woke wear:wore win:won withdraw:withdrew write:wrote,written"""
PASTS = {verb: forms.split(",") for verb, _, forms in (entry.partition(":") for entry in _IRREGULAR.split())}
PAST_FORMS = Vocabulary(form for forms in PASTS.values() for form in forms)


@cache
def words(text: str) -> Words:
    return Vocabulary(text.split())


def _with_s(word: str) -> str:
    if word.endswith(("s", "x", "ch", "sh", "z", "o")):
        return word + "es"
    if word.endswith("y") and word[-2] not in "aeou":
        return word[:-1] + "ies"
    return word + "s"


@cache
def nouns(text: str) -> Words:
    """The words and their plurals."""
    return Vocabulary(form for word in text.split() for form in (word, _with_s(word)))


@cache
def verbs(text: str) -> Words:
    """Every form of the verbs. Spellings that no one writes come too, and do no harm."""
    forms: set[str] = set()
    for verb in text.split():
        stems = [verb[:-1]] if verb.endswith("e") else [verb, verb + verb[-1]]
        forms.update(stem + ending for stem in stems for ending in ("ed", "ing"))
        forms.update((verb, _with_s(verb), *PASTS.get(verb, ())))
        if verb.endswith("y"):
            forms.add(verb[:-1] + "ied")
    return Vocabulary(forms)


def stem(word: str) -> str:
    """A rough root, good enough to tell whether two texts use the same word."""
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word[: -len(ending)][:5]
    return word[:5]


ARTICLES = words("a an the this that these those each every another some several any no")
POSSESSIVES = words("his her their your its my our")
BE = words("is are was were be been being gets get got")
HAVE = words("has have")
PREPOSITIONS = words("""about above across against along amid among around at atop behind below beneath beside between
beyond by despite down during for from in inside into near of off on onto out outside over past through throughout to
toward towards under underneath up upon with within without""")
JOINERS = words("and but then or nor yet so")
SUBORDINATORS = words("""as while when whenever before after until because though although if unless whether who which
where whose like than once since lest""")
BREAKS = words(", ; : — ( ) . ! ? …")
ADVERBS = words("""now just still also even already soon again both all each together too first last next later instead
somehow thus here there himself herself themselves yourself yourselves alone meanwhile does did do""")
NUMBERS = words("""one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand dozen""")
NEGATIONS = words("not never no nothing none neither nor nobody cannot without nearly almost hardly unable")
MODALS = words("would could might may will shall should must can ought perhaps maybe")
SUPPOSING = words("if unless whether lest like than should")
INTENDING = verbs("""try attempt want wish hope plan intend threaten refuse fail pretend seem consider expect
prepare need offer debate contemplate avoid resist""") | words("tempted")
REMEMBERING = verbs("remember recall recollect imagine dream picture reminisce") | nouns(
    "memory nightmare simulation daydream flashback"
)
LONG_AGO = words("ago yesterday tomorrow earlier someday")
HE, SHE = words("he him his"), words("she her hers")
YOU = words("you your yours yourself yourselves")
THEY = words("they them their theirs")
COMMON = words("the a an and of to in is it you your with that as his her he she they was at on from into for but by")
FOREIGN = words("""el la los las un una y en que del con por se le les et des du une est dans sur il der die das und ein
eine ist mit zu den im di che e o os um uma com na het een van och att w z nie""")
FUNCTION = (
    ARTICLES | POSSESSIVES | BE | HAVE | PREPOSITIONS | JOINERS | SUBORDINATORS | ADVERBS | MODALS | NEGATIONS | BREAKS
) | (HE | SHE | YOU | THEY | words("i me we us it am had what how why"))
