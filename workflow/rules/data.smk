# `update` makes Snakemake keep earlier results when a job fails.


rule analyses:
    input:
        ANALYSIS_TARGETS,


rule plans:
    input:
        PLAN_TARGETS,


rule analyse:
    input:
        lambda wildcards: input_files(entry("analyses", wildcards.name)),
    output:
        [update(f"results/analyses/{{name}}/{file}") for file in ANALYSIS_FILES],
    log:
        "logs/analyses/{name}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=analysis_megabytes("analyses"),
        runtime=grows(30),
    params:
        settings=lambda wildcards: settings_for(
            "analyse", spec={"seed": SETTINGS["seed"]} | entry("analyses", wildcards.name)
        ),
    shell:
        "job {log:q} {threads} {params.settings:q} --to {output:q}"


rule plan:
    input:
        lambda wildcards: input_files(entry("plans", wildcards.name)),
    output:
        [update(f"results/plans/{{name}}/{file}") for file in PLAN_FILES],
    log:
        "logs/plans/{name}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=analysis_megabytes("plans"),
        runtime=grows(30),
    params:
        settings=lambda wildcards: settings_for(
            "plan", spec={"seed": SETTINGS["seed"]} | entry("plans", wildcards.name)
        ),
    shell:
        "job {log:q} {threads} {params.settings:q} --to {output:q}"
