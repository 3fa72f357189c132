"""Each peer's own Python environment, built from its lock file when first needed and shared by all projects."""

import hashlib
import os
import platform
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from causalrates.errors import InputError


def peer_python(lock: Path) -> str:
    """The interpreter of the environment that `lock` pins."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "causalrates" / "peers"
    cache.mkdir(parents=True, exist_ok=True)
    # An environment works only while the Python that made it stays where it is.
    maker = f"{sys.base_prefix} {platform.python_version()} {platform.machine()}"
    folder = cache / f"{lock.stem}-{hashlib.sha256(lock.read_bytes() + maker.encode()).hexdigest()[:12]}"
    python, installed = str(folder / "bin" / "python"), folder / "installed"
    with FileLock(f"{folder}.lock"):
        if not installed.exists():
            print(f"Installing {lock.stem} into {folder}. This happens once.", file=sys.stderr)
            install = [python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
            install += ["--no-deps", "--require-hashes", "--requirement", str(lock)]
            for command in ([sys.executable, "-m", "venv", "--clear", str(folder)], install):
                if subprocess.run(command, check=False).returncode:
                    raise InputError(
                        f"{lock.stem} could not be installed; the reason is above. Its first run needs a network."
                    )
            installed.touch()
    return python
