//! Spending a spell's points. Any split is checked here, and none is searched.

use serde::{Deserialize, Serialize};
use spellwright_kit::{Effect, Field, Filled, Form, Id, Line, Refusal, Result, Scene, Tone, Until, words};

use super::{Masteries, pack::Costs, table::Lasts};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Utility,
    Damage,
    Healing,
}

impl Kind {
    pub(super) const ALL: [Kind; 3] = [Kind::Utility, Kind::Damage, Kind::Healing];

    pub(super) fn name(self) -> &'static str {
        match self {
            Kind::Utility => "utility",
            Kind::Damage => "damage",
            Kind::Healing => "healing",
        }
    }
}

/// A ready way to spend the points. A utility spell first pays for the targets that it named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Preset {
    Duration,
    Area,
    Targets,
    Evenly,
}

/// What a spell has to spend, and on whom.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Purse {
    pub(super) kind: Kind,
    /// As the player worded them, since most have no sheet.
    pub(super) targets: Vec<String>,
    pub(super) points: i32,
    pub(super) lasts: Lasts,
}

#[derive(PartialEq)]
pub(super) enum Spent {
    Bought {
        turns: i32,
        squares: i32,
        extra_targets: i32,
    },
    /// Damage or healing, for each target in order.
    Shares(Vec<i32>),
}

pub(super) fn points(count: i32) -> String {
    words::count(count, "point", "points")
}

impl Purse {
    /// The presets that differ from each other; never none.
    pub(super) fn presets(&self, costs: Costs) -> Vec<Preset> {
        let all = match self.kind {
            Kind::Utility if self.lasts == Lasts::Bought => &[Preset::Duration, Preset::Area, Preset::Targets][..],
            Kind::Utility => &[Preset::Area, Preset::Targets],
            _ => &[Preset::Evenly],
        };
        let is_new = |at: &usize| all[..*at].iter().all(|earlier| self.by(costs, *earlier) != self.by(costs, all[*at]));
        (0..all.len()).filter(is_new).map(|at| all[at]).collect()
    }

    /// Whether the player could spend the points in more than one way.
    pub(super) fn has_a_choice(&self) -> bool {
        self.points > 0 && (self.kind == Kind::Utility || self.targets.len() > 1)
    }

    pub(super) fn by(&self, costs: Costs, preset: Preset) -> Spent {
        let (named, each) = (self.targets.len().max(1) as i32, costs.extra_target.get());
        if preset == Preset::Evenly {
            return Spent::Shares((0..named).map(|at| (self.points + named - 1 - at) / named).collect());
        }
        let extra_targets = (self.points / each).min(if preset == Preset::Targets { i32::MAX } else { named - 1 });
        let mut left = self.points - extra_targets * each;
        let squares = if preset == Preset::Area { left / costs.square.get() } else { 0 };
        left -= squares * costs.square.get();
        let turns = if self.lasts == Lasts::Bought { left / costs.turn.get() } else { 0 };
        Spent::Bought { turns, squares, extra_targets }
    }

    fn cost(costs: Costs, spent: &Spent) -> i32 {
        match spent {
            Spent::Bought { turns, squares, extra_targets } => {
                turns * costs.turn.get() + squares * costs.square.get() + extra_targets * costs.extra_target.get()
            }
            Spent::Shares(shares) => shares.iter().sum(),
        }
    }

    pub(super) fn form(&self, costs: Costs) -> Form {
        let amount = |name: &str, label: &str| Field::number(name, label, 0, i16::MAX.into()).default(0);
        let priced = |name, label, cost: i32| amount(name, label).help(format!("{} each.", points(cost)));
        let fields: Vec<Field> = if self.kind == Kind::Utility {
            let turns = (self.lasts == Lasts::Bought).then(|| priced("turns", "Turns", costs.turn.get()));
            let squares = priced("squares", "Squares of 1.5 m", costs.square.get());
            turns
                .into_iter()
                .chain([squares, priced("extra_targets", "Extra targets", costs.extra_target.get())])
                .collect()
        } else {
            (1..).zip(&self.targets).map(|(place, target)| amount(&format!("target_{place}"), target)).collect()
        };
        let nothing = Field::flag("nothing", "Spend none of them").rare();
        Form::new(format!("Spend {}", points(self.points)), fields.into_iter().chain([nothing]))
            .help("Points left over are lost.")
    }

    pub(super) fn read(&self, filled: &Filled) -> Result<Spent> {
        let [turns, squares, extra_targets] = ["turns", "squares", "extra_targets"].map(|name| filled.number(name));
        let shares: Vec<i32> = (1..=self.targets.len()).map(|at| filled.number(&format!("target_{at}"))).collect();
        let is_blank = turns + squares + extra_targets + shares.iter().sum::<i32>() == 0;
        let why = match (is_blank, filled.flag("nothing")) {
            (true, false) => format!("that would lose {}; say what to buy, or choose `nothing`", points(self.points)),
            (false, true) => "that spends some points; leave `nothing` out".into(),
            _ if self.kind == Kind::Utility => return Ok(Spent::Bought { turns, squares, extra_targets }),
            _ => return Ok(Spent::Shares(shares)),
        };
        Err(Refusal::new(why).about("nothing"))
    }

    /// `3 targets, 2 squares, for 4 turns`, or `4 damage to Ogre and 3 to Wolf`.
    pub(super) fn describe(&self, spent: &Spent) -> String {
        match spent {
            Spent::Shares(_) if self.targets.is_empty() => {
                format!("{} {}, to split among its targets at will", self.points, self.kind.name())
            }
            Spent::Shares(shares) => {
                let share = |(share, target)| format!("{share} {} to {target}", self.kind.name());
                words::all(&shares.iter().zip(&self.targets).map(share).collect::<Vec<_>>())
            }
            Spent::Bought { turns, .. } => match self.lasts.free() {
                Some((_, span)) => format!("{}, {span}", self.reach(spent)),
                None if *turns == 0 => format!("{}, for an instant", self.reach(spent)),
                None => format!("{}, for {}", self.reach(spent), words::count(*turns, "turn", "turns")),
            },
        }
    }

    /// Whom and where a utility spell touches.
    fn reach(&self, spent: &Spent) -> String {
        let &Spent::Bought { squares, extra_targets, .. } = spent else { return String::new() };
        let named = &self.targets[..self.targets.len().min(1 + extra_targets as usize)];
        let unnamed = 1 + extra_targets - named.len() as i32;
        let (one, many) = if named.is_empty() { ("target", "targets") } else { ("more target", "more targets") };
        let others = (unnamed > 0).then(|| words::count(unnamed, one, many));
        let area = (squares > 0).then(|| words::count(squares, "square", "squares"));
        words::all(&named.iter().cloned().chain(others).chain(area).collect::<Vec<_>>())
    }

    /// Says what the points bought. A spell that lasts is listed on its caster's sheet.
    pub(super) fn spend(&self, scene: &mut Scene, me: Id, spell: &str, spent: &Spent) -> Result<()> {
        let cost = Purse::cost(scene.pack::<Masteries>().costs, spent);
        scene.forbid(cost > self.points, || {
            format!("that costs {}, and {spell} has {}; spend fewer", points(cost), self.points)
        })?;
        let lost = if cost < self.points { format!(", with {} lost", points(self.points - cost)) } else { "".into() };
        scene.say(Line::new(Tone::Good, format!("{spell}: {}{lost}.", self.describe(spent))));
        for (at, target) in self.targets.iter().enumerate() {
            let landed = match spent {
                _ if !scene.table.find(target).is_ok_and(|id| !scene.is_hidden(id)) => None,
                Spent::Shares(shares) => shares.get(at).map(|share| format!(": {share} {}", self.kind.name())),
                Spent::Bought { extra_targets, .. } => (at as i32 <= *extra_targets).then(String::new),
            };
            landed.into_iter().for_each(|how| scene.let_slip(format!("{spell} reaches {target}{how}.")));
        }
        if let Spent::Bought { turns, .. } = *spent {
            let until = self.lasts.free().map(|(until, _)| until).or((turns > 0).then_some(Until::Rounds(turns)));
            let note = if self.lasts == Lasts::Ever { self.describe(spent) } else { self.reach(spent) };
            scene.character_mut(me)?.effects.extend(until.map(|until| Effect::new(spell, note, until)));
        }
        Ok(())
    }
}
