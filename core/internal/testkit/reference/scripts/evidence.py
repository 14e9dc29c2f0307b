"""Writes the references of packages evidence and modelcard."""
import numpy as np
import statsmodels.api as sm
from scipy import special, stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from common import write_reference

ROW_COUNT = 60
rng = np.random.default_rng(15)
x = np.round(rng.normal(size=(4, ROW_COUNT)) * [[1], [3], [0.5], [2]] + [[5], [20], [0], [1]], 2)
levels = rng.integers(0, 3, ROW_COUNT)
values = np.round(x[0] - 0.2 * x[1] + 0.8 * (levels == 2) + rng.normal(size=ROW_COUNT), 2)
groups = np.arange(ROW_COUNT) // 3


def analyze_variance(samples):
    """Returns the correlation ratio and the p-value of a one-way ANOVA."""
    test = stats.f_oneway(*samples)
    between = test.statistic * (len(samples) - 1)
    return np.sqrt(between / (between + sum(map(len, samples)) - len(samples))), test.pvalue


def compute_class_tests(labels):
    """Returns (effect, p) for each numeric column and then for the categorical one."""
    tests = []
    for column in x:
        samples = [column[labels == label] for label in np.unique(labels)]
        if len(samples) > 2:
            tests.append(analyze_variance(samples))
            continue
        cohens_d = stats.ttest_ind(samples[1], samples[0]).statistic * np.sqrt(1 / len(samples[0]) + 1 / len(samples[1]))
        tests.append((cohens_d, stats.ttest_ind(*samples, equal_var=False).pvalue))
    counts = stats.contingency.crosstab(levels, labels).count
    return tests + [(stats.contingency.association(counts), stats.chi2_contingency(counts, correction=False).pvalue)]


def format_tests(tests, **target):
    effects, p = np.array(tests).T
    return dict(effects=effects, p=p, fdr=stats.false_discovery_control(p), **target)


def format_odds_ratios(fit):
    return dict(ratios=np.exp(fit.params[1:]), low=np.exp(fit.conf_int()[1:, 0]), high=np.exp(fit.conf_int()[1:, 1]), p=fit.pvalues[1:])


def compute_delong_interval(labels, scores):
    """Returns the AUC and DeLong's interval on the logit scale, from the matrix of all pairs."""
    pairs = (np.sign(scores[labels == 1][:, None] - scores[labels == 0]) + 1) / 2
    auc = roc_auc_score(labels, scores)
    deviation = np.sqrt(stats.sem(pairs.mean(axis=1)) ** 2 + stats.sem(pairs.mean(axis=0)) ** 2)
    return [auc, *special.expit(stats.norm.interval(0.95, special.logit(auc), deviation / (auc * (1 - auc))))]


binary, ternary = (values > np.quantile(values, 0.6)).astype(int), np.digitize(values, np.quantile(values, [0.3, 0.7]))
design = sm.add_constant(np.column_stack([x.T, levels == 1, levels == 2]))
# The t quantile, with one degree of freedom fewer than groups, replaces the normal one.
clustered = sm.GLM(binary, design, sm.families.Binomial()).fit(cov_type="cluster", cov_kwds=dict(groups=groups, use_correction=False), tol=1e-13)
clustered_errors = clustered.bse[1:] * np.sqrt(20 / 19)
clustered_low, clustered_high = np.exp(stats.t.interval(0.95, 19, clustered.params[1:], clustered_errors))
write_reference("evidence", {
    "data": dict(columns=x, levels=levels, groups=groups),
    "two classes": format_tests(compute_class_tests(binary), labels=binary),
    "three classes": format_tests(compute_class_tests(ternary), labels=ternary),
    "number": format_tests([tuple(stats.pearsonr(column, values)) for column in x] + [analyze_variance([values[levels == k] for k in range(3)])], values=values),
    "paired p": [stats.ttest_rel(column[::2], column[1::2]).pvalue for column in x],
    "odds ratios": format_odds_ratios(sm.Logit(binary, design).fit(disp=False)),
    "clustered odds ratios": dict(ratios=np.exp(clustered.params[1:]), low=clustered_low, high=clustered_high,
                                  p=2 * stats.t.sf(np.abs(clustered.params[1:]) / clustered_errors, 19)),
    "auc of rounded column 0": compute_delong_interval(binary, np.round(x[0])),
    "wilson 7 of 60": [7 / 60, *proportion_confint(7, 60, method="wilson")],
}, packages=("numpy", "scipy", "scikit-learn", "statsmodels"))
