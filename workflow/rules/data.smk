# `update` makes Snakemake keep earlier results when a job fails.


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
        report=update("results/analyses/{name}/report.html"),
        files=[update(f"results/analyses/{{name}}/{file}") for file in ANALYSIS_FILES if file != "report.html"],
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
        settings=data_settings("analyse.py", "analyses"),
    shell:
        "{params.script} --settings {params.settings:q} --report {output.report:q} 2>&1 | tee {log:q}"


rule plan:
    input:
        tables=data_files("plans"),
    output:
        report=update("results/plans/{name}/report.html"),
        files=[update(f"results/plans/{{name}}/{file}") for file in PLAN_FILES if file != "report.html"],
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
        settings=data_settings("plan.py", "plans"),
    shell:
        "{params.script} --settings {params.settings:q} --report {output.report:q} 2>&1 | tee {log:q}"
