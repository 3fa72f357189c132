# Each distinct statement, in our own words: key: [place, statement] and, where it is not reproduced, what we found.
# The sections are the origins. Only a statement whose wording our copy has can be corrected.
paper:
  A-direction: ["Paper A, §3", "S1 is X1 → X2.", "It is X2 → X1, as (2), §4 and the proofs have it."]
  A-lemma-3.1: ["Paper A, Lemma 3.1", "The map γ gives S2 the observational law of S1."]
  A-theorem-3.1:
    - Paper A, Theorem 3.1 and Remark 1
    - Without interventions, the posterior of a true edge tends to a ratio of priors.
    - The rival's prior is taken at the equivalent parameters γ(θ*), not at θ*.
  A-remark-1-sum: ["Paper A, Remark 1", "P(S1) + P(S2) tends to 1."]
  A-remark-2: ["Paper A, Remark 2 and Figure 6", "That limit need not be ½, and can favour the wrong direction."]
  A-remark-3-if: ["Paper A, Remark 3 and Figure 6", "Under a normal-Wishart prior the two directions tie."]
  A-remark-3-only-if:
    - Paper A, Remarks 3 and 7
    - No other prior with independent mechanisms makes them tie.
    - True within the family (11). Outside it, the BGe prior times any function of the precision's off-diagonal entry ties too.
  A-theorem-3.2: ["Paper A, Theorem 3.2 and Figure 2", "Without an edge, doubt falls as 1/√n."]
  A-remark-4:
    - Paper A, Remark 4 and Figure 3
    - The log odds to S3, shifted as in (4), tend to χ²₁.
    - The shift is −2 log(prior ratio) + log(I/2π), with I = τ2²/τ1² for S1 and its inverse for S2.
  A-remark-5-empty: ["Paper A, Remark 5", "On more variables, doubt about the empty DAG falls as 1/√n."]
  A-remark-5-class: ["Paper A, Remark 5", "Otherwise the posterior concentrates on the true Markov class."]
  A-remark-5-unequal: ["Paper A, Remark 5", "Within that class the prior can divide the mass unequally."]
  A-theorem-4.1-S1: ["Paper A, Theorem 4.1, (8)", "With the cause set, doubt falls at the rate D12."]
  A-theorem-4.1-S2:
    - Paper A, Theorem 4.1, (9) and (48)
    - With the effect set, doubt falls at the rate D21.
    - The power η/2 belongs outside ½ log, as in (28) and (53).
  A-lemma-4.1: ["Paper A, Lemma 4.1", "D12 is positive and concave, with an inner maximum exactly when (10) holds."]
  A-lemma-4.2: ["Paper A, Lemma 4.2", "D21 is positive and concave, and vanishes at both ends."]
  A-theorem-4.2: ["Paper A, Theorem 4.2 and Figure 5", "Interventions leave the rate 1/√N under S3 as it is."]
  A-large-intervention: ["Paper A, §5.1", "D12 falls throughout when y² > τ2²."]
  A-weak-signal: ["Paper A, §5.1", "D12 falls throughout at a weak signal."]
  A-strong-signal:
    - Paper A, §5.1
    - D12 falls throughout at a strong signal.
    - True as a limit, but for only 75% of our parameter sets at w = 10 and 86% at w = 1,000. It is sure once w²τ2²/τ1² exceeds exp(τ2²/y² − 1).
  A-remark-6: ["Paper A, Remark 6 and Figure 7", "The rate per interventional row rises with η."]
  A-remark-7: ["Paper A, Remark 7", "The directions tie when 2β = λ.", "When 2β = 1/λ. The two agree at the paper's λ = 1."]
  A-equation-12: ["Paper A, (12)", "The posterior under the BGe prior.", "The S3 term is Theorem G.1's, with α5 = α6 = α − ½."]
  A-quoted:
    - Paper A, §5.2.2
    - D12 is 0.53, 0.30 and 0.07 at η = 0.1, 0.5 and 0.9.
    - The paper gives no parameters, and none round to all three. The nearest miss by 0.0053, so one last digit may be at fault.
  A-figure-4: ["Paper A, §5.2.2 and Figure 4", "Paths keep closest to −N·D at small η under S1, and at middling η under S2."]
  A-lemma-A.1: ["Paper A, Lemmas A.1 and A.4", "The maximum-likelihood fits of the three structures."]
  A-lemma-A.2: ["Paper A, Lemma A.2", "The fit of the true structure is consistent."]
  A-lemma-A.3: ["Paper A, Lemma A.3", "Laplace's method gives the evidence."]
  A-pseudo-true: ["Paper A, (41), (42), (51) and (52)", "The limits of the fits of the wrong structures."]
  A-other-rivals: ["Paper A, (35), (47) and (54)", "The rates of S3 as a rival, which exceed those of the reversed edge."]
  A-equation-49:
    - Paper A, (49) and (50)
    - Under S2 the weight pooled over all rows tends to w.
    - It tends to ηw. The fit of Lemma A.4 uses the observational rows alone, and tends to w.
  A-equation-55: ["Paper A, (55) and (56)", "The determinants of the information under S1 and S2."]
  A-equation-57: ["Paper A, (57)", "The determinant under S3.", "It has η, not 1 − η."]
  A-equation-58: ["Paper A, (58)", "The log-likelihood ratio of S3 to S1.", "It is the first of the two terms alone."]
  A-equation-59: ["Paper A, (59)", "The log-likelihood ratio of S3 to S2.", "The factor is n, not n/2."]
  A-theorem-G: ["Paper A, Theorems G.1 and G.2", "The posterior in closed form.", "It has √λ, not √η, as in (61)."]
  B-twelve: ["Paper B, §3", "Twelve DAGs on three variables lack exactly one edge."]
  B-coverage: ["Paper B, §3 and §4", "The χ² set holds the true DAG at the nominal rate, given enough rows."]
  B-markov: ["Paper B, §3", "Markov equivalent DAGs are retained equally often."]
  B-consistency: ["Paper B, §1", "With enough rows, no other sparse class is retained."]
  B-figure-1: ["Paper B, §3 and Figure 1", "The wrong DAGs that are retained most often meet the truth at a tangent."]
  B-cox-wermuth: ["Paper B, §4", "Under one ordering, (A, Δ) parametrises every covariance."]
  B-mixture-law: ["Paper B, §6", "A mixture has the mixed covariance, and is not Gaussian."]
  B-orders: ["Paper B, §6", "Models 1 and 2 are 2-near-equivalent, and model 5 is 1-near to both."]
  B-figure-5-minor: ["Paper B, Figure 5", "The minor component is told apart when the signal decays more slowly than n^−¼."]
  B-figure-5-outsider: ["Paper B, Figure 5", "A model transversal to both is told apart when it decays more slowly than n^−½."]
  B-figure-6-corners: ["Paper B, Figure 6", "Each of three components is retained at the nominal rate in its own corner."]
  B-figure-6-top: ["Paper B, Figure 6", "Models 1 and 2 are retained alike, and often while θ3 is below 0.4."]
  B-figure-6-model-5:
    - Paper B, Figure 6
    - Model 5 is retained often only near its own corner.
    - With 40% of the rows from other models it is retained more often than models 1 and 2 are where the paper calls that high.
  B-quoted: ["Paper B, §6", "Under model 1, models 1, 2 and 5 are retained about 95%, 90% and 35% of the time."]
  B-figure-6-model-12:
    - Paper B, Figure 6
    - Model 12 is almost never retained.
    - It is retained at least 29% of the time. No model of the twelve comes near zero, so our numbering is not the cause.

rebuilt:
  B-table-1: ["Paper B, Table 1", "The twelve DAGs form six Markov classes."]
  B-proposition-5.1: ["Paper B, Proposition 5.1", "With a signal of n^−r, a rival of order c is retained beyond r = 1/2c and rejected below."]
  B-proposition-5.2: ["Paper B, Proposition 5.2", "The rival's nearest member lies δᶜ from the truth and δ from the intersection, and its fit tends there."]
  B-proposition-6.1: ["Paper B, Proposition 6.1", "A mixture lies θδᶜ from its main component, δᶜ from its minor one, and δ from a transversal model."]
  B-corollary-6.1: ["Paper B, Corollary 6.1", "If θ shrinks faster than 1/√n, the main component is retained at any signal."]
  B-corollary-6.2: ["Paper B, Corollary 6.2", "At a transition, retention under a mixture is that of a noncentral χ²."]
  B-proposition-6.2: ["Paper B, Proposition 6.2", "As Proposition 5.2, with a mixture as the truth."]

extension:
  X-remark-4-mixed: ["Beyond paper A", "The corrected Remark 4 holds with interventions, for I = (ητ2² + (1 − η)y²)/τ1² and ητ1²/τ2²."]
  X-graph-exponents: ["Beyond paper A", "On many variables, each edge and the closest rival have the predicted exponent."]
  X-graph-powers: ["Beyond paper A", "Doubt about any class that is not complete falls as 1/√N, and doubt within it stays."]
  X-sample-size: ["Beyond paper A", "N = log(19)/D falls short of 90% power, and quadrature gives the true power."]
  X-slow-weight: ["Beyond paper B", "If θ shrinks more slowly, the main component is rejected unless √n θδᶜ → 0."]
  X-triangulation: ["Beyond paper B", "A noncentral χ² predicts retention against the size of a study."]
  X-exact-coverage: ["Beyond paper B", "In small samples the χ² set covers too rarely, and the exact set at its level."]
  X-mixture-coverage: ["Beyond paper B", "The guarded set of mixtures holds the true pair at least at its level."]
  X-mixture-chi2: ["Beyond paper B", "The χ² set of mixtures covers too rarely when the components are alike."]
  X-mixture-power: ["Beyond paper B", "A strong mixture rules out every single DAG, and a wrong pair. A single DAG is kept at its level."]
