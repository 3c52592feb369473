"""How NumPy is to work. This must be said before it is loaded."""

import os


def use_one_core() -> None:
    """Our arrays are so small that more threads only double the CPU time. Children inherit it."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
