"""What a bot prints, kept within a fixed amount of memory."""

_STDERR_BYTES, _STDERR_LINES = 2000, 12


class Output:
    """The beginning and the end of its debug output, and the last lines of its standard error."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._head, self._tail = bytearray(), bytearray()
        self._size = 0
        self._stderr = b""

    @property
    def stderr(self) -> str:
        lines = self._stderr.decode(errors="replace").rstrip().splitlines()
        return "\n".join(lines[-_STDERR_LINES:])

    def forget_stderr(self) -> None:
        self._stderr = b""

    def add_stderr(self, data: bytes) -> None:
        self._stderr = (self._stderr + data)[-_STDERR_BYTES:]
        self.add(data)

    def add(self, data: bytes) -> None:
        if self._half:
            room = self._half - len(self._head)
            self._head += data[:room]
            self._tail += data[room:]
            del self._tail[: -self._half]
            self._size += len(data)

    def take(self) -> str:
        """All that was added since the last time."""
        left_out = self._size - len(self._head) - len(self._tail)
        gap = f"\n[{left_out:,} bytes left out]\n".encode() if left_out else b""
        text = (self._head + gap + self._tail).decode(errors="replace")
        self._head, self._tail, self._size = bytearray(), bytearray(), 0
        return text
