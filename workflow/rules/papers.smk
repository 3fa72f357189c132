rule figure:
    input:
        lambda wildcards: paper_results(FIGURES[wildcards.figure].studies),
    output:
        "paper_figures/{figure}.pdf",
        report(
            "paper_figures/{figure}.png",
            caption="../report/figure.rst",
            category=lambda wildcards: FIGURES[wildcards.figure].topic,
            labels={"figure": "{figure}"},
        ),
        "paper_figures/{figure}.csv",
    log:
        "logs/figures/{figure}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(10),
    params:
        settings=figure_settings,
        caption=lambda wildcards: FIGURES[wildcards.figure].caption,
    shell:
        "job {log:q} {threads} {params.settings:q} {input:q} --to {output:q}"


rule claims:
    input:
        paper_results(SETTINGS["paper"]["studies"]),
    output:
        report(
            "results/claims.csv",
            caption="../report/claims.rst",
            category="Claims",
            labels={"table": "claims"},
        ),
        "results/provenance.json",
    log:
        "logs/claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(10),
    params:
        settings=lambda wildcards: settings_for("claims", seed=SETTINGS["seed"]),
    shell:
        "job {log:q} {threads} {params.settings:q} {input:q} --to {output:q}"
