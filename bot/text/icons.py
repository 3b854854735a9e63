"""The emoji for each icon tag."""

from bot.game.items import Icon

EMOJI: dict[Icon, str] = {
    "sword": "⚔️", "axe": "🪓", "bow": "🏹", "dagger": "🗡️", "staff": "🪄", "spear": "🔱",
    "hammer": "🔨", "shield": "🛡️", "leather-armor": "🧥", "plate-armor": "🦾", "cloak": "🧣", "helmet": "⛑️",
    "boots": "🥾", "ring": "💍", "amulet": "📿", "potion": "🧪", "bandage": "🩹", "herb": "🌿",
    "food": "🍖", "bread": "🍞", "water": "💧", "scroll": "📜", "book": "📖", "map": "🗺️",
    "key": "🗝️", "badge": "🎖️", "letter": "✉️", "gem": "💎", "coin": "🪙", "torch": "🔥",
    "rope": "🪢", "arrow": "🎯", "bone": "🦴", "skull": "💀", "crystal": "🔮", "misc": "📦",
}  # fmt: skip
