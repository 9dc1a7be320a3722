//! A small pseudo-random generator: Steele, Lea and Flood's SplitMix64. It is no use for cryptography.

use std::hash::{BuildHasher, RandomState};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// A stream of pseudo-random numbers. The default one differs from run to run.
#[derive(Clone, Debug)]
pub struct Random {
    state: u64,
}

impl Default for Random {
    fn default() -> Self {
        Random::new(RandomState::new().hash_one(()))
    }
}

impl Random {
    /// The stream that `seed` determines.
    pub fn new(seed: u64) -> Self {
        Random { state: seed }
    }

    /// Restarts as the stream that `seed` determines.
    pub fn seed(&mut self, seed: u64) {
        self.state = seed;
    }

    /// The seed that would continue the stream from here.
    pub fn state(&self) -> u64 {
        self.state
    }

    /// The next 64 bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A uniform choice from `0..bound`, or 0 if that is empty.
    pub fn below(&mut self, bound: u64) -> u64 {
        // Lemire's method: scale by multiplying, and reject the few draws that would favour some results.
        loop {
            let scaled = u128::from(self.next_u64()) * u128::from(bound);
            let fraction = scaled as u64;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (scaled >> 64) as u64;
            }
        }
    }

    /// A uniform choice from `0..bound`, which is not empty.
    pub(crate) fn below_big(&mut self, bound: &UBig) -> UBig {
        let bits = bound.bit_len();
        loop {
            let bytes: Vec<u8> = (0..bits.div_ceil(64)).flat_map(|_| self.next_u64().to_le_bytes()).collect();
            let mut draw = UBig::from_le_bytes(&bytes);
            draw.clear_high_bits(bits);
            if draw < *bound {
                return draw;
            }
        }
    }

    /// A uniform choice strictly between 0 and 1.
    pub fn float(&mut self) -> f64 {
        ((self.next_u64() >> 12) as f64 + 0.5) * f64::EPSILON
    }
}
