from snakemake.utils import min_version

min_version("9.20")


report: "workflow/report/overview.rst"


# This lays the config over the defaults in config/config.yaml. A `configfile:` here would be skipped in a module.
include: "workflow/rules/common.smk"


rule all:
    default_target: True
    input:
        default_targets(),


include: "workflow/rules/studies.smk"
include: "workflow/rules/papers.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/tests.smk"
