"""Options, input and output that the commands use."""
