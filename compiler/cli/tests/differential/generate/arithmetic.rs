//! Random arithmetic.

use super::terms::{Kind, Scope};

/// The most steps of a chain that use the step before twice. If a compiler copies them, its work doubles with each.
const MOST_DOUBLINGS: u32 = 6;

impl Scope {
    pub fn operand(&mut self) -> String {
        if self.chance(3) {
            return self.variable();
        }
        let known = self.known_of(|kind| matches!(kind, Kind::Number | Kind::Counter)).filter(|_| self.chance(75));
        known.unwrap_or_else(|| self.number())
    }

    pub fn formula(&mut self, depth: u32) -> String {
        if depth == 0 || self.chance(25) {
            return self.operand();
        }
        let (left, right) = (self.formula(depth - 1), self.formula(depth - 1));
        match self.rng.u32(..100) {
            0..10 if self.features.rationals => format!("({left} rdiv {right})"),
            10..14 if self.features.rationals => {
                format!("{}({left})", self.pick(&["numerator", "denominator", "rationalize", "truncate", "ceiling"]))
            }
            0..60 => format!("({left} {} {right})", self.pick(&["+", "+", "-", "*"])),
            60..75 => format!("({left} {} {right})", self.pick(&["//", "mod", "rem", "div", "/", "/", "/\\", "xor"])),
            75..80 => format!("{}({left}, {right})", self.pick(&["min", "max", "gcd"])),
            80..86 => format!("(({left}) {})", self.pick(&["<< 3", "<< 60", "<< 64", ">> 1", ">> 70", "** 2", "^ 2"])),
            86..93 if self.features.floats => {
                format!("{}({left})", self.pick(&["float", "sqrt", "truncate", "round", "floor", "ceiling"]))
            }
            _ => format!("{}({left})", self.pick(&["-", "abs", "sign", "\\", "integer"])),
        }
    }

    /// Many goals of `is/2`, each using the result of the one before. No step more than adds to a number's length.
    pub fn chain(&mut self) -> String {
        let (mut goals, mut doublings) = (Vec::new(), 0);
        let mut values = vec![self.operand()];
        for _ in 0..self.rng.u32(4..=20) {
            let (last, earlier) = (&values[values.len() - 1], &values[self.rng.usize(..values.len())]);
            let step = if doublings < MOST_DOUBLINGS && self.chance(35) {
                doublings += 1;
                match self.rng.u32(..4) {
                    0 => format!("({last} xor ({last} << {})) /\\ 0xffffffff", self.pick(&["5", "13", "40"])),
                    1 => format!("{last} * {earlier} mod 1000003"),
                    2 => format!("{last} {} {earlier}", self.pick(&["+", "-"])),
                    _ => format!("max({last}, - {earlier})"),
                }
            } else if self.chance(75) {
                format!("{last} {} {}", self.pick(&["+", "+", "-", "*"]), self.number())
            } else {
                format!("{last} {}", self.pick(&["// 3", "mod 7", ">> 1", "/ 2"]))
            };
            let value = self.private();
            goals.push(format!("{value} is {step}"));
            values.push(value);
            if self.chance(4) {
                goals.push(format!("write({})", self.rng.u32(..100)));
            }
        }
        if self.chance(30) {
            self.known.push((values[values.len() / 2].clone(), Kind::Number));
        }
        goals.push(format!("{} is {}", self.result(Kind::Number), values[values.len() - 1]));
        goals.join(", ")
    }
}
