"""What the rules need to know of a study's jobs: their files, their resources, and all that their results depend on."""

import hashlib
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from causalrates.errors import InputError
from causalrates.storage.fingerprint import fingerprint, module_file
from causalrates.studies.settings import Config
from causalrates.studies.sharding import PART_NAME, cost_of, shard_spans
from causalrates.studies.study import Study, kind_file

SHARD_NAME = rf"(?:{PART_NAME}/)?\d+-\d+"
_STEPS = ("simulate", "outcomes", "fit", "figure")


def kind_code(study: Study, step: str) -> str:
    """A fingerprint of the kind's code up to one of its steps."""
    later = () if step == "figure" else (*_STEPS[_STEPS.index(step) + 1 :], "grid_figure", *study.kind.further_figures)
    return fingerprint([kind_file(study.kind_name)], without=frozenset(later))


def _part_code(study: Study, name: str) -> str:
    """A fingerprint of the files and modules that a part names."""
    pieces = [piece for _, piece in study.pieces[name]]
    files = {Path(file) for piece in pieces for file in piece.files}
    return fingerprint(files | {module_file(module) for piece in pieces for module in piece.modules})


@dataclass(frozen=True)
class Shard:
    """The replicates `first` to `stop` of one part."""

    study: Study
    part_name: str
    first: int
    stop: int

    @classmethod
    def named(cls, study: Study, name: str) -> "Shard":
        """From FIRST-STOP, or PART/FIRST-STOP."""
        part, _, span = name.rpartition("/")
        if part not in study.parts:
            raise InputError(f"The study {study.name} has no part {part!r}.")
        first, stop = map(int, span.split("-"))
        return cls(study, part, first, stop)

    @property
    def part(self) -> Study:
        return self.study.parts[self.part_name]

    @property
    def inputs(self) -> list[str]:
        """The files that another rule must make first."""
        return sorted({file for _, piece in self.study.pieces[self.part_name] for file in piece.inputs})

    @property
    def bytes(self) -> int:
        return cost_of(self.part).bytes * (self.stop - self.first)

    @property
    def minutes(self) -> int:
        """Four times the estimate, and five minutes to start."""
        return 5 + math.ceil(4 * cost_of(self.part).seconds * (self.stop - self.first) / 60)

    @property
    def megabytes(self) -> int:
        return cost_of(self.part).megabytes

    def simulation(self) -> Config:
        """The shard's study, and the code that draws its statistics."""
        code = kind_code(self.part, "simulate") + _part_code(self.study, self.part_name)
        return {"study": self.part.simulation_record(), "code": code}

    def evaluation(self) -> Config:
        """The shard's study, and the code that finds its outcomes."""
        code = kind_code(self.part, "outcomes") + _part_code(self.study, self.part_name)
        return {"study": self.part.evaluation_record(), "code": code}


def whole_study(study: Study, step: str) -> Config:
    """The study, and the code of a job that follows its shards, up to the kind's `step`."""
    parts = _digest(_part_code(study, name) for name in study.parts)
    return {"study": study.record(), "code": kind_code(study, step) + parts}


def _digest(codes: Iterable[str]) -> str:
    return hashlib.sha256("".join(codes).encode()).hexdigest()[:16]


def megabytes(study: Study) -> int:
    """For a job that holds the summaries of all cells."""
    return max(cost_of(part).megabytes for part in study.parts.values()) + len(study.all_cells()) // 5


def evaluated_shards(study: Study, folder: Path) -> list[str]:
    """The summaries, or else the outcomes, of each shard of each part in turn. `folder` is the study's."""
    paths = []
    for name, part in study.parts.items():
        stages = ("shards", "summaries") if part.columns else ("outcomes",)
        stems = (path.stem for stage in stages for path in (folder / stage / name).glob("*.parquet"))
        finished = [(int(span[1]), int(span[2])) for stem in stems if (span := re.fullmatch(r"(\d+)-(\d+)", stem))]
        paths += [folder / stages[-1] / name / f"{first}-{stop}.parquet" for first, stop in shard_spans(part, finished)]
    return [str(path) for path in paths]


def kept_outcomes(study: Study, folder: Path) -> list[str]:
    """The files with each replicate's outcomes, if the kind keeps them."""
    return [] if any(part.columns for part in study.parts.values()) else evaluated_shards(study, folder)


def result_files(study: Study) -> list[str]:
    """The files in its folder that a finished study is read from."""
    return [*(f"{table}.csv" for table in study.kind.tables), "cells.csv", "provenance.json", "summary.parquet"]


def figure_names(study: Study) -> list[str]:
    return ["overview", *(f"overview-{name}" for name in study.kind.further_figures)]


def by_tables(studies: Mapping[str, Study]) -> dict[tuple[str, ...], list[str]]:
    """The names of the studies that write each set of tables."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for name, study in studies.items():
        groups.setdefault(tuple(study.kind.tables), []).append(name)
    return groups


def check_space(shards: Iterable[Shard], free_bytes: int) -> None:
    needed = sum(shard.bytes for shard in shards)
    if needed > free_bytes:
        raise InputError(
            f"The shards need {needed / 1e9:.3g} GB, and the disk has {free_bytes / 1e9:.3g} GB free. "
            "Free some space, or ask for fewer replicates."
        )
