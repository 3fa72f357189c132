"""The cores and the memory that this process may use. Containers and schedulers limit both through cgroups."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

SYSTEM = Path("/")


def _words(path: Path) -> list[list[str]]:
    """Of each line. None at all where the system lacks the file."""
    try:
        return [line.split() for line in path.read_text().splitlines()]
    except OSError:
        return []


def _numbers(*paths: Path) -> list[int]:
    """What these files hold, without the "max" and the -1 that stand for no limit."""
    return [int(word) for path in paths for line in _words(path) for word in line if word.isdigit()]


def _cgroups(controller: str, system: Path) -> Iterator[Path]:
    """The folders of this process's cgroup and of those above it, since each one's limit applies (cgroups(7))."""
    # A line is "id:controllers:path", and version 2 names no controller.
    lines = [" ".join(line).split(":", 2) for line in _words(system / "proc/self/cgroup")]
    paths = {name: Path(path) for _, names, path in lines for name in names.split(",")}
    for mount in _words(system / "proc/self/mountinfo"):
        shown, place, kind, options = mount[3], mount[4], mount[-3], mount[-1].split(",")
        own = paths.get("") if kind == "cgroup2" else None
        if kind == "cgroup" and controller in options:
            own = paths.get(controller)
        if own is not None and own.is_relative_to(shown):  # a container may be shown only its own branch
            branch = own.relative_to(shown)
            yield from (system / place.lstrip("/") / group for group in (branch, *branch.parents))


def granted_memory(system: Path = SYSTEM) -> float:
    """In bytes: the machine's, or a cgroup's limit if that is less. Infinite where neither is known."""
    limits: list[float] = [math.inf]
    if hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    for group in _cgroups("memory", system):
        limits += _numbers(group / "memory.max", group / "memory.limit_in_bytes")
    return min(limits)


def core_quota(system: Path = SYSTEM) -> float:
    """How many cores' time the cgroups allow, as `docker run --cpus` and Kubernetes set it. Infinite without one."""
    quotas = [math.inf]
    for group in _cgroups("cpu", system):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            match _numbers(*(group / name for name in files)):
                case [quota, period]:
                    quotas.append(quota / period)
    return min(quotas)
