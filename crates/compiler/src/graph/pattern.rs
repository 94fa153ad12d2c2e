//! The ways on from one state, kept in a form that serves every state that takes them alike.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spellwright_engine::{Link, Outcomes, Ways};

use super::{
    cluster::Cluster,
    explorer::Sink,
    states::{Numbers, States},
};
use crate::{
    program::At,
    run::{Form, Runner, Tracker, Value},
};

type FormList = SmallVec<[Form; 8]>;

#[derive(Default)]
pub(super) struct Pattern {
    /// It holds for a state whose forms are all in these ranges.
    pub(super) bounds: Vec<Bound>,
    ways: Vec<Way>,
    groups: Vec<Group>,
    means: Vec<Mean>,
    /// The memory that it holds, in numbers.
    pub(super) size: usize,
}

pub(super) struct Bound {
    pub(super) form: Form,
    pub(super) low: i64,
    pub(super) high: i64,
}

struct Way {
    groups: Range<usize>,
    means: Range<usize>,
}

/// Results that lead to one step, and whose numbers move with the same forms.
struct Group {
    cluster: Cluster,
    /// What each measure's gain moves with, if gains are kept apart.
    gain_forms: Box<[Form]>,
    /// A row for each result, to be added to the gains' forms.
    gains: Vec<i64>,
}

/// Part of what a way adds to a measure on average: `fixed`, and `share` times a form.
struct Mean {
    measure: usize,
    form: Form,
    share: f64,
    fixed: f64,
}

impl Pattern {
    /// `values` has what each form comes to.
    #[inline]
    pub(super) fn holds(&self, values: &[i64]) -> bool {
        self.bounds.iter().all(|bound| (bound.low..=bound.high).contains(&values[bound.form.index()]))
    }

    #[inline]
    pub(super) fn ways(&mut self, values: &[i64], states: &mut States, ways: &mut Ways) {
        for way in &self.ways {
            for group in &mut self.groups[way.groups.clone()] {
                states.link(&mut group.cluster, values, &mut ways.links);
            }
            for Mean { measure, form, share, fixed } in &self.means[way.means.clone()] {
                ways.gain(*measure, fixed + share * values[form.index()] as f64);
            }
            ways.close();
        }
    }

    pub(super) fn outcomes(
        &mut self,
        way: usize,
        values: &[i64],
        states: &mut States,
        links: &mut Vec<Link>,
        outcomes: &mut Outcomes,
    ) {
        for group in &mut self.groups[self.ways[way].groups.clone()] {
            links.clear();
            states.link(&mut group.cluster, values, links);
            let base: Numbers = group.gain_forms.iter().map(|form| values[form.index()]).collect();
            for (member, link) in links.iter().enumerate() {
                let gains = base.iter().zip(&group.gains[member * base.len()..]);
                outcomes.add(*link, gains.map(|(base, offset)| base + offset));
            }
        }
    }
}

/// Makes a pattern from what exploring finds, merging equal results.
pub(super) struct Tracing<'s> {
    states: &'s mut States,
    keeps_gains: bool,
    pattern: Pattern,
    /// The groups of the way in hand.
    groups: IndexMap<(At, FormList), usize, FxBuildHasher>,
    members: FxHashMap<(usize, Numbers), usize>,
}

impl<'s> Tracing<'s> {
    pub(super) fn new(states: &'s mut States, keeps_gains: bool) -> Self {
        Tracing {
            states,
            keeps_gains,
            pattern: Pattern::default(),
            groups: IndexMap::default(),
            members: FxHashMap::default(),
        }
    }

    pub(super) fn finish(mut self, tracker: &Tracker) -> Pattern {
        let narrowed = (0..).zip(&tracker.ranges).filter(|(_, range)| **range != Tracker::ANY);
        self.pattern.bounds = narrowed.map(|(form, &(low, high))| Bound { form: Form(form), low, high }).collect();
        self.pattern.size += 32 * (1 + self.pattern.groups.len());
        self.pattern
    }

    fn add_to_mean(&mut self, measure: usize, form: Form, offset: i64, chance: f64) {
        let first = self.pattern.ways.last().map_or(0, |way| way.means.end);
        let means = &mut self.pattern.means;
        let at = (first..means.len())
            .find(|at| (means[*at].measure, means[*at].form) == (measure, form))
            .unwrap_or_else(|| {
                means.push(Mean { measure, form, share: 0.0, fixed: 0.0 });
                means.len() - 1
            });
        means[at].share += chance;
        means[at].fixed += chance * offset as f64;
    }
}

impl Sink for Tracing<'_> {
    fn result(&mut self, runner: &Runner<'_>, chance: f64) {
        let offset = |value: &Value| value.now - runner.tracker.values[value.form.index()];
        let registers = self.states.registers(runner.at);
        let width = registers.len();
        let gains = if self.keeps_gains { &runner.gains[..] } else { &[] };
        let values = || registers.iter().map(|register| &runner.registers[register.0]).chain(gains);
        let forms: FormList = values().map(|value| value.form).collect();
        let offsets: Numbers = values().map(offset).collect();
        let groups = &mut self.pattern.groups;
        let at = *self.groups.entry((runner.at, forms)).or_insert_with_key(|(at, forms)| {
            groups.push(Group {
                cluster: Cluster::new(*at, &forms[..width]),
                gain_forms: forms[width..].into(),
                gains: Vec::new(),
            });
            groups.len() - 1
        });
        let Group { cluster, gains, .. } = &mut groups[at];
        let member = *self.members.entry((at, offsets)).or_insert_with_key(|(_, offsets)| {
            cluster.push(&offsets[..width]);
            gains.extend_from_slice(&offsets[width..]);
            self.pattern.size += 2 + offsets.len();
            cluster.members.len() - 1
        });
        cluster.members[member].chance += chance;
        for (measure, gain) in runner.gains.iter().enumerate() {
            if !self.keeps_gains && (gain.now != 0 || gain.form != Form::FIXED) {
                self.add_to_mean(measure, gain.form, offset(gain), chance);
            }
        }
    }

    fn close_way(&mut self) {
        let Pattern { ways, groups, means, .. } = &mut self.pattern;
        let (first_group, first_mean) = ways.last().map_or((0, 0), |way| (way.groups.end, way.means.end));
        ways.push(Way { groups: first_group..groups.len(), means: first_mean..means.len() });
        self.groups.clear();
        self.members.clear();
    }
}
