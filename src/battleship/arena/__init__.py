"""Games between bots, and what they show. Private: the commands are the interface.

`run`, `check` and `league` join the parts, each of which imports only those after it: `reports`,
`contests`, `play`, `bots`. The command's own process lists the games and counts their results.
Worker processes play them, one game at a time each, and own the bots' processes and ports.
"""
