"""Naming bots, starting and stopping them, and talking to them."""
