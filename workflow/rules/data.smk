# Snakemake deletes the outputs of a job that fails, and on a cluster even those marked `update`. So the one output of
# `analyse` and `plan` is a receipt, and the script replaces the results beside it only once it has succeeded.


rule analyses:
    input:
        TARGETS["analyses"],


rule plans:
    input:
        TARGETS["plans"],


rule analyse:
    input:
        tables=data_files("analyses"),
    output:
        receipt="results/analyses/{name}/.receipt",
    log:
        "logs/analyses/{name}.log",
    benchmark:
        "logs/analyses/{name}.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=data_memory("analyses"),
        runtime=grows(30),
    params:
        script=python_script("analyse.py"),
        settings=data_settings("analyses"),
    shell:
        "{params.script} --settings {params.settings:q} --receipt {output.receipt:q} 2>&1 | tee {log:q}"


rule plan:
    input:
        tables=data_files("plans"),
    output:
        receipt="results/plans/{name}/.receipt",
    log:
        "logs/plans/{name}.log",
    benchmark:
        "logs/plans/{name}.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=data_memory("plans"),
        runtime=grows(30),
    params:
        script=python_script("plan.py"),
        settings=data_settings("plans"),
    shell:
        "{params.script} --settings {params.settings:q} --receipt {output.receipt:q} 2>&1 | tee {log:q}"


# These run nothing. They let a target, or a rule of yours, ask for a result by its name.
rule analysis_files:
    input:
        rules.analyse.output.receipt,
    output:
        [update(f"results/analyses/{{name}}/{file}") for file in ANALYSIS_FILES],
    localrule: True


rule plan_files:
    input:
        rules.plan.output.receipt,
    output:
        [update(f"results/plans/{{name}}/{file}") for file in PLAN_FILES],
    localrule: True
