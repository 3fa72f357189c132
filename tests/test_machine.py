"""The cache of kernels, the limits of cgroups, and threads that can be stopped."""

import importlib
import math
import subprocess
import sys
import threading

import pytest

from causalrates.errors import InputError
from causalrates.inference.exact import limits
from causalrates.numerics import kernel_cache, machine, threads
from causalrates.tasks import warm_up

CALLER = """
from causalrates.numerics.jit import kernel
from toy_callee import twice
from toy_constants import OFFSET

@kernel
def answer(x):
    return twice(x) + OFFSET
"""
CALLEE = "from causalrates.numerics.jit import helper\n\n@helper\ndef twice(x):\n    return 2 * x\n"


@pytest.fixture
def fresh_kernel(tmp_path, monkeypatch):
    """Imports a kernel as a new process would, with its cache in tmp_path/cache."""
    for name, text in {"caller": CALLER, "callee": CALLEE, "constants": "OFFSET = 1\n"}.items():
        (tmp_path / f"toy_{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(kernel_cache, "_cache_folder", lambda: tmp_path / "cache")

    def load():
        for name in ("toy_caller", "toy_callee", "toy_constants"):
            sys.modules.pop(name, None)
        monkeypatch.setattr(kernel_cache, "_stamp", getattr(kernel_cache._stamp, "__wrapped__", kernel_cache._stamp))
        return importlib.import_module("toy_caller").answer

    return load


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[: len(old) // 2], lambda old: bytes(len(old))])
def test_a_damaged_cache_mends_itself(fresh_kernel, tmp_path, suffix, damage):
    assert fresh_kernel()(3) == 7
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    compiled_again, loaded = fresh_kernel(), fresh_kernel()
    assert compiled_again(3) == 7 and not compiled_again.stats.cache_hits
    assert loaded(3) == 7 and loaded.stats.cache_hits


def test_the_cache_follows_other_modules(fresh_kernel, tmp_path):
    assert fresh_kernel()(3) == 7
    (tmp_path / "toy_callee.py").write_text(CALLEE.replace("2 *", "3 *"))
    assert fresh_kernel()(3) == 10
    (tmp_path / "toy_constants.py").write_text("OFFSET = 2\n")
    assert fresh_kernel()(3) == 11


def test_the_cache_follows_a_module_of_instructions(fresh_kernel, tmp_path):
    callee = (
        "from causalrates.numerics.jit import instruction\n\n@instruction\ndef twice(typing_context, x):\n"
        "    return x(x), lambda context, builder, signature, arguments: builder.add(arguments[0], arguments[0])\n"
    )
    for operation, expected in (("add", 7), ("mul", 10)):
        (tmp_path / "toy_callee.py").write_text(callee.replace("add", operation))
        assert fresh_kernel()(3) == expected


def test_a_kernel_awaits_compiling_until_it_is_cached(fresh_kernel):
    first = fresh_kernel()
    assert kernel_cache.awaits_compiling(first)
    first(3)
    assert not kernel_cache.awaits_compiling(fresh_kernel())


def test_the_warm_up_runs_in_a_folder_with_a_module_named_like_a_library(tmp_path, monkeypatch):
    (tmp_path / "pandas.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    assert subprocess.run(warm_up.COMMAND).returncode == 0


@pytest.mark.parametrize("cores", [1, 2])
def test_reading_ahead_keeps_the_order_and_raises_an_error_in_its_turn(monkeypatch, cores):
    def items():
        yield from (None, 0, [], 3)
        raise InputError("row 5")

    monkeypatch.setattr(threads, "thread_count", lambda: cores)
    seen = []
    with pytest.raises(InputError, match="row 5"):
        seen.extend(threads.read_ahead(items()))
    assert seen == [None, 0, [], 3]


def test_kernels_run_where_the_cache_cannot_be_written(fresh_kernel, tmp_path, capsys):
    (tmp_path / "cache").touch()
    assert fresh_kernel()(3) == 7
    assert "NUMBA_CACHE_DIR" in capsys.readouterr().err and not list(tmp_path.rglob("*.nbi"))


VERSION_2 = "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
VERSION_1 = (
    "37 36 0:33 {0} /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
    "40 36 0:36 {0} /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
)
SYSTEMS = {
    "a step inside a limited job": (
        "0::/job_7/step_0\n",
        VERSION_2,
        {
            "job_7/memory.max": "500000000",
            "job_7/cpu.max": "150000 100000",
            "job_7/step_0/memory.max": "max",
            "job_7/step_0/cpu.max": "max 100000",
        },
    ),
    "a container": ("0::/\n", VERSION_2, {"memory.max": "500000000", "cpu.max": "75000 50000"}),
    "version 1": (
        "4:memory:/slurm/job_7\n2:cpu,cpuacct:/other\n",
        VERSION_1.format("/"),
        {
            "memory/memory.limit_in_bytes": "9223372036854771712",
            "memory/slurm/job_7/memory.limit_in_bytes": "500000000",
            "cpu,cpuacct/cpu.cfs_quota_us": "-1",
            "cpu,cpuacct/cpu.cfs_period_us": "100000",
            "cpu,cpuacct/other/cpu.cfs_quota_us": "150000",
            "cpu,cpuacct/other/cpu.cfs_period_us": "100000",
        },
    ),
    "a container that is shown its own branch": (
        "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n",
        VERSION_1.format("/docker/abc"),
        {
            "memory/memory.limit_in_bytes": "500000000",
            "cpu,cpuacct/cpu.cfs_quota_us": "150000",
            "cpu,cpuacct/cpu.cfs_period_us": "100000",
        },
    ),
}


@pytest.mark.parametrize("name", SYSTEMS)
def test_cgroups_limit_memory_and_cores(tmp_path, name):
    own, mounts, settings = SYSTEMS[name]
    files = {"proc/self/cgroup": own, "proc/self/mountinfo": mounts}
    for path, text in (files | {f"sys/fs/cgroup/{path}": f"{text}\n" for path, text in settings.items()}).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    assert (machine.granted_memory(tmp_path), machine.core_quota(tmp_path)) == (5e8, 1.5)


def test_a_system_without_cgroups_has_only_its_own_limits(tmp_path):
    assert machine.core_quota(tmp_path) == math.inf
    assert 1e8 < machine.granted_memory() <= machine.granted_memory(tmp_path) < math.inf


def test_the_limits_reach_the_threads_and_the_refusal(monkeypatch):
    monkeypatch.setattr(threads, "core_quota", lambda: 2.5)
    monkeypatch.setattr(threads._config, "NUMBA_NUM_THREADS", 64)
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)
    assert threads.thread_count.__wrapped__() == 3
    monkeypatch.setattr(limits, "granted_memory", lambda: 5e8)
    limits.require_feasible(20)
    with pytest.raises(InputError, match=r"22 variables need 1\.4 GB, and this machine or job has 0\.5 GB"):
        limits.require_feasible(22)


def test_threads_keep_the_order_and_a_failure_stops_nested_work(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 2)
    assert threads.in_parallel(lambda x: x * x, range(50)) == [x * x for x in range(50)]
    started, ended = threading.Event(), threading.Event()

    def endless():
        try:
            started.set()
            while True:
                threads.checkpoint()
        finally:
            ended.set()

    def fail():
        started.wait()
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        threads.in_parallel(lambda run: run(), [lambda: threads.interruptibly(endless), fail])
    assert ended.wait(60)
