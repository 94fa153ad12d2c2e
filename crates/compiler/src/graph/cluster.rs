//! States of one step that always stand at the same distances from each other.

use super::index::Side;
use crate::{program::At, run::Form};

#[derive(Default)]
pub(super) struct Cluster {
    pub(super) at: At,
    /// What each register there moves with.
    forms: Box<[Form]>,
    pub(super) members: Vec<Member>,
    /// A row for each member, to be added to the forms.
    offsets: Vec<i64>,
    /// The layout of the step's grid that the members' cells and the axes are for.
    pub(super) layout: u32,
    axes: Vec<Axis>,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) chance: f64,
    /// Its cell when every axis is at its lowest.
    pub(super) cell: usize,
}

/// The values of a form that keep the whole cluster inside one side of the grid.
struct Axis {
    form: Form,
    side: Side,
}

impl Cluster {
    pub(super) fn new(at: At, forms: &[Form]) -> Cluster {
        Cluster { at, forms: forms.into(), ..Cluster::default() }
    }

    pub(super) fn push(&mut self, offsets: &[i64]) {
        self.offsets.extend_from_slice(offsets);
        self.members.push(Member { chance: 0.0, cell: 0 });
    }

    /// `values` has what each form comes to.
    #[inline]
    pub(super) fn state(&self, member: usize, values: &[i64]) -> impl Iterator<Item = i64> {
        let offsets = &self.offsets[member * self.forms.len()..];
        self.forms.iter().zip(offsets).map(|(form, offset)| values[form.index()] + offset)
    }

    /// The least and the most offset of one register.
    fn spread(&self, register: usize) -> (i64, i64) {
        let offsets = self.offsets[register..].iter().step_by(self.forms.len());
        offsets.fold((i64::MAX, i64::MIN), |(low, high), offset| (low.min(*offset), high.max(*offset)))
    }

    /// The least and the most that each register holds in its members.
    pub(super) fn extent(&self, values: &[i64]) -> Vec<(i64, i64)> {
        let ends = |(register, form): (usize, &Form)| {
            let (low, high) = self.spread(register);
            (values[form.index()] + low, values[form.index()] + high)
        };
        self.forms.iter().enumerate().map(ends).collect()
    }

    /// Finds its members' cells in a grid that it fits in.
    pub(super) fn place_in(&mut self, sides: &[Side], layout: u32) {
        self.layout = layout;
        self.axes.clear();
        self.members.iter_mut().for_each(|member| member.cell = 0);
        for (register, (form, side)) in self.forms.iter().zip(sides).enumerate() {
            let (low, high) = self.spread(register);
            let first = if *form == Form::FIXED { side.low } else { low };
            let offsets = self.offsets[register..].iter().step_by(self.forms.len());
            self.members
                .iter_mut()
                .zip(offsets)
                .for_each(|(member, offset)| member.cell += (offset - first) as usize * side.stride);
            let side = Side { low: side.low - low, length: side.length - (high - low) as usize, ..*side };
            self.axes.extend((*form != Form::FIXED).then_some(Axis { form: *form, side }));
        }
    }

    /// How far its members stand from their lowest cells, if all are inside the grid.
    #[inline]
    pub(super) fn shift(&self, values: &[i64]) -> Option<usize> {
        let mut shift = 0;
        for Axis { form, side } in &self.axes {
            shift += side.distance(values[form.index()])?;
        }
        Some(shift)
    }
}
