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
      replicates: {$ref: "#/$defs/replicates", description: "Simulated data sets in each cell. Required. Any other number of a study but `shards` may be [a list](studies.md#grids)."}
      shards: {$ref: "#/$defs/shards", description: How many jobs share the work. It never changes a result.}

  conditions: {type: array, minItems: 1, maxItems: 40, items: {$ref: "#/$defs/study_condition"}}
  study_condition:
    title: A condition
    type: object
    additionalProperties: false
    properties:
      share: {$ref: "#/$defs/positive", description: Its relative share of a study's rows. Default 1.}
      target: {$ref: "#/$defs/target", description: "A variable, or a list of them. None means observation."}
      value: {$ref: "#/$defs/value", description: "The value that is set, or one for each target."}
      spread: {type: number, minimum: 0, maximum: 1.0e+15, description: The standard deviation of the values that are set. Default 0.}
