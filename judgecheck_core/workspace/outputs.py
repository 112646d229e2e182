"""Writes output files whole or not at all."""

import errno
import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from judgecheck_core.model.errors import StoreError

Outputs = Mapping[Path, str | bytes]


def write_whole(outputs: Outputs) -> None:
    """Every file is drafted before any is replaced, so a full disk leaves the earlier set."""
    with _drafted(outputs) as drafts:
        # Those without a draft can still fail, so they go first.
        for path in sorted(outputs, key=drafts.__contains__):
            with _errors(path):
                if path not in drafts or not _replaced(path, drafts[path]):
                    _write_through(path, _encoded(outputs[path]))


def check_writable(outputs: Outputs) -> None:
    """Fails where `write_whole` would, and changes nothing."""
    with _drafted(outputs):
        pass


@contextmanager
def _drafted(outputs: Outputs) -> Iterator[dict[Path, Path]]:
    drafts = {}
    with ExitStack() as cleanup:
        for path, content in outputs.items():
            with _errors(path):
                if not _replaceable(path):
                    continue
                draft = Path(os.path.realpath(path)).with_name(f".{secrets.token_hex(8)}.part")
                with draft.open("xb") as file:
                    cleanup.callback(draft.unlink, missing_ok=True)
                    with suppress(FileNotFoundError, PermissionError):
                        draft.chmod(stat.S_IMODE(path.stat().st_mode))
                    file.write(_encoded(content))
                    file.flush()
                    os.fsync(file.fileno())
                drafts[path] = draft
        yield drafts


def _replaceable(path: Path) -> bool:
    """Whether a new file can take its place without anything else noticing."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return True
    if _standard_stream(path) is not None:
        return False
    if stat.S_ISDIR(found.st_mode) or not os.access(path, os.W_OK):
        code = errno.EISDIR if stat.S_ISDIR(found.st_mode) else errno.EACCES
        raise OSError(code, os.strerror(code))
    ours = not hasattr(os, "geteuid") or found.st_uid == os.geteuid()
    alone = stat.S_ISREG(found.st_mode) and found.st_nlink == 1 and not _added_to(path)
    return ours and alone and os.access(path.resolve().parent, os.W_OK)


def _replaced(path: Path, draft: Path) -> bool:
    try:
        draft.replace(os.path.realpath(path))
    except OSError as error:
        # A file that is mounted into a container cannot be replaced.
        if error.errno not in (errno.EBUSY, errno.EXDEV):
            raise
        return False
    return True


def _standard_stream(path: Path) -> int | None:
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _added_to(path: Path) -> bool:
    """Others write to an open descriptor, or to GitHub's summary of a step, as well."""
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if summary and os.path.realpath(summary) == os.path.realpath(path):
        return True
    return path.absolute().parent in (Path("/dev/fd"), Path("/proc/self/fd"))


def _write_through(path: Path, content: bytes) -> None:
    stream = _standard_stream(path)
    if stream is not None or not path.is_file():
        with open(stream or path, "wb", closefd=stream is None) as file:
            file.write(content)
        return
    size = path.stat().st_size
    overlap = 0 if _added_to(path) else size
    # The part that needs new room goes first, while it can still be taken back.
    try:
        with path.open("ab") as file:
            file.write(content[overlap:])
    except BaseException:
        os.truncate(path, size)
        raise
    if overlap:
        with path.open("r+b") as file:
            file.write(content[:overlap])
            file.truncate(len(content))


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


@contextmanager
def _errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StoreError(f"{path} could not be written ({error.strerror}).") from error
