//! Scalar functions without calls or branches, so that loops over them vectorise. The standard library's do not.

use std::hint::black_box;

/// Compiles a block once for each SIMD level, and runs the best one. Whatever it calls must be `#[inline(always)]`.
macro_rules! vectorized {
    ($body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => $body)
    };
}
pub(crate) use vectorized;

/// Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
const ROUND: f32 = 12_582_912.0;

/// Relative error about 1e-6. It saturates at e^±80, where nothing downstream overflows.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let x = if x < -80.0 { -80.0 } else { x };
    let x = if x > 80.0 { 80.0 } else { x };
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let r = x - (shifted - ROUND) * std::f32::consts::LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// `height · tanh(height · x)`, as the minimax rational function of degrees 5 and 6, at half the cost of an exponential.
/// As `tanh` its error is under 5e-6 up to 5.7, where it levels off 3e-5 short of one.
#[derive(Clone, Copy)]
pub struct Squash {
    range: [f32; 2],
    scale: f32,
    above: [f32; 2],
    below: [f32; 3],
}

impl Squash {
    const fn new(height: f32) -> Self {
        let (above, below) =
            ([0.999_979_3, 0.115_065_23, 0.001_533_409_7], [0.448_330_34, 0.017_710_257, 5.759_576e-5]);
        // Each polynomial is divided by its last coefficient, which saves a multiplication.
        let square = height * height;
        let (top, bottom) = (above[2] * square * square, below[2] * square * square * square);
        Self {
            range: [-5.7 / height, 5.7 / height],
            scale: square * top / bottom,
            above: [above[0] / top, above[1] * square / top],
            below: [1.0 / bottom, below[0] * square / bottom, below[1] * square * square / bottom],
        }
    }

    /// Call it before a loop. Hidden from the compiler, the numbers are loaded once; V8 would build each constant
    /// vector afresh on every pass.
    #[inline(always)]
    pub fn tanh() -> impl Fn(f32) -> f32 + Copy {
        let squash = *black_box(&const { Self::new(1.0) });
        #[inline(always)]
        move |x| squash.at(x)
    }

    #[inline(always)]
    pub fn sigmoid() -> impl Fn(f32) -> f32 + Copy {
        let (squash, half) = *black_box(&const { (Self::new(0.5), 0.5) });
        #[inline(always)]
        move |x| half + squash.at(x)
    }

    #[inline(always)]
    fn at(&self, x: f32) -> f32 {
        let Self { range: [low, high], scale, above, below } = *self;
        let x = if x < low { low } else { x };
        let x = if x > high { high } else { x };
        let s = x * x;
        x * scale * (above[0] + s * (above[1] + s)) / (below[0] + s * (below[1] + s * (below[2] + s)))
    }
}

/// The nearest integer, for a value that has one in range.
#[inline(always)]
pub fn round(x: f32) -> i16 {
    (x + ROUND).to_bits() as i16
}

/// The largest magnitude, or NaN if there is one. Magnitudes order as their bits do, and integer maxima vectorise.
#[inline(always)]
pub fn peak(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().fold(0, |peak, value| value.abs().to_bits().max(peak)))
}

/// The standard normal distribution function, by Abramowitz and Stegun's formula 7.1.26 for erf.
#[inline(always)]
pub fn normal_cdf(x: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.327_591_1 * std::f32::consts::FRAC_1_SQRT_2 * x.abs());
    let series = t * (0.254_829_6 + t * (-0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
    0.5 + (0.5 - 0.5 * series * exp(-0.5 * x * x)).copysign(x)
}

/// Sums `term` over two slices in several lanes at once, which the compiler may not do to a plain float sum.
#[inline(always)]
pub fn sum_of(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    const LANES: usize = 16;
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] += term(a[lane], b[lane]);
        }
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f32>()
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_of(a, b, |a, b| a * b)
}

/// `sum += scale * values`.
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += scale * value;
    }
}

/// In several lanes at once, like [`sum_of`].
#[inline(always)]
pub fn highest(values: &[f32]) -> f32 {
    let higher = |top: f32, value: &f32| if *value > top { *value } else { top };
    let (chunks, rest) = values.as_chunks::<8>();
    let mut lanes = [f32::MIN; 8];
    for chunk in chunks {
        for lane in 0..8 {
            lanes[lane] = higher(lanes[lane], &chunk[lane]);
        }
    }
    lanes.iter().chain(rest).fold(f32::MIN, higher)
}

/// Replaces scores by the softmax of `scale * scores`.
#[inline(always)]
pub fn softmax(scores: &mut [f32], scale: f32) {
    let top = highest(scores);
    for score in scores.iter_mut() {
        *score = exp((*score - top) * scale);
    }
    let share = 1.0 / sum_of(scores, scores, |score, _| score);
    for score in scores {
        *score *= share;
    }
}
