"""Battleship for people and bots.

The public Python surface is what `battleship.core` and `battleship.client` list in `__all__`.
Every other module is private.
"""

__all__ = ["__version__"]

__version__ = "1.0.0"
