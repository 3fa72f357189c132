from snakemake.utils import min_version

min_version("9.20")


configfile: Path(workflow.snakefile).parent / "config" / "config.yaml"


report: "workflow/report/overview.rst"


include: "workflow/rules/common.smk"


rule all:
    default_target: True
    input:
        default_targets(),


include: "workflow/rules/studies.smk"
include: "workflow/rules/papers.smk"
include: "workflow/rules/data.smk"
