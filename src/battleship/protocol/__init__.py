"""Bytes in, typed values out, and back. No I/O. Private, but for the message classes."""
