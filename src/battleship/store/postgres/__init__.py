"""A store that several servers share. It needs the `postgres` extra."""
