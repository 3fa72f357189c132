# `update` makes Snakemake keep earlier results when a job fails.


rule analyses:
    input:
        TARGETS["analyses"],


rule plans:
    input:
        TARGETS["plans"],


rule analyse:
    input:
        data_files("analyses"),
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
        data_files("plans"),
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
