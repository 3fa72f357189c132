# causalrates run --configfile mine.yaml studies analyses plans
# Delete what you do not need. Every key is described in docs/config.md.
seed: 1

studies:                     # results/studies/NAME/
  mine:
    truth: S1                # S1: X2 -> X1, S2: X1 -> X2, S3: no edge
    w: 0.8
    variances: [1.3, 0.7]
    intervention_value: 1.5  # do(X2 = 1.5)
    eta: [0.2, 0.6]          # shares of observational rows
    sample_sizes: [1000, 3000, 10000, 30000]
    replicates: 20000
    prior: {alpha: [3, 2.5, 2.5, 3, 2.5, 2.5], beta: 0.5, lambda: 1}  # optional

  my_dags:                   # how often does a confidence set keep each DAG?
    kind: retention
    models:
      collider: "[a][b][c|a:b]"
      chain: "[a][c|a][b|c]"
    truths: [collider]
    signal: 0.3              # the weight of every edge
    sample_sizes: [50, 200, 800, 3200]
    replicates: 10000

  my_graph:                  # how fast does the posterior settle on each edge?
    kind: graph
    variables: [a, b, c]
    edges: [{cause: a, effect: b, weight: 0.8}, {cause: b, effect: c, weight: 0.5}]
    conditions: [{share: 3}, {target: b, value: 2}]
    sample_sizes: [10000, 100000, 1000000]
    replicates: 2000

analyses:                    # results/analyses/NAME/
  example:
    files: [example.csv]     # simulated from light -> sugar -> growth <- water, and growth -> height
    target_column: target

plans:                       # results/plans/NAME/
  next:
    pilot: {files: [example.csv], target_column: target, ignore: [height]}
    edges_of_interest: [[light, sugar]]
    experiments:
      - {cost: 1}
      - {target: light, value: 14, cost: 5}
      - {target: sugar, value: 9, cost: 3}
    goal: {probability: 0.95, power: 0.9}
