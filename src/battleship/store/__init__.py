"""Games' logs, players and history, in SQLite or PostgreSQL. Private."""
