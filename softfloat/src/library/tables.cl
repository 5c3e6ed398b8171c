// Coefficients in units of 2^-62, the highest power first. Each table is the polynomial that
// equals its function at the Chebyshev points of its interval, and is within 2^-60 of it.

// (2^t - 1) / t, from 0 to 1.
constant long f64_EXP2[] = {
    0x9bde5e2, 0x72c35281, 0x79ec090d5, 0x6d3e209855,
    0x58b07ab5c5f, 0x3ff97c843865, 0x2861226c8c79c, 0x15d87fe764503a,
    0x9d955b7dd66966, 0x38d611ae093e18e, 0xf5fdeffc162c879, 0x2c5c85fdf473de6a,
};

// atanh(s) / (s log 2), in s^2 up to 0.0295.
constant long f64_LOG2[] = {
    0x61fcb48f97751a6, 0x61dc49ccd914ec1, 0x71a8ae15623cd85, 0x864d2c9867ad104,
    0xa4258a24d7d085b, 0xd30bb1538317cec, 0x12776c50ef9fdb2a, 0x1ec709dc3a03fc5c,
    0x5c551d94ae0bf85e,
};

// 4 (atanh(s) / s - 1) / s^2, in s^2 up to 0.0295.
constant long f64_ATANH[] = {
    0xf368264f1e1070f, 0xef5da2190aaf0a8, 0x1111d3bc7f927998, 0x13b137abacbd154d,
    0x1745d17d4e023dcc, 0x1c71c71c649d2910, 0x249249249252d776, 0x3333333333333073,
    0x5555555555555555,
};

// sin(r pi / 2) / r, in -r^2, for r up to a half.
constant long f64_SINE[] = {
    0xb62dc3af, 0x3d1dda25dc, 0xf183a5a7f98, 0x2a0f0690b97b0,
    0x4cb4b3398ab089, 0x519af19dd6ab648, 0x295779cc4b7ca577, 0x6487ed5110b4611a,
};

// cos(r pi / 2), likewise.
constant long f64_COSINE[] = {
    0x6c992e855, 0x1f9cc41140c, 0x69b47b1e41b0, 0xf0fa8341aaf0a,
    0x155d3c7e3c90f7e, 0x103c1f081b5aac33, 0x4ef4f326f9177922, 0x4000000000000000,
};

// atan(t) / t, in t^2 up to 0.1716.
constant long f64_ARCTANGENT[] = {
    0xf7968479943032, -0x222fd96296515e5, 0x2e12ecfdb18b992, -0x356ccfa6b69c4c6,
    0x3c2dc21ad4564ec, -0x44430e5ee0c0eb8, 0x4ec4da71d178a3f, -0x5d17451ffaef17d,
    0x71c71c6d5772881, -0x924924923834643, 0xccccccccccab203, -0x15555555555553b0,
    0x4000000000000000,
};

// erf(x) / x, in x^2 up to 0.25.
constant long f64_ERF[] = {
    -0x9cfda9274e, 0x6ddd910b7cc, -0x3e9773ee603c, 0x1f9a2a6635fe8,
    -0xe016d91ea089c, 0x5596f342a98d23, -0x1b82ce3127f7396, 0x738bc86810aca32,
    -0x1812746b0379e669, 0x48375d410a6db447,
};

// (1 + 2x) exp(x^2) erfc(x), in (x - 4) / (x + 4), for x from 0.5 to 28.
constant long f64_ERFC[] = {
    0x21d4b394c, -0xa5ccb0ae8, -0x13c14f1371, 0x6eddd5a23f,
    0x50f3e5e100, -0x36fef56e86f, 0x13ac1f84b8e, 0x17ef4c4deff1,
    -0x2f112e14e8f9, -0x6655367e00af, 0x277c0aa66da77, -0x343be89c071f9,
    -0xc6a54d8aeb4a0, 0x52719caa8745d4, -0x109623883ee2cc1, 0x260f3dbec3c6adf,
    -0x43ec1b7f93968b6, 0x5ffb8013853156b, -0x6776c8f0fa37e96, 0x45bb3bf3e94ad26,
    0xfbfaefb37ebb5f, -0x8ef8d68aa5146c5, 0x4ee9645ba7f5fb2c,
};

// (1 / gamma(1 + t) - 1) / t, from -0.5 to 0.5.
constant long f64_GAMMA[] = {
    0x57b049d4d, 0x54dc80cff, -0xdcd7868449, 0x4c1175b911d,
    -0x53eb2a4be11, -0x5473be79a110, 0x21914f153c35e, -0x386c9f99e63a5,
    -0x1317112cdf1782, 0x76467149c89772, -0x9da5794242155d, -0x2b35e2078666b04,
    0xaa891905a1fdf9e, -0x2b02bd1f44e0e03, -0x29f9e804d5f45b9e, 0x24f119f8df6c31ec,
};

// x times what Stirling's formula lacks of log gamma(x), in 1 / x^2, for x from 12.
constant long f64_STIRLING[] = {
    -0x1d5a2c8180fe46, 0xdc681e7fdda77, -0x9c098561b06ae, 0xd00d00b77c80f,
    -0x2d82d82d829c6c, 0x555555555555554,
};

// The bits of 2 / pi, with a word before the point.
constant ulong f64_TWO_OVER_PI[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};
