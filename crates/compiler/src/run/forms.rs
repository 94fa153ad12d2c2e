//! Lets one run stand for many states.
//!
//! A value remembers which sum of the state's numbers it moves with: its form. Each comparison narrows how far
//! that form could move and leave the run the same. Anything else that is done to it pins the form where it is.

use smallvec::SmallVec;
use spellwright_syntax::{Arithmetic, Comparison, LARGEST};

use super::Fault;

const MOST_FORMS: usize = 48;
const LARGEST_FACTOR: i64 = 1 << 10;
/// With the limits above, no value under `SAFE` can be moved past the largest number.
const FURTHEST_MOVE: i64 = 1 << 31;
const SAFE: i64 = LARGEST / 2;

/// A place among a step's [`Forms`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Form(pub(crate) u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub(crate) now: i64,
    pub(crate) form: Form,
}

impl Form {
    /// That of a value which does not move.
    pub(crate) const FIXED: Form = Form(0);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Value {
    #[inline]
    pub(crate) fn fixed(now: i64) -> Value {
        Value { now, form: Form::FIXED }
    }
}

type Factors = SmallVec<[i64; 4]>;

/// The forms that have been met in runs from one step. After the fixed one come the state's own numbers.
#[derive(Default)]
pub(crate) struct Forms {
    /// For each further form, how many times it counts each of the state's numbers.
    sums: Vec<Factors>,
}

impl Forms {
    pub(crate) const WIDEST_STATE: usize = 24;

    /// What each form comes to in a state.
    #[inline]
    pub(crate) fn values(&self, state: &[i64], values: &mut Vec<i64>) {
        values.clear();
        values.push(0);
        state.iter().for_each(|number| values.push(*number));
        self.sums.iter().for_each(|factors| values.push(total(factors, state)));
    }
}

#[inline]
fn total(factors: &[i64], state: &[i64]) -> i64 {
    factors.iter().zip(state).fold(0, |sum: i64, (factor, number)| sum.wrapping_add(factor.wrapping_mul(*number)))
}

#[derive(Default)]
pub(crate) struct Tracker {
    pub(crate) forms: Forms,
    width: usize,
    /// What each form comes to now.
    pub(crate) values: Vec<i64>,
    /// The least and the most that each could be.
    pub(crate) ranges: Vec<(i64, i64)>,
    /// Counts the times that the run has depended on a form.
    pub(crate) doubts: usize,
}

impl Tracker {
    pub(crate) const ANY: (i64, i64) = (i64::MIN, i64::MAX);

    pub(crate) fn follow_nothing(&mut self) {
        self.values.clear();
        self.ranges.clear();
    }

    pub(crate) fn follow(&mut self, forms: Forms, state: &[i64]) {
        forms.values(state, &mut self.values);
        self.forms = forms;
        self.width = state.len();
        self.ranges.clear();
        self.ranges.push(Tracker::ANY);
        self.ranges.extend(state.iter().map(|number| (number - FURTHEST_MOVE, number + FURTHEST_MOVE)));
        self.ranges.resize(self.values.len(), Tracker::ANY);
    }

    /// Takes a value as it is now.
    #[inline]
    pub(crate) fn pin(&mut self, value: Value) -> i64 {
        if value.form != Form::FIXED {
            let now = self.values[value.form.index()];
            self.ranges[value.form.index()] = (now, now);
            self.doubts += 1;
        }
        value.now
    }

    #[inline]
    pub(crate) fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> bool {
        if left.form != right.form {
            self.keep_answer(comparison, left, right);
        }
        comparison.holds(left.now, right.now)
    }

    fn keep_answer(&mut self, comparison: Comparison, left: Value, right: Value) {
        use Comparison::*;
        // The gap moves with `form`, and the answer changes where the gap reaches an edge.
        let is_reversed = left.form == Form::FIXED;
        let gap = if is_reversed { right.now - left.now } else { left.now - right.now };
        let form = if is_reversed { Some(right.form) } else { self.sum(left.form, right.form, -1) };
        let Some(form) = form else {
            self.pin(left);
            self.pin(right);
            return;
        };
        let edges: &[i64] = match (comparison, is_reversed) {
            (Equal | Unequal, _) => &[0, 1],
            (Under | AtLeast, false) | (AtMost | Over, true) => &[0],
            (AtMost | Over, false) | (Under | AtLeast, true) => &[1],
        };
        let now = self.values[form.index()];
        let (low, high) = &mut self.ranges[form.index()];
        for edge in edges {
            let at_edge = now.saturating_add(edge - gap);
            if gap < *edge { *high = (at_edge - 1).min(*high) } else { *low = at_edge.max(*low) }
        }
        self.doubts += 1;
    }

    #[inline]
    pub(crate) fn arithmetic(&mut self, operator: Arithmetic, left: Value, right: Value) -> Result<Value, Fault> {
        let now = operator.apply(left.now, right.now).map_err(Fault::Sum)?;
        let form = match (operator, left.form, right.form) {
            (_, Form::FIXED, Form::FIXED) => Form::FIXED,
            (Arithmetic::Add | Arithmetic::Subtract, form, Form::FIXED) | (Arithmetic::Add, Form::FIXED, form)
                if now.abs() < SAFE =>
            {
                form
            }
            _ => self.form_of(operator, left, right, now),
        };
        Ok(Value { now, form })
    }

    fn form_of(&mut self, operator: Arithmetic, left: Value, right: Value, now: i64) -> Form {
        let form = match operator {
            _ if now.abs() >= SAFE => None,
            Arithmetic::Add => self.sum(left.form, right.form, 1),
            Arithmetic::Subtract => self.sum(left.form, right.form, -1),
            Arithmetic::Multiply if left.form == Form::FIXED => self.sum(Form::FIXED, right.form, left.now),
            Arithmetic::Multiply => {
                let factor = self.pin(right);
                self.sum(Form::FIXED, left.form, factor)
            }
            Arithmetic::Divide | Arithmetic::Remainder => None,
        };
        form.unwrap_or_else(|| {
            self.pin(left);
            self.pin(right);
            Form::FIXED
        })
    }

    /// One form plus a multiple of another, unless that is too much to follow.
    fn sum(&mut self, one: Form, other: Form, times: i64) -> Option<Form> {
        if other == Form::FIXED {
            return Some(one);
        }
        let factor = |form: Form, at: usize| match form.index().checked_sub(self.width + 1) {
            Some(further) => self.forms.sums[further][at],
            None => (form.index() == at + 1).into(),
        };
        let sum: Factors =
            (0..self.width).map(|at| times.saturating_mul(factor(other, at)).saturating_add(factor(one, at))).collect();
        let is_same = |form: &Form| sum.iter().enumerate().all(|(at, wanted)| factor(*form, at) == *wanted);
        if let Some(known) = (0..self.values.len() as u32).map(Form).find(is_same) {
            return Some(known);
        }
        if self.values.len() == MOST_FORMS || sum.iter().any(|factor| factor.unsigned_abs() > LARGEST_FACTOR as u64) {
            return None;
        }
        self.values.push(total(&sum, &self.values[1..]));
        self.ranges.push(Tracker::ANY);
        self.forms.sums.push(sum);
        Some(Form(self.values.len() as u32 - 1))
    }
}
