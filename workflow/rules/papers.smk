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
        caption="paper_figures/{figure}.txt",
        svg=["paper_figures/{figure}.svg"] if SETTINGS["style"].get("svg") else [],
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
        " --pdf {output.pdf:q} --png {output.png:q} --numbers {output.numbers:q}"
        " --caption {output.caption:q} 2>&1 | tee {log:q}"


rule claims:
    input:
        studies=paper_results(PAPER_STUDIES),
    output:
        claims=report(
            "results/claims.csv", caption="../report/claims.rst", category="Claims", labels={"table": "claims"}
        ),
        page="results/claims.md",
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
        settings=claims_settings,
    shell:
        "{params.script} --settings {params.settings:q}"
        " --studies {input.studies:q}"
        " --claims {output.claims:q} --page {output.page:q} --record {output.record:q} 2>&1 | tee {log:q}"
