"""The adaptive score from plain rows and their full covariance, as docs/methods.md defines it."""

import itertools

import numpy as np
from scipy import stats
from scipy.special import logsumexp, multigammaln


def bge(matrix, n, index):
    """The marginal likelihood of some columns under a Wishart prior whose scale is matrix / 2n."""
    if not index:
        return 0.0
    a, block = len(index), matrix[np.ix_(index, index)]
    prior_part = (2 + a) / 2 * np.linalg.slogdet(block / (2 * n))[1] - multigammaln((2 + a) / 2, a)
    data_part = (2 + a + n) / 2 * np.linalg.slogdet(block + block / (2 * n))[1] - multigammaln((2 + a + n) / 2, a)
    return prior_part - data_part - a * n / 2 * np.log(np.pi)


def regression(table, covariates, labels, spreads):
    """The scatter, degrees of freedom and log constant left by generalised least squares on a flat prior."""
    covariance = np.eye(len(table)) + (labels[:, None] == labels) * np.array([spreads[label] for label in labels])
    design, inverse = np.column_stack([np.ones(len(table)), covariates]), np.linalg.inv(covariance)
    information, degrees = design.T @ inverse @ design, len(table) - design.shape[1]
    projection = inverse - inverse @ design @ np.linalg.solve(information, design.T @ inverse)
    ridge = 0.5 * min(1, table.shape[1] / (degrees + 1)) ** 4 * np.eye(table.shape[1])
    constant = np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(2 * np.pi * information)[1]
    return table.T @ projection @ table + ridge, degrees, -constant / 2


def when_set(values, covariates, usual):
    centred, n = covariates - covariates.mean(axis=0), len(values)
    extras = [0, n * centred @ np.linalg.pinv(centred)] if covariates.shape[1] else [0]
    shapes = [usual / 6 * (np.eye(n) + spread + extra) for spread in (5, 1e3, 1e6) for extra in extras]
    return logsumexp(
        [stats.multivariate_t(np.zeros(n), shape, 3).logpdf(values) for shape in shapes], b=1 / len(shapes)
    )


def knock_down(column, labels, hit):
    """Each row's factor and their log evidence, or None."""
    factors, evidence, usual = np.ones(len(column)), 0.0, column[labels == ""]
    for label in hit:
        own = labels == label
        ratio = column[own].std(ddof=1) / usual.std(ddof=1)
        if not 0.05 < ratio < 0.8:
            return None
        error = 0.5 / (own.sum() - 1) + 0.5 / (len(usual) - 1)
        log_factor, width = np.log(ratio) / (1 + error / 0.75**2), (1 / error + 1 / 0.75**2) ** -0.5
        factors[own] = np.exp(log_factor)
        evidence += stats.halfnorm.logpdf(-log_factor, scale=0.75) + np.log(np.sqrt(2 * np.pi) * width)
    return factors, evidence - np.log(factors).sum()


def widest(table, labels):
    means = {label: table[labels == label].mean(axis=0) for label in set(labels)}
    within = np.cov((table - [means[label] for label in labels]).T, ddof=0)
    gaps = np.array(list(means.values())) - table.mean(axis=0)
    return max(4, 50 * np.einsum("ka,ab,kb->k", gaps, np.linalg.inv(within), gaps).max())


def readings(table, covariates, labels, node, hit):
    """(kind, log weight, matrix, degrees) of each."""
    if len(set(labels)) == 1:
        matrix, degrees, constant = regression(table, covariates, labels, {"": 0})
        return [("none", constant, matrix, degrees)]
    limit, everywhere, found = widest(np.column_stack([table, covariates]), labels), np.ones(len(table), bool), []

    def add(kind, weight, extra, rows, values, spread, shift):
        spreads = {label: spread + shift * (label in hit) for label in labels}
        matrix, degrees, constant = regression(values[rows], covariates[rows], labels[rows], spreads)
        found.append((kind, np.log(weight) + extra + constant, matrix, degrees))

    for spread, weight in [each for each in ((0, 0.5), (1, 0.4), (1e3, 0.05), (1e6, 0.05)) if each[0] <= limit]:
        add("none", weight * (0.1 if hit else 1), 0, everywhere, table, spread, 0)
        if hit:
            usual = table[labels == "", node].var(ddof=1)
            alone = sum(when_set(table[labels == label, node], covariates[labels == label], usual) for label in hit)
            add("hard", weight * 0.5, alone, ~np.isin(labels, hit), table, spread, 0)
            for shift, share in [each for each in ((4, 0.8), (1e3, 0.1), (1e6, 0.1)) if each[0] <= limit]:
                add("shift", weight * share * 0.25, 0, everywhere, table, spread, shift)
                if scaled := knock_down(table[:, node], labels, hit):
                    restored = table.copy()
                    restored[:, node] /= scaled[0]
                    add("shift", weight * share * 0.15, scaled[1], everywhere, restored, spread, shift)
    return found


def scores_by_kind(frame, adjust=()):
    """For each node and parent mask, the log score of each kind of reading. The frame has observational rows."""
    names, labels = [name for name in frame if name not in ("target", *adjust)], frame["target"].to_numpy(str)
    hits = [[label for label in set(labels) if name in label.split("+")] for name in names]
    free = [frame[name][~np.isin(labels, hit)] for name, hit in zip(names, hits, strict=True)]
    table = np.column_stack([(frame[own.name] - own.mean()) / own.std() for own in free])
    covariates = ((frame[list(adjust)] - frame[list(adjust)].mean()) / frame[list(adjust)].std()).to_numpy(float)
    scores = {}
    for node, hit in enumerate(hits):
        own, others = readings(table, covariates, labels, node, hit), set(range(len(names))) - {node}
        for parents in (list(each) for size in range(len(names)) for each in itertools.combinations(others, size)):
            terms = {"hard": [-np.inf], "shift": [-np.inf], "none": []}
            for kind, weight, matrix, n in own:
                terms[kind].append(weight + bge(matrix, n, [*parents, node]) - bge(matrix, n, parents))
            scores[node, sum(1 << parent for parent in parents)] = {
                kind: logsumexp(each) for kind, each in terms.items()
            }
    return scores
