"""The full-screen client.

`screens` are pages, `widgets` draw, and `phases` say what a game's page shows and what its keys
do. None of them knows a rule: they ask the core.
"""
