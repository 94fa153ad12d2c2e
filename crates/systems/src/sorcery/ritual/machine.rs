//! The rules of performing a ritual.
//!
//! Strain is pooled: the standard split fells nobody while anyone has room, so only the total matters.

use std::{ops::RangeInclusive, sync::Arc};

use spellwright_engine::{Answer, Asked, Machine, Next, Place, Pool, Tally, Watch, Who, measures};
use spellwright_kit::Result;

use super::state::{Choice, Edge, Fact, Reading, Rite, Step};
use crate::sorcery::{
    dice::{ADVANTAGES, Check, DESPAIRS, SUCCESSES, TRIUMPHS},
    difficulty::Difficulty,
    pack::Pack,
};

measures! {
    pub(in crate::sorcery) enum Outcome {
        Complete = chance("complete", "to finish"),
        Checks = count("checks", "checks"),
        Strain = count("strain", "strain"),
        Collapsed = chance("collapsed", "to collapse"),
    }
}

/// A ritual and those who perform it.
pub(in crate::sorcery) struct Setup {
    pub(in crate::sorcery) difficulty: Difficulty,
    pub(in crate::sorcery) complexity: i32,
    /// The skill, and every die that does not come from the Difficulty or a Magic Rating.
    pub(in crate::sorcery) check: Check,
    /// Of each participant.
    pub(in crate::sorcery) magic_ratings: Vec<i32>,
    /// The strain that they can take between them with nobody falling.
    pub(in crate::sorcery) room: i32,
    pub(in crate::sorcery) talent: i32,
}

/// Where a live ritual stops for an answer that does not change the odds of plain play.
#[derive(Clone, Copy, Default)]
pub(super) struct Pauses {
    /// For the GM to deal wounds, of which the leader can stand this many.
    pub(super) wound_room: Option<i32>,
    /// For a split of every check's strain.
    pub(super) every_split: bool,
    /// For a helper to take strain that would fell the leader.
    pub(super) last_split: bool,
    /// For this many advantages to fend off an interruption.
    pub(super) interruption: Option<i32>,
}

pub(in crate::sorcery) struct Ritual {
    pack: Arc<Pack>,
    check: Check,
    complexity: i32,
    /// One check's strain before threats and advantages.
    toll: i32,
    room: i32,
    max_boosts: i32,
    boost_cost: i32,
    strain_per_threat: i32,
    pub(super) pauses: Pauses,
}

impl Ritual {
    pub(in crate::sorcery) fn new(pack: Arc<Pack>, setup: &Setup) -> Result<Ritual> {
        let difficulty = setup.difficulty.dice();
        let gaps =
            |sign: i32| setup.magic_ratings.iter().map(|rating| (sign * (difficulty - rating)).max(0)).sum::<i32>();
        let check = Check {
            difficulty,
            upgrades: setup.check.upgrades + gaps(1),
            downgrades: setup.check.downgrades + gaps(-1),
            spare_downgrades_remove: pack.spare_downgrades_remove,
            ..setup.check
        };
        check.dice().within_limit()?;
        Ok(Ritual {
            check,
            complexity: setup.complexity,
            toll: difficulty * pack.strain_per_difficulty.get() - setup.talent,
            room: setup.room,
            max_boosts: pack.max_boosts.get(),
            boost_cost: pack.boost_cost.get(),
            strain_per_threat: pack.strain_per_threat.get(),
            pauses: Pauses::default(),
            pack,
        })
    }

    pub(super) fn check_with(&self, edge: Edge) -> Check {
        Check {
            boosts: self.check.boosts + i32::from(edge.boosts),
            skill_upgrades: edge.light.into(),
            upgrades: self.check.upgrades + i32::from(edge.dark),
            ..self.check
        }
    }

    /// A check's strain, once these Boost dice are bought from its net advantages.
    #[inline]
    pub(super) fn strain(&self, advantages: i32, boosts: i32) -> i32 {
        let left = advantages - boosts * self.boost_cost;
        (self.toll - if left < 0 { left * self.strain_per_threat } else { left }).max(0)
    }

    #[inline]
    pub(super) fn fells_leader(&self, rite: Rite, strain: i32) -> bool {
        i32::from(rite.dealt) + strain > self.room
    }

    #[inline]
    fn is_complete(&self, rite: Rite) -> bool {
        i32::from(rite.progress) >= self.complexity
    }

    #[inline]
    fn can_fend_off(&self, advantages: i32) -> bool {
        self.pauses.interruption.is_some_and(|cost| advantages >= cost)
    }

    /// From the Boost dice that spare advantages buy anyway, to the most that all of them can.
    #[inline]
    fn boosts_on_offer(&self, advantages: i32) -> RangeInclusive<i32> {
        let bought = |advantages: i32| match self.boost_cost {
            // Spares the solver a division in the usual case.
            1 => advantages.max(0).min(self.max_boosts),
            cost => (advantages.max(0) / cost).min(self.max_boosts),
        };
        bought(advantages - self.toll.max(0))..=bought(advantages)
    }

    #[inline(always)]
    fn spend(&self, rite: Rite, advantages: i32, watch: &mut impl Watch<Outcome, Fact>) -> Rite {
        if advantages <= 0 {
            return self.charge(rite, advantages, 0, watch);
        }
        if self.is_complete(rite) {
            return match self.can_fend_off(advantages) {
                true => Rite { step: Step::Fend { advantages: advantages as i16 }, ..rite },
                false => self.charge(rite, advantages, 0, watch),
            };
        }
        let boosts = self.boosts_on_offer(advantages);
        if boosts.start() < boosts.end() || self.can_fend_off(advantages) {
            return Rite { step: Step::Spend { advantages: advantages as i16 }, ..rite };
        }
        self.charge(rite, advantages, *boosts.start(), watch)
    }

    #[inline(always)]
    fn charge(&self, rite: Rite, advantages: i32, boosts: i32, watch: &mut impl Watch<Outcome, Fact>) -> Rite {
        let strain = self.strain(advantages, boosts);
        let fells = self.fells_leader(rite, strain);
        watch.fact(|| Fact::Charged { advantages, boosts, strain });
        watch.gain(Outcome::Strain, strain);
        if (self.pauses.every_split && strain > 0) || (self.pauses.last_split && fells) {
            return Rite { step: Step::Split { strain: strain as u16, boosts: boosts as u8 }, ..rite };
        }
        watch.fact(|| Fact::Strain(strain));
        self.close(Rite { dealt: rite.dealt + strain as u16, ..rite }, boosts as u8, fells, watch)
    }

    /// Ends a check whose strain has landed.
    #[inline(always)]
    fn close(&self, rite: Rite, boosts: u8, collapsed: bool, watch: &mut impl Watch<Outcome, Fact>) -> Rite {
        let complete = self.is_complete(rite);
        if collapsed {
            watch.gain(Outcome::Collapsed, 1);
            watch.fact(|| Fact::Collapsed);
        }
        if complete {
            watch.gain(Outcome::Complete, 1);
            watch.fact(|| Fact::Completed);
        }
        if collapsed || complete {
            Rite::OVER
        } else {
            Rite { step: Step::Between(Edge { boosts, ..Edge::default() }), ..rite }
        }
    }

    fn wound(&self, rite: Rite, advantages: i32, wounds: (u8, u8), watch: &mut impl Watch<Outcome, Fact>) -> Rite {
        let (for_threats, for_despairs) = (i32::from(wounds.0), i32::from(wounds.1));
        watch.fact(|| Fact::Wounded { for_threats, for_despairs });
        let advantages = advantages + for_threats * self.pack.threats_per_wound.get();
        if self.pauses.wound_room.is_none_or(|room| for_threats + for_despairs <= room) {
            return self.spend(rite, advantages, watch);
        }
        self.collapse(rite, advantages, watch)
    }

    /// The leader falls in the middle of a check, whose strain still lands.
    fn collapse(&self, rite: Rite, advantages: i32, watch: &mut impl Watch<Outcome, Fact>) -> Rite {
        let strain = self.strain(advantages, 0);
        watch.gain(Outcome::Strain, strain);
        watch.fact(|| Fact::Strain(strain));
        self.close(rite, 0, true, watch)
    }
}

impl Machine for Ritual {
    type State = Rite;
    type Roll = Edge;
    type Reading = Reading;
    type Choice = Choice;
    type Measure = Outcome;
    type Fact = Fact;

    fn start(&self) -> Rite {
        Rite { progress: 0, dealt: 0, step: Step::Check(Edge::default()) }
    }

    #[inline]
    fn next(&self, rite: Rite) -> Next<Edge> {
        match rite.step {
            Step::Check(edge) => Next::Roll(edge),
            Step::Weigh { .. } => Next::Decide(Who::Gm),
            Step::Spend { .. } | Step::Fend { .. } | Step::Split { .. } | Step::Between(_) => Next::Decide(Who::Player),
            Step::Over => Next::Done,
        }
    }

    fn pool(&self, edge: Edge) -> Pool {
        self.pack.dice.pool(self.check_with(edge).dice()).reading(&[SUCCESSES, ADVANTAGES])
    }

    fn read(&self, _: Edge, tally: Tally) -> Reading {
        let useful = self.toll.max(0) + self.max_boosts * self.boost_cost + self.pauses.interruption.unwrap_or(0);
        Reading {
            successes: tally[SUCCESSES].clamp(0, self.complexity) as u16,
            advantages: tally[ADVANTAGES].min(useful) as i16,
            despairs: tally[DESPAIRS].min(u8::MAX.into()) as u8,
            triumph: tally[TRIUMPHS] > 0,
        }
    }

    #[inline(always)]
    fn rolled(&self, rite: Rite, reading: Reading, watch: &mut impl Watch<Outcome, Fact>) -> Rite {
        let Reading { successes, advantages, despairs, .. } = reading;
        watch.gain(Outcome::Checks, 1);
        watch.fact(|| Fact::Checked(reading));
        let rite = Rite { progress: rite.progress.saturating_add(successes).min(self.complexity as u16), ..rite };
        if self.pauses.wound_room.is_some()
            && (despairs > 0 || -i32::from(advantages) >= self.pack.threats_per_wound.get())
        {
            return Rite { step: Step::Weigh { advantages, despairs }, ..rite };
        }
        self.spend(rite, advantages.into(), watch)
    }

    fn asked(&self, rite: Rite) -> Option<Asked> {
        let facts = [("progress", rite.progress), ("the strain so far", rite.dealt)];
        match rite.step {
            Step::Spend { .. } => Some(Asked::new(1, "How many Boosts should advantages buy?", facts)),
            Step::Between(_) => Some(Asked::new(2, "Go on with the ritual?", facts)),
            _ => None,
        }
    }

    fn answer(&self, _: Rite, choice: Choice) -> Answer {
        match choice {
            Choice::Boosts(boosts) => Answer::Amount(boosts.into()),
            Choice::Abandon => Answer::Option("Abandon it".into()),
            _ => Answer::Option("Go on".into()),
        }
    }

    #[inline]
    fn options(&self, rite: Rite, mut offer: impl FnMut(Choice)) {
        match rite.step {
            Step::Weigh { advantages, despairs } => {
                let most = (-i32::from(advantages) / self.pack.threats_per_wound.get()).clamp(0, u8::MAX.into());
                for for_threats in 0..=most as u8 {
                    (0..=despairs).for_each(|for_despairs| offer(Choice::Wounds(for_threats, for_despairs)));
                }
            }
            Step::Spend { advantages } => {
                self.boosts_on_offer(advantages.into()).for_each(|boosts| offer(Choice::Boosts(boosts as u8)));
            }
            Step::Fend { .. } => offer(Choice::LetIt),
            Step::Split { .. } => offer(Choice::StandingSplit),
            Step::Between(_) => [Choice::GoOn, Choice::Abandon].into_iter().for_each(offer),
            Step::Check(_) | Step::Over => {}
        }
    }

    #[inline]
    fn plain(&self, rite: Rite) -> Choice {
        match rite.step {
            Step::Weigh { .. } => Choice::Wounds(0, 0),
            Step::Spend { advantages } => Choice::Boosts(*self.boosts_on_offer(advantages.into()).start() as u8),
            Step::Fend { .. } => Choice::LetIt,
            Step::Split { .. } => Choice::StandingSplit,
            Step::Check(_) | Step::Between(_) | Step::Over => Choice::GoOn,
        }
    }

    #[inline]
    fn chosen(&self, rite: Rite, choice: Choice, watch: &mut impl Watch<Outcome, Fact>) -> Rite {
        match (rite.step, choice) {
            (Step::Between(edge), Choice::GoOn) => Rite { step: Step::Check(edge), ..rite },
            (_, Choice::Abandon) => {
                watch.fact(|| Fact::Abandoned { progress: rite.progress.into() });
                Rite::OVER
            }
            (Step::Spend { advantages }, Choice::Boosts(boosts)) => {
                self.charge(rite, advantages.into(), boosts.into(), watch)
            }
            (Step::Spend { advantages }, Choice::FendOff) => {
                let advantages = advantages - self.pauses.interruption.unwrap_or(0) as i16;
                Rite { step: Step::Spend { advantages }, ..rite }
            }
            (Step::Fend { advantages }, Choice::FendOff | Choice::LetIt) => {
                let cost = self.pauses.interruption.filter(|_| choice == Choice::FendOff).unwrap_or(0);
                self.charge(rite, i32::from(advantages) - cost, 0, watch)
            }
            (Step::Weigh { advantages, .. }, Choice::Wounds(threats, despairs)) => {
                self.wound(rite, advantages.into(), (threats, despairs), watch)
            }
            (Step::Split { strain, boosts }, Choice::StandingSplit) => {
                watch.fact(|| Fact::Strain(strain.into()));
                let fells = self.fells_leader(rite, strain.into());
                self.close(Rite { dealt: rite.dealt.saturating_add(strain), ..rite }, boosts, fells, watch)
            }
            (Step::Split { boosts, .. }, Choice::OwnSplit { fells_leader }) => {
                self.close(rite, boosts, fells_leader, watch)
            }
            (_, Choice::Progress(progress)) if i32::from(progress) < self.complexity => Rite { progress, ..rite },
            (_, Choice::Progress(progress)) => self.close(Rite { progress, ..rite }, 0, false, watch),
            (
                Step::Weigh { advantages, .. } | Step::Spend { advantages } | Step::Fend { advantages },
                Choice::Collapse,
            ) => self.collapse(rite, advantages.into(), watch),
            (Step::Split { strain, .. }, Choice::Collapse) => {
                watch.fact(|| Fact::Strain(strain.into()));
                self.close(rite, 0, true, watch)
            }
            (_, Choice::Collapse) => self.close(rite, 0, true, watch),
            _ => rite,
        }
    }

    #[inline(always)]
    fn place(&self, rite: Rite) -> Place {
        let edges = self.max_boosts + 1;
        let step = match rite.step {
            Step::Between(Edge { boosts, light: false, dark: false }) if i32::from(boosts) < edges => boosts.into(),
            Step::Check(Edge { boosts, light: false, dark: false }) if i32::from(boosts) < edges => {
                edges + i32::from(boosts)
            }
            Step::Spend { advantages } if advantages >= 0 => 2 * edges + i32::from(advantages),
            _ => return Place::NONE,
        };
        let steps = 2 * edges + self.toll.max(0) + self.max_boosts * self.boost_cost;
        Place::ZERO.digit(rite.progress, self.complexity).digit(rite.dealt, self.room + 1).digit(step, steps)
    }

    fn least_states(&self, _: bool) -> u64 {
        let strains = if self.toll > 0 { self.room + 1 } else { 1 };
        self.complexity as u64 * strains as u64 * (self.max_boosts as u64 + 1) / 2
    }
}
