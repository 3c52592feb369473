"""The line-mode client: for screen readers, dumb terminals and scripts."""
