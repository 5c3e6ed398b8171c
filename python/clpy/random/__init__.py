"""Random numbers from a counter-based generator. Draws fuse with the work that uses them."""

from ._legacy import RandomState as RandomState
from ._legacy import get_random_state as get_random_state
from ._legacy import on_shared_state as _shared
from ._legacy import reset_states as reset_states
from ._legacy import set_random_state as set_random_state
from ._modern import XORWOW as XORWOW
from ._modern import BitGenerator as BitGenerator
from ._modern import Generator as Generator
from ._modern import MRG32k3a as MRG32k3a
from ._modern import Philox4x3210 as Philox4x3210
from ._modern import default_rng as default_rng

beta = _shared(RandomState.beta)
binomial = _shared(RandomState.binomial)
bytes = _shared(RandomState.bytes)
chisquare = _shared(RandomState.chisquare)
choice = _shared(RandomState.choice)
dirichlet = _shared(RandomState.dirichlet)
exponential = _shared(RandomState.exponential)
f = _shared(RandomState.f)
gamma = _shared(RandomState.gamma)
geometric = _shared(RandomState.geometric)
gumbel = _shared(RandomState.gumbel)
hypergeometric = _shared(RandomState.hypergeometric)
laplace = _shared(RandomState.laplace)
logistic = _shared(RandomState.logistic)
lognormal = _shared(RandomState.lognormal)
logseries = _shared(RandomState.logseries)
multinomial = _shared(RandomState.multinomial)
multivariate_normal = _shared(RandomState.multivariate_normal)
negative_binomial = _shared(RandomState.negative_binomial)
noncentral_chisquare = _shared(RandomState.noncentral_chisquare)
noncentral_f = _shared(RandomState.noncentral_f)
normal = _shared(RandomState.normal)
pareto = _shared(RandomState.pareto)
permutation = _shared(RandomState.permutation)
poisson = _shared(RandomState.poisson)
power = _shared(RandomState.power)
rand = _shared(RandomState.rand)
randint = _shared(RandomState.randint)
randn = _shared(RandomState.randn)
random_integers = _shared(RandomState.random_integers)
rayleigh = _shared(RandomState.rayleigh)
seed = _shared(RandomState.seed)
shuffle = _shared(RandomState.shuffle)
standard_cauchy = _shared(RandomState.standard_cauchy)
standard_exponential = _shared(RandomState.standard_exponential)
standard_gamma = _shared(RandomState.standard_gamma)
standard_normal = _shared(RandomState.standard_normal)
standard_t = _shared(RandomState.standard_t)
triangular = _shared(RandomState.triangular)
uniform = _shared(RandomState.uniform)
vonmises = _shared(RandomState.vonmises)
wald = _shared(RandomState.wald)
weibull = _shared(RandomState.weibull)
zipf = _shared(RandomState.zipf)
random = random_sample = ranf = sample = _shared(RandomState.random_sample)
