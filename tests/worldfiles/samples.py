"""A small world with one of everything."""

SMALL = """\
name = "Café Island"
premise = '''
The lighthouse is shy.
Nobody knows why.'''

[arc]
quest = "Light the Lamp"

[companion]
name = "Gull"
abilities = ["First Aid"]

[[places]]
name = "Jetty"
links = ["Shed"]
finds = [{ text = "{hero} finds a tonic.", item = "Healing Tonic", gold = 5 }]

[[places]]
name = "Shed"
encounter = { name = "Shoo the crab", text = "A crab!", enemies = ["Crab"] }

[[places]]
name = "Lamp Room"
links = ["the shed"]
needs = "Brass Key"
challenges = [{ name = "Coax the lamp", skill = "charm", success = "It glows.", failure = "It sulks." }]

[[people]]
name = "Odo"
place = "Jetty"
sells = ["Bandage"]

[[items]]
name = "Brass Key"

[[enemies]]
name = "Crab"
threat = 0.5
loot = ["Elixir"]

[[quests]]
name = "Light the Lamp"
giver = "Odo"
steps = [
    { goal = "Clear the shed", do = "win", target = "Shoo the crab", text = "A key!", item = "Brass Key" },
    { goal = "Light it", do = "pass", target = "Coax the lamp", text = "Light." },
]

[[secrets]]
name = "Why"
hint = "It blushes."
text = "It loves the mail boat."
bond = 25
"""


def edited(*changes):
    """The small world's bytes, with each (old, new) replaced once."""
    text = SMALL
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text.encode()
