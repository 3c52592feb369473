"""The default store: one file, one server."""
