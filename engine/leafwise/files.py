"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from leafwise.errors import InputError

_LOCKED = "it is read-only or open in another program. Close it there, or save under another name"
_REMEDIES = {
    errno.EACCES: _LOCKED,
    errno.EPERM: _LOCKED,
    errno.EROFS: "the folder is read-only. Choose another folder",
    errno.ENOSPC: "the disk is full. Free some space, or choose another disk",
    errno.ENOENT: "its folder does not exist. Choose another folder",
    errno.EISDIR: "it is a folder. Give a file name",
}


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which takes the place of ``path`` once it is written."""
    target = Path(path).resolve()
    draft = target.with_name(f".leafwise-{uuid.uuid4().hex[:8]}{target.suffix}")
    try:
        # A rename would go through even where the user has protected the old file.
        if target.is_file() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, "read-only")
        try:
            draft.touch()
        except PermissionError as error:
            raise OSError(errno.EROFS, "read-only folder") from error
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.is_file():
            with suppress(OSError):  # USB sticks and network shares may keep no permissions.
                shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        reason = _REMEDIES.get(error.errno or 0, error.strerror or str(error))
        raise InputError(f"Cannot save {target.name}: {reason}.") from error
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
