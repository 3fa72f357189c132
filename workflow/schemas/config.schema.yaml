$schema: https://json-schema.org/draft/2020-12/schema
title: Top level
type: object
additionalProperties: false
properties:
  seed: {$ref: "#/$defs/seed", description: "Seeds every study, analysis and plan. Default 1."}
  shards: {$ref: "#/$defs/shards", description: "Shards per study, where the study does not say. By default a shard holds up to 1.2 GB or 5 minutes."}
  studies:
    description: Your simulation studies, by name. Results go to `results/studies/NAME/`.
    $ref: "#/$defs/studies"
  analyses:
    description: Analyses of your tables, by name. Results go to `results/analyses/NAME/`.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/analysis"}
  plans:
    description: Plans of experiments, by name. Results go to `results/plans/NAME/`.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/plan"}
  only:
    description: "With `{studies: true}`, and likewise `analyses` and `plans`, a run without targets skips the papers."
    type: object
    propertyNames: {enum: [studies, analyses, plans]}
    additionalProperties: {type: boolean}
  paper:
    description: The studies behind the papers' figures and claims.
    type: object
    additionalProperties: false
    properties:
      scale: {$ref: "#/$defs/positive", description: Multiplies the replicates of each of them. Default 1.}
      studies: {$ref: "#/$defs/studies", description: "As under `studies`; see `config/config.yaml`."}
  style:
    description: The look of all figures.
    type: object
    additionalProperties: false
    properties:
      font_size: {type: number, minimum: 5, maximum: 14, description: In points. Default 8.}
      dpi: {type: integer, minimum: 50, maximum: 1200, description: Of the PNG files. Default 200.}

$defs:
  name:
    type: string
    pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}(?![\\s\\S])"
    errorMessage: "cannot be a name. Use up to 64 letters, digits, _ and -, and start with a letter or a digit."
  seed: {type: integer, minimum: 0, maximum: 1000000000000000000}
  shards: {type: integer, minimum: 1, maximum: 10000}
  positive: {type: number, exclusiveMinimum: 0, maximum: 1.0e+30}
  moderate: {type: number, minimum: -1.0e+15, maximum: 1.0e+15}
  probability: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  texts: {type: array, items: {type: string}}
  labels: {type: array, minItems: 1, uniqueItems: true, items: {type: string}}
  pairs: {type: array, items: {type: array, minItems: 2, maxItems: 2, items: {type: string}}}
  replicates: {type: integer, minimum: 2}
  sample_sizes: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 1, maximum: 1000000000000}}
  grid:
    type: [number, array, object]
    minimum: 0
    maximum: 100
    minItems: 1
    uniqueItems: true
    items: {type: number, minimum: 0, maximum: 100}
    required: [from, to, count]
    additionalProperties: false
    properties:
      from: {type: number, minimum: 0, maximum: 100}
      to: {type: number, minimum: 0, maximum: 100}
      count: {type: integer, minimum: 2, maximum: 1000}
  edges:
    type: array
    items:
      type: object
      required: [cause, effect, weight]
      additionalProperties: false
      properties: {cause: {type: string}, effect: {type: string}, weight: {$ref: "#/$defs/moderate"}}
  variances: {type: object, additionalProperties: {$ref: "#/$defs/positive"}}
  target: {type: [string, array], items: {type: string}}
  value: {type: [number, array], minimum: -1.0e+15, maximum: 1.0e+15, items: {$ref: "#/$defs/moderate"}}

  studies:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      properties:
        kind: {enum: [bivariate, retention, graph]}
      allOf:
        - {if: {properties: {kind: {const: bivariate}}}, then: {$ref: "#/$defs/bivariate"}}
        - {if: {required: [kind], properties: {kind: {const: retention}}}, then: {$ref: "#/$defs/retention"}}
        - {if: {required: [kind], properties: {kind: {const: graph}}}, then: {$ref: "#/$defs/graph"}}

  bivariate:
    title: A two-variable study
    required: [truth, sample_sizes, replicates]
    additionalProperties: false
    properties:
      kind: {description: "`bivariate`, the default."}
      truth: {enum: [S1, S2, S3], description: "S1 is X2 → X1, S2 is X1 → X2, and S3 has no edge."}
      w: {$ref: "#/$defs/moderate", description: The weight of the edge. Leave it out under S3.}
      variances:
        {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/$defs/positive"}, description: "The noise variances of X1 and X2. Default [1, 1]."}
      intervention_value: {$ref: "#/$defs/moderate", description: The y of do(X2 = y). Default 1.5.}
      eta:
        description: "Shares of observational rows, from 0 to 1. Default [1]."
        type: [number, array]
        minimum: 0
        maximum: 1
        minItems: 1
        uniqueItems: true
        items: {type: number, minimum: 0, maximum: 1}
      sample_sizes: &sample_sizes {$ref: "#/$defs/sample_sizes", description: "Numbers of rows, up to 1e12. A fitted rate needs at least two."}
      replicates: &replicates {$ref: "#/$defs/replicates", description: Simulated data sets in each cell.}
      shards: &shards {$ref: "#/$defs/shards", description: How many jobs share the work. It never changes a result.}
      prior:
        description: The prior (11) of paper A. The default is its BGe prior.
        type: object
        additionalProperties: false
        properties:
          alpha:
            description: "The shapes of the two variances under S1, then S2, then S3. Default [3, 2.5, 2.5, 3, 2.5, 2.5]."
            type: array
            minItems: 6
            maxItems: 6
            items: {$ref: "#/$defs/positive"}
          beta: {$ref: "#/$defs/positive", description: Their common scale. Default 0.5.}
          lambda: {$ref: "#/$defs/positive", description: The weight's prior variance over the noise variance. Default 1.}

  retention:
    title: A retention study
    required: [kind, models, sample_sizes, replicates]
    additionalProperties: false
    not: {required: [truths, mixture]}
    errorMessage: give truths or a mixture, not both.
    properties:
      kind: {description: "`retention`."}
      models:
        description: "DAGs by name, as model strings such as `\"[a][b|a]\"`, on the same 2 to 20 variables. Noise variances are 1."
        type: object
        minProperties: 1
        maxProperties: 1000
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {type: string}
      truths: {$ref: "#/$defs/labels", description: "The models to simulate, each in its own cells. Default: all."}
      mixture:
        description: "In place of `truths`: each row comes from one of several models."
        type: object
        required: [components]
        additionalProperties: false
        oneOf: [{required: [weights]}, {required: [simplex_steps]}, {required: [weight_decay]}]
        errorMessage: give exactly one of weights, simplex_steps and weight_decay.
        properties:
          components: {$ref: "#/$defs/labels", description: The names of the models.}
          weights:
            {type: array, minItems: 1, items: {type: array, items: {type: number, minimum: 0}}, description: "Lists of weights, each summing to 1."}
          simplex_steps: {type: integer, minimum: 1, maximum: 200, description: "Or all weights that are multiples of 1/steps."}
          weight_decay: {$ref: "#/$defs/grid", description: "Or values of s, for a weight of n^−s on the second of two components."}
      rivals: {$ref: "#/$defs/labels", description: "The models to test. Default: all."}
      signal: {$ref: "#/$defs/grid", description: "The weight of every edge: a number, a list, or `{from, to, count}`. Default 1."}
      decay: {$ref: "#/$defs/grid", description: "Values of r, written likewise. The weight becomes signal · n^−r."}
      level: {$ref: "#/$defs/probability", description: The confidence. Default 0.95.}
      calibration: {enum: [exact, chi2], description: "Which one `rates.csv` reports; `cells.csv` has both. Default `exact`."}
      sample_sizes: {$ref: "#/$defs/sample_sizes", description: "Numbers of rows, from the number of variables up to 1e12."}
      replicates: *replicates
      shards: *shards

  graph:
    title: A many-variable study
    required: [kind, variables, sample_sizes, replicates]
    additionalProperties: false
    properties:
      kind: {description: "`graph`."}
      variables: {$ref: "#/$defs/labels", description: From 2 to 8 names.}
      edges: &edges {$ref: "#/$defs/edges", description: "Each `{cause, effect, weight}`."}
      variances: &variances {$ref: "#/$defs/variances", description: Noise variances by name. Default 1.}
      conditions:
        description: "The mix of rows. Default: observation alone."
        type: array
        minItems: 1
        maxItems: 40
        items:
          type: object
          additionalProperties: false
          properties:
            share: {$ref: "#/$defs/positive", description: Its relative share of the rows. Default 1.}
            target: &target {$ref: "#/$defs/target", description: "A variable, or a list of them. None means observation."}
            value: &value {$ref: "#/$defs/value", description: "The value that is set, or one for each target."}
            spread: &spread {type: number, minimum: 0, maximum: 1.0e+15, description: The standard deviation of the values that are set. Default 0.}
      prior:
        description: Paper A's BGe prior, with means known to be zero.
        type: object
        additionalProperties: false
        properties:
          alpha: {$ref: "#/$defs/positive", description: The shape of a node without parents; each parent adds ½. Default 2.5.}
          beta: {$ref: "#/$defs/positive", description: "The scale, with λ = 1/2β. Default 0.5."}
      sample_sizes:
        {$ref: "#/$defs/sample_sizes", items: {maximum: 10000000000}, description: "Numbers of rows, up to 1e10. A fitted rate needs at least two."}
      replicates: *replicates
      shards: *shards

  analysis:
    title: An analysis
    type: object
    required: [files]
    additionalProperties: false
    properties:
      files:
        description: "CSV, TSV, Excel or Parquet files. Each is a path, or `{path, targets}` when all its rows share targets."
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
      log: {type: boolean, description: Take logarithms first.}
      sheet: {type: string, description: "The Excel sheet, where several hold data."}
      decimal: {enum: [".", ","], description: "The decimal mark, where the file leaves it in doubt."}
      covariance_rows: {type: integer, minimum: 2, description: "The file is a covariance matrix, from this many rows."}
      means: {enum: [auto, shared, per-condition], description: "Default `auto`."}
      prior:
        description: The BGe prior.
        type: object
        additionalProperties: false
        properties:
          strength: {type: number, exclusiveMinimum: 1, maximum: 1.0e+9, description: "α_w − d. Default 2."}
          mean_strength: {$ref: "#/$defs/positive", description: "α_μ. Default 1."}
          edge_odds: {$ref: "#/$defs/positive", description: "Each edge multiplies a DAG's prior weight by this. Default 1."}
      required: {$ref: "#/$defs/pairs", description: "`[cause, effect]` pairs that every DAG has."}
      forbidden: {$ref: "#/$defs/pairs", description: Pairs that none has.}
      tiers: {type: array, items: {$ref: "#/$defs/texts"}, description: "Lists of names, earliest first. No edge runs to an earlier tier."}
      knowledge: {type: string, description: A Tetrad knowledge file.}
      truth: {type: string, description: "A known graph to score against: an adjacency table, a Tetrad graph or a model string."}
      level: {$ref: "#/$defs/probability", description: Of the confidence set and the credible intervals. Default 0.95.}
      samples: {type: integer, minimum: 100, maximum: 100000, description: Exact posterior draws. Default 2000.}
      seed: {$ref: "#/$defs/seed", description: Of those draws.}

  plan:
    title: A plan
    type: object
    required: [experiments]
    additionalProperties: false
    oneOf:
      - {required: [variables, edges], not: {required: [pilot]}}
      - {required: [pilot], not: {anyOf: [{required: [variables]}, {required: [edges]}, {required: [variances]}]}}
    errorMessage: give either variables and edges, or a pilot.
    properties:
      variables: {$ref: "#/$defs/labels", description: From 2 to 12 names.}
      edges: *edges
      variances: *variances
      pilot: {$ref: "#/$defs/analysis", description: "In place of those three: pilot data, with the keys of an analysis."}
      experiments:
        description: What the lab can do.
        type: array
        minItems: 1
        items:
          type: object
          additionalProperties: false
          properties:
            cost: {type: number, minimum: 0, description: Of one sample. Default 1.}
            target: *target
            value: *value
            spread: *spread
            max_samples: {type: integer, minimum: 0, description: A cap on its samples.}
      edges_of_interest: {$ref: "#/$defs/pairs", description: "`[cause, effect]` pairs. Default: the model's edges, or the pairs that the pilot joins."}
      goal:
        description: When the experiments have succeeded.
        type: object
        additionalProperties: false
        properties:
          probability: {type: number, exclusiveMinimum: 0.5, exclusiveMaximum: 1, description: The posterior that each edge of interest must reach. Default 0.95.}
          power: {$ref: "#/$defs/probability", description: "In this share of repeats. Default 0.9, unless a budget is given."}
          budget: {$ref: "#/$defs/positive", description: "Alone, asks for the best power at this cost. With `power`, it is a ceiling."}
      replicates: {type: integer, minimum: 500, maximum: 100000, description: "For sizing the plan, and again for its power. Default 20,000 down to 2,500 as variables are added."}
      seed: {$ref: "#/$defs/seed", description: Of the simulation.}
