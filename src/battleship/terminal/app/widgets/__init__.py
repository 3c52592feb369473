"""Things that draw. They are told what to show, and report clicks."""
