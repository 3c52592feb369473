"""Saving a file so that readers see the old one or the new one, and a failure leaves the old."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path


def write_atomically(path: Path, chunks: Iterable[bytes], *, private: bool = False) -> None:
    """Writes through a symbolic link. Raises `OSError`.

    A `private` file is readable by its owner only. Any other keeps the permissions it had, and
    is not replaced if they make it read-only.
    """
    path = Path(os.path.realpath(path))
    keep_mode = not private and path.exists()
    if keep_mode and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    draft = path.with_name(f".battleship-{secrets.token_hex(8)}.tmp")
    with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as stream:
        try:
            if keep_mode:
                shutil.copymode(path, draft)
            stream.writelines(chunks)
            stream.flush()
            os.fsync(stream.fileno())
            stream.close()  # Windows does not rename an open file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
