$defs:
  plan:
    title: A plan
    type: object
    required: [experiments]
    additionalProperties: false
    oneOf:
      - {required: [variables, edges], not: {required: [pilot]}}
      - {required: [pilot], not: {anyOf: [{required: [variables]}, {required: [edges]}, {required: [variances]}, {required: [means]}]}}
    errorMessage: give either variables and edges, or a pilot.
    properties:
      variables: {$ref: "#/$defs/labels", description: From 2 to 12 names.}
      edges: {$ref: "#/$defs/edges", description: "Each `{cause, effect, weight}`."}
      variances: {$ref: "#/$defs/variances", description: Noise variances by name. Default 1.}
      means: {type: object, additionalProperties: {$ref: "#/$defs/moderate"}, description: "The variables' means under observation, by name. Default 0."}
      pilot: {$ref: "#/$defs/analysis", description: "In place of those four: pilot data, with the keys of an analysis."}
      model: {enum: [adaptive, textbook], description: "Of the final analysis. Default: the pilot's, or `adaptive`."}
      experiments:
        description: What the lab can do.
        type: array
        minItems: 1
        items:
          type: object
          additionalProperties: false
          properties:
            cost: {type: number, minimum: 0, description: Of one sample. Default 1.}
            target: {$ref: "#/$defs/target", description: "A variable, or a list of them. None means observation."}
            value: {$ref: "#/$defs/value", description: "The value that is set, or one for each target."}
            spread: {type: number, minimum: 0, maximum: 1.0e+15, description: The standard deviation of the values that are set. Default 0.}
            shift: {$ref: "#/$defs/value", description: "In place of `value`: what is added to the target, which keeps its parents."}
            scale: {type: [number, array], exclusiveMinimum: 0, exclusiveMaximum: 1, items: {$ref: "#/$defs/probability"}, description: "In place of `value`: the share of the target's level that a knock-down leaves."}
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
