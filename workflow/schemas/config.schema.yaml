$schema: https://json-schema.org/draft/2020-12/schema
title: Top level
type: object
additionalProperties: false
properties:
  seed: {$ref: "#/$defs/seed", description: "Seeds every study, analysis and plan. Default 1."}
  shards: {$ref: "#/$defs/shards", description: "Shards per study, where the study does not say. By default a shard holds up to 1.2 GB or 5 minutes."}
  studies:
    description: Your simulation studies, by name. Results go to `results/studies/NAME/`.
    $ref: "#/$defs/studies"
  analyses:
    description: Analyses of your tables, by name. Results go to `results/analyses/NAME/`.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/analysis"}
  tests:
    description: "Tests of your own DAGs, by name. Results go to `results/tests/NAME/`. Each has a `dag` (a graph file or a model string), the keys of an analysis that concern its tables, and `model`, `means`, `trust_rows` and `level`."
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/test"}
  plans:
    description: Plans of experiments, by name. Results go to `results/plans/NAME/`.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/plan"}
  only:
    description: "With `{studies: true}`, and likewise `analyses`, `tests` and `plans`, a run without targets skips the papers."
    type: object
    propertyNames: {enum: [studies, analyses, tests, plans]}
    additionalProperties: {type: boolean}
  paper:
    description: The studies behind the papers' figures and claims.
    type: object
    additionalProperties: false
    properties:
      scale: {$ref: "#/$defs/positive", description: Multiplies the replicates of each of them. Default 1.}
      studies: {$ref: "#/$defs/studies", description: "As under `studies`; see `config/config.yaml`."}
  style:
    description: The look of all figures.
    type: object
    additionalProperties: false
    properties:
      font_size: {type: number, minimum: 5, maximum: 14, description: In points. Default 8.}
      dpi: {type: integer, minimum: 50, maximum: 1200, description: Of the PNG files. Default 200.}
      width: {type: number, minimum: 3, maximum: 20, description: "Of a full-width figure, in inches. The papers' panels wrap to fit. Default 7."}
      font: {type: string, minLength: 1, description: "An installed family, such as `STIXGeneral` or `Arial`. Default `DejaVu Sans`."}
      svg: {type: boolean, description: Write an SVG beside each PDF. Default false.}

$defs:
  name:
    type: string
    pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}(?![\\s\\S])"
    errorMessage: "cannot be a name. Use up to 64 letters, digits, _ and -, and start with a letter or a digit."
  seed: {type: integer, minimum: 0, maximum: 1000000000000000000}
  shards: {type: integer, minimum: 1, maximum: 10000}
  positive: {type: number, exclusiveMinimum: 0, maximum: 1.0e+30}
  moderate: {type: number, minimum: -1.0e+15, maximum: 1.0e+15}
  probability: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  texts: {type: array, items: {type: string}}
  labels: {type: array, minItems: 1, uniqueItems: true, items: {type: string}}
  pairs: {type: array, items: {type: array, minItems: 2, maxItems: 2, items: {type: string}}}
  replicates: {type: integer, minimum: 2}
  sample_sizes: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 1, maximum: 1000000000000}}
  grid:
    type: [number, array, object]
    minimum: 0
    maximum: 100
    minItems: 1
    uniqueItems: true
    items: {type: number, minimum: 0, maximum: 100}
    required: [from, to, count]
    additionalProperties: false
    properties:
      from: {type: number, minimum: 0, maximum: 100}
      to: {type: number, minimum: 0, maximum: 100}
      count: {type: integer, minimum: 2, maximum: 1000}
  edges:
    type: array
    items:
      type: object
      required: [cause, effect, weight]
      additionalProperties: false
      properties: {cause: {type: string}, effect: {type: string}, weight: {$ref: "#/$defs/moderate"}}
  variances: {type: object, additionalProperties: {$ref: "#/$defs/positive"}}
  target: {type: [string, array], items: {type: string}}
  value: {type: [number, array], minimum: -1.0e+15, maximum: 1.0e+15, items: {$ref: "#/$defs/moderate"}}
