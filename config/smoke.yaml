# Everything, small: for tests. Some verdicts come out inconclusive at this size.
paper:
  scale: 0.1
  studies:
    robustness: {worlds: {named: {preset: [ideal, shift, mixed]}}}
    calibration: {worlds: {named: {preset: [ideal]}}, sample_sizes: [100]}
style: {dpi: 80}
studies:
  smoke:
    truth: S1
    w: 0.8
    variances: [1.3, 0.7]
    intervention_value: 1.5
    eta: [0.2, 0.6]
    sample_sizes: [1000, 3000, 10000]
    replicates: 4000
  recovery:
    kind: recovery
    graphs: {variables: [4, 6]}
    targets: 2
    sample_sizes: [100]
    worlds:
      batches: {batch: [0, 3]}
    replicates: 3
plans:
  smoke:
    variables: [a, b]
    edges: [{cause: a, effect: b, weight: 1}]
    experiments: [{cost: 1}, {target: b, value: 1.5, cost: 5}]
    replicates: 2000
