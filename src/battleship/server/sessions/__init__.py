"""The state of one connection, and what its commands do."""
