title: A many-variable study
required: [variables, sample_sizes]
additionalProperties: false
properties:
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
