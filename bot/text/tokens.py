"""How long a text is to a model."""


def estimate_tokens(text: str) -> int:
    """About four ASCII characters to a token, and one Chinese character."""
    wide = 0 if text.isascii() else (len(text.encode(errors="replace")) - len(text)) // 2
    return (len(text) - wide + 3) // 4 + wide
