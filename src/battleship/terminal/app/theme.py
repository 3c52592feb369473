"""Every colour, in one place. Nothing is told by colour alone."""

from rich.style import Style
from textual.theme import Theme

NIGHT, PANEL, LINE = "#0b1220", "#18243a", "#44607f"
INK, FAINT, WHITE = "#dbe4f0", "#8a9bb3", "#ffffff"
GOLD, SKY, GREEN, RED = "#ffd166", "#7cc4ff", "#7ee2a0", "#ff8a80"

# Each pair is one colour on a 256-colour terminal, where a checkerboard would glare.
SEAS = ("#0d2743", "#0f2d4d")
RIPPLE, SPLASH = "#4f7cab", "#1f4a78"
HULLS = ("#a0a5ad", "#c0c3c8", "#858b95")
FIRE, WRECK = "#ff9f43", "#9c2c2e"

PLAIN = Style()
STRONG = Style(bold=True)
REVERSE = Style(reverse=True)
QUIET = Style(color=FAINT)
KEY = Style(color=GOLD, bold=True)
NAME = Style(color=SKY, bold=True)
GOOD = Style(color=GREEN)
BAD = Style(color=RED)

THEME = Theme(
    name="battleship",
    primary=SKY,
    secondary=LINE,
    accent=GOLD,
    warning=GOLD,
    error=RED,
    success=GREEN,
    foreground=INK,
    background=NIGHT,
    surface=NIGHT,
    panel=PANEL,
    variables={"text-muted": FAINT, "scrollbar": LINE, "scrollbar-background": PANEL},
)
