"""Refuse a job that would run out of memory, before it starts."""

from pathlib import Path

import psutil

from regulab.runtime.errors import InputError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def free_bytes() -> int:
    """In a container the host's free memory is not ours to use."""
    free = int(psutil.virtual_memory().available)
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(free, int(limit) - psutil.Process().memory_info().rss) if limit.isdigit() else free


def require_memory(needed: float, job: str, mend: str) -> None:
    if needed > (free := free_bytes()):
        raise InputError(
            f"{job} needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. "
            f"{mend}"
        )
