//! What each operator does, wherever it is used.

use std::fmt;

/// No number may pass this, either way. Up to here, the odds hold every whole number exactly.
pub const LARGEST: i64 = 1_000_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Under,
    AtMost,
    Over,
    AtLeast,
}

/// Why a sum has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    DividedByZero,
    TooLarge,
}

impl Arithmetic {
    /// Division rounds down, and the remainder is what that leaves.
    #[inline]
    pub fn apply(self, left: i64, right: i64) -> Result<i64, Trouble> {
        let answer = match self {
            Arithmetic::Add => left.saturating_add(right),
            Arithmetic::Subtract => left.saturating_sub(right),
            Arithmetic::Multiply => left.saturating_mul(right),
            Arithmetic::Divide | Arithmetic::Remainder if right == 0 => return Err(Trouble::DividedByZero),
            Arithmetic::Divide => rounded_down(left, right),
            Arithmetic::Remainder => left - right * rounded_down(left, right),
        };
        if (-LARGEST..=LARGEST).contains(&answer) { Ok(answer) } else { Err(Trouble::TooLarge) }
    }
}

#[inline]
fn rounded_down(left: i64, right: i64) -> i64 {
    left.saturating_mul(right.signum()).div_euclid(right.saturating_abs())
}

impl Comparison {
    #[inline]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::Unequal => left != right,
            Comparison::Under => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Over => left > right,
            Comparison::AtLeast => left >= right,
        }
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Trouble::DividedByZero => "this divides by 0",
            Trouble::TooLarge => "a number here grows past the limit of 1,000,000,000,000,000",
        })
    }
}
