//! One line of a card that a player can follow: "Feed it while glow is under 20; otherwise release the spell".

use std::fmt;

use spellwright_engine::{Answer, Decision, Fact};

/// Something that a player can be told to do at every turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Move {
    Option(String),
    Dice(String),
    Most,
    Least,
    /// Or as near to it as is allowed.
    Amount(i64),
    /// What plain play does.
    Usual,
}

impl Move {
    /// Plain play's, where this move is not allowed.
    pub(super) fn way(&self, decision: &Decision) -> usize {
        let answers = || decision.answers.iter().enumerate();
        let amounts =
            || answers().filter_map(|(way, it)| if let Answer::Amount(n) = it { Some((way, *n)) } else { None });
        let found = match self {
            Move::Option(label) => answers().position(|(_, it)| matches!(it, Answer::Option(it) if it == label)),
            Move::Dice(which) => answers().position(|(_, it)| matches!(it, Answer::Dice(all) if all.contains(which))),
            Move::Most => amounts().max_by_key(|(_, amount)| *amount).map(|(way, _)| way),
            Move::Least => amounts().min_by_key(|(_, amount)| *amount).map(|(way, _)| way),
            Move::Amount(wanted) => amounts().min_by_key(|(_, amount)| amount.abs_diff(*wanted)).map(|(way, _)| way),
            Move::Usual => None,
        };
        found.unwrap_or(0)
    }
}

/// Something that a player can see to be so.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Condition {
    pub(super) fact: String,
    pub(super) test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Test {
    Under(i64),
    AtLeast(i64),
    Zero,
    No,
    Yes,
}

impl Test {
    pub(super) fn opposite(self) -> Test {
        match self {
            Test::Under(value) => Test::AtLeast(value),
            Test::AtLeast(value) => Test::Under(value),
            Test::Zero => Test::AtLeast(1),
            Test::No => Test::Yes,
            Test::Yes => Test::No,
        }
    }
}

impl Condition {
    fn holds(&self, facts: &[Fact]) -> bool {
        let value = value_of(&self.fact, facts);
        match self.test {
            Test::Under(limit) => value < limit,
            Test::AtLeast(limit) => value >= limit,
            Test::Zero | Test::No => value == 0,
            Test::Yes => value != 0,
        }
    }
}

pub(super) fn value_of(name: &str, facts: &[Fact]) -> i64 {
    facts.iter().find(|fact| fact.name == name).map_or(0, |fact| fact.value)
}

/// The move of the first clause whose condition holds, or else the last move.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Advice {
    clauses: Vec<(Condition, Move)>,
    otherwise: Move,
}

impl Advice {
    pub(super) fn always(otherwise: Move) -> Advice {
        Advice { clauses: Vec::new(), otherwise }
    }

    /// This advice, but for one case that comes before it.
    pub(super) fn except(mut self, condition: Condition, then: Move) -> Advice {
        // Turning the last clause round brings like moves together, to be joined by "or".
        if let ([(last, other)], true) = (&mut self.clauses[..], self.otherwise == then) {
            last.test = last.test.opposite();
            std::mem::swap(other, &mut self.otherwise);
        }
        self.clauses.insert(0, (condition, then));
        self
    }

    pub(super) fn way(&self, decision: &Decision) -> usize {
        let clause = self.clauses.iter().find(|(condition, _)| condition.holds(&decision.asked.facts));
        clause.map_or(&self.otherwise, |(_, then)| then).way(decision)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Option(label) => out.write_str(&within_a_sentence(label)),
            Move::Dice(which) => out.write_str(which),
            Move::Most => out.write_str("as many as you may"),
            Move::Least => out.write_str("as few as you may"),
            Move::Amount(0) => out.write_str("none"),
            Move::Amount(amount) => amount.fmt(out),
            Move::Usual => out.write_str("as in plain play"),
        }
    }
}

/// A label loses its full stop, and its capital unless it has others, as a name would.
fn within_a_sentence(label: &str) -> String {
    let label = label.trim_end_matches(['.', '!']);
    let is_a_name = label.chars().skip(1).any(char::is_uppercase) || label.split(' ').next() == Some("I");
    if is_a_name || label.chars().count() == 1 { label.into() } else { label.to_lowercase() }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.fact.replace('_', " ");
        let is_plural = |word: &str| word.strip_suffix('s').is_some_and(|stem| !stem.ends_with(['s', 'u', 'i', 'o']));
        let is = if name.split(' ').take_while(|word| *word != "of").any(is_plural) { "are" } else { "is" };
        match self.test {
            Test::Under(value) => write!(out, "{name} {is} under {value}"),
            Test::AtLeast(value) => write!(out, "{name} {is} at least {value}"),
            Test::Zero => write!(out, "{name} {is} 0"),
            Test::No => write!(out, "not {name}"),
            Test::Yes => out.write_str(&name),
        }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, alike) in self.clauses.chunk_by(|one, other| one.1 == other.1).enumerate() {
            let conditions: Vec<String> = alike.iter().map(|(condition, _)| condition.to_string()).collect();
            let before = if at == 0 { "" } else { "failing that, " };
            write!(out, "{before}{} while {}; ", alike[0].1, conditions.join(" or "))?;
        }
        let before = if self.clauses.is_empty() { "" } else { "otherwise " };
        write!(out, "{before}{}", self.otherwise)
    }
}
