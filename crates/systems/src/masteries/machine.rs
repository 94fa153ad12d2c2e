//! The rules of a cast. A live cast is a run of one spell.
//!
//! Options that only waste supplies are left out. That is exact for any goal, because supplies
//! need never be spent, so having more is never worse.

use spellwright_engine::{Answer, Asked, Machine, Next, Place, Pool, Tally, Watch, Who};

use super::{
    die::{MagicDie, Rung},
    measures::{Counted, Live},
    run::Run,
    spending::Preset,
    state::{Phase, Power, State},
    table::{Lasts, Row},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    /// Spends no ingredient, artifact or Luck.
    Keep,
    Up(i8),
    Down(i8),
    /// One of a choice's rows, counted from 1.
    Take(u8),
    /// Drains artifacts for this many steps.
    Drain(i8),
    Luck,
    Spend(Preset),
    /// The points were spent by hand. Never offered, like the GM's rulings that follow.
    Spent,
    SetCheck(i8),
    AddPoints(i16),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Fact {
    /// Ingredients move the check, from a face that has been seen or else blind.
    Moved {
        by: i8,
        from: Option<i8>,
        ingredients: u8,
    },
    /// A row is taken, by its place in the table. The spell's roll starts from `rolls`.
    Took {
        row: usize,
        rolls: Rung,
        die: MagicDie,
    },
    Drained(i8),
    LuckSpent,
    Points(i32),
    Spending,
    Spend(Preset),
    Over,
}

impl<M: Counted> Run<M> {
    /// Forgets the supplies that the rest of the run could never use, so that states merge.
    #[inline(always)]
    fn trimmed(&self, state: State) -> State {
        let useful = |held: u8, each: u8| u32::from(held).min(u32::from(each) * u32::from(state.spells)) as u8;
        let ingredients = useful(state.ingredients, self.most_ingredients);
        State { ingredients, artifacts: useful(state.artifacts, self.most_artifacts), ..state }
    }

    #[inline(always)]
    fn begin(&self, state: State) -> State {
        state.at(if self.blind && state.ingredients > 0 { Phase::Commit } else { Phase::Check(0) })
    }

    #[inline(always)]
    fn finish(&self, state: State, watch: &mut impl Watch<M, Fact>) -> State {
        watch.fact(|| Fact::Over);
        if state.spells == 0 || state.die.is_deprived() { state.at(Phase::Done) } else { self.begin(state) }
    }

    /// The rows that this caster may take on a check, each with its number in the choice.
    #[inline]
    pub(super) fn open_rows(&self, state: State, face: i8) -> impl Iterator<Item = (u8, &Row)> {
        let open = move |(_, row): &(u8, &Row)| {
            (self.knows_another || !row.other_mastery) && row.shrink.get() <= state.die.full.into()
        };
        (1..).zip(self.rows_at(face)).filter(open)
    }

    /// The check stands.
    #[inline(always)]
    fn stand(&self, state: State, face: i8, watch: &mut impl Watch<M, Fact>) -> State {
        let band = self.band(face);
        if band.rows.len() == 1 { self.take(state, band.rows.start, watch) } else { state.at(Phase::Choose(band.low)) }
    }

    #[inline(always)]
    fn take(&self, state: State, at: usize, watch: &mut impl Watch<M, Fact>) -> State {
        let row = &self.rows[at];
        let depleted = state.die.depleted(row.deplete.get() as i8);
        let mended = if row.restore { depleted.restored() } else { depleted.recovered(row.recover.get() as i8) };
        let die = mended.shrunk(row.shrink.get() as i8);
        watch.fact(|| Fact::Took { row: self.places[at], rolls: depleted.rolls(), die });

        let mut count = |measure, amount: i32| M::count(watch, measure, amount);
        count(Live::Worked, row.works.into());
        count(Live::Disasters, row.disaster.into());
        count(Live::Barred, row.bar.into());
        count(Live::Prices, row.price.into());
        count(Live::Deprived, die.is_deprived().into());
        count(Live::Depleted, (state.die.now - depleted.now).into());
        count(Live::Restored, (mended.now - depleted.now).into());
        count(Live::Shrunk, (state.die.full - die.full).into());
        count(Live::Boons, row.boon.get());
        count(Live::Lasting, (self.is_utility && row.lasts != Lasts::Bought).into());

        let kept = if row.works { 0 } else { state.boon };
        let boon = self.useful_boon(die, i32::from(kept) + row.boon.get());
        let after = State { spells: state.spells.saturating_sub(1), die, boon, ..state };
        if !row.works {
            return self.finish(self.trimmed(after), watch);
        }
        let (rung, multiplier) = (depleted.rolls() + row.steps.get() as i8 + state.boon, row.multiplier.get() as u8);
        if state.artifacts > 0 && rung < self.top {
            return after.at(Phase::Drain(Power::new(rung, multiplier)));
        }
        self.ready(after, rung, multiplier)
    }

    /// Every step is in, and the die is held to the ladder.
    #[inline(always)]
    fn ready(&self, state: State, rung: Rung, multiplier: u8) -> State {
        self.trimmed(state).at(Phase::Roll(Power::new(rung.max(0).min(self.top), multiplier)))
    }

    #[inline]
    fn score(&self, points: i32, watch: &mut impl Watch<M, Fact>) {
        M::count(watch, Live::Points, points);
        watch.fact(|| Fact::Points(points));
    }

    /// The points are known.
    #[inline]
    fn settle(&self, state: State, watch: &mut impl Watch<M, Fact>) -> State {
        if self.presets.is_empty() {
            return self.finish(state, watch);
        }
        watch.fact(|| Fact::Spending);
        state.at(Phase::Spend)
    }

    #[inline(always)]
    fn move_check(&self, state: State, by: i8, watch: &mut impl Watch<M, Fact>) -> State {
        let ingredients = self.move_costs[usize::from(by.unsigned_abs())];
        let from = if let Phase::Seen(face) = state.phase { Some(face) } else { None };
        if by != 0 {
            M::count(watch, Live::Supplies, ingredients);
            watch.fact(|| Fact::Moved { by, from, ingredients });
        }
        let state = State { ingredients: state.ingredients - ingredients, ..state };
        match from {
            Some(face) => self.stand(state, face + by, watch),
            None => state.at(Phase::Check(by)),
        }
    }

    #[inline]
    fn drain(&self, state: State, steps: i8, watch: &mut impl Watch<M, Fact>) -> State {
        let Phase::Drain(power) = state.phase else { return state };
        let drained = self.drain_costs[steps as usize].unwrap_or(0);
        if steps > 0 {
            M::count(watch, Live::Supplies, drained);
            watch.fact(|| Fact::Drained(steps));
        }
        let state = State { artifacts: state.artifacts.saturating_sub(drained), ..state };
        self.ready(state, power.rung() + steps, power.multiplier())
    }

    /// The GM's word on the points, which makes the spell work if no row has been taken.
    #[cold]
    fn grant(&self, state: State, points: i16, watch: &mut impl Watch<M, Fact>) -> State {
        let (state, undecided) = (State { spells: 0, ..state }, state.is_before_row());
        if undecided && points == 0 {
            return self.finish(state, watch);
        }
        M::count(watch, Live::Worked, undecided);
        self.score(points.into(), watch);
        self.settle(state, watch)
    }
}

impl<M: Counted> Machine for Run<M> {
    type State = State;
    /// The sides of one die.
    type Roll = u8;
    type Reading = i8;
    type Choice = Choice;
    type Measure = M;
    type Fact = Fact;

    fn start(&self) -> State {
        self.begin(self.trimmed(self.first))
    }

    #[inline(always)]
    fn next(&self, state: State) -> Next<u8> {
        match state.phase {
            Phase::Check(_) => Next::Roll(self.faces as u8),
            Phase::Roll(power) => Next::Roll(self.sides[power.rung() as usize % self.sides.len()]),
            Phase::LuckRoll => Next::Roll(self.luck_sides),
            Phase::Done => Next::Done,
            _ => Next::Decide(Who::Player),
        }
    }

    fn pool(&self, sides: u8) -> Pool {
        Pool::numbers([(sides.into(), 1)])
    }

    fn read(&self, _: u8, tally: Tally) -> i8 {
        tally[0] as i8
    }

    #[inline(always)]
    fn rolled(&self, state: State, face: i8, watch: &mut impl Watch<M, Fact>) -> State {
        match state.phase {
            Phase::Check(_) if !self.blind && state.ingredients > 0 => state.at(Phase::Seen(face)),
            Phase::Check(by) => self.stand(state, self.moved(face, by), watch),
            Phase::Roll(power) => {
                self.score(i32::from(face) * i32::from(power.multiplier()), watch);
                if self.has_luck { state.at(Phase::Luck) } else { self.settle(state, watch) }
            }
            _ => {
                self.score(face.into(), watch);
                self.settle(state, watch)
            }
        }
    }

    fn asked(&self, state: State) -> Option<Asked> {
        let (rank, question) = match state.phase {
            Phase::Commit => (0, "Spend ingredients to move the check, before it is rolled?".into()),
            Phase::Seen(face) => (face as usize, format!("Use ingredients on a check of {face}?")),
            Phase::Choose(face) => ((self.faces + face) as usize, format!("Which result for a {face}?")),
            Phase::Drain(_) => (usize::MAX, "Drain artifacts for how many steps?".into()),
            _ => return None,
        };
        let supplies = [("ingredients", state.ingredients), ("artifacts", state.artifacts)];
        Some(Asked::new(rank, question, supplies.into_iter().chain([("spells left", state.spells)])))
    }

    fn answer(&self, state: State, choice: Choice) -> Answer {
        Answer::Option(match choice {
            Choice::Drain(steps) => return Answer::Amount(steps.into()),
            Choice::Keep if matches!(state.phase, Phase::Drain(_)) => return Answer::Amount(0),
            Choice::Up(by) => format!("Move it up {by}"),
            Choice::Down(by) => format!("Move it down {by}"),
            Choice::Take(number) if let Phase::Choose(face) = state.phase => {
                self.rows[self.band(face).rows.start + usize::from(number) - 1].name()
            }
            _ => "Leave it".into(),
        })
    }

    #[inline]
    fn options(&self, state: State, mut offer: impl FnMut(Choice)) {
        match state.phase {
            Phase::Choose(face) => self.open_rows(state, face).for_each(|(number, _)| offer(Choice::Take(number))),
            Phase::Spend => self.presets.iter().for_each(|preset| offer(Choice::Spend(*preset))),
            Phase::Commit | Phase::Seen(_) => {
                offer(Choice::Keep);
                let seen = if let Phase::Seen(face) = state.phase { face } else { 0 };
                let affordable = |by: &&i8| self.move_costs[usize::from(by.unsigned_abs())] <= state.ingredients;
                for by in self.moves[seen as usize].iter().take_while(affordable) {
                    offer(if *by > 0 { Choice::Up(*by) } else { Choice::Down(-by) });
                }
            }
            Phase::Drain(power) => {
                let rung = power.rung();
                offer(Choice::Keep);
                // Steps that leave it on the lowest die change nothing.
                for steps in 1 - rung.min(0)..self.drain_costs.len() as i8 {
                    if self.drain_costs[steps as usize].is_some_and(|drained| drained <= state.artifacts) {
                        offer(Choice::Drain(steps));
                        if rung + steps >= self.top {
                            break;
                        }
                    } else if steps >= self.most_steps {
                        break;
                    }
                }
            }
            _ => [Choice::Keep, Choice::Luck].into_iter().take(1 + usize::from(self.has_luck)).for_each(offer),
        }
    }

    #[inline(always)]
    fn plain(&self, state: State) -> Choice {
        match state.phase {
            Phase::Choose(face) => {
                let named = self.open_rows(state, face).min_by_key(|(_, row)| !row.plain);
                Choice::Take(named.map_or(1, |(number, _)| number))
            }
            Phase::Spend => self.presets.first().map_or(Choice::Spent, |preset| Choice::Spend(*preset)),
            _ => Choice::Keep,
        }
    }

    #[inline(always)]
    fn chosen(&self, state: State, choice: Choice, watch: &mut impl Watch<M, Fact>) -> State {
        match (choice, state.phase) {
            (Choice::Keep, Phase::Seen(face)) | (Choice::SetCheck(face), _) => self.stand(state, face, watch),
            (Choice::Keep, Phase::Commit) => state.at(Phase::Check(0)),
            (Choice::Keep, Phase::Drain(..)) => self.drain(state, 0, watch),
            (Choice::Keep, _) => self.settle(state, watch),
            (Choice::Up(by), _) => self.move_check(state, by, watch),
            (Choice::Down(by), _) => self.move_check(state, -by, watch),
            (Choice::Take(number), Phase::Choose(face)) => {
                self.take(state, self.band(face).rows.start + usize::from(number) - 1, watch)
            }
            (Choice::Drain(steps), _) => self.drain(state, steps, watch),
            (Choice::Luck, _) => {
                M::count(watch, Live::Supplies, 1);
                watch.fact(|| Fact::LuckSpent);
                state.at(Phase::LuckRoll)
            }
            (Choice::Spend(preset), _) => {
                watch.fact(|| Fact::Spend(preset));
                self.finish(state, watch)
            }
            (Choice::Spent | Choice::Take(_), _) => self.finish(state, watch),
            (Choice::AddPoints(points), _) => self.grant(state, points, watch),
        }
    }

    #[inline(always)]
    fn place(&self, state: State) -> Place {
        self.numbering.place(state)
    }

    fn least_states(&self, searching: bool) -> u64 {
        if searching { self.least_searched() } else { 0 }
    }
}
