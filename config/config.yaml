# The laptop default: both papers. Your own settings go in a file of their own (`causalrates init`),
# which `--configfile` lays over this one. Every key is described in docs/config.md.
seed: 1
style: {font_size: 8, dpi: 200}

paper:
  scale: 1
  studies:
    # Paper A does not give the parameters of its figures. Ours come near the exponents that it quotes.
    concentration_s1:
      &concentration
      truth: S1
      w: 1
      variances: [1, 1]
      intervention_value: 1.5
      eta: [0.1, 0.5, 0.9]
      sample_sizes: [10, 20, 40, 60, 80, 100, 120, 140, 160, 180, 200]
      replicates: 10000
    concentration_s2:
      <<: *concentration
      truth: S2
      sample_sizes: [50, 100, 200, 300, 400, 500, 600, 700, 800, 900, 1000]
    rates_s1:
      &rates
      <<: *concentration
      eta: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
      sample_sizes: [10000, 30000, 100000, 300000, 1000000]
    rates_s2: {<<: *rates, truth: S2}
    rates_s1_gentle: {<<: *rates, variances: [1, 4], intervention_value: 0.5}
    rates_s2_unequal: {<<: *rates, truth: S2, w: 0.8, variances: [1.3, 0.7]}
    independence_observational:
      &independence
      truth: S3
      variances: [1, 1]
      intervention_value: 1.5
      eta: [1]
      sample_sizes: [10, 100, 1000, 10000, 100000, 1000000, 10000000]
      replicates: 100000
    independence_mixed: {<<: *independence, eta: [0.1, 0.5, 0.9], replicates: 50000}
    direction_bge:
      &direction
      truth: S1
      w: 0.8
      variances: [1.3, 0.7]
      eta: [1]
      sample_sizes: [10, 30, 100, 300, 1000, 10000, 100000, 1000000]
      replicates: 10000
    direction_s1: &lopsided {<<: *direction, prior: {alpha: [3, 2, 4, 2.5, 3, 3], beta: 0.7, lambda: 2}}
    direction_s2: {<<: *lopsided, truth: S2}
    direction_misled: {<<: *direction, w: 1, variances: [1, 1], prior: {alpha: [4, 2.5, 2.5, 3, 3, 3]}}
    sample_size_s1:
      &sample_size
      <<: *concentration
      w: 0.5
      sample_sizes: [10, 14, 20, 25, 30, 40, 50, 60, 80, 100, 130, 160, 200, 250, 320, 400, 500, 640, 800, 1000, 1300, 2000]
    sample_size_s2: {<<: *sample_size, truth: S2}

    # Many variables: Remark 5, and the exponent of each edge.
    graph_empty:
      &graph
      kind: graph
      variables: [a, b, c, d]
      sample_sizes: [1000, 10000, 100000, 1000000, 10000000, 100000000]
      replicates: 10000
    graph_observed:
      <<: *graph
      edges:
        - {cause: a, effect: b, weight: 0.8}
        - {cause: b, effect: d, weight: -0.6}
        - {cause: c, effect: d, weight: 0.7}
    graph_four:
      <<: *graph
      edges:
        - {cause: a, effect: b, weight: 0.8}
        - {cause: a, effect: c, weight: -0.5}
        - {cause: b, effect: d, weight: 0.6}
        - {cause: c, effect: d, weight: 0.9}
      conditions:
        - {share: 2}
        - {target: b, value: 1.5}
        - {target: c, value: -2}
      replicates: 4000
    graph_six:
      <<: *graph
      variables: [a, b, c, d, e, f]
      edges:
        - {cause: a, effect: b, weight: 0.7}
        - {cause: a, effect: c, weight: 0.4}
        - {cause: b, effect: d, weight: -0.9}
        - {cause: c, effect: d, weight: 0.5}
        - {cause: d, effect: e, weight: 0.6}
        - {cause: c, effect: f, weight: -0.8}
        - {cause: e, effect: f, weight: 0.3}
      variances: {a: 1.5, d: 0.6}
      conditions:
        - {share: 2}
        - {target: a, value: 2}
        - {target: d, value: 0, spread: 2}
        - {target: [c, e], value: [1, -1]}
      replicates: 4000

    # Paper B. For each missing pair: the collider, the two chains and the fork (its Table 1, rebuilt).
    retention_matrix:
      &retention
      kind: retention
      models:
        m1: "[X][Y][Z|X:Y]"
        m2: "[X][Z|X][Y|Z]"
        m3: "[Y][Z|Y][X|Z]"
        m4: "[Z][X|Z][Y|Z]"
        m5: "[X][Z][Y|X:Z]"
        m6: "[X][Y|X][Z|Y]"
        m7: "[Z][Y|Z][X|Y]"
        m8: "[Y][X|Y][Z|Y]"
        m9: "[Y][Z][X|Y:Z]"
        m10: "[Y][X|Y][Z|X]"
        m11: "[Z][X|Z][Y|X]"
        m12: "[X][Y|X][Z|X]"
      signal: 0.25
      calibration: chi2
      sample_sizes: [100]
      replicates: 10000
    decay_three:
      &decay
      <<: *retention
      truths: [m1]
      rivals: [m1, m2, m5]
      signal: 1
      decay: &decays {from: 0.05, to: 0.65, count: 37}
      sample_sizes: [1000, 1000000, 1000000000000]
    decay_four:
      <<: *decay
      models: {chain: "[1][2|1][3|2][4|3]", rival: "[1][4][2|1:4][3|1:2:4]"}
      truths: [chain]
      rivals: [rival]
    mixture_retention:
      <<: *retention
      mixture: {components: [m1, m2], weight_decay: [0.2, 0.6]}
      rivals: [m1, m2, m5]
      signal: 1
      decay: *decays
      sample_sizes: [10000, 1000000000000]
    mixture_simplex:
      <<: *retention
      mixture: {components: [m1, m2, m5], simplex_steps: 10}
      rivals: [m1, m2, m5, m12]
    # Its open question: confidence sets of the mixtures themselves.
    mixture_sets:
      &mixtures
      kind: mixture
      models: {m1: "[X][Y][Z|X:Y]", m2: "[X][Z|X][Y|Z]", m5: "[X][Z][Y|X:Z]", m9: "[Y][Z][X|Y:Z]"}
      truths: [m1+m5, m1+m2]
      rivals: [m1+m9]
      weight: [0.2, 0.5]
      signal: [0, 0.25, 0.5, 1, 2]
      sample_sizes: [300]
      replicates: 500
    mixture_or_single:
      <<: *mixtures
      rivals: []
      test_pairs: false
      weight: 0.5
      signal: {from: 0, to: 1.5, count: 16}
      sample_sizes: [200, 1000]
      replicates: 300
    triangulation:
      <<: *retention
      truths: [m1]
      rivals: [m1, m2, m5, m6, m9, m10]
      sample_sizes: [25, 50, 100, 200, 400, 800, 1600, 3200, 6400, 12800]
    coverage_3:
      &coverage
      kind: retention
      models: {chain: "[a][b|a][c|b]"}
      signal: 0.5
      sample_sizes: [5, 8, 12, 20, 30, 50, 100, 300, 1000]
      replicates: 20000
    coverage_5:
      <<: *coverage
      models: {chain: "[a][b|a][c|b][d|c][e|d]"}
      sample_sizes: [7, 12, 20, 30, 50, 100, 300, 1000]
    coverage_10:
      <<: *coverage
      models: {chain: "[a][b|a][c|b][d|c][e|d][f|e][g|f][h|g][i|h][j|i]"}
      sample_sizes: [12, 20, 30, 50, 100, 300, 1000]

    # Beyond the papers: what happens when the model is wrong. config/peers.yaml adds other tools.
    robustness:
      &recovery
      kind: recovery
      graphs: {variables: 10, edges_per_node: 1.5}
      targets: 5
      sample_sizes: [100, 2000]
      worlds:
        named: {preset: all}
      methods:
        adaptive: {}
        textbook: {model: textbook}
      replicates: 30
    calibration:
      <<: *recovery
      worlds:
        named: {preset: [ideal, shift, mixed, hidden]}
      coverage: true
