//! Runs a state on through each result of its roll, or each option of its choice.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spellwright_engine::{Budget, Meter};

use crate::{
    Dice, Due,
    expr::Register,
    falls::{Bench, Falls, falls, picks},
    hand::Wanted,
    limits,
    optimise::Liveness,
    program::{Action, At, Program},
    run::{Fault, Form, Forms, Halt, Runner, Value},
};

/// A roll with fewer results than this is always run on to the next roll or choice.
const MANY_RESULTS: usize = 32;
/// Halting must leave this many times fewer kinds of result, to be worth the further states.
const WORTHWHILE: usize = 6;

type Roll = (SmallVec<[Dice; 2]>, SmallVec<[Wanted; 3]>);

/// Hears what exploring finds. The runner stands where each result has led.
pub(super) trait Sink {
    fn result(&mut self, runner: &Runner<'_>, chance: f64);
    fn close_way(&mut self);
}

pub(super) struct Explorer<'a> {
    pub(super) runner: Runner<'a>,
    pub(super) meter: Meter,
    liveness: Rc<Liveness>,
    /// The state that each result is run from.
    start: Vec<(Register, Value)>,
    rolls: FxHashMap<Roll, Rc<Falls>>,
    roll_bytes: usize,
    /// The options of the choice in hand.
    pub(super) options: Falls,
    /// For each roll, the branches at which its results become states of their own. Once found, they never change.
    halts: Vec<Option<Rc<[At]>>>,
    /// For each choice, the options that take the results of the roll after them as their own. These never change either.
    rolling: Vec<Option<Rc<[usize]>>>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(program: &'a Program, liveness: Rc<Liveness>, budget: &Budget) -> Explorer<'a> {
        Explorer {
            // It listens, so as to note the passages that are entered.
            runner: Runner { said: Some(Vec::new()), ..Runner::new(program) },
            meter: Meter::new(budget),
            liveness,
            start: Vec::new(),
            rolls: FxHashMap::default(),
            roll_bytes: 0,
            options: Falls::default(),
            halts: vec![None; program.steps.len()],
            rolling: vec![None; program.steps.len()],
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.roll_bytes + self.options.bytes() + self.runner.hands.bytes()
    }

    /// Stands at a state. With `forms`, what is found will hold for other states too.
    #[inline]
    pub(super) fn stand(&mut self, at: At, registers: &[Register], state: &[i64], forms: Option<Forms>) {
        let is_followed = forms.is_some();
        forms.into_iter().for_each(|forms| self.runner.tracker.follow(forms, state));
        let value =
            |(at, now): (usize, &i64)| Value { now: *now, form: Form(if is_followed { at as u32 + 1 } else { 0 }) };
        self.start.clear();
        self.start.extend(registers.iter().copied().zip(state.iter().enumerate().map(value)));
        self.runner.at = at;
        self.rewind();
    }

    #[inline]
    fn rewind(&mut self) {
        self.start.iter().for_each(|(register, value)| self.runner.registers[register.0] = *value);
        self.runner.gains.fill(Value::fixed(0));
    }

    /// Follows every way on, or only one.
    pub(super) fn explore(&mut self, only: Option<usize>, sink: &mut impl Sink) -> Result<(), Fault> {
        let at = self.runner.at;
        let is_wanted = |way: usize| only.is_none_or(|only| only == way);
        match self.runner.due()? {
            Due::Roll(pool) => {
                let falls = self.falls(pool)?;
                let halts = self.halts[at].clone().unwrap_or_default();
                for (values, chance) in falls.iter() {
                    self.rewind();
                    self.runner.take_values(at, values, Halt::At(&halts))?;
                    self.found(chance, sink)?;
                }
                sink.close_way();
            }
            Due::Option(allowed) => {
                let rolling = self.rolling[at].clone().unwrap_or_default();
                for (_, option) in allowed.into_iter().enumerate().filter(|(way, _)| is_wanted(*way)) {
                    self.rewind();
                    self.runner.take_option(at, option)?;
                    if rolling.contains(&option) {
                        self.roll_on(sink)?
                    } else {
                        self.found(1.0, sink)?
                    }
                    sink.close_way();
                }
            }
            // It stands between rolls: at the start, or where a roll's results were halted.
            Due::Over => {
                self.runner.run(at, Halt::NOWHERE)?;
                self.found(1.0, sink)?;
                sink.close_way();
            }
            choice => {
                self.list_options(&choice)?;
                for way in (0..self.options.count()).filter(|way| is_wanted(*way)) {
                    self.rewind();
                    self.runner.take_values(at, self.options.values(way), Halt::NOWHERE)?;
                    self.found(1.0, sink)?;
                    sink.close_way();
                }
            }
        }
        Ok(())
    }

    /// Goes on through the roll that the runner has come to, if it is a small one.
    fn roll_on(&mut self, sink: &mut impl Sink) -> Result<(), Fault> {
        let at = self.runner.at;
        let Some(falls) = self.small_roll()? else { return self.found(1.0, sink) };
        let held: SmallVec<[_; 8]> =
            self.liveness.before(at).map(|register| (register, self.runner.registers[register.0])).collect();
        let gains: SmallVec<[Value; 8]> = self.runner.gains[..].into();
        for (values, chance) in falls.iter() {
            held.iter().for_each(|(register, value)| self.runner.registers[register.0] = *value);
            self.runner.gains.copy_from_slice(&gains);
            self.runner.take_values(at, values, Halt::NOWHERE)?;
            self.found(chance, sink)?;
        }
        Ok(())
    }

    fn small_roll(&mut self) -> Result<Option<Rc<Falls>>, Fault> {
        let Action::Roll(..) = self.runner.program.steps[self.runner.at].action else { return Ok(None) };
        let Due::Roll(pool) = self.runner.due()? else { return Ok(None) };
        Ok(Some(self.falls(pool)?).filter(|falls| falls.count() < MANY_RESULTS))
    }

    #[inline(always)]
    fn found(&mut self, chance: f64, sink: &mut impl Sink) -> Result<(), Fault> {
        sink.result(&self.runner, chance);
        if self.meter.is_due(std::mem::take(&mut self.runner.work)) {
            self.meter.check(self.bytes())?;
        }
        Ok(())
    }

    /// Lists the amounts or the picks that a choice allows, with plain play's first.
    pub(super) fn list_options(&mut self, choice: &Due) -> Result<(), Fault> {
        match *choice {
            Due::Amount { low, high, .. } if high - low >= limits::AMOUNTS => Err(Fault::TooManyAmounts),
            Due::Amount { low, high, plain } => {
                self.options.clear(1);
                let others = (low..=high).filter(|amount| *amount != plain);
                [plain].into_iter().chain(others).for_each(|amount| self.options.push([amount], 1.0));
                Ok(())
            }
            Due::Dice { ref from, most, ref plain } => {
                let wanted = self.runner.wanted()?;
                picks(from, most, plain, &wanted, &mut self.options, &mut bench(&mut self.runner, &mut self.meter))
            }
            Due::Roll(_) | Due::Option(_) | Due::Over => Ok(()),
        }
    }

    fn falls(&mut self, pool: SmallVec<[Dice; 2]>) -> Result<Rc<Falls>, Fault> {
        let roll = (pool, self.runner.wanted()?);
        if let Some(known) = self.rolls.get(&roll) {
            return Ok(known.clone());
        }
        let falls = falls(&roll.0, &roll.1, &mut bench(&mut self.runner, &mut self.meter))?;
        self.roll_bytes += falls.bytes() + size_of::<Roll>();
        Ok(self.rolls.entry(roll).or_insert(falls.into()).clone())
    }

    /// Whether it has yet to be decided where the states after this step stand.
    pub(super) fn is_unplanned(&self, at: At) -> bool {
        self.halts[at].is_none()
    }

    /// Decides that from the state that it stands at, with its forms followed.
    pub(super) fn plan(&mut self) -> Result<(), Fault> {
        let at = self.runner.at;
        self.halts[at] = Some([].into());
        match self.runner.due()? {
            Due::Roll(pool) => self.find_halts(pool),
            Due::Option(allowed) => self.find_rolling(&allowed),
            _ => Ok(()),
        }
    }

    /// An option that loses nothing of the state on its way to a roll shares that roll with no other state of its choice.
    /// A state for the roll would then save nothing.
    fn find_rolling(&mut self, allowed: &[usize]) -> Result<(), Fault> {
        let at = self.runner.at;
        let mut rolling = Vec::new();
        for option in allowed {
            self.rewind();
            self.runner.take_option(at, *option)?;
            let forms: Vec<Form> =
                self.liveness.before(self.runner.at).map(|it| self.runner.registers[it.0].form).collect();
            let loses_nothing = self.start.iter().all(|(_, value)| forms.contains(&value.form));
            rolling.extend(loses_nothing.then_some(*option));
        }
        self.rolling[at] = Some(rolling.into());
        Ok(())
    }

    /// Decides whether a roll's results should halt where they first depend on the state, as the one that it stands at does.
    ///
    /// Then one set of results serves every state, and what follows is worked out once for each state that they lead to.
    /// That pays only if most of the results just move the state's numbers, as they do on a track.
    fn find_halts(&mut self, pool: SmallVec<[Dice; 2]>) -> Result<(), Fault> {
        let at = self.runner.at;
        let falls = self.falls(pool)?;
        if falls.count() < MANY_RESULTS {
            return Ok(());
        }
        let mut halts = FxHashSet::default();
        let mut kinds = FxHashSet::default();
        for (values, _) in falls.iter() {
            self.rewind();
            self.runner.take_values(at, values, Halt::InDoubt)?;
            let halt = self.runner.at;
            if let Action::Branch(..) = self.runner.program.steps[halt].action {
                halts.insert(halt);
                let values: Vec<Value> =
                    self.liveness.before(halt).map(|register| self.runner.registers[register.0]).collect();
                // A number that moves with another counts by its distance from the first that does.
                let first =
                    |form: Form| values.iter().find(|it| it.form == form && form != Form::FIXED).map_or(0, |it| it.now);
                kinds.insert((
                    halt,
                    values.iter().map(|value| (value.form, value.now - first(value.form))).collect::<Vec<_>>(),
                ));
            }
            self.meter.spend(std::mem::take(&mut self.runner.work), 0)?;
        }
        if kinds.len() * WORTHWHILE <= falls.count() {
            self.halts[at] = Some(halts.into_iter().collect());
        }
        Ok(())
    }
}

fn bench<'b>(runner: &'b mut Runner<'_>, meter: &'b mut Meter) -> Bench<'b> {
    Bench { symbols: &runner.program.setting.symbols, hands: &mut runner.hands, meter, spent: 0 }
}
