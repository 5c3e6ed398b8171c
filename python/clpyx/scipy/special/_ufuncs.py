"""The special functions that are rows of the table of operations."""

from clpy import ufunc as _ufunc


def _row(call: str, meaning: str) -> _ufunc:
    function = _ufunc("special_" + call.partition("(")[0])
    function.__doc__ = f"{call}\n\n{meaning}."
    return function


# Error function and normal distribution
erf = _row("erf(x)", "The error function")
erfc = _row("erfc(x)", "1 - erf(x)")
erfcx = _row("erfcx(x)", "exp(x**2) * erfc(x)")
erfinv = _row("erfinv(y)", "The inverse of erf")
erfcinv = _row("erfcinv(y)", "The inverse of erfc")
ndtr = _row("ndtr(x)", "The standard normal distribution function")
log_ndtr = _row("log_ndtr(x)", "The logarithm of ndtr")
ndtri = _row("ndtri(p)", "The inverse of ndtr")

# Bessel functions
j0 = _row("j0(x)", "Bessel's function of the first kind, of order 0")
j1 = _row("j1(x)", "Bessel's function of the first kind, of order 1")
y0 = _row("y0(x)", "Bessel's function of the second kind, of order 0")
y1 = _row("y1(x)", "Bessel's function of the second kind, of order 1")
yn = _row("yn(n, x)", "Bessel's function of the second kind, of whole order")
i0 = _row("i0(x)", "The modified Bessel function I of order 0")
i1 = _row("i1(x)", "The modified Bessel function I of order 1")
i0e = _row("i0e(x)", "exp(-abs(x)) * i0(x)")
i1e = _row("i1e(x)", "exp(-abs(x)) * i1(x)")
k0 = _row("k0(x)", "The modified Bessel function K of order 0")
k1 = _row("k1(x)", "The modified Bessel function K of order 1")
k0e = _row("k0e(x)", "exp(x) * k0(x)")
k1e = _row("k1e(x)", "exp(x) * k1(x)")
wright_bessel = _row("wright_bessel(a, b, x)", "The sum of x**k / (k! gamma(a k + b))")

# Gamma function and its relatives
gamma = _row("gamma(z)", "The gamma function")
rgamma = _row("rgamma(z)", "1 / gamma(z)")
gammaln = _row("gammaln(x)", "log(abs(gamma(x)))")
gammasgn = _row("gammasgn(x)", "The sign of gamma(x)")
loggamma = _row("loggamma(z)", "The principal branch of log(gamma(z))")
digamma = _row("digamma(z)", "The derivative of loggamma")
psi = digamma
poch = _row("poch(x, m)", "gamma(x + m) / gamma(x)")
beta = _row("beta(a, b)", "gamma(a) * gamma(b) / gamma(a + b)")
betaln = _row("betaln(a, b)", "log(abs(beta(a, b)))")
binom = _row("binom(n, k)", "The binomial coefficient of real numbers")
zeta = _row("zeta(s, q)", "Hurwitz's zeta function")
zetac = _row("zetac(s)", "Riemann's zeta function, less 1")
gammainc = _row("gammainc(a, x)", "The regularised lower incomplete gamma function")
gammaincc = _row("gammaincc(a, x)", "1 - gammainc(a, x)")
gammaincinv = _row("gammaincinv(a, p)", "The x at which gammainc is p")
gammainccinv = _row("gammainccinv(a, q)", "The x at which gammaincc is q")
betainc = _row("betainc(a, b, x)", "The regularised incomplete beta function")
betaincinv = _row("betaincinv(a, b, p)", "The x at which betainc is p")

# Distributions
bdtr = _row("bdtr(k, n, p)", "The chance of at most k successes in n trials")
bdtrc = _row("bdtrc(k, n, p)", "1 - bdtr(k, n, p)")
bdtri = _row("bdtri(k, n, y)", "The p at which bdtr is y")
nbdtr = _row("nbdtr(k, n, p)", "The chance of at most k failures before n successes")
nbdtrc = _row("nbdtrc(k, n, p)", "1 - nbdtr(k, n, p)")
nbdtri = _row("nbdtri(k, n, y)", "The p at which nbdtr is y")
pdtr = _row("pdtr(k, mean)", "The Poisson distribution function")
pdtrc = _row("pdtrc(k, mean)", "1 - pdtr(k, mean)")
pdtri = _row("pdtri(k, y)", "The mean at which pdtr is y")
chdtr = _row("chdtr(v, x)", "The chi-squared distribution function")
chdtrc = _row("chdtrc(v, x)", "1 - chdtr(v, x)")
chdtri = _row("chdtri(v, q)", "The x at which chdtrc is q")
fdtr = _row("fdtr(dfn, dfd, x)", "The F distribution function")
fdtrc = _row("fdtrc(dfn, dfd, x)", "1 - fdtr(dfn, dfd, x)")
fdtri = _row("fdtri(dfn, dfd, p)", "The x at which fdtr is p")
gdtr = _row("gdtr(rate, shape, x)", "The gamma distribution function")
gdtrc = _row("gdtrc(rate, shape, x)", "1 - gdtr(rate, shape, x)")

# Transforms and losses
expit = _row("expit(x)", "1 / (1 + exp(-x))")
log_expit = _row("log_expit(x)", "The logarithm of expit")
logit = _row("logit(p)", "The inverse of expit")
boxcox = _row("boxcox(x, power)", "(x**power - 1) / power")
boxcox1p = _row("boxcox1p(x, power)", "boxcox(1 + x, power)")
inv_boxcox = _row("inv_boxcox(y, power)", "The inverse of boxcox")
inv_boxcox1p = _row("inv_boxcox1p(y, power)", "The inverse of boxcox1p")
entr = _row("entr(x)", "-x * log(x)")
rel_entr = _row("rel_entr(x, y)", "x * log(x / y)")
kl_div = _row("kl_div(x, y)", "x * log(x / y) - x + y")
huber = _row("huber(delta, r)", "Huber's loss: quadratic up to delta, and then linear")
pseudo_huber = _row("pseudo_huber(delta, r)", "delta * (hypot(delta, r) - delta)")

# Integrals
exp1 = _row("exp1(x)", "The exponential integral E1")
expi = _row("expi(x)", "The exponential integral Ei")
expn = _row("expn(n, x)", "The exponential integral of whole order n")
sici = _row("sici(z)", "The sine and cosine integrals")
shichi = _row("shichi(z)", "The hyperbolic sine and cosine integrals")
ellipk = _row("ellipk(m)", "The complete elliptic integral of the first kind")
ellipkm1 = _row("ellipkm1(p)", "ellipk(1 - p)")
ellipkinc = _row("ellipkinc(phi, m)", "The elliptic integral of the first kind")
ellipeinc = _row("ellipeinc(phi, m)", "The elliptic integral of the second kind")
ellipj = _row("ellipj(u, m)", "Jacobi's sn, cn, dn and amplitude")
lpmv = _row("lpmv(m, v, x)", "The associated Legendre function of whole order m")

# Elementary functions
cbrt = _row("cbrt(x)", "The cube root")
exp2 = _row("exp2(x)", "2**x")
exp10 = _row("exp10(x)", "10**x")
expm1 = _row("expm1(z)", "exp(z) - 1")
exprel = _row("exprel(x)", "(exp(x) - 1) / x")
log1p = _row("log1p(z)", "log(1 + z)")
cosm1 = _row("cosm1(x)", "cos(x) - 1")
xlogy = _row("xlogy(x, y)", "x * log(y), or 0 where x is 0")
xlog1py = _row("xlog1py(x, y)", "x * log1p(y), or 0 where x is 0")
radian = _row("radian(d, m, s)", "Degrees, minutes and seconds in radians")
sindg = _row("sindg(x)", "The sine of degrees")
cosdg = _row("cosdg(x)", "The cosine of degrees")
tandg = _row("tandg(x)", "The tangent of degrees")
cotdg = _row("cotdg(x)", "The cotangent of degrees")
