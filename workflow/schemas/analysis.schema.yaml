$defs:
  analysis:
    title: An analysis
    type: object
    required: [files]
    additionalProperties: false
    properties: &keys_of_an_analysis
      files:
        description: "CSV, TSV, Excel, Parquet or AnnData files. Each is a path, or `{path, targets}` when all its rows share targets."
        type: array
        minItems: 1
        items:
          type: [string, object]
          required: [path]
          additionalProperties: false
          properties: {path: {type: string}, targets: {$ref: "#/$defs/target"}}
      target_column: {type: string, description: The column that names each row's targets.}
      condition_column: {type: string, description: The column that labels conditions.}
      columns: {$ref: "#/$defs/labels", description: "The variables to analyse. Default: all."}
      ignore: {$ref: "#/$defs/texts", description: Columns to leave out.}
      rename: {type: object, additionalProperties: {type: string}, description: "New names by old. All other settings use the new ones."}
      adjust: {$ref: "#/$defs/texts", description: "Covariates, numeric or categorical. `factor(NAME)` or `numeric(NAME)` says how to take numbers."}
      control: {$ref: "#/$defs/texts", description: More labels that mean no target.}
      log: {type: boolean, description: Take logarithms first.}
      pseudocount: {$ref: "#/$defs/positive", description: "Added before the logarithm, for counts with zeros."}
      missing: {type: [array, string], items: {type: string}, description: "One or more codes for a missing cell, such as -999."}
      unmeasured: {$ref: "#/$defs/texts", description: "Targets that have no column. `*` stands for any text."}
      no_header: {type: boolean, description: "The file has no names, so its columns are x1, x2 and so on."}
      header_row: {type: integer, minimum: 1, description: "The row of names, where the file leaves it in doubt."}
      layer: {type: string, description: "The layer of an .h5ad file to read in place of X, or `raw`."}
      normalise: {type: boolean, description: "Scale each cell of an .h5ad file to 10,000 counts, and take log(1 + x)."}
      sheet: {type: string, description: "The Excel sheet, where several hold data."}
      decimal: {enum: [".", ","], description: "The decimal mark, where the file leaves it in doubt."}
      covariance_rows: {type: integer, minimum: 2, description: "The file is a covariance matrix, from this many rows."}
      model: {enum: [adaptive, textbook], description: "`adaptive`, the default, allows for shifts, failed interventions, batches and misfit. `textbook` is the papers' model."}
      means: {enum: [auto, shared, per-condition], description: "Whether conditions share their intercepts. Default `auto`, or `shared` under the textbook model."}
      engine: {enum: [auto, exact, sampler], description: "Default `auto`: exact up to 24 variables, and the sampler up to 500."}
      effort: {$ref: "#/$defs/positive", description: Multiplies the work that the sampler may do. Default 1.}
      shuffle: {type: boolean, description: "Analyse again with the conditions' labels permuted, and say which sure arrows remain."}
      trust_rows: {type: boolean, description: "Skip the adaptive model's checks for wild, repeated and drifting rows."}
      prior:
        description: The BGe prior.
        type: object
        additionalProperties: false
        properties:
          strength: {type: number, exclusiveMinimum: 1, maximum: 1.0e+9, description: "α_w − d. Default 2."}
          mean_strength: {$ref: "#/$defs/positive", description: "α_μ. Default 1."}
          edge_odds: {$ref: "#/$defs/positive", description: "Each edge multiplies a DAG's prior weight by this. Default min(1, 2.5/(d − 1)), or 1 under the textbook model."}
      required: {$ref: "#/$defs/pairs", description: "`[cause, effect]` pairs that every DAG has."}
      forbidden: {$ref: "#/$defs/pairs", description: Pairs that none has.}
      tiers: {type: array, items: {$ref: "#/$defs/texts"}, description: "Lists of names, earliest first. No edge runs to an earlier tier."}
      knowledge: {type: string, description: A Tetrad knowledge file.}
      truth: {type: string, description: "A known graph to score against, in any format of `docs/graphs.md`."}
      level: {$ref: "#/$defs/probability", description: Of the confidence set and the credible intervals. Default 0.95.}
      samples: {type: integer, minimum: 100, maximum: 100000, description: Posterior draws. Default 2000.}
      seed: {$ref: "#/$defs/seed", description: Of those draws and of the sampler.}
  test:
    type: object
    required: [files, dag]
    additionalProperties: false
    properties:
      <<: *keys_of_an_analysis
      dag: {type: string}
      means: {enum: [shared, per-condition]}
      prior: &of_the_posterior {not: {}, errorMessage: "this is a setting of an analysis, and a test has no use for it."}
      engine: *of_the_posterior
      effort: *of_the_posterior
      required: *of_the_posterior
      forbidden: *of_the_posterior
      tiers: *of_the_posterior
      knowledge: *of_the_posterior
      truth: *of_the_posterior
      samples: *of_the_posterior
