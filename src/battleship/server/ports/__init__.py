"""Sockets. Bytes come in and go out here, and nothing here knows what they mean."""
