title: A recovery study
required: [kind, sample_sizes, replicates]
additionalProperties: false
properties:
  graphs:
    description: "Random, fixed or from a file. Default: 10 variables and 15 edges expected. Any number may be a list."
    type: object
    additionalProperties: false
    properties:
      variables:
        description: "From 2 to 500. A number for a random graph, or the names of a fixed one."
        type: [integer, array]
        minItems: 1
        # Values are still text when this is first asked.
        if: &has_a_name {contains: {type: string, not: {pattern: '^[-+.0-9]+(e[0-9]+)?$'}}}
        then: {items: {type: string}}
        else: {items: {type: integer}}
      edges_per_node:
        description: The expected edges of a random graph over its variables. Default 1.5.
        <<: &numbers {type: [number, array], minItems: 1, items: {type: number}}
      family: {enum: [erdos-renyi, scale-free], description: "`erdos-renyi`, the default, or `scale-free`."}
      edges:
        description: "Of a fixed graph, each `{cause, effect, weight}`. A weight that is left out is drawn."
        type: array
        items:
          type: object
          required: [cause, effect]
          additionalProperties: false
          properties: {cause: {type: string}, effect: {type: string}, weight: *numbers}
      variances:
        description: Its noise variances by name. Those left out are drawn.
        type: object
        additionalProperties: *numbers
      file: {type: string, description: "A DAG without latent nodes, in any format that `truth` takes. Weights and variances are drawn."}
  targets:
    description: "How many conditions have one target each, beside the observational one; or the targets' names. Default 5, or every variable if there are fewer."
    type: [integer, array]
    if: *has_a_name
    then: {items: {type: string}}
    else: {items: {type: integer}}
  sample_sizes: {$ref: "#/$defs/sample_sizes", description: Rows in each condition.}
  worlds:
    description: "Worlds by name, with the [settings of a world](recovery.md#worlds). Default: the ideal one."
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      whenEmpty: {}
      additionalProperties: false
      properties:
        preset: {type: [string, array], minItems: 1, items: {type: string}}
        function: {type: string}
        arguments: {type: object}
        interventions: {enum: [hard, shift]}
        least_weight: *numbers
        most_weight: *numbers
        least_noise: *numbers
        most_noise: *numbers
        dropped_edges: *numbers
        precise: *numbers
        precise_noise: *numbers
        shift_share: *numbers
        knock_down: *numbers
        distance: *numbers
        failed: *numbers
        off_target: &counts {type: [integer, array], maximum: 500, minItems: 1, items: {type: integer, maximum: 500}}
        undeclared: *numbers
        batch: *numbers
        drift: *numbers
        degrees_of_freedom: *numbers
        skewness: *numbers
        outliers: *numbers
        outlier_size: *numbers
        curvature: *numbers
        hidden_causes: *counts
        hidden_children: *counts
        hidden_loading: *numbers
        missing: *numbers
  methods:
    description: "Methods by name, with the [settings of a method](recovery.md#methods). Default: ours."
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      whenEmpty: {}
      additionalProperties: false
      properties:
        function: {type: string}
        python: {type: string}
        peer: {enum: [gies, boss, flop, ut-igsp]}
        arguments: {type: object}
        time_limit: &positives
          type: [number, array]
          exclusiveMinimum: 0
          maximum: 1.0e+6
          minItems: 1
          items: {type: number, exclusiveMinimum: 0, maximum: 1.0e+6}
        model: {enum: [adaptive, textbook]}
        means: {enum: [auto, shared, per-condition]}
        engine: {enum: [auto, exact, sampler]}
        effort: *positives
        prior:
          type: object
          additionalProperties: false
          properties:
            strength: {<<: *numbers, exclusiveMinimum: 1, items: {type: number, exclusiveMinimum: 1}}
            mean_strength: *positives
            edge_odds: *positives
        trust_rows: {type: boolean}
        standardise: {type: boolean}
        log: {type: boolean}
        adjust: {$ref: "#/$defs/texts"}
        ignore: {$ref: "#/$defs/texts"}
        required: {$ref: "#/$defs/pairs"}
        forbidden: {$ref: "#/$defs/pairs"}
        tiers: {type: array, items: {$ref: "#/$defs/texts"}}
  baseline: {type: string, description: "The method that `differences.csv` subtracts. Default: the first."}
  coverage: {type: boolean, description: Also measure confidence sets and effect intervals. Default false.}
  level: {$ref: "#/$defs/probability", description: Of both. Default 0.95.}
