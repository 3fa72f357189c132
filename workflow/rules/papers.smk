rule figure:
    input:
        studies=lambda wildcards: paper_results(FIGURES[wildcards.figure].studies),
    output:
        pdf="paper_figures/{figure}.pdf",
        png=report(
            "paper_figures/{figure}.png",
            caption="../report/figure.rst",
            category=lambda wildcards: FIGURES[wildcards.figure].topic,
            labels={"figure": "{figure}"},
        ),
        numbers="paper_figures/{figure}.csv",
    log:
        "logs/figures/{figure}.log",
    benchmark:
        "logs/figures/{figure}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(10),
    params:
        script=python_script("figure.py"),
        settings=figure_settings,
        caption=lambda wildcards: FIGURES[wildcards.figure].caption,
    shell:
        "{params.script} --settings {params.settings:q}"
        " --studies {input.studies:q}"
        " --pdf {output.pdf:q} --png {output.png:q} --numbers {output.numbers:q} 2>&1 | tee {log:q}"


rule claims:
    input:
        studies=paper_results(SETTINGS["paper"]["studies"]),
    output:
        claims=report(
            "results/claims.csv", caption="../report/claims.rst", category="Claims", labels={"table": "claims"}
        ),
        record="results/provenance.json",
    log:
        "logs/claims.log",
    benchmark:
        "logs/claims.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(10),
    params:
        script=python_script("claims.py"),
        settings=lambda wildcards: job_settings(["claims.py"], {"seed": SETTINGS["seed"]}),
    shell:
        "{params.script} --settings {params.settings:q}"
        " --studies {input.studies:q}"
        " --claims {output.claims:q} --record {output.record:q} 2>&1 | tee {log:q}"
