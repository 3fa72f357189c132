"""A whole analysis: read, analyse, and write."""

from functools import partial
from pathlib import Path

from causalrates import defaults
from causalrates.analysis.result import analyse
from causalrates.inference.fitting import DEFAULT_MEANS, imputes
from causalrates.inference.limits import engine_for
from causalrates.progress import Progress, silent
from causalrates.reports.analysis import analysis_files
from causalrates.storage.folders import check_folder, write_folder
from causalrates.storage.provenance import provenance
from causalrates.tasks.contents import ANALYSIS_FIGURES, ANALYSIS_FILES, input_files
from causalrates.tasks.inputs import Spec, load_data, posterior_of, start_checksums, with_defaults
from causalrates.tasks.known_graph import matched_graph
from causalrates.tasks.warm_up import warming_up


def run_analysis(given: Spec, folder: Path, progress: Progress = silent) -> list[str]:
    """Write the results, and return the findings in words. `given` has the keys of an analysis in the config."""
    spec = with_defaults(given, samples=defaults.SAMPLES, seed=defaults.SEED)
    check_folder(folder, "analyse", ANALYSIS_FILES + ANALYSIS_FIGURES, map(Path, input_files(spec)))
    engine = spec.get("engine", "auto")
    data = load_data(spec, partial(engine_for, engine), progress, imputes(spec["model"], engine))
    checksums, truth = start_checksums(spec), None
    if "truth" in spec:
        truth, notes, _ = matched_graph(Path(spec["truth"]), data.statistics.names, spec)
        data = data.noting(*notes)
    with warming_up(len(data.statistics.names)):
        result, shuffle = posterior_of(data, spec, progress), spec.get("shuffle", False)
        found = analyse(result, spec["level"], int(spec["samples"]), int(spec["seed"]), truth, shuffle, progress)
    spec |= {"means": given.get("means", DEFAULT_MEANS[spec["model"]]), "prior": vars(found.posterior.prior)}
    files = analysis_files(found, provenance(spec) | {"inputs": checksums.result()})
    write_folder(folder, "analyse", files)
    return [repr(found), f"The report is {folder / 'report.html'}"]
