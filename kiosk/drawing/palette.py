"""The colours that pieces are drawn in."""

PALETTE = {
    "red": "#d42a1e",
    "blue": "#1a66cc",
    "yellow": "#fcd21c",
    "green": "#1f9147",
    "white": "#f7f7f4",
    "black": "#33373d",
    "orange": "#fb8a1c",
    "lime": "#b1d927",
    "grey": "#9aa0a6",
    "brown": "#74421f",
    "tan": "#e0c89a",
    "pink": "#f59bc6",
    "purple": "#7b44b0",
    "azure": "#3fbbe0",
}
INK = "#16181b"
PAPER = "#ffffff"
HIGHLIGHT = "#ff00b4"


def fill_of(colour: str) -> str:
    """A box's own shade, such as "dark grey", is drawn as the colour that its name ends in; any other as grey."""
    return PALETTE.get(colour.split()[-1], PALETTE["grey"])


def mixed(fill: str, other: str, share: float) -> str:
    """`fill` with that share of `other` stirred in."""
    pairs = zip(bytes.fromhex(fill[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def luma(fill: str) -> float:
    """How light a colour looks, from 0 to 1."""
    red, green, blue = bytes.fromhex(fill[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def ink_on(fill: str) -> str:
    return INK if luma(fill) > 0.5 else PAPER
