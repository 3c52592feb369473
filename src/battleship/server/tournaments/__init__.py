"""Running tournaments on this server, beside any others that share its store."""
