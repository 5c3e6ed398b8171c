"""The public ufuncs. Each is a row of the core's table of operations."""

from ._described import described as _row

absolute = _row("absolute(x)", "The magnitude, which is real for complex numbers too")
add = _row("add(x, y)", "x + y")
arccos = _row("arccos(x)", "The inverse cosine, in radians")
arccosh = _row("arccosh(x)", "The inverse hyperbolic cosine")
arcsin = _row("arcsin(x)", "The inverse sine, in radians")
arcsinh = _row("arcsinh(x)", "The inverse hyperbolic sine")
arctan = _row("arctan(x)", "The inverse tangent, in radians")
arctan2 = _row("arctan2(y, x)", "The angle of the point (x, y), from -pi to pi")
arctanh = _row("arctanh(x)", "The inverse hyperbolic tangent")
bitwise_and = _row("bitwise_and(x, y)", "x & y")
bitwise_count = _row("bitwise_count(x)", "How many bits of abs(x) are set")
bitwise_or = _row("bitwise_or(x, y)", "x | y")
bitwise_xor = _row("bitwise_xor(x, y)", "x ^ y")
cbrt = _row("cbrt(x)", "The cube root")
ceil = _row("ceil(x)", "The least whole number that is not below x")
conjugate = _row("conjugate(x)", "x with its imaginary part negated")
copysign = _row("copysign(x, y)", "The magnitude of x with the sign of y")
cos = _row("cos(x)", "The cosine of radians")
cosh = _row("cosh(x)", "The hyperbolic cosine")
deg2rad = _row("deg2rad(x)", "Degrees in radians")
divmod = _row("divmod(x, y)", "The pair x // y and x % y")
equal = _row("equal(x, y)", "x == y")
exp = _row("exp(x)", "e**x")
exp2 = _row("exp2(x)", "2**x")
expm1 = _row("expm1(x)", "exp(x) - 1, accurate near zero")
fabs = _row("fabs(x)", "The magnitude of a real number, as a float")
fix = _row("fix(x)", "x rounded towards zero")
float_power = _row("float_power(x, y)", "x**y in double precision")
floor = _row("floor(x)", "The greatest whole number that is not above x")
floor_divide = _row("floor_divide(x, y)", "x // y")
fmax = _row("fmax(x, y)", "The greater of the two, passing over a NaN")
fmin = _row("fmin(x, y)", "The lesser of the two, passing over a NaN")
fmod = _row("fmod(x, y)", "The remainder that has the sign of x, as in C")
frexp = _row("frexp(x)", "The fraction m and the integer e of x = m * 2**e")
gcd = _row("gcd(x, y)", "The greatest common divisor")
greater = _row("greater(x, y)", "x > y")
greater_equal = _row("greater_equal(x, y)", "x >= y")
heaviside = _row("heaviside(x, y)", "0 where x is negative, y where it is zero, and 1 above")
hypot = _row("hypot(x, y)", "sqrt(x**2 + y**2), without overflow on the way")
i0 = _row("i0(x)", "The modified Bessel function I of order 0")
invert = _row("invert(x)", "~x")
isfinite = _row("isfinite(x)", "Whether x is neither infinite nor NaN")
isinf = _row("isinf(x)", "Whether x is infinite")
isnan = _row("isnan(x)", "Whether x is NaN")
lcm = _row("lcm(x, y)", "The least common multiple")
ldexp = _row("ldexp(x, n)", "x * 2**n for an integer n")
left_shift = _row("left_shift(x, n)", "x << n")
less = _row("less(x, y)", "x < y")
less_equal = _row("less_equal(x, y)", "x <= y")
log = _row("log(x)", "The natural logarithm")
log10 = _row("log10(x)", "The logarithm to base 10")
log1p = _row("log1p(x)", "log(1 + x), accurate near zero")
log2 = _row("log2(x)", "The logarithm to base 2")
logaddexp = _row("logaddexp(x, y)", "log(exp(x) + exp(y)), without overflow")
logaddexp2 = _row("logaddexp2(x, y)", "log2(2**x + 2**y), without overflow")
logical_and = _row("logical_and(x, y)", "Whether both are true")
logical_not = _row("logical_not(x)", "Whether x is false")
logical_or = _row("logical_or(x, y)", "Whether either is true")
logical_xor = _row("logical_xor(x, y)", "Whether exactly one is true")
maximum = _row("maximum(x, y)", "The greater of the two, or NaN if either is")
minimum = _row("minimum(x, y)", "The lesser of the two, or NaN if either is")
modf = _row("modf(x)", "The fractional and the whole part, each with the sign of x")
multiply = _row("multiply(x, y)", "x * y")
negative = _row("negative(x)", "-x")
nextafter = _row("nextafter(x, y)", "The float next to x on the side of y")
not_equal = _row("not_equal(x, y)", "x != y")
positive = _row("positive(x)", "+x")
power = _row("power(x, y)", "x**y")
rad2deg = _row("rad2deg(x)", "Radians in degrees")
reciprocal = _row("reciprocal(x)", "1 / x, in the dtype of x")
remainder = _row("remainder(x, y)", "x % y, which has the sign of y")
right_shift = _row("right_shift(x, n)", "x >> n")
rint = _row("rint(x)", "The nearest whole number. A tie goes to the even one")
sign = _row("sign(x)", "x / abs(x), or 0 where x is 0")
signbit = _row("signbit(x)", "Whether the sign bit is set, as it is in -0.0")
sin = _row("sin(x)", "The sine of radians")
sinc = _row("sinc(x)", "sin(pi x) / (pi x), or 1 where x is 0")
sinh = _row("sinh(x)", "The hyperbolic sine")
sqrt = _row("sqrt(x)", "The principal square root")
square = _row("square(x)", "x * x")
subtract = _row("subtract(x, y)", "x - y")
tan = _row("tan(x)", "The tangent of radians")
tanh = _row("tanh(x)", "The hyperbolic tangent")
true_divide = _row("true_divide(x, y)", "x / y")
trunc = _row("trunc(x)", "x rounded towards zero")

abs = absolute
acos = arccos
acosh = arccosh
asin = arcsin
asinh = arcsinh
atan = arctan
atan2 = arctan2
atanh = arctanh
bitwise_invert = invert
bitwise_left_shift = left_shift
bitwise_not = invert
bitwise_right_shift = right_shift
conj = conjugate
degrees = rad2deg
divide = true_divide
mod = remainder
pow = power
radians = deg2rad
