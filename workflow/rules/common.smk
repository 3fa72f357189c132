import json
import math
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

ROOT = Path(workflow.snakefile).resolve().parent.parent.parent
SCRIPTS = ROOT / "workflow" / "scripts"
ENVIRONMENT = str(ROOT / "envs" / "causalrates.yaml")
if (ROOT / "lib").is_dir():
    sys.path.insert(0, str(ROOT / "lib"))

from causalrates.errors import InputError
from causalrates.papers.figures.catalogue import FIGURES
from causalrates.reading.settings import validated
from causalrates.storage.fingerprint import fingerprint
from causalrates.inference.exact.limits import MOST_EXACT, memory_needed
from causalrates.locations import PACKAGE
from causalrates.tasks.contents import ANALYSIS_FILES, PLAN_FILES, input_files
from causalrates.studies import specs
from causalrates.studies.sharding import cost_of, shard_spans

ENDINGS = ("pdf", "png", "csv")


def checked_studies(settings):
    """Every study by section and name, with its cost. Raises at the first impossible one."""
    paper = settings["paper"]
    sections = {"paper": (paper["studies"], paper["scale"]), "studies": (settings.get("studies", {}), 1)}
    found = {}
    for section, (entries, scale) in sections.items():
        for name, given in entries.items():
            try:
                spec = specs.resolve(section, name, {"shards": settings.get("shards")} | given, settings["seed"], scale)
                found[section, name] = spec, cost_of(spec)
            except InputError as error:
                raise InputError(f"In the study {name}: {error}") from None
    return found


try:
    SETTINGS = validated(config, "the config")
    STUDIES = checked_studies(SETTINGS)
except InputError as error:
    raise WorkflowError(str(error)) from None

WANTED = {"studies": ("rates.csv", "overview.pdf"), "analyses": ANALYSIS_FILES, "plans": PLAN_FILES}
TARGETS = {
    section: [f"results/{section}/{name}/{file}" for name in SETTINGS.get(section, ()) for file in files]
    for section, files in WANTED.items()
}

# Every rule calls `job`. In a conda environment, Python is isolated from the host's packages.
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    python = '"$CONDA_PREFIX/bin/python" -I -X utf8'
else:
    python = shlex.quote(sys.executable) + " -P -X utf8"
launcher = shlex.join([str(SCRIPTS / "job.py"), str(PACKAGE)])
shell.executable("bash")
shell.prefix(
    f'set -euo pipefail; job() ( log=$1; shift; {python} {launcher} "$@" 2>&1 | tee "$log" ); '.replace(
        "{", "{{"
    ).replace("}", "}}")
)


wildcard_constraints:
    section="paper|studies",
    name=r"[\w-]+",
    span=r"\d+-\d+",
    figure="|".join(FIGURES),


onstart:
    needed = sum(shard_bytes(job.wildcards) for job in workflow.dag.needrun_jobs() if job.name == "simulate")
    free = shutil.disk_usage("results" if Path("results").exists() else ".").free
    if needed > free:
        raise WorkflowError(
            f"The shards need {needed / 1e9:.3g} GB, and the disk has {free / 1e9:.3g} GB free. "
            "Free some space, or ask for fewer replicates."
        )


def default_targets():
    chosen = [section for section, wanted in SETTINGS.get("only", {}).items() if wanted]
    papers = [*expand("paper_figures/{figure}.{ending}", figure=FIGURES, ending=ENDINGS), "results/claims.csv"]
    return ([] if chosen else papers) + [path for section in chosen or TARGETS for path in TARGETS[section]]


@cache
def code(script, module=None):
    return fingerprint([SCRIPTS / f"{script}.py"], [module] if module else [])


def settings_for(script, module=None, **values):
    """All that a job's result depends on. Snakemake reruns the job when this text changes."""
    return json.dumps({"script": script, "module": module, "code": code(script, module), **values})


def entry(section, name):
    if name not in SETTINGS.get(section, ()):
        raise WorkflowError(f"The config has no entry {name!r} under {section}.")
    return SETTINGS[section][name]


def data_files(section):
    def files(wildcards):
        paths = input_files(entry(section, wildcards.name))
        for path in paths:
            if "{" in path:
                raise WorkflowError(f"Snakemake reads the braces in {path!r} as a wildcard. Rename the file.")
        return paths

    return files


def study(wildcards):
    if (wildcards.section, wildcards.name) not in STUDIES:
        raise WorkflowError(f"The config has no study {wildcards.name!r}.")
    return STUDIES[wildcards.section, wildcards.name]


def step_settings(script, step=None, view=specs.for_evaluation):
    def settings(wildcards):
        spec = study(wildcards)[0]
        source = step and f"causalrates.studies.{spec['kind']}.{step}"
        # Named here too, so that a new sampler is noticed after the shards have been deleted.
        return settings_for(script, source, spec=view(spec), simulated_by=code("simulate"))

    return settings


def without_shards(spec):
    return {key: value for key, value in spec.items() if key != "shards"}


def shard_summaries(wildcards):
    folder = Path("results", wildcards.section, wildcards.name)
    finished = [tuple(map(int, path.stem.split("-"))) for path in folder.glob("s*/[0-9]*-*[0-9].parquet")]
    return [f"{folder}/summaries/{first}-{stop}.parquet" for first, stop in shard_spans(*study(wildcards), finished)]


def shard_size(wildcards):
    first, stop = map(int, wildcards.span.split("-"))
    return stop - first


def shard_bytes(wildcards):
    return study(wildcards)[1].bytes * shard_size(wildcards)


def shard_minutes(wildcards, attempt):
    return attempt * (5 + math.ceil(4 * study(wildcards)[1].seconds * shard_size(wildcards) / 60))


def study_megabytes(wildcards, attempt):
    return attempt * study(wildcards)[1].megabytes


def grows(amount):
    return lambda wildcards, attempt: attempt * amount


def analysis_megabytes(section):
    """Enough for the chosen columns, or for 21 variables; a retry covers the limit of 24."""

    def megabytes(wildcards, attempt):
        spec = entry(section, wildcards.name)
        variables = min(len(spec.get("pilot", spec).get("columns", ())) or 21, MOST_EXACT) if section == "analyses" else 12
        return attempt**2 * (1500 + memory_needed(variables) // 10**6)

    return megabytes


def paper_results(names):
    files = ("rates.csv", "cells.csv", "provenance.json", "summary.parquet")
    return [f"results/paper/{name}/{file}" for name in names for file in files]


def figure_settings(wildcards):
    figure = FIGURES[wildcards.figure]
    source = f"causalrates.papers.figures.{figure.module}"
    return settings_for("figure", source, figure=wildcards.figure, style=SETTINGS["style"])
