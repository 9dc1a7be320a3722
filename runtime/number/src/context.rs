//! What evaluation depends on besides its operands.

use crate::{Error, Flags, Random};

/// The settings and state under which functions are applied.
#[derive(Clone, Debug)]
pub struct Context {
    /// Follow the standard where SWI-Prolog departs from it: `/` and `**` always give floats, `floor/1` and its
    /// relatives refuse integers, and `round/1` takes halves upwards.
    pub iso: bool,
    /// The flags for floats and rational numbers.
    pub flags: Flags,
    /// The size of the largest integer that a product, power or shift may make.
    pub max_bytes: usize,
    /// About how many multiplications of words one function may take. Some are quadratic, so this limits sizes too.
    pub max_work: usize,
    /// The source of `random/1` and `random_float`.
    pub random: Random,
    /// Set by each function whose value differs from one time to the next.
    pub has_varied: bool,
    /// Set by those among them that read a clock.
    pub has_read_clock: bool,
    /// Whether the program has chosen or seen the state of `random`, and so may rely on which numbers come.
    pub is_repeatable: bool,
}

impl Default for Context {
    fn default() -> Self {
        Context {
            iso: false,
            flags: Flags::default(),
            max_bytes: 1 << 27,
            max_work: usize::MAX,
            random: Random::default(),
            has_varied: false,
            has_read_clock: false,
            is_repeatable: false,
        }
    }
}

impl Context {
    /// Refuses an integer of `bits` bits if it is too large. One that fits a machine word never is.
    pub fn admit(&self, bits: usize) -> Result<(), Error> {
        // The upper bound keeps counts of bits, including saturated ones, from overflowing later on.
        if bits / 8 > self.max_bytes.clamp(16, usize::MAX / 64) { Err(Error::Resource) } else { self.afford(1, bits) }
    }

    /// Refuses so many multiplications of integers of `bits` bits if they are too much work.
    pub(crate) fn afford(&self, count: usize, bits: usize) -> Result<(), Error> {
        let work = (bits / 64).saturating_pow(2).saturating_mul(count);
        if work > self.max_work { Err(Error::Work) } else { Ok(()) }
    }
}
