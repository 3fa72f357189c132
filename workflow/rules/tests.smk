# Tests of users' own DAGs. As in data.smk, the one output is a receipt, so that a failure deletes no results.


rule tests:
    input:
        TARGETS["tests"],


rule check_dag:
    input:
        tables=data_files("tests"),
    output:
        receipt="results/tests/{name}/.receipt",
    log:
        "logs/tests/{name}.log",
    benchmark:
        "logs/tests/{name}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(3000),
        runtime=grows(15),
    params:
        script=python_script("check_dag.py"),
        settings=data_settings("tests"),
    shell:
        "{params.script} --settings {params.settings:q} --receipt {output.receipt:q} 2>&1 | tee {log:q}"


# This runs nothing. It lets a target, or a rule of yours, ask for a result by its name.
rule test_files:
    input:
        rules.check_dag.output.receipt,
    output:
        [update(f"results/tests/{{name}}/{file}") for file in TEST_FILES],
    localrule: True
