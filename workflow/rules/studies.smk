# The one chain that both papers and users' studies go down. {study} is paper/NAME or studies/NAME, and
# {shard} is FIRST-STOP, after the part's name if the study has parts. A job runs again when its `settings` change.


rule studies:
    input:
        TARGETS["studies"],


rule simulate:
    input:
        shard_inputs,
    output:
        shard="results/{study}/shards/{shard}.parquet",
    log:
        "logs/{study}/simulate-{shard}.log",
    benchmark:
        "logs/{study}/simulate-{shard}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=shard_megabytes,
        runtime=shard_minutes,
    params:
        script=python_script("simulate.py"),
        settings=simulation_settings,
    shell:
        "{params.script} --settings {params.settings:q} --shard {output.shard:q} 2>&1 | tee {log:q}"


rule evaluate:
    input:
        shard=rules.simulate.output.shard,
    output:
        summaries="results/{study}/summaries/{shard}.parquet",
    log:
        "logs/{study}/evaluate-{shard}.log",
    benchmark:
        "logs/{study}/evaluate-{shard}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=shard_megabytes,
        runtime=shard_minutes,
    params:
        script=python_script("evaluate.py"),
        settings=evaluation_settings,
    shell:
        "{params.script} --settings {params.settings:q}"
        " --shard {input.shard:q} --summaries {output.summaries:q} 2>&1 | tee {log:q}"


# Both steps in one, for a kind that stores no data.
rule measure:
    input:
        shard_inputs,
    output:
        outcomes="results/{study}/outcomes/{shard}.parquet",
    log:
        "logs/{study}/measure-{shard}.log",
    benchmark:
        "logs/{study}/measure-{shard}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=shard_megabytes,
        runtime=shard_minutes,
    params:
        script=python_script("measure.py"),
        settings=measurement_settings,
    shell:
        "{params.script} --settings {params.settings:q} --outcomes {output.outcomes:q} 2>&1 | tee {log:q}"


rule aggregate:
    input:
        shards=evaluated_shards,
    output:
        summary="results/{study}/summary.parquet",
    log:
        "logs/{study}/aggregate.log",
    benchmark:
        "logs/{study}/aggregate.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=study_megabytes,
        runtime=grows(10),
    params:
        script=python_script("aggregate.py"),
        settings=study_settings("aggregate.py", "outcomes"),
    shell:
        "{params.script} --settings {params.settings:q}"
        " --shards {input.shards:q} --summary {output.summary:q} 2>&1 | tee {log:q}"


# A rule's outputs are fixed, so kinds that write other tables than rates.csv get this rule under another name.
for tables, names in study_jobs.by_tables(STUDIES).items():

    rule:
        name:
            "fit" if tables == ("rates",) else "_".join(["fit", *tables])
        input:
            summary=rules.aggregate.output.summary,
            outcomes=kept_outcomes,
        output:
            tables=[f"results/{{study}}/{table}.csv" for table in (*tables, "cells")],
            record="results/{study}/provenance.json",
        log:
            "logs/{study}/fit.log",
        benchmark:
            "logs/{study}/fit.tsv"
        wildcard_constraints:
            study="|".join(names),
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            mem_mb=study_megabytes,
            runtime=grows(10),
        params:
            script=python_script("fit.py"),
            settings=study_settings("fit.py", "fit"),
        shell:
            "{params.script} --settings {params.settings:q}"
            " --summary {input.summary:q} --outcomes {input.outcomes:q}"
            " --tables {output.tables:q} --record {output.record:q} 2>&1 | tee {log:q}"


rule study_figure:
    input:
        results=study_results,
        record="results/{study}/provenance.json",
    output:
        pdf="results/{study}/{overview}.pdf",
        png=report(
            "results/{study}/{overview}.png",
            caption="../report/study.rst",
            category="Studies",
            labels={"study": "{study}", "figure": "{overview}"},
        ),
        numbers="results/{study}/{overview}.csv",
        svg=["results/{study}/{overview}.svg"] if SETTINGS["style"].get("svg") else [],
    log:
        "logs/{study}/{overview}.log",
    benchmark:
        "logs/{study}/{overview}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(10),
    params:
        script=python_script("study_figure.py"),
        settings=study_settings("study_figure.py", "figure", style=SETTINGS["style"]),
    shell:
        "{params.script} --settings {params.settings:q}"
        " --record {input.record:q}"
        " --pdf {output.pdf:q} --png {output.png:q} --numbers {output.numbers:q} 2>&1 | tee {log:q}"
