"""Refresh the pinned environments of the peers, in envs/peers. Needs uv."""

import subprocess
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "envs" / "peers"
PACKAGES = {
    "gies": "gies==0.0.3",
    "boss": "causal-learn==0.1.4.8",
    "flop": "flopsearch==0.3.0",
    "ut-igsp": "causaldag==0.1a163",
}
# causaldag asks for two backports of the standard library, and its xgboost for a large library that serves GPUs.
UNUSED = ["dataclasses", "typing", "nvidia-nccl-cu12", "nvidia-nccl-cu13"]


def main() -> None:
    for peer, package in PACKAGES.items():
        command = ["uv", "pip", "compile", "-", "--universal", "--generate-hashes", "--python-version=3.11"]
        command += ["--no-header", "--no-annotate", *(f"--no-emit-package={name}" for name in UNUSED)]
        lock = subprocess.run(command, input=f"{package}\npandas\n", check=True, stdout=subprocess.PIPE, text=True)
        (FOLDER / f"{peer}.lock").write_text(lock.stdout)


if __name__ == "__main__":
    main()
