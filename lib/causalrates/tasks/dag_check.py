"""A whole test of a user's DAG: read, test, and write."""

from pathlib import Path

from causalrates.confidence.dag_check import check_dag
from causalrates.confidence.models import means_under
from causalrates.graphs.dags import parse_dag
from causalrates.progress import Progress, silent
from causalrates.reading.datasets import load_dataset
from causalrates.reports.dag_check import dag_check_files
from causalrates.storage.folders import check_folder, write_folder
from causalrates.storage.provenance import provenance
from causalrates.tasks.contents import TEST_FILES, input_files, is_model_string
from causalrates.tasks.inputs import Spec, start_checksums, with_defaults
from causalrates.tasks.known_graph import known_dag, matched_graph


def run_test(given: Spec, folder: Path, progress: Progress = silent) -> list[str]:
    """Write the results, and return the findings in words. `given` has the keys of a test in the config."""
    spec = with_defaults(given)
    spec.pop("seed", None)  # the workflow gives every job one, but a test draws nothing
    spec["means"] = means_under(spec["model"], spec.get("means"))
    check_folder(folder, "test", TEST_FILES, map(Path, input_files(spec)))
    data = load_dataset(spec, lambda variables: None, progress)
    checksums, names = start_checksums(spec), data.statistics.names
    if is_model_string(spec["dag"]):
        dag = parse_dag(spec["dag"], names)
    else:
        dag = known_dag(Path(spec["dag"]), names, spec)
        data = data.noting(*matched_graph(Path(spec["dag"]), names, spec).notes)
    found = check_dag(data, dag, **{key: spec[key] for key in ("level", "model", "means", "trust_rows") if key in spec})
    write_folder(folder, "test", dag_check_files(found, provenance(spec) | {"inputs": checksums.result()}))
    return [repr(found), f"The report is {folder / 'report.html'}"]
