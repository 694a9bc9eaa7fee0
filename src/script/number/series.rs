//! Roots, logarithms and trigonometry, from power series in integers with 60 binary places.

use super::{Num, SCALE, quotient, signed};

/// A number with [`SHIFT`] binary places.
type Fine = i128;

const SHIFT: u32 = 60;
const ONE: Fine = 1 << SHIFT;
const PI: Fine = 3_622_009_729_038_561_421;
const LN_2: Fine = 799_144_290_325_165_979;
const LN_10: Fine = 2_654_699_869_899_991_814;

/// Turns in one step of a [`Num`] of radians, with 96 binary places.
const TURNS: u128 = 12_609_553_696_233_175_933;

/// `1 / n`.
const INVERSES: [i64; 42] = reciprocals(false);

/// `1 / n!`, until it vanishes.
const FACTORIALS: [i64; 20] = reciprocals(true);

const fn reciprocals<const N: usize>(factorial: bool) -> [i64; N] {
    let (mut table, mut n) = ([ONE as i64; N], 1);
    while n < N {
        table[n] = if factorial { table[n - 1] } else { ONE as i64 } / n as i64;
        n += 1;
    }
    table
}

/// The product of two numbers below 8.
fn product(a: Fine, b: Fine) -> Fine {
    (Fine::from(a as i64) * Fine::from(b as i64)) >> SHIFT
}

/// The sum of the odd powers of `x`, each times its coefficient, alternating if `sign` is -1.
fn odd_series(x: Fine, sign: Fine, coefficients: &[i64]) -> Fine {
    let square = sign * product(x, x);
    let terms = coefficients.as_chunks::<2>().0.iter().rev();
    product(x, terms.fold(0, |sum, &[_, odd]| Fine::from(odd) + product(sum, square)))
}

fn coarse(x: Fine) -> Option<Num> {
    let size = (x.unsigned_abs().checked_mul(SCALE as u128)? + ONE as u128 / 2) >> SHIFT;
    signed(size.try_into().ok()?, x < 0)
}

fn fine(x: Num) -> Fine {
    (Fine::from(x.0) << SHIFT) / Fine::from(SCALE)
}

/// The sine, `quarters` of a turn further on.
fn sine(radians: u64, quarters: u64) -> Fine {
    let phase = (((u128::from(radians) * TURNS) >> 32) as u64).wrapping_add(quarters << 62);
    let within = phase & ((1 << 62) - 1);
    let rising = if phase & (1 << 62) == 0 { within } else { (1 << 62) - within };
    let size = odd_series(product((rising >> 3).into(), PI), -1, &FACTORIALS[..16]);
    if phase >> 63 == 0 { size } else { -size }
}

/// The direction of an offset whose parts are below 2 to the 64th.
fn direction(y: i128, x: i128) -> Fine {
    let (short, long) = (x.abs().min(y.abs()), x.abs().max(y.abs()).max(1));
    // Past an eighth of a half turn the series is slow, so measure from the diagonal.
    let (start, above, below) =
        if 12 * short > 5 * long { (PI / 4, short - long, short + long) } else { (0, short, long) };
    let octant = start + odd_series((above << SHIFT) / below, -1, &INVERSES[..28]);
    let quadrant = if y.abs() > x.abs() { PI / 2 - octant } else { octant };
    let half = if x < 0 { PI - quadrant } else { quadrant };
    if y < 0 { -half } else { half }
}

/// The natural logarithm of so many steps of a [`Num`].
fn logarithm(steps: i128) -> Option<Fine> {
    let twos = steps.checked_ilog2()?;
    let rest = ((steps << (126 - twos)) >> (126 - SHIFT)) as Fine;
    let series = odd_series(((rest - ONE) << SHIFT) / (rest + ONE), 1, &INVERSES);
    Some(2 * series + Fine::from(twos) * LN_2 - Fine::from(super::PLACES) * LN_10)
}

fn exponential(x: Fine) -> Option<Fine> {
    let (twos, rest) = (x.div_euclid(LN_2), x.rem_euclid(LN_2));
    let sum = FACTORIALS.iter().rev().fold(0, |sum, &term| Fine::from(term) + product(sum, rest));
    match twos {
        ..0 => Some(sum >> (-twos).min(100)),
        0..40 => Some(sum << twos),
        _ => None,
    }
}

/// The square root, rounded.
fn root(square: u128) -> i128 {
    let floor = square.isqrt();
    (floor + u128::from(square - floor * floor > floor)) as i128
}

fn steps(steps: i128) -> Option<Num> {
    steps.try_into().ok().map(Num)
}

/// Each gives None where there is no answer, or none in range.
impl Num {
    /// Half a turn, in radians.
    pub const PI: Self = Self(3_141_592_654);
    /// The base of natural logarithms.
    pub const E: Self = Self(2_718_281_828);

    fn squared(self) -> i128 {
        i128::from(self.0).pow(2)
    }

    /// The square root.
    pub fn sqrt(self) -> Option<Self> {
        steps(root(u128::try_from(self.0).ok()? * SCALE as u128))
    }

    /// The length of an offset.
    pub fn hypot(self, other: Self) -> Option<Self> {
        steps(root(self.squared() as u128 + other.squared() as u128))
    }

    /// The sine of so many radians.
    pub fn sin(self) -> Option<Self> {
        coarse(sine(self.0.unsigned_abs(), 0) * Fine::from(self.0.signum()))
    }

    /// The cosine of so many radians.
    pub fn cos(self) -> Option<Self> {
        coarse(sine(self.0.unsigned_abs(), 1))
    }

    /// The tangent of so many radians.
    pub fn tan(self) -> Option<Self> {
        let size = self.0.unsigned_abs();
        quotient(sine(size, 0) * Fine::from(self.0.signum() * SCALE), sine(size, 1))
    }

    /// The direction, in radians, of an offset that has this as its `y`.
    pub fn atan2(self, x: Self) -> Option<Self> {
        coarse(direction(self.0.into(), x.0.into()))
    }

    /// The angle with this sine, and the angle with this cosine.
    pub fn asin_acos(self) -> Option<(Self, Self)> {
        let near = (self.0.unsigned_abs() <= SCALE as u64).then(|| fine(self))?;
        let far = root((ONE * ONE - near * near) as u128);
        Some((coarse(direction(near, far))?, coarse(direction(far, near))?))
    }

    /// `e` to this power.
    pub fn exp(self) -> Option<Self> {
        coarse(exponential(fine(self))?)
    }

    /// The natural logarithm.
    pub fn ln(self) -> Option<Self> {
        coarse(logarithm(self.0.into())?)
    }

    /// The logarithm in a base.
    pub fn log(self, base: Self) -> Option<Self> {
        let below = logarithm(base.0.into()).filter(|_| base != Self::ONE)?;
        quotient(logarithm(self.0.into())? * Fine::from(SCALE), below)
    }

    /// This to a power.
    pub fn pow(self, power: Self) -> Option<Self> {
        let whole = (power.0 % SCALE == 0).then_some(power.0 / SCALE);
        match whole {
            Some(whole @ 0..64) if self.0 % SCALE == 0 => {
                Self::whole((self.0 / SCALE).checked_pow(whole as u32)?)
            }
            Some(2) => self.times(self),
            None if self.0 < 0 => None,
            _ if self.0 == 0 => (power.0 > 0).then_some(self),
            _ => {
                let rate = logarithm(self.0.unsigned_abs().into())?;
                let scaled = rate.saturating_mul(power.0.into()) / Fine::from(SCALE);
                let size = exponential(scaled)?;
                coarse(if self.0 < 0 && whole? % 2 != 0 { -size } else { size })
            }
        }
    }

    /// The hyperbolic sine and cosine, doubled.
    fn hyperbola(self) -> Option<(Fine, Fine)> {
        let (up, down) = (exponential(fine(self))?, exponential(-fine(self))?);
        Some((up - down, up + down))
    }

    /// The hyperbolic sine.
    pub fn sinh(self) -> Option<Self> {
        coarse(self.hyperbola()?.0 / 2)
    }

    /// The hyperbolic cosine.
    pub fn cosh(self) -> Option<Self> {
        coarse(self.hyperbola()?.1 / 2)
    }

    /// The hyperbolic tangent.
    pub fn tanh(self) -> Option<Self> {
        let (sinh, cosh) = Self(self.0.clamp(-20 * SCALE, 20 * SCALE)).hyperbola()?;
        quotient(sinh * Fine::from(SCALE), cosh)
    }

    /// The inverse of `sinh`.
    pub fn asinh(self) -> Option<Self> {
        let far = root((self.squared() + Self::ONE.squared()) as u128);
        coarse(logarithm(i128::from(self.0).abs() + far)? * Fine::from(self.0.signum()))
    }

    /// The inverse of `cosh`.
    pub fn acosh(self) -> Option<Self> {
        let far = root((self.squared() - Self::ONE.squared()).try_into().ok()?);
        coarse(logarithm(i128::from(self.0) + far).filter(|_| self.0 > 0)?)
    }

    /// The inverse of `tanh`.
    pub fn atanh(self) -> Option<Self> {
        let (one, x) = (i128::from(SCALE), i128::from(self.0));
        coarse((logarithm(one + x)? - logarithm(one - x)?) / 2)
    }

    /// So many degrees, in radians.
    pub fn to_radians(self) -> Option<Self> {
        quotient(i128::from(self.0) * PI, 180 * ONE)
    }

    /// So many radians, in degrees. It takes [`Self::PI`] as exact, so right angles come out whole.
    pub fn to_degrees(self) -> Option<Self> {
        quotient(i128::from(self.0) * i128::from(180 * SCALE), Self::PI.0.into())
    }
}
