title: A many-variable study
required: [variables, sample_sizes]
additionalProperties: false
properties:
  variables: {$ref: "#/$defs/labels", description: From 2 to 8 names.}
  edges: {$ref: "#/$defs/edges", description: "Each `{cause, effect, weight}`."}
  variances: {$ref: "#/$defs/variances", description: Noise variances by name. Default 1.}
  conditions: {$ref: "#/$defs/conditions", description: "The mix of rows; see *A condition* above. Default: observation alone."}
  prior:
    description: Paper A's BGe prior, with means known to be zero.
    type: object
    additionalProperties: false
    properties:
      alpha: {$ref: "#/$defs/positive", description: The shape of a node without parents; each parent adds ½. Default 2.5.}
      beta: {$ref: "#/$defs/positive", description: "The scale, with λ = 1/2β. Default 0.5."}
  sample_sizes:
    {$ref: "#/$defs/sample_sizes", items: {maximum: 10000000000}, description: "Numbers of rows, up to 1e10. A fitted rate needs at least two."}
