$defs:
  studies:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/study"}

  # Each kind's own keys are in lib/causalrates/studies/kinds/KIND/schema.yaml.
  study:
    title: Every study
    type: object
    properties:
      kind: {type: string, description: "One of the kinds below, or `file.py:NAME` for a kind of your own. Default `bivariate`."}
      replicates: {$ref: "#/$defs/replicates", description: Simulated data sets in each cell. Required.}
      shards: {$ref: "#/$defs/shards", description: How many jobs share the work. It never changes a result.}
