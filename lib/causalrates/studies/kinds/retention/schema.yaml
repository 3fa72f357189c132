title: A retention study
required: [models, sample_sizes]
additionalProperties: false
not: {required: [truths, mixture]}
errorMessage: give truths or a mixture, not both.
properties:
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
  conditions: {$ref: "#/$defs/conditions", description: "The mix of rows; see *A condition* above. Default: observation alone."}
  level: {$ref: "#/$defs/probability", description: The confidence. Default 0.95.}
  calibration: {enum: [exact, chi2], description: "Which one `rates.csv` reports; `cells.csv` has both. Default `exact`."}
  sample_sizes: {$ref: "#/$defs/sample_sizes", description: "Numbers of rows in all conditions together, up to 1e12. A condition needs about as many as there are variables."}
