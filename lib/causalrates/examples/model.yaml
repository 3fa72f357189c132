# causalrates plan model.yaml --out plan
variables: [a, b]
edges: [{cause: a, effect: b, weight: 0.5}]
variances: {a: 1, b: 1}
experiments:                            # what the lab can do, with the cost of one sample
  - {cost: 1}                           # no target: observation
  - {target: b, value: 1.5, cost: 10}   # max_samples would cap it
goal: {probability: 0.95, power: 0.9}   # every edge reaches 0.95, in 90% of repeats
