"""Compares SciPy's and scikit-learn's results on our arrays with those on NumPy's.

Both fix their mode, and what they take our arrays for, once in a process. So this is a program,
whose argument is the name under which to import ClPy. It prints how many cases agreed.
"""

import importlib
import sys

import numpy as np
import sklearn
from scipy import differentiate, fft, integrate, signal, special, stats
from scipy.optimize import elementwise
from scipy.spatial.transform import Rotation
from sklearn import (
    decomposition,
    discriminant_analysis,
    linear_model,
    metrics,
    mixture,
    model_selection,
    naive_bayes,
    pipeline,
    preprocessing,
)

SCIPY = [
    lambda x, y: stats.zscore(x),
    lambda x, y: stats.skew(x) + stats.kurtosis(x),
    lambda x, y: stats.ttest_ind(x[:20], x[20:]).pvalue,
    lambda x, y: stats.pearsonr(x[:, 0], x[:, 1]).pvalue,
    lambda x, y: stats.entropy(abs(x)),
    lambda x, y: special.logsumexp(x, axis=1) + special.erf(x[:, 0]),
    lambda x, y: fft.irfft(fft.rfft(x) * 2),
    lambda x, y: signal.fftconvolve(x, x[:3]),
    lambda x, y: integrate.cumulative_trapezoid(x),
    lambda x, y: differentiate.derivative(lambda z: z**3, x[0]).df,
    lambda x, y: elementwise.find_root(lambda z, c: z**3 - c, (x[0] - 9, x[0] + 9), args=(x[0],)).x,
    lambda x, y: Rotation.from_quat(x).as_matrix(),
]


def cross_validate(x, y):
    model = pipeline.make_pipeline(preprocessing.MinMaxScaler(), linear_model.Ridge(solver="svd"))
    return model_selection.cross_val_predict(model, x, x[:, 0] * 2 + y, cv=2)


def mix(x, y):
    model = mixture.GaussianMixture(2, init_params="random", random_state=0, tol=0.1)
    return model.fit(x).score_samples(x)


SKLEARN = [
    lambda x, y: preprocessing.StandardScaler().fit_transform(x),
    lambda x, y: preprocessing.PolynomialFeatures().fit_transform(x),
    lambda x, y: preprocessing.LabelEncoder().fit_transform(y * 3),
    lambda x, y: decomposition.PCA(2, svd_solver="full").fit_transform(x),
    lambda x, y: discriminant_analysis.LinearDiscriminantAnalysis().fit(x, y).predict_proba(x),
    lambda x, y: linear_model.LogisticRegression(tol=1e-9).fit(x, y).predict_proba(x),
    lambda x, y: naive_bayes.GaussianNB().fit(x, y).predict(x),
    lambda x, y: metrics.pairwise.rbf_kernel(x),
    lambda x, y: metrics.confusion_matrix(y, y[::-1]),
    lambda x, y: metrics.r2_score(x, x[::-1], multioutput="raw_values"),
    lambda x, y: model_selection.train_test_split(x, random_state=0)[1],
    cross_validate,
    mix,
]


def main(name):
    importlib.import_module("clpy")
    xp = importlib.import_module(name)
    sklearn.set_config(array_api_dispatch=True)
    x, y = np.random.default_rng(0).normal(size=(40, 4)), np.arange(40) % 3
    for case in SCIPY + SKLEARN:
        ours, where = case(xp.asarray(x), xp.asarray(y)), f"line {case.__code__.co_firstlineno}"
        np.testing.assert_allclose(ours.get(), case(x, y), 1e-5, 1e-7, err_msg=where)
    assert ("cupy" in sys.modules) == (name == "cupy")
    print(len(SCIPY + SKLEARN))


if __name__ == "__main__":
    main(sys.argv[1])
