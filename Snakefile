from snakemake.utils import min_version

min_version("9.20")


configfile: Path(workflow.current_basedir.get_path_or_uri(secret_free=True)) / "config" / "config.yaml"


report: "workflow/report/overview.rst"


include: "workflow/rules/common.smk"


rule all:
    default_target: True
    input:
        expand("paper_figures/{figure}.{ending}", figure=FIGURES, ending=ENDINGS),
        "results/claims.csv",
        STUDY_TARGETS,
        ANALYSIS_TARGETS,
        PLAN_TARGETS,


include: "workflow/rules/studies.smk"
include: "workflow/rules/papers.smk"
include: "workflow/rules/data.smk"
