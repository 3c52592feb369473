"""Formats, pairing and standings, for the server and the league alike. No I/O."""
