$defs:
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
      edges: {$ref: "#/$defs/edges", description: "Each `{cause, effect, weight}`."}
      variances: {$ref: "#/$defs/variances", description: Noise variances by name. Default 1.}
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
            target: {$ref: "#/$defs/target", description: "A variable, or a list of them. None means observation."}
            value: {$ref: "#/$defs/value", description: "The value that is set, or one for each target."}
            spread: {type: number, minimum: 0, maximum: 1.0e+15, description: The standard deviation of the values that are set. Default 0.}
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
