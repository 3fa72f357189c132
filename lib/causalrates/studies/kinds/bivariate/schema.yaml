title: A two-variable study
required: [truth, sample_sizes]
additionalProperties: false
properties:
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
  sample_sizes: {$ref: "#/$defs/sample_sizes", description: "Numbers of rows, up to 1e12. A fitted rate needs at least two."}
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
