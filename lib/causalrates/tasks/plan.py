"""A whole plan: read, plan, and write."""

from collections.abc import Iterable
from pathlib import Path

from causalrates import defaults
from causalrates.inference.result import Posterior
from causalrates.models.linear import Intervention, LinearModel
from causalrates.planning.planner import plan, require_plannable
from causalrates.progress import Progress, silent
from causalrates.reports.plan import plan_files, plan_findings
from causalrates.storage.folders import check_folder, write_folder
from causalrates.storage.provenance import provenance
from causalrates.tasks.contents import PLAN_FILES, input_files
from causalrates.tasks.inputs import Spec, load_data, posterior_of, start_checksums


def run_plan(spec: Spec, folder: Path, progress: Progress = silent, also_read: Iterable[Path] = ()) -> list[str]:
    """Write the results, and return the findings in words. `spec` has the keys of a plan in the config."""
    spec = {**spec, "seed": spec.get("seed", defaults.SEED)}
    check_folder(folder, "plan", PLAN_FILES, [*map(Path, input_files(spec)), *also_read])
    belief: LinearModel | Posterior
    if "pilot" in spec:
        model = {"model": spec["model"]} if "model" in spec else {}
        pilot = {**model, **spec["pilot"], "engine": "exact"}
        belief = posterior_of(load_data(pilot, require_plannable, progress), pilot, progress)
    else:
        belief = LinearModel.from_spec(spec)
    result = plan(
        belief,
        spec["experiments"],
        **spec.get("goal", {}),
        edges=spec.get("edges_of_interest"),
        model=spec.get("model"),
        replicates=int(spec["replicates"]) if "replicates" in spec else None,
        seed=int(spec["seed"]),
        progress=progress,
    )
    labels = [Intervention.from_spec(experiment).label for experiment in spec["experiments"]]
    findings = [*plan_findings(result, labels), *(() if isinstance(belief, LinearModel) else belief.notes)]
    files = plan_files(result, labels, findings, provenance(spec) | {"inputs": start_checksums(spec).result()})
    write_folder(folder, "plan", files)
    return [*findings, f"The report is {folder / 'report.html'}"]
