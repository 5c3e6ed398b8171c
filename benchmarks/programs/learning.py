"""Neural-network layers, optimisers and clustering."""

from types import ModuleType

from ..program import Array, program, tables, vectors


@program(tables(1, 1024, "f"), tolerance=1e-4)
def softmax(xp: ModuleType, logits: Array) -> Array:
    e = xp.exp(logits - logits.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


@program(tables(1, 768, "f"), tolerance=1e-4)
def layer_norm(xp: ModuleType, x: Array) -> Array:
    mean, variance = x.mean(axis=-1, keepdims=True), x.var(axis=-1, keepdims=True)
    return (x - mean) / xp.sqrt(variance + 1e-5) * x[0] + x[1]


@program(tables(1, 40))
def standardise(xp: ModuleType, table: Array) -> Array:
    return (table - table.mean(axis=0)) / table.std(axis=0)


@program(vectors(2, -1, 1, "f", share=4), tolerance=1e-4)
def adam(xp: ModuleType, weights: Array, target: Array) -> Array:
    weights, m, v = weights.copy(), xp.zeros_like(weights), xp.zeros_like(weights)
    for step in range(1, 11):
        gradient = 2 * (weights - target)
        m = 0.9 * m + 0.1 * gradient
        v = 0.999 * v + 0.001 * gradient**2
        weights -= 0.01 * (m / (1 - 0.9**step)) / (xp.sqrt(v / (1 - 0.999**step)) + 1e-3)
    return weights


@program(lambda random, size: (random.random((size // 48, 3)),))
def k_means(xp: ModuleType, points: Array) -> Array:
    centres = points[:16].copy()
    for _ in range(3):
        distances = ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2)
        members = distances.argmin(axis=1)[:, None] == xp.arange(16)
        centres = (members[:, :, None] * points[:, None, :]).sum(axis=0) / members.sum(axis=0)[
            :, None
        ]
    return centres


@program(tables(1, 64, "f"), tolerance=1e-3)
def perceptron(xp: ModuleType, x: Array) -> Array:
    w1, w2, target = (x[:64] - 0.5) / 8, (x[64:128, :8] - 0.5) / 8, x[:, :8]
    for _ in range(2):
        hidden = xp.maximum(x @ w1, 0)
        error = (1 / (1 + xp.exp(-(hidden @ w2))) - target) / len(x)
        w1, w2 = w1 - x.T @ (error @ w2.T * (hidden > 0)), w2 - hidden.T @ error
    return w1


@program(tables(1, 20))
def logistic_regression(xp: ModuleType, x: Array) -> Array:
    labels, weights = x[:, 0] > x[:, 1], xp.zeros(20)
    for _ in range(5):
        probability = 1 / (1 + xp.exp(-(x @ weights)))
        weights -= 0.5 * (x.T @ (probability - labels)) / len(x)
    return weights
