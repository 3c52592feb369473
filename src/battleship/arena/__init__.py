"""Games between bots, and what they show. Private: the commands are the interface.

The command's own process draws up fixtures and counts results. Worker processes play them, one
game at a time each, and own the bots' processes and ports.
"""
