title: A mixture study
required: [models, truths, sample_sizes]
additionalProperties: false
properties:
  models:
    description: "DAGs by name, as model strings on the same three variables. Noise variances are 1, and means 0."
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {type: string}
  truths: {$ref: "#/$defs/labels", description: "The mixtures to simulate, each as `first+second`."}
  rivals: {type: array, uniqueItems: true, items: {type: string}, description: "Mixtures to test beside the true one. Default: none."}
  test_pairs: {type: boolean, description: "With `false` only single DAGs are tested, which is ten times quicker."}
  signal: {$ref: "#/$defs/grid", description: "The weight of every edge: a number, a list, or `{from, to, count}`. Default 1."}
  weight: {$ref: "#/$defs/grid", description: "The share of rows from the second model, written likewise. Default 0.5."}
  least_weight: {type: number, minimum: 0.01, maximum: 0.5, description: "The least share that a fitted component may have, beside 30 rows. Default 0.1."}
  level: {$ref: "#/$defs/probability", description: The confidence. Default 0.95.}
  sample_sizes:
    description: "Numbers of rows, from 100 to 100,000."
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: integer, minimum: 100, maximum: 100000}
