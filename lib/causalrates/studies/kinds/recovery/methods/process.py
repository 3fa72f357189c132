"""The study's side of a method's process: start it, ask it, and replace it when it dies or overruns."""

import contextlib
import os
import signal
import subprocess
import sys
from multiprocessing import Pipe
from pathlib import Path

from causalrates.errors import InputError
from causalrates.locations import PACKAGE
from causalrates.studies.kinds.recovery.methods import worker
from causalrates.studies.kinds.recovery.methods.worker import Message


class MethodProcess:
    """Calls the function `name` of a file, under `python` or, by default, under this Python with causalrates.

    Each new process first answers the `warm_ups`, so that no replicate is charged for imports or compiling.
    """

    def __init__(self, file: Path, name: str, python: str | None = None) -> None:
        self.file, self.name, self.python = file, name, python
        self.warm_ups: dict[str, Message] = {}
        self._process: subprocess.Popen[bytes] | None = None

    def __del__(self) -> None:
        self.close()

    def _start(self) -> None:
        """A method that cannot even be loaded is a mistake to mend, and no result."""
        self._connection, far_end = Pipe()
        self._lifeline, watched = Pipe()
        descriptors = far_end.fileno(), watched.fileno()
        # Python's -I would also drop the hash seed, which fixes the order in which a method goes through a set.
        isolated = self.python is not None or sys.flags.isolated
        environment = {key: value for key, value in os.environ.items() if not (isolated and key.startswith("PYTHON"))}
        command = [self.python or sys.executable, *(["-s"] if isolated else []), "-uB", worker.__file__]
        with far_end, watched:
            self._process = subprocess.Popen(
                [*command, *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                pass_fds=descriptors,
                env=environment | {"PYTHONHASHSEED": "0"},
                start_new_session=True,
            )
        package = None if self.python else str(PACKAGE)
        reply = self._exchange({"file": str(self.file), "function": self.name, "package": package}, None)
        for request in self.warm_ups.values():
            if "error" not in reply:
                reply = self._exchange(request, None)
        if "error" in reply:
            self.close()
            raise InputError(f"The method {self.file.name}:{self.name} could not be started. {reply['error']}")

    def _exchange(self, message: Message, seconds: float | None) -> Message:
        try:
            self._connection.send(message)
            if self._connection.poll(seconds):
                return self._connection.recv()
        except (EOFError, ConnectionError):
            self.close()
            return {"error": "Its process crashed or exited."}
        self.close()
        return {"error": f"It ran past its time limit of {seconds:g} s.", "timed_out": True}

    def ask(self, request: Message, time_limit: float) -> Message:
        """The answer, which has `edges`, an `error`, or both. Starting does not count against the limit."""
        if self._process is None:
            self._start()
        return self._exchange(request, time_limit)

    def close(self) -> None:
        if self._process is not None:
            with contextlib.suppress(ProcessLookupError, PermissionError):  # it has ended already
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._connection.close()
            self._lifeline.close()
            self._process = None
