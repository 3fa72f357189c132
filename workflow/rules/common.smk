import json
import shutil
import sys
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

# A clone brings its library. From a git source Snakemake fetches only the rules, and the installed one is used.
SOURCE = Path(workflow.snakefile).resolve().parents[2]
if (SOURCE / "lib" / "causalrates").is_dir():
    sys.path.insert(0, str(SOURCE / "lib"))
if find_spec("causalrates") is None:
    raise WorkflowError("These rules need their library. Install it from the same source: pip install git+URL@TAG")

from causalrates.errors import InputError
from causalrates.locations import ROOT
from causalrates.papers.figures.catalogue import FIGURES, PAPER_STUDIES
from causalrates.reading.settings_layers import workflow_settings
from causalrates.studies import jobs as study_jobs
from causalrates.studies.configured import configured_studies
from causalrates.tasks.contents import ANALYSIS_FILES, PLAN_FILES, TEST_FILES, input_files
from causalrates.tasks.jobs import data_megabytes, job_settings, require_same_rules, script_command
from causalrates.tasks.profiles import require_profile
from causalrates.tasks.receipts import is_current

ENVIRONMENT = str(ROOT / "envs" / "causalrates.yaml")


@contextmanager
def plain_errors():
    """Snakemake shows its own kind of error without a traceback."""
    try:
        yield
    except InputError as error:
        raise WorkflowError(str(error)) from None


def config_files():
    """In rising rank: those of `configfile:` in a Snakefile that uses this one, then those of the command line."""
    given = workflow.config_settings.configfiles
    return [Path(file) for file in [*workflow.configfiles[len(given) :], *given]]


with plain_errors():
    require_profile(sys.argv, Path(workflow.main_snakefile), Path(workflow.workdir_init))
    if SOURCE != ROOT:
        require_same_rules(lambda name: workflow.source_path(name))
    SETTINGS = workflow_settings(config, config_files(), workflow.config_settings.config)
    STUDIES = configured_studies(SETTINGS)


wildcard_constraints:
    study=r"(?:paper|studies)/[\w-]+",
    shard=study_jobs.SHARD_NAME,
    overview=r"overview(?:-\w+)?",
    name=r"[\w-]+",
    figure="|".join(FIGURES),


onstart:
    writers = (job for job in workflow.dag.needrun_jobs() if {"shard", "outcomes"} & set(job.output.keys()))
    free = shutil.disk_usage("results" if Path("results").exists() else ".").free
    with plain_errors():
        study_jobs.check_space((shard(job.wildcards) for job in writers), free)


def python_script(name):
    """The command that starts a script of workflow/scripts. As it follows from `threads`, it reruns nothing."""
    in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    return lambda wildcards, threads: script_command(name, threads, in_conda)


def grows(amount):
    return lambda wildcards, attempt: attempt * amount


# Targets


def study_targets(names):
    """The first table and the figures of each study."""
    files = {name: [f"{STUDIES[name].kind.tables[0]}.csv"] for name in names}
    for name in names:
        files[name] += [f"{figure}.pdf" for figure in study_jobs.figure_names(STUDIES[name])]
    return [f"results/{name}/{file}" for name in names for file in files[name]]


TARGETS = {
    "studies": study_targets([name for name in STUDIES if name.startswith("studies/")]),
    "analyses": [f"results/analyses/{name}/.receipt" for name in SETTINGS.get("analyses", ())],
    "tests": [f"results/tests/{name}/.receipt" for name in SETTINGS.get("tests", ())],
    "plans": [f"results/plans/{name}/.receipt" for name in SETTINGS.get("plans", ())],
}


def paper_targets():
    """A shipped study that none of the papers' figures shows gets its kind's own figures."""
    shown = {name for figure in FIGURES.values() for name in figure.studies}
    others = study_targets([f"paper/{name}" for name in SETTINGS["paper"]["studies"] if name not in shown])
    figures = expand("paper_figures/{figure}.{ending}", figure=FIGURES, ending=("pdf", "png", "csv", "txt"))
    return [*figures, "results/claims.csv", *others]


def default_targets():
    chosen = [section for section, wanted in SETTINGS.get("only", {}).items() if wanted]
    return ([] if chosen else paper_targets()) + [path for section in chosen or TARGETS for path in TARGETS[section]]


# Studies


def study(wildcards):
    if wildcards.study not in STUDIES:
        raise WorkflowError(f"The config has no study {wildcards.study.split('/')[1]!r}.")
    return STUDIES[wildcards.study]


def shard(wildcards):
    with plain_errors():
        return study_jobs.Shard.named(study(wildcards), wildcards.shard)


def shard_inputs(wildcards):
    return shard(wildcards).inputs


def shard_minutes(wildcards, attempt):
    return attempt * shard(wildcards).minutes


def shard_megabytes(wildcards, attempt):
    return attempt * shard(wildcards).megabytes


def study_megabytes(wildcards, attempt):
    return attempt * study_jobs.megabytes(study(wildcards))


def evaluated_shards(wildcards):
    return study_jobs.evaluated_shards(study(wildcards), Path("results", wildcards.study))


def kept_outcomes(wildcards):
    return study_jobs.kept_outcomes(study(wildcards), Path("results", wildcards.study))


def study_results(wildcards):
    return [f"results/{wildcards.study}/{file}" for file in study_jobs.result_files(study(wildcards))]


def simulation_settings(wildcards):
    return job_settings(["simulate.py"], shard(wildcards).simulation())


def evaluation_settings(wildcards):
    # With simulate.py, so that a new sampler is noticed after the shards have been deleted.
    return job_settings(["simulate.py", "evaluate.py"], shard(wildcards).evaluation())


def measurement_settings(wildcards):
    return job_settings(["measure.py"], shard(wildcards).evaluation())


def study_settings(script, step, **more):
    """For a job on the whole study, which runs the kind's code up to `step`."""
    return lambda wildcards: job_settings(
        ["simulate.py", script], study_jobs.whole_study(study(wildcards), step) | more
    )


# The papers


def paper_results(names):
    return [
        f"results/paper/{name}/{file}" for name in names for file in study_jobs.result_files(STUDIES[f"paper/{name}"])
    ]


def figure_settings(wildcards):
    entry = FIGURES[wildcards.figure]
    source = f"causalrates.papers.figures.{entry.module}"
    values = {"module": source, "style": SETTINGS["style"], "caption": entry.full_caption}
    return job_settings(["figure.py"], values, [source])


def claims_settings(wildcards):
    statements = (resources.files("causalrates.papers.claims") / "statements.yaml").read_bytes()
    return job_settings(["claims.py"], {"seed": SETTINGS["seed"], "statements": sha256(statements).hexdigest()})


# Analyses and plans


def entry(section, name):
    if name not in SETTINGS.get(section, ()):
        raise WorkflowError(f"The config has no entry {name!r} under {section}.")
    return SETTINGS[section][name]


DATA_RULES = {"analyses": "analyse", "tests": "check_dag", "plans": "plan"}


def data_job(section, name):
    return job_settings([f"{DATA_RULES[section]}.py"], {"spec": {"seed": SETTINGS["seed"]} | entry(section, name)})


@cache
def rerun_unless_current(section, name):
    """By content, which Snakemake's own triggers do not see."""
    receipt = str(getattr(rules, DATA_RULES[section]).output.receipt).replace("{name}", name)
    if workflow.is_main_process and not is_current(Path(receipt), json.loads(data_job(section, name))):
        workflow.dag.forcefiles.add(receipt)


def data_files(section):
    def files(wildcards):
        paths = input_files(entry(section, wildcards.name))
        for path in paths:
            if "{" in path:
                raise WorkflowError(f"Snakemake reads the braces in {path!r} as a wildcard. Rename the file.")
        rerun_unless_current(section, wildcards.name)
        return [local(path) for path in paths]  # as the config has them, whatever a module's prefix

    return files


def data_settings(section):
    return lambda wildcards: data_job(section, wildcards.name)


def data_memory(section):
    return lambda wildcards, attempt: data_megabytes(section, entry(section, wildcards.name), attempt)
