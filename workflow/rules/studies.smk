# The one chain that both papers and users' studies go down.


rule studies:
    input:
        TARGETS["studies"],


rule simulate:
    output:
        "results/{section}/{name}/shards/{span}.parquet",
    log:
        "logs/{section}/{name}/simulate-{span}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=study_megabytes,
        runtime=shard_minutes,
    params:
        settings=step_settings("simulate", view=specs.for_simulation),
    shell:
        "job {log:q} {threads} {params.settings:q} --to {output:q}"


rule evaluate:
    input:
        rules.simulate.output,
    output:
        "results/{section}/{name}/summaries/{span}.parquet",
    log:
        "logs/{section}/{name}/evaluate-{span}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=study_megabytes,
        runtime=shard_minutes,
    params:
        settings=step_settings("evaluate", "outcomes"),
    shell:
        "job {log:q} {threads} {params.settings:q} {input:q} --to {output:q}"


rule aggregate:
    input:
        shard_summaries,
    output:
        "results/{section}/{name}/summary.parquet",
    log:
        "logs/{section}/{name}/aggregate.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=study_megabytes,
        runtime=grows(10),
    params:
        settings=step_settings("aggregate"),
    shell:
        "job {log:q} {threads} {params.settings:q} {input:q} --to {output:q}"


rule fit:
    input:
        rules.aggregate.output,
    output:
        "results/{section}/{name}/rates.csv",
        "results/{section}/{name}/cells.csv",
        "results/{section}/{name}/provenance.json",
    log:
        "logs/{section}/{name}/fit.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=study_megabytes,
        runtime=grows(10),
    params:
        settings=step_settings("fit", "fit", view=without_shards),
    shell:
        "job {log:q} {threads} {params.settings:q} {input:q} --to {output:q}"


rule study_figure:
    input:
        multiext("results/studies/{name}/", "rates.csv", "cells.csv", "provenance.json", "summary.parquet"),
    output:
        "results/studies/{name}/overview.pdf",
        report(
            "results/studies/{name}/overview.png",
            caption="../report/study.rst",
            category="Your studies",
            labels={"study": "{name}"},
        ),
        "results/studies/{name}/overview.csv",
    log:
        "logs/studies/{name}/figure.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(10),
    params:
        settings=lambda wildcards: settings_for(
            "figure", "causalrates.figures.overview", figure="overview", style=SETTINGS["style"]
        ),
    shell:
        "job {log:q} {threads} {params.settings:q} {input:q} --to {output:q}"
