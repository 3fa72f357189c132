"""Methods and generators as a user would write them, for the chain a → b → c."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd


def graph(*edges):
    found = pd.DataFrame(0.0, list("cba"), list("cba"))
    for cause, effect in edges:
        found.loc[cause, effect] = 1
    return found


def right(frame, seed):
    print("What a method prints is no answer.")
    intervals = pd.DataFrame({"cause": list("aac"), "effect": list("bca"), "lower": 0, "upper": [2, 2, 0]})

    def retains(dag, level):
        return dag.loc["a", "b"] and not dag.loc["b", "a"] and level == 0.9

    return {"edges": graph("ab", "bc"), "effects": lambda level: intervals, "retains": retains}


def guess(frame, seed, chance=0.5):
    return graph("ab", "bc", "ac") if np.random.random() < chance else graph("ab", "bc", "cb")


def moody(frame, seed):
    mood = len(frame) // 4
    if mood == 11:
        raise RuntimeError("no convergence")
    if mood == 12:
        os.abort()
    if mood == 13:
        return graph("ab") * 7
    if mood == 14:
        Path("child").write_text(str(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid))
        time.sleep(60)
    return graph("ab", "bc")


def scaled(frame, weights, rng, factor=1):
    return frame.assign(a=factor * frame.a + np.random.random() + rng.random())


def without_b(frame, weights, rng):
    return frame.drop(columns="b"), pd.DataFrame([[0, -2], [0, 0]], ["a", "c"], ["a", "c"])


def unlabelled(frame, weights, rng):
    return frame.drop(columns="target")
