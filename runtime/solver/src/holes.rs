//! The values missing from the inside of a domain that is too wide for one word.
//!
//! Holes are added and taken back in stack order, and lie strictly between the bounds that the domain had when the
//! first was made. Moving a bound does not touch them.

/// The widest domain whose holes are kept as bits.
const DENSE_SPAN: i64 = 1 << 12;

#[derive(Default)]
pub(crate) struct Holes {
    /// How many have been added and not taken back.
    count: usize,
    /// The value that bit 0 stands for.
    base: i64,
    /// A set bit for each missing value; empty if the domain is too wide for that.
    words: Vec<u64>,
    /// Otherwise the missing ranges, ascending. They may touch.
    ranges: Vec<(i64, i64)>,
}

impl Holes {
    /// Adds a range, none of which is missing yet, to the holes of a domain with these bounds.
    pub(crate) fn add(&mut self, low: i64, high: i64, (min, max): (i64, i64)) {
        if self.count == 0 {
            self.base = min;
            self.words.resize(if max - min < DENSE_SPAN { (max - min) as usize / 64 + 1 } else { 0 }, 0);
        }
        self.count += 1;
        if self.words.is_empty() {
            self.ranges.insert(self.reaching(low), (low, high));
        } else {
            self.flip(low, high);
        }
    }

    /// Takes back a range that was added, and says whether any hole is left.
    pub(crate) fn take_back(&mut self, low: i64, high: i64) -> bool {
        if self.words.is_empty() {
            self.ranges.remove(self.reaching(low));
        } else {
            self.flip(low, high);
        }
        self.count -= 1;
        self.count > 0
    }

    fn flip(&mut self, low: i64, high: i64) {
        for bit in (low - self.base) as usize..=(high - self.base) as usize {
            self.words[bit / 64] ^= 1 << (bit % 64);
        }
    }

    /// The position of the first range that ends at or after `value`.
    fn reaching(&self, value: i64) -> usize {
        self.ranges.partition_point(|&(_, high)| high < value)
    }

    /// The first bit from `value` up that differs from the bits of `skipped`.
    fn scan(&self, value: i64, skipped: u64) -> Option<i64> {
        let bit = (value - self.base) as usize;
        let (mut index, mut word) = (bit / 64, (self.words[bit / 64] ^ skipped) & u64::MAX << (bit % 64));
        while word == 0 {
            index += 1;
            word = self.words.get(index)? ^ skipped;
        }
        Some(self.base + index as i64 * 64 + i64::from(word.trailing_zeros()))
    }

    /// The least value from `value` up that is not missing.
    pub(crate) fn next_kept(&self, mut value: i64) -> i64 {
        if !self.words.is_empty() {
            return self.scan(value, u64::MAX).expect("the upper bound is not a hole");
        }
        for &(low, high) in &self.ranges[self.reaching(value)..] {
            if low > value {
                break;
            }
            value = high + 1;
        }
        value
    }

    /// The greatest value from `value` down that is not missing.
    pub(crate) fn previous_kept(&self, mut value: i64) -> i64 {
        if !self.words.is_empty() {
            let bit = (value - self.base) as usize;
            let (mut index, mut word) = (bit / 64, !self.words[bit / 64] & u64::MAX >> (63 - bit % 64));
            while word == 0 {
                index -= 1;
                word = !self.words[index];
            }
            return self.base + index as i64 * 64 + i64::from(word.ilog2());
        }
        for &(low, high) in self.ranges[..self.ranges.partition_point(|&(low, _)| low <= value)].iter().rev() {
            if high < value {
                break;
            }
            value = low - 1;
        }
        value
    }

    /// The least missing value above `kept`, which is not missing.
    pub(crate) fn next_missing(&self, kept: i64) -> Option<i64> {
        if self.words.is_empty() {
            self.ranges.get(self.reaching(kept)).map(|&(low, _)| low)
        } else {
            self.scan(kept, 0)
        }
    }

    /// The number of missing values between two that are not missing.
    pub(crate) fn missing_between(&self, min: i64, max: i64) -> u64 {
        if self.words.is_empty() {
            let inside = &self.ranges[self.reaching(min)..self.reaching(max)];
            return inside.iter().map(|(low, high)| (high - low + 1) as u64).sum();
        }
        let (first, last) = ((min - self.base) as usize, (max - self.base) as usize);
        let all: u32 = self.words[first / 64..=last / 64].iter().map(|word| word.count_ones()).sum();
        let below = self.words[first / 64] & !(u64::MAX << (first % 64));
        let above = self.words[last / 64] >> (last % 64);
        (all - below.count_ones() - above.count_ones()).into()
    }
}
