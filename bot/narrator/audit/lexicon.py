"""The English words that the audit knows, by what they mean. A word is listed once and inflected by rule."""

from bot.narrator.audit.english import PASTS, nouns, verbs, words
from bot.narrator.audit.vocabulary import Vocabulary

# People
GROUP = words("party group heroes companions adventurers travellers travelers pair trio duo")
MEN = nouns("man men boy lad king lord prince father brother son monk sir gentleman duke baron ferryman boatman uncle")
WOMEN = nouns("woman women girl lass queen lady princess mother sister daughter widow witch crone hag nun priestess")
CREATURES = nouns("""wolf wolves goblin orc troll ogre beast creature hound dog rat spider bear boar ghoul skeleton
zombie dragon serpent snake drone robot android horse mule monster kobold wraith golem rattler rattlesnake viper
scorpion crocodile lizard hawk bat cat lion panther shark mimic""")
FOLK = nouns("""guard merchant trader vendor shopkeeper innkeeper keeper bartender barkeep barman barmaid smith
blacksmith bandit thief thieves thug brute stranger priest captain soldier sentry knight archer mage wizard cultist
farmer miller clerk peddler pedlar beggar child urchin sailor pirate officer sheriff deputy outlaw gunman doctor medic
healer hermit elder mayor chief dwarf elf figure rider driver pilot hunter scout raider assassin attacker opponent foe
enemy leader warden watchman gatekeeper fence dealer broker fixer apothecary herbalist baker cook servant noble
mercenary smuggler prisoner customer stablehand quartermaster sergeant bouncer mechanic villager brigand swordsman
fisherman landlord landlady host porter abbot scholar librarian courier messenger cutpurse pickpocket someone gambler
dockmaster technician engineer hacker barista cowboy rancher marshal preacher prospector teller banker alchemist druid
shaman ranger rogue warrior fighter paladin monk cleric bard tinker hawker stallholder proprietor owner tollkeeper
ferrywoman cabbie informant contact enforcer trooper marine agent detective butler maid patron drunk jailer gaoler
drover chandler cartographer shipwright armorer armourer jeweller jeweler hostler ostler groom warlord sentinel
gunslinger shooter nobleman carter barber lieutenant constable mate foreman farrier fletcher minstrel singer waiter
waitress manager doorman lawyer accountant forger operator intruder stowaway spy traitor suspect witness victim client
housekeeper gardener butcher tailor nurse surgeon scientist professor student apprentice squire steward
chancellor governor admiral general commander ambassador envoy herald lookout gunner helmsman bosun deckhand miner
recruit veteran youth kid fellow newcomer visitor guest pilgrim refugee slaver poacher ruffian highwayman killer
sniper bodyguard henchman boss cop inspector sorcerer sorceress necromancer warlock acolyte oracle seer giant gnome
halfling""")
PERSONS = MEN | WOMEN | FOLK | CREATURES
TITLES = words("""old young little big sir lady lord dame captain master mistress father mother brother sister doctor
dr mr mrs ms miss king queen prince princess elder sergeant lieutenant commander saint van von de der""")
SELVES = words("himself herself yourself themselves")

# Speech
SAY = verbs("""say ask reply answer whisper mutter murmur shout yell call cry growl grunt snarl snap bark hiss rasp
croak bellow roar boom declare announce exclaim add tell speak warn explain insist demand plead beg remark grumble
continue greet mumble drawl wheeze intone retort respond stammer blurt scream chime interject inquire observe note
admit confess vow swear promise quip sneer scoff rumble holler sing urge advise suggest comment repeat proclaim
counter protest chuckle laugh sigh breathe offer agree talk chat hail welcome recite boast interrupt cackle bawl chide
scold muse prompt venture whine moan groan squeak pipe caution command order bid reassure assure state confide
drone""")
REPORT = verbs("""say tell warn explain claim insist promise suggest reckon think believe wonder fear suppose mention
describe report recount ask demand propose know doubt estimate""")
LIVE = verbs("""wave nod smile grin wink shrug beckon walk stride stroll step enter arrive emerge pour hand gesture
frown shake wipe clap hurry approach scowl spit limp shuffle bustle""")
HUMAN = verbs("""say ask reply answer mutter murmur grunt nod smile grin wink shrug frown scowl laugh chuckle sigh
glance squint peer eye look listen hesitate count name study consider explain examine tell talk
speak wipe beckon gesture
stare""")
RECORDS = nouns("""letter journal diary recording message log hologram holo epitaph inscription ghost spectre specter
apparition phantom handwriting testament tape playback scrawl photograph photo portrait statue video footage recorder
projection voicemail memo audio transmission replay holotape holovid phonograph gramophone seance grave headstone
gravestone""") | words("wrote written writes")
ECHOES = nouns("note spirit shade echo page mind painting ink") | words("echoed echoing echoes reads")
REPOSE = verbs("""lie rest hang stare remain slump sprawl sit sleep die stay""") | words("dead gone still cold silent")
GESTURE = verbs("nod shrug grin smile sigh laugh smirk frown shake straighten scoff snort step fold cross raise clear")
READING = verbs("read hear overhear recite")
COMMITTING = words("swear vow promise accept deal pledge agree confess")
UNDERTAKE = words("do take go find help bring pay give kill join serve get buy sell sign fight hunt come marry")
DECIDE = verbs("decide resolve agree vow swear promise pledge choose consent volunteer confess surrender opt")
BARGAINS = nouns("offer deal bargain terms job quest task contract proposal mission commission invitation challenge")
SPEECH_ACTS = SAY | verbs("""question persuade convince haggle negotiate bargain threaten intimidate lie bluff thank
taunt interrogate apologise apologize introduce order pray charm flirt comfort request argue challenge read
enquire refuse decline reject accuse confront console encourage bribe buy sell hire mock insult compliment toast
dismiss summon invite rally teach report soothe calm cheer forgive accept cop distract""")
ASSENT = DECIDE | verbs("""accept take join help sign shake nod""") | words("yes deal ok okay sure")
DISCLOSE = verbs("tell announce declare admit reveal confide assure")
HAGGLING = verbs("haggle negotiate bargain threaten bluff lie persuade convince promise offer bribe intimidate refuse")

# Things
MONEY = nouns("""gold coin silver copper crown credit cred dollar shilling penny pence florin ducat sovereign mark
money cash coinage doubloon gp eddies scrip banknote peso yen guilder groat buck dime nickel cent""") | words("bills")
METALS = words("gold silver copper")
MONEY_HOLDERS = nouns("purse pouch wallet credstick credchip")
# What money comes in, or what it buys without any item changing hands for good.
RECEIPTS = nouns("chip chit card envelope bag sack bundle box chest key ticket token bottle loot treasure")
DUES = nouns("toll fee fare payment bribe price tab bill sum reward bounty wage ransom tithe tax")
TREASURES = nouns("""gem gemstone jewel ruby emerald sapphire diamond pearl opal amethyst amulet pendant necklace
locket ring bracelet brooch circlet medallion talisman idol chalice goblet relic artifact artefact treasure potion
elixir ingot nugget figurine statuette loot signet crown tiara torc earring bangle scepter sceptre jewelry jewellery
garnet topaz jade valuables riches spoils bauble heirloom moonstone onyx amber crystal""")
WEAPONS = nouns("""sword longsword shortsword greatsword blade dagger knife knives axe handaxe hatchet mace hammer
warhammer spear bow longbow crossbow staff wand pistol revolver rifle shotgun gun blaster cutlass rapier sabre saber
katana scimitar weapon club carbine dirk grenade baton cudgel halberd pike flail machete stiletto scythe sling
derringer musket flintlock shortbow quiver sidearm""")
GEAR = nouns("""key keycard map scroll book tome spellbook grimoire journal ledger letter vial flask bottle lantern
rope shield helm helmet cloak armor armour boots gloves gauntlet compass charm orb crystal shard chip datachip datapad
medkit kit token badge trinket bundle package parcel satchel herb ration ammunition ammo cartridge watch spyglass
whistle horn mask lockpick antidote salve tonic device battery cell drive deed loaf phial stimpack crowbar flashlight
card pass passkey keyring coat robe tunic glove boot bracer breastplate chainmail jerkin hat goggles visor scanner
radio transmitter communicator module cylinder canister capsule syringe injector stim medpack bandage poultice draught
torch candle lamp sextant telescope chart parchment document paper envelope notebook diary codex manuscript tablet
rune runestone seal sigil totem fetish pelt hide feather egg mushroom root blossom mirror bell flute lute harp pick
shovel pickaxe tool toolkit wrench dynamite canteen waterskin wineskin bedroll blanket supplies provision box case
casket coffer cube sphere disc disk wafer implant artifact component sample photograph ticket permit writ pin clasp
comb sack shell manual briefcase folder dossier logbook cord crucifix jar tin""")
ITEMS = TREASURES | WEAPONS | GEAR
BAGS = nouns(
    "pack backpack pocket pouch bag satchel belt purse coat jacket cloak sack rucksack knapsack inventory boot "
    "sleeve tunic holster saddlebag haversack vest duffel wallet account"
)
COATS = nouns("coat hat cloak jacket glove")
HANDS = nouns("hand palm arm fingers fist lap grip grasp")
ABSTRACT = nouns("""breath moment step look glance seat time chance lead cover aim turn stock note care advantage
heart courage comfort pride fear anger thought idea knowledge information word name secret hint trail scent pace
rhythm signal sound nod smile grin wink glare stare warning advice news way path footing balance trust respect victory
hair strand lock hand chin head thumb feet foot knee insult shelter refuge position silence truth answer clue sign
track attention detail fact blow hit sip swig bite drink measure story tale direction permission passage point edge
hilt rest wits watch lesson blessing invitation offer bait cue glimpse whiff cloth handle stairs dare punch nap break
reins rung wheel lip rail grip form strength resolve meaning opportunity stance place post chair stool table corner
route shot shine flash glint gleam access mug cup bowl plate tankard glass spoon rag towel broom quill pen menu bucket
oar slice cigarette cigar match meal stew soup tea coffee ale beer handkerchief napkin puzzle problem choice chore
list grimace frown shove kiss hug salute call debt favor favour wave shrug""")

# Gaining and paying
STOW = verbs("pocket stow stash loot pilfer filch steal acquire obtain bag")
TAKE = verbs("""take grab snatch claim collect gather scoop receive accept gain earn win retrieve recover swipe pluck
seize keep get procure secure nab palm inherit harvest rake net snag filch purloin appropriate commandeer salvage
scavenge score""")
EXTRACT = verbs("""pick pull pry prise lift fish wrench tug yank work draw dig wrest remove extract unhook unclasp
unbuckle ease slide slip cut rip tear twist lever unpin""")
PUT = verbs("""tuck slip slide put stuff shove drop place add sweep pack cram tip empty pour hook clip strap buckle
thrust fold wrap secure sheathe holster jam nestle load transfer dump funnel pin shovel button scoop""")
WEAR = verbs("don sling fasten loop hang strap buckle drape")
FIND = verbs("find discover unearth uncover")
GIVE = verbs("""give hand toss pass gift award grant reward pay throw slip lend present bestow flip transfer wire deal
issue""")
CONVEY = verbs("""press drop place push slide count put pour thrust shove set lay tip slap plunk deposit fling leave
flick feed stack scatter slam plop tuck empty dump spill send swipe""")
PAY = verbs("pay spend buy purchase bribe repay rent hire tip")
SPEND = verbs("part fork shell settle cough surrender donate lose wager trade exchange authorize authorise")
UNDO = verbs("leave replace return refuse decline")
RETURNING = verbs("put set lay push slide hand give place drop toss snatch take shove lower wave")
VANISH = verbs("vanish crumble dissolve melt evaporate")
TOUCH = verbs("touch reach lift move carry disturb")
HANDLING = verbs("""examine inspect study read admire""") | words("hold raised ready steady trained aimed close")
USING = verbs("""examine inspect study read sniff smell test throw deflect block dodge attack fight show light
fix repair play practise practice browse admire""")
FIDGETING = words("air knuckles fingers idly back absently")
DEARLY = words("dearly blood pain sweat bruises mistake carelessness hesitation life attention heed mind respects")
EARNINGS = nouns("reward winnings fortune prize bounty share wage pay new")
WORN_ON = BAGS | nouns("""robe sash shirt neck finger shoulder wrist waist back belongings gear
collection possessions supplies vest
lapel""")
SYNONYMS = (
    words("sword longsword shortsword greatsword blade cutlass rapier sabre saber katana scimitar weapon"),
    words("dagger knife dirk blade weapon"),
    words("pistol revolver rifle shotgun gun blaster carbine weapon"),
    words("bow longbow shortbow crossbow weapon"),
    words("potion vial flask bottle elixir phial tonic draught"),
    words("amulet pendant necklace locket medallion talisman charm"),
    words("book tome spellbook grimoire journal ledger"),
)
OUT_OF_REACH = words("untouched unclaimed reach stuck fused bars glass illusion fake painted alone undisturbed")
NOT_BOUGHT = ABSTRACT | nouns("""heed mind homage tribute visit compliment dearly mistake night day hour morning
evening afternoon minute second while week rope line it itself off energy strength arrow excuse lie""")
STASHED = verbs("go disappear vanish slide drop slip clink jingle settle land find join rest sit weigh nestle")
FONDLE = verbs("""hold reach touch finger clutch grip grasp feel jingle rattle shake turn roll flip spin toy fumble
dig fish pull draw produce count open brush bite test leave ignore eye wave dangle flash stand kneel step walk sit
wait hesitate keep carry have lift raise""")
CARRY_OFF = verbs("leave walk come emerge make depart escape return stride head go slip")
STRAINING = verbs("tug yank heave haul wrench strain wrestle grab seize approach strike miss release")
PRESS = verbs("press push slip drop thrust tuck")
PRODUCE = verbs("count hold produce fish dig pull draw offer set lay place put slide toss flip drop")
THIEVE = verbs("steal lift pocket snatch swipe cut filch pilfer")
PARRY = verbs("knock kick bat deflect parry dodge block wipe clean clear keep save protect hide fire")
BUYING = PAY | verbs("order tip donate settle")
RIFLE = verbs("search frisk loot rob disarm rifle rummage")

# Wounds
BODY = nouns("""arm forearm shoulder leg thigh calf calves shin knee ankle foot hand palm wrist finger knuckle thumb
elbow side rib ribcage chest back stomach gut belly hip flank neck throat face cheek jaw brow forehead temple scalp
skull head nose lip ear skin flesh bicep collarbone torso abdomen chin muscle heel mouth""")
CUT = verbs("""cut slash slice gash stab pierce impale gore wound injure hurt burn scorch sear scald bite maul claw
rake graze nick lacerate skewer puncture shoot bruise fracture sprain dislocate blister singe shred bloody scrape nip
slit shear flay gouge mangle char electrocute lance skin prick pepper riddle""")
BREAK = verbs("break crack crush split tear rip twist snap shatter wrench open carve score")
STRIKE = verbs("""strike hit slam smash crash catch clip punch kick batter bash club pummel sink bury lodge embed
drive plunge dig thud connect land find clamp ram lash whip pound hammer smack crunch take jab prick slice collide
thunk""")
HARMERS = (
    WEAPONS
    | nouns("""arrow bolt bullet dart fang teeth tooth claw talon jaw tusk fist blow spike shrapnel beam
rock boulder blast slug round shot cudgel steel tail stinger laser barb javelin pincer
mandible whip swing pipe baton splinter shard stone needle backhand bramble thorn briar
glass debris rubble flame fire acid plasma buckshot horn hoof hooves beak spine tentacle
trap quarrel lash chain bottle knuckle boot shaft hook wire razor explosion timber edge
point tip metal steam pellet iron spur burst volley nail cleaver scalpel harpoon stake barbs""")
    | CREATURES
)
HARMLESS = nouns("""wind cold chill air rain sleet sun sunlight light word remark insult gaze glare stare look voice
shame guilt grief fear memory thought truth question silence smell stench smoke sound realization realisation hunger
anger accusation laughter tone whisky whiskey liquor ale heat blush embarrassment dread panic sorrow pride betrayal
draft draught breeze gust scent news shadow moonlight strap exhaustion doubt curiosity smile grin eye joke rebuke
spray criticism scream cry shriek brandy stew tea frost loss name idea jealousy envy rage effort climb reply answer
retort comment contempt scorn mockery sarcasm jibe sight revelation music melody song noise hail snow ice drizzle dust
grit glow suspicion regret loneliness disappointment sadness nausea relief warmth saddle""")
INJURIES = nouns("wound gash cut burn injury bruise laceration welt damage hp graze puncture scratch scrape blister")
OLD_HURT = words("""old scar scars scarred healed healing bandage bandaged bandages dried yesterday mended stitches
phantom""")
MISSES = words("""harmlessly unharmed unhurt unscathed uninjured misses missed missing inch inches hairsbreadth
simulated training practice sparring blunted imaginary playfully gently lightly affectionately""")
FLOW = verbs("run pour stream drip trickle well seep spill soak bloom spurt spray gush flow ooze spread fill blossom")
FLARE = verbs("flare explode shoot lance sear bloom erupt rip tear blaze")
BEAT = verbs("strike hit slam smash punch kick batter bash club pummel")
HURT = words("hurt wounded injured bloodied bitten stabbed shot burned burnt gored mauled impaled poisoned scalded")
INJURED = HURT | words("wrenched twisted sprained broken cracked split gashed bruised bloody bleeding torn")
FEELING = nouns("gut stomach chest throat nose face")  # where news, smells and music hit
BONES = nouns("rib ankle wrist nose collarbone arm leg shin skull")
FURROWS = nouns("line furrow groove hole path")
COVERINGS = nouns("plate guard armor armour pad strap shield pocket")
NOT_WOUNDING = words("off short glance look smile grin gesture staring looking watching awake guard surprise")
NOT_BLEEDING = words("cold veins ears hot ice drains")
HEAL = verbs("heal mend knit close seal fade vanish restore recover regain ease subside disappear")
DIE = verbs("""die perish expire""") | words("dead lifeless slain corpse killed")
KILL = verbs("kill slay behead execute murder")
PART_WITH = GIVE | verbs("drop lose sell discard surrender shatter break snap destroy drink consume trade")
FINISH = verbs("""complete finish fulfil fulfill accomplish accept""") | words("done")
FIGHT = nouns("fight battle combat brawl melee")
BEGIN = verbs("begin erupt start join break")
GLANCING = verbs("""miss whistle hiss whizz whiz sail fly pass skim brush rest hover press point aim touch tap glance
skid bounce stop halt lie hang sit gleam glint shine reflect flicker dance play warm light settle nuzzle lick sniff
feel weigh tremble shake waver fit slip spring leap appear bump snag tug pull nudge nestle curl stay remain cast
throw""")
GORE = words("blood bloody bleeding bloodied agony")
JAWS = nouns("jaw teeth fang claw talon mandible pincer")
HURL = verbs("send throw hurl fling slam knock smash")
SHEET = verbs("drain rush pound roar sing boil freeze rise throb hammer thunder pump burn heat chill race quicken")
JOINTS = nouns("ankle knee wrist lip scalp shin knuckle rib nose brow forehead")
VITALS = nouns("heart pulse breath lung blood stomach sweat tear hair")

# Travel
ARRIVE = verbs("arrive reach enter")
GO = verbs("""walk ride travel march trek hike journey sail row drive fly go come step stride pass cross climb descend
trudge stumble stagger limp emerge return move head hurry run slip push make follow wander duck file roll pull dock
land gallop venture proceed continue press wade crawl jump set race""")
BRING = verbs("""bring carry lead take deliver deposit drop spill disgorge let guide escort usher ferry whisk dump
land find""")
STAND = verbs("""stand find sit""") | words("are is were was")
DEPART = verbs("leave depart quit")
SETTLEMENTS = nouns("town village city hamlet capital outpost settlement port fortress monastery island planet colony")
INDOORS = nouns("hall room gate door chamber stair step yard square street well bridge cellar vault deck bay wall")
TREK = verbs("walk ride travel march trek hike journey sail row drive fly trudge")
JOURNEYS = nouns("journey trek voyage crossing")
VEHICLES = nouns("""ship shuttle ferry boat barge train coach carriage wagon cart cab taxi car skiff truck freighter
transport airship tram van dropship stagecoach caravan raft vessel""")
TURNED_BACK = words("circles barred blocked blocks impassable")
NOT_YET = verbs("plan prepare pack halt refuse forbid") | words("tomorrow ready cannot sealed locked")
DISTANCES = nouns("mile league kilometre kilometer klick")
DURATIONS = words("hours days weeks hour nightfall dusk sundown")
TIMES = words("dawn sunrise morning noon midday afternoon mid-afternoon sunset evening night midnight") | DURATIONS
SIGHTS = nouns("""sight view map sign signpost road path trail direction way overlook rumour rumor word news tale feed
footage image record report history memory thought talk mention name schematic plan picture window""")
ENVELOP = verbs("greet welcome swallow engulf envelop receive surround enfold")
RECEDING = verbs("""fade shrink dwindle recede vanish disappear fall""") | words(
    "far distant speck smear smudge horizon"
)
SURROUND = verbs("stretch spread sprawl loom rise tower open unfold close")

# Any topic
OTHER_VERBS = verbs(" ".join(PASTS)) | verbs("""look turn watch wait lean glance peer stare search
study examine kneel duck dodge lunge charge stop pause hesitate point raise lower listen creak loom
gleam glint glitter wince gasp recoil stumble reel yelp eye weigh squint check slump collapse
shrug""")
VERBS = Vocabulary(
    OTHER_VERBS.union(
        verbs("change dismount"), SAY, REPORT, LIVE, DECIDE, STOW, TAKE, EXTRACT, PUT, FIND, GIVE, CONVEY, PAY, UNDO
    ).union(CUT, BREAK, STRIKE, FLOW, HEAL, ARRIVE, GO, BRING, DEPART, WEAR, SPEND, KILL)
)
NOUNS = ITEMS | HARMERS | HARMLESS | MONEY | BODY | INJURIES | words("blood pain fire flame flames acid something it")
ADJECTIVES = words("""small large heavy light old ancient tiny thin thick long short deep sharp rusty rusted dark
bright cold hot fine worn ornate slender smooth jagged strange shallow bloody red black white fat little plain
battered left right tarnished gleaming glowing golden wooden iron curved crude massive huge bare exposed upper lower
fresh raw angry hidden""")
# These move nothing and no one. In a telling frame, any verb that is not here counts.
PERCEIVE = verbs("""look see watch glance gaze stare peer squint spot notice glimpse eye study examine inspect scan
survey observe regard admire hear listen smell sense spy search hunt seek check read trace point gesture nod wave
think wonder know learn recognise recognize realise realize guess reckon judge value appraise weigh understand owe
promise name quote mention describe discuss ask inquire talk speak tell say shout call bet frown smile laugh marvel
aim mark circle tap jab grow live belong lack covet crave long yearn haggle bargain argue demand request beg agree
reveal show display expose believe trust write send chart plot book decide choose resolve vow swear""")
SETBACKS = verbs("""fail refuse resist laugh shake snort scoff stop halt block bar deny decline vanish crumble slip
dissolve fade fizzle hesitate wait frown recoil wake""") | words("""but only yet instead however though although short
empty stuck fast shut locked sealed vain useless insufficient barely too still alas sadly unfortunately until unless
""")
