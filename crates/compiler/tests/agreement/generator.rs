//! Small rulebooks that use the whole core, and that end however they are played.
//!
//! `x` and `y` are numbers, `h` and `g` are hands, `flag` is yes or no, and `either` is now a hand and now a number.

use rand::{RngExt, SeedableRng};
use spellwright_engine::Roller;

use crate::tree::{Block, Choosing, DICE, Die, Expr, Name, Offer, Rulebook, Step};

/// The first gives a number, and the second a hand. Each may call those before it.
const PROCEDURES: [Name; 2] = ["reckon", "gather"];

pub fn rulebook(seed: u64) -> Rulebook {
    let mut maker =
        Maker { roller: Roller::seed_from_u64(seed), callable: 0, events: 0, marks: 0, place: Place::default() };
    let mut procedures = Vec::new();
    for name in &PROCEDURES[..maker.below(3)] {
        maker.events = 1;
        maker.place.procedure = Some(name);
        let mut body = vec![set("y", Expr::Number(maker.small())), set("g", Expr::Name("h"))];
        body.extend(other_variables().into_iter().chain(maker.steps(1)).chain([maker.give_back(name)]));
        procedures.push((*name, body));
        maker.callable += 1;
    }
    maker.place.procedure = None;
    // A track has so many results that it can be listed only with little around it.
    let mut cast = if maker.below(5) == 0 { maker.cast_on_a_track() } else { maker.any_cast() };
    maker.events = 0;
    cast.push(Step::Set("power", "+=", maker.number(2)));
    let inputs = [maker.small(), maker.small()];
    Rulebook { power_starts_at: maker.one_of(&[0, 0, 3, -1]), procedures, inputs, cast }
}

struct Maker {
    roller: Roller,
    /// How many of the procedures have been written.
    callable: usize,
    /// How many more rolls, choices and calls there is room for.
    events: usize,
    marks: usize,
    place: Place,
}

#[derive(Clone, Copy, Default)]
struct Place {
    procedure: Option<Name>,
    is_in_loop: bool,
    /// In such a loop every value is held to a few, so that there is an end to the states.
    can_come_back: bool,
}

fn set(name: Name, value: Expr) -> Step {
    Step::Set(name, "=", value)
}

fn joined(left: Expr, sign: Name, right: Expr) -> Expr {
    Expr::Joined(sign, [left, right].into())
}

fn call<const N: usize>(name: Name, arguments: [Expr; N]) -> Expr {
    Expr::Call(name, arguments.into())
}

fn numbered(count: i64, sides: i64) -> (Expr, Die) {
    (Expr::Number(count), Die::Sides(Expr::Number(sides)))
}

fn no_dice() -> Expr {
    Expr::Roll(vec![numbered(0, 2)])
}

fn other_variables() -> [Step; 2] {
    [set("flag", Expr::Answer(false)), set("either", Expr::Name("h"))]
}

fn clamped(number: Expr, low: i64, high: i64) -> Expr {
    call("min", [call("max", [number, Expr::Number(low)]), Expr::Number(high)])
}

impl Maker {
    fn below(&mut self, bound: usize) -> usize {
        self.roller.random_range(0..bound as u32) as usize
    }

    fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn small(&mut self) -> i64 {
        self.one_of(&[-1, 0, 1, 1, 2, 2, 3, 4])
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Maker) -> T) -> Option<T> {
        (self.below(2) == 0).then(|| make(self))
    }

    fn has_room(&mut self) -> bool {
        let has_room = self.events > 0;
        self.events -= usize::from(has_room);
        has_room
    }

    /// With no roll, choice or call in it.
    fn still(&mut self, make: impl FnOnce(&mut Maker) -> Expr) -> Expr {
        let events = std::mem::take(&mut self.events);
        let made = make(self);
        self.events = events;
        made
    }

    fn any_cast(&mut self) -> Block {
        self.events = 2 + self.below(4);
        let hands = [set("h", self.roll(0)), set("g", no_dice())];
        hands.into_iter().chain(other_variables()).chain(self.steps(3)).chain(self.steps(2)).collect()
    }

    fn cast_on_a_track(&mut self) -> Block {
        self.events = self.below(3);
        let hands = [set("h", no_dice()), set("g", no_dice())];
        hands.into_iter().chain(other_variables()).chain([self.track(), self.step(1)]).collect()
    }

    fn steps(&mut self, depth: usize) -> Block {
        (0..=self.below(3)).map(|_| self.step(depth)).collect()
    }

    fn block(&mut self, depth: usize) -> Block {
        let mut block = self.steps(depth - 1);
        block.extend(self.maybe(Maker::say));
        match (self.below(9), self.place.procedure) {
            (0, _) => block.push(Step::Word("stop")),
            (1, _) if self.place.is_in_loop => block.push(Step::Word("break")),
            (2, _) if self.place.is_in_loop => block.push(Step::Word("continue")),
            (3 | 4, Some(name)) => block.push(self.give_back(name)),
            _ => {}
        }
        block
    }

    fn loop_body(&mut self, depth: usize, can_come_back: bool) -> Block {
        let outer = self.place;
        self.place = Place { is_in_loop: true, can_come_back: outer.can_come_back || can_come_back, ..outer };
        let body = self.block(depth);
        self.place = outer;
        body
    }

    fn give_back(&mut self, procedure: Name) -> Step {
        Step::Return(if procedure == PROCEDURES[0] && self.below(3) > 0 { self.number(2) } else { self.hand(2) })
    }

    fn step(&mut self, depth: usize) -> Step {
        let may_loop_freely = self.place.procedure.is_none() && !self.place.can_come_back;
        match self.below(if depth == 0 { 12 } else { 22 }) {
            0..=4 => self.change(),
            5 | 6 if self.place.can_come_back => set(
                self.one_of(&["h", "g"]),
                call(self.one_of(&["highest", "lowest"]), [self.hand(2), Expr::Number(2)]),
            ),
            5 | 6 => set(self.one_of(&["h", "g"]), self.hand(2)),
            7 => set(self.one_of(&["flag", "won"]), self.answer(2)),
            8 if self.place.can_come_back => set("either", clamped(self.number(1), 0, 1)),
            8 => set("either", self.maybe(|it| it.hand(1)).unwrap_or_else(|| self.number(1))),
            9 if self.callable > 0 && self.has_room() => {
                let procedure = self.below(self.callable);
                Step::Call(self.procedure(procedure, 1))
            }
            9 | 10 => Step::Set("tally", self.one_of(&["+=", "+=", "-="]), self.number(1)),
            11 => self.say(),
            12..=14 => {
                let arms = (0..=self.below(2)).map(|_| (self.answer(2), self.block(depth))).collect();
                Step::If(arms, self.maybe(|it| it.block(depth)).unwrap_or_default())
            }
            15 | 16 => Step::Repeat(self.few(0, 3), self.loop_body(depth, false)),
            17 | 18 if self.has_room() => self.menu(depth),
            19 if may_loop_freely && self.has_room() => self.circle(depth),
            20 | 21 if self.has_room() => self.reroll(),
            _ => self.change(),
        }
    }

    fn say(&mut self) -> Step {
        self.marks += 1;
        // Adding 0 shows a hand as its sum.
        Step::Say(self.marks, joined(self.still(|it| it.number(1)), "+", Expr::Number(0)))
    }

    fn change(&mut self) -> Step {
        let name = self.one_of(&["x", "y", "power", "power", "strain"]);
        match self.place.can_come_back {
            true => set(name, clamped(joined(Expr::Name(name), self.one_of(&["+", "-"]), self.number(1)), -1, 2)),
            false => Step::Set(name, self.one_of(&["=", "=", "+=", "+=", "+=", "-=", "*="]), self.number(2)),
        }
    }

    fn menu(&mut self, depth: usize) -> Step {
        let count = 2 + self.below(2);
        let always = self.below(count);
        let offer = |at| Offer {
            allowed: self.maybe(|it| it.still(|it| it.answer(1))).filter(|_| at != always),
            habit: self.maybe(|it| it.still(|it| it.answer(1))),
            body: if self.below(5) == 0 { vec![Step::Word("pass")] } else { self.block(depth) },
        };
        Step::Menu { options: (0..count).map(offer).collect(), is_gms: self.below(4) == 0 }
    }

    /// A loop that can come back to where it was, with an even chance of ending at every turn.
    fn circle(&mut self, depth: usize) -> Step {
        let goes_on = joined(Expr::Roll(vec![numbered(1, 2)]), "==", Expr::Number(1));
        let body = self.loop_body(depth, true);
        match self.below(3) {
            0 => Step::While(goes_on, body),
            1 => Step::While(joined(self.answer(1), "and", goes_on), body),
            _ => {
                let leave = Step::If(vec![(Expr::Not(goes_on.into()), vec![Step::Word("break")])], Vec::new());
                Step::While(Expr::Answer(true), [leave].into_iter().chain(body).collect())
            }
        }
    }

    /// Rolls with many results, which move numbers along until they pass a mark.
    fn track(&mut self) -> Step {
        let pool = match self.below(3) {
            0 => vec![numbered(1, 34)],
            1 => vec![numbered(1, 12), (Expr::Number(1), Die::Named(1))],
            _ => vec![numbered(1, 6), (Expr::Number(2), Die::Named(1))],
        };
        let moved = self.one_of(&["x", "power"]);
        let mut body = vec![set("g", Expr::Roll(pool)), Step::Set(moved, "+=", Expr::Name("g"))];
        let hits = call("count", [Expr::Name("g"), Expr::Name("hit")]);
        body.extend(self.maybe(|it| Step::Set(it.one_of(&["y", "strain", "tally"]), "-=", hits)));
        body.push(set("g", no_dice()));
        let mark = joined(Expr::Number(self.one_of(&[8, 15, 30])), "+", self.still(|it| it.number(0)));
        let is_past = joined(Expr::Name(moved), self.one_of(&[">", ">=", "<", "=="]), mark);
        body.push(Step::If(vec![(is_past, self.loop_body(1, false))], Vec::new()));
        if self.has_room() {
            body.push(self.menu(1));
        }
        Step::Repeat(Expr::Number(self.one_of(&[2, 2, 3])), body)
    }

    /// Picks some dice, and uses those that are left.
    fn reroll(&mut self) -> Step {
        let left = call("without", [Expr::Name("h"), Expr::Name("g")]);
        let again = Expr::Roll(vec![(call("count", [Expr::Name("g")]), Die::Sides(Expr::Number(3)))]);
        let after = match self.below(3) {
            0 => set("h", left),
            1 => set("h", call("join", [left, again])),
            _ => set("y", joined(left, "+", again)),
        };
        Step::If(vec![(Expr::Answer(true), vec![set("g", self.pick(Expr::Name("h"))), after])], Vec::new())
    }

    fn few(&mut self, low: i64, high: i64) -> Expr {
        match self.below(4) {
            0 => clamped(self.number(1), low, high),
            1 => clamped(self.number(0), low, high),
            _ => Expr::Number(self.roller.random_range(low.max(1)..=high)),
        }
    }

    fn procedure(&mut self, which: usize, depth: usize) -> Expr {
        call(PROCEDURES[which], [self.number(depth), self.hand(depth)])
    }

    fn number(&mut self, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 5 } else { 22 }) {
            0 | 1 => Expr::Number(self.small()),
            2..=4 => Expr::Name(self.one_of(&["x", "x", "x", "y", "y", "y", "power", "strain", "either", "margin"])),
            5..=7 => joined(self.number(inner), self.one_of(&["+", "+", "-", "-", "*"]), self.number(inner)),
            8 => joined(self.number(inner), self.one_of(&["/", "%"]), Expr::Number(self.one_of(&[2, 3, -2]))),
            9 => call(self.one_of(&["min", "max"]), [self.number(inner), self.number(inner)]),
            10 if self.below(2) == 0 => call("abs", [self.number(inner)]),
            10 => Expr::Negative(self.number(inner).into()),
            11 => Expr::If([self.answer(inner), self.number(inner), self.number(inner)].into()),
            12 => self.guarded(inner),
            13 if self.has_room() => self.amount(inner),
            14 | 15 if self.callable > 0 && self.has_room() => self.procedure(0, inner),
            13..=16 => self.hand(depth),
            17 | 18 => call(self.one_of(&["highest", "lowest", "count", "alike"]), [self.hand(inner)]),
            19 => call("count", [self.hand(inner), Expr::Name(self.one_of(&["hit", "edge"]))]),
            _ => call("count", [self.hand(inner), self.showing(inner)]),
        }
    }

    /// It would divide by 0 if it were worked out too soon.
    fn guarded(&mut self, depth: usize) -> Expr {
        let divisor = Expr::Name(self.one_of(&["x", "y"]));
        let share = joined(Expr::Number(3), "/", divisor.clone());
        let used = match self.below(4) {
            0 => share,
            1 => call("highest", [self.hand(depth), share]),
            2 => call("count", [self.hand(depth), joined(share, "+", self.hand(0))]),
            _ => call("alike", [Expr::If([joined(share, ">", Expr::Number(1)), self.hand(0), self.hand(0)].into())]),
        };
        Expr::If([joined(divisor, "!=", Expr::Number(0)), used, Expr::Number(1)].into())
    }

    fn amount(&mut self, depth: usize) -> Expr {
        let from = match self.below(2) {
            0 => joined(Expr::Number(self.one_of(&[-1, 0, 1])), "..", self.few(1, 3)),
            _ => {
                let low = Expr::Name(self.one_of(&["x", "y"]));
                joined(low.clone(), "..", joined(low, "+", self.few(0, 2)))
            }
        };
        let usually = self.maybe(|it| it.number(depth));
        Expr::Choose(Choosing { is_gms: self.below(4) == 0, from, up_to: None, usually }.into())
    }

    fn pick(&mut self, from: Expr) -> Expr {
        let up_to = self.maybe(|it| it.few(-1, 2));
        let usually = self.maybe(|it| it.hand(1));
        Expr::Choose(Choosing { is_gms: self.below(4) == 0, from, up_to, usually }.into())
    }

    fn showing(&mut self, depth: usize) -> Expr {
        match (self.number(depth), self.maybe(|it| it.number(0))) {
            (Expr::Number(low), Some(Expr::Number(high))) => {
                joined(Expr::Number(low.min(high)), "..", Expr::Number(low.max(high)))
            }
            (low, Some(high)) => joined(low, "..", high),
            // `1 - 3` would be refused, as a slip for `1..3`.
            (Expr::Joined("-", both), None) => joined(both[0].clone(), "+", Expr::Negative(both[1].clone().into())),
            (number, None) => number,
        }
    }

    fn roll(&mut self, depth: usize) -> Expr {
        let kinds = self.one_of(&[1, 1, 1, 2]);
        let dice = |_| {
            let count =
                if depth == 0 { Expr::Number(self.one_of(&[1, 2, 4 - kinds])) } else { self.few(-1, 4 - kinds) };
            let die = match self.below(6) {
                0 | 1 => Die::Named(self.below(DICE.len())),
                2 if depth > 0 => Die::Sides(self.few(1, 4)),
                _ => Die::Sides(Expr::Number(self.one_of(&[2, 3, 3, 4]))),
            };
            (count, die)
        };
        Expr::Roll((0..kinds).map(dice).collect())
    }

    fn hand(&mut self, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 5 } else { 15 }) {
            0 | 5 | 6 if self.has_room() => self.roll(depth),
            7 | 8 => {
                // A bare hand as the number to keep may be refused, as a slip for `max`.
                let kept = match self.number(inner) {
                    number @ Expr::Number(_) => number,
                    kept => joined(kept, "+", Expr::Number(0)),
                };
                call(self.one_of(&["highest", "lowest"]), [self.hand(inner), kept])
            }
            9 => call("only", [self.hand(inner), self.showing(inner)]),
            10 | 11 => call(self.one_of(&["join", "without"]), [self.hand(inner), self.hand(inner)]),
            12 if self.has_room() => {
                let from = self.hand(inner);
                self.pick(from)
            }
            13 if self.callable > 1 && self.has_room() => self.procedure(1, inner),
            14 => Expr::If([self.answer(inner), self.hand(inner), self.hand(inner)].into()),
            _ => Expr::Name(self.one_of(&["h", "h", "g"])),
        }
    }

    fn answer(&mut self, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 6 } else { 10 }) {
            0 => Expr::Name(self.one_of(&["flag", "won"])),
            6 | 7 => joined(self.answer(inner), self.one_of(&["and", "or"]), self.answer(inner)),
            8 => Expr::Not(self.answer(inner).into()),
            9 if self.below(2) == 0 => joined(self.answer(inner), self.one_of(&["==", "!="]), self.answer(inner)),
            9 => Expr::If([self.answer(inner), self.answer(inner), Expr::Answer(self.below(2) == 0)].into()),
            _ => joined(self.number(depth), self.one_of(&["==", "!=", "<", "<=", ">", ">="]), self.number(inner)),
        }
    }
}
