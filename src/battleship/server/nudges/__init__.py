"""Telling a player by Web Push that a game is waiting for them."""
