//! The functions of `scipy.special`. Those that a straight line can say are expressions, and the
//! others call the library that ultima shares.

mod calls;
mod elementary;

use std::sync::LazyLock;

use crate::DType;
use crate::ops::{Row, Ufunc};
use Precision::{Doubled, Own};
pub(super) use calls::{Precision, call};

pub(super) static ELEMENTARY_ROWS: &[(&str, &LazyLock<Ufunc>)] = elementary::ROWS;

const FLOATS: &[DType] = &[DType::Float32, DType::Float64];

/// Loops that call the library's `function`.
fn calling<const N: usize>(row: Row<N>, function: &'static str, precision: Precision) -> Row<N> {
    row.each(|dtype| FLOATS.contains(&dtype), move |dtype, x| call(function, precision, dtype, &x))
}

/// A row of `count` inputs, named as the function it calls. Small integers and float16 give
/// float32, unless the row is `wide`. `counts` is a first loop, for inputs that are integers.
macro_rules! shared {
    ($name:ident / $count:literal, $precision:ident $(, $more:ident)*) => {{
        let signature = &"TTT->T"[3 - $count..];
        let row = Row::<$count>::new(concat!("special_", stringify!($name)), signature);
        $(let row = $more(row, stringify!($name));)*
        calling(row.signature(signature), stringify!($name), $precision)
    }};
}

fn wide<const N: usize>(row: Row<N>, _: &str) -> Row<N> {
    row.narrow_as_float64()
}

fn counts<const N: usize>(row: Row<N>, function: &'static str) -> Row<N> {
    in_float64(row.signature(&"qqd->d"[3 - N..]), function)
}

/// One loop, which makes all inputs float64.
fn in_float64<const N: usize>(row: Row<N>, function: &'static str) -> Row<N> {
    row.each(|dtype| dtype == DType::Float64, move |dtype, x| call(function, Own, dtype, &x))
}

fn with_complex(row: Row<1>, function: &'static str) -> Row<1> {
    row.each(DType::is_complex, move |dtype, z| call(function, Doubled, dtype, &z))
}

fn integrals(name: &'static str, real: &'static str, complex: &'static str) -> Row<1> {
    with_complex(calling(Row::new(name, "T->TT"), real, Doubled), complex)
}

table! {
    SPECIAL_ERFCX = shared!(erfcx / 1, Own, wide);
    SPECIAL_ERFINV = shared!(erfinv / 1, Own);
    SPECIAL_ERFCINV = shared!(erfcinv / 1, Own);
    SPECIAL_NDTR = shared!(ndtr / 1, Own, wide);
    SPECIAL_LOG_NDTR = shared!(log_ndtr / 1, Own, wide);
    SPECIAL_NDTRI = shared!(ndtri / 1, Own);

    SPECIAL_J0 = shared!(j0 / 1, Own, wide);
    SPECIAL_J1 = shared!(j1 / 1, Own, wide);
    SPECIAL_Y0 = shared!(y0 / 1, Own, wide);
    SPECIAL_Y1 = shared!(y1 / 1, Own, wide);
    SPECIAL_I0 = shared!(i0 / 1, Own, wide);
    SPECIAL_I1 = shared!(i1 / 1, Own, wide);
    SPECIAL_I0E = shared!(i0e / 1, Own, wide);
    SPECIAL_I1E = shared!(i1e / 1, Own, wide);
    SPECIAL_K0 = shared!(k0 / 1, Own, wide);
    SPECIAL_K1 = shared!(k1 / 1, Own, wide);
    SPECIAL_K0E = shared!(k0e / 1, Own, wide);
    SPECIAL_K1E = shared!(k1e / 1, Own, wide);
    SPECIAL_YN = shared!(yn / 2, Doubled, counts);
    SPECIAL_SPHERICAL_YN = counts(Row::<2>::new("special_spherical_yn", ""), "spherical_yn");
    SPECIAL_SPHERICAL_YN_DERIVATIVE =
        counts(Row::<2>::new("special_spherical_yn_derivative", ""), "spherical_yn_derivative");
    SPECIAL_WRIGHT_BESSEL = shared!(wright_bessel / 3, Doubled);

    SPECIAL_GAMMA = with_complex(shared!(gamma / 1, Doubled, wide), "complex_gamma");
    SPECIAL_RGAMMA = with_complex(shared!(rgamma / 1, Doubled, wide), "complex_rgamma");
    SPECIAL_GAMMALN = shared!(gammaln / 1, Own, wide);
    SPECIAL_LOGGAMMA = with_complex(shared!(loggamma / 1, Own, wide), "complex_loggamma");
    SPECIAL_DIGAMMA = with_complex(shared!(digamma / 1, Doubled, wide), "complex_digamma");
    SPECIAL_POCH = shared!(poch / 2, Doubled);
    SPECIAL_BETA = shared!(beta / 2, Doubled, wide);
    SPECIAL_BETALN = shared!(betaln / 2, Doubled, wide);
    SPECIAL_BINOM = shared!(binom / 2, Doubled);
    SPECIAL_ZETA = shared!(zeta / 2, Doubled);
    SPECIAL_ZETAC = shared!(zetac / 1, Doubled, wide);

    SPECIAL_GAMMAINC = shared!(gammainc / 2, Doubled);
    SPECIAL_GAMMAINCC = shared!(gammaincc / 2, Doubled);
    SPECIAL_GAMMAINCINV = shared!(gammaincinv / 2, Doubled);
    SPECIAL_GAMMAINCCINV = shared!(gammainccinv / 2, Doubled);
    SPECIAL_BETAINC = shared!(betainc / 3, Doubled);
    SPECIAL_BETAINCINV = shared!(betaincinv / 3, Doubled);
    SPECIAL_BDTR = shared!(bdtr / 3, Doubled);
    SPECIAL_BDTRC = shared!(bdtrc / 3, Doubled);
    SPECIAL_BDTRI = shared!(bdtri / 3, Doubled);
    SPECIAL_CHDTR = shared!(chdtr / 2, Doubled);
    SPECIAL_CHDTRC = shared!(chdtrc / 2, Doubled);
    SPECIAL_CHDTRI = shared!(chdtri / 2, Doubled);
    SPECIAL_FDTR = shared!(fdtr / 3, Doubled);
    SPECIAL_FDTRC = shared!(fdtrc / 3, Doubled);
    SPECIAL_FDTRI = shared!(fdtri / 3, Doubled);
    SPECIAL_GDTR = shared!(gdtr / 3, Doubled);
    SPECIAL_GDTRC = shared!(gdtrc / 3, Doubled);
    SPECIAL_NBDTR = shared!(nbdtr / 3, Doubled, counts);
    SPECIAL_NBDTRC = shared!(nbdtrc / 3, Doubled, counts);
    SPECIAL_NBDTRI = shared!(nbdtri / 3, Doubled, counts);
    SPECIAL_PDTR = shared!(pdtr / 2, Doubled);
    SPECIAL_PDTRC = shared!(pdtrc / 2, Doubled);
    SPECIAL_PDTRI = shared!(pdtri / 2, Doubled, counts);

    SPECIAL_EXP1 = shared!(exp1 / 1, Doubled);
    SPECIAL_EXPI = shared!(expi / 1, Doubled);
    SPECIAL_EXPN = shared!(expn / 2, Doubled);
    SPECIAL_SICI = integrals("special_sici", "sici", "complex_sici");
    SPECIAL_SHICHI = integrals("special_shichi", "shichi", "complex_shichi");
    /// Takes the branch and the tolerance too.
    SPECIAL_LAMBERTW = in_float64(Row::<3>::new("special_lambertw", "Dqd->D"), "lambertw");

    SPECIAL_ELLIPK = shared!(ellipk / 1, Doubled);
    SPECIAL_ELLIPKM1 = shared!(ellipkm1 / 1, Doubled);
    SPECIAL_ELLIPKINC = shared!(ellipkinc / 2, Doubled);
    SPECIAL_ELLIPEINC = shared!(ellipeinc / 2, Doubled);
    SPECIAL_ELLIPJ = calling(Row::<2>::new("special_ellipj", "TT->TTTT"), "ellipj", Doubled);

    SPECIAL_LPMV = shared!(lpmv / 3, Doubled);
    SPECIAL_SPH_HARM_Y = Row::<4>::new("special_sph_harm_y", "qqRR->T")
        .each(DType::is_complex, |dtype, x| call("sph_harm_y", Doubled, dtype, &x));
}
