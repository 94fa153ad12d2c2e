//! A cast's states in its designer's words.

use spellwright_engine::{Answer, Asked, Decision, Fact, Node, Stop, Worded};

use super::CastGraph;
use crate::{
    Due, Hand,
    optimise::Liveness,
    program::{Among, Choice, Kind},
    run::{Fault, Runner, Value},
};

/// Picking by a threshold is tried for this many of the lowest and of the highest numbers.
const THRESHOLDS: i64 = 20;

impl Worded for CastGraph<'_> {
    fn decision(&mut self, node: Node) -> Result<Option<Decision>, Stop> {
        let (at, _) = self.states.state(node);
        let Some(choice) = self.explorer.runner.program.steps[at].action.choice() else { return Ok(None) };
        self.stand(node, None);
        let answers = self.answers(choice).map_err(|fault| self.tell(fault))?;
        let runner = &self.explorer.runner;
        let facts = self.states.registers(at).iter().filter_map(|register| {
            let holding = &runner.program.registers[register.0];
            let name = holding.name.as_deref().filter(|_| holding.kind != Kind::Hand)?.to_owned();
            Some(Fact { name, value: runner.registers[register.0].now, is_yes_or_no: holding.kind == Kind::YesNo })
        });
        let question = self.written.setting.source.at(choice.question).to_owned();
        Ok(Some(Decision { asked: Asked { question, facts: facts.collect(), rank: choice.question.start }, answers }))
    }

    fn explain(&self, stop: Stop) -> Stop {
        let (node, fault) = match stop {
            Stop::Growing(node) => (node, Fault::Growing),
            // The newest state is likely to be where they multiply.
            Stop::Memory(_) | Stop::Work(_) => (Node(self.states.count() as u32 - 1), stop.into()),
            _ => return stop,
        };
        let (at, state) = self.states.state(node);
        let program = self.explorer.runner.program;
        let mut runner = Runner { at, ..Runner::new(program) };
        for (register, number) in Liveness::of(program).before(at).zip(state) {
            runner.registers[register.0] = Value::fixed(match program.registers[register.0].kind {
                Kind::Hand => runner.hands.number(self.explorer.runner.hands.get(*number)),
                _ => *number,
            });
        }
        runner.tell(fault, self.written)
    }
}

impl CastGraph<'_> {
    fn answers(&mut self, choice: &Choice) -> Result<Vec<Answer>, Fault> {
        let due = self.explorer.runner.due()?;
        if let (Due::Option(allowed), Among::Options { options, .. }) = (&due, &choice.among) {
            let label = |option: &usize| Answer::Option(self.written.setting.source.at(options[*option].label).into());
            return Ok(allowed.iter().map(label).collect());
        }
        self.explorer.list_options(&due)?;
        let options = &self.explorer.options;
        let Due::Dice { from, most, .. } = &due else {
            return Ok(options.iter().map(|(values, _)| Answer::Amount(values[0])).collect());
        };
        let mut names = vec![Vec::new(); options.count()];
        for (name, picked) in simple_picks(from, *most) {
            let values = self.explorer.runner.readings(&picked, &from.without(&picked))?;
            options
                .iter()
                .position(|(option, _)| option == &values[..])
                .into_iter()
                .for_each(|way| names[way].push(name.clone()));
        }
        Ok(names.into_iter().map(Answer::Dice).collect())
    }
}

/// The picks that can be put in a few words.
fn simple_picks(from: &Hand, most: i64) -> impl Iterator<Item = (String, Hand)> {
    let plain = [("none".into(), Hand::default()), ("all that you may, lowest first".into(), from.lowest(most))];
    let low = (0..THRESHOLDS)
        .map(move |top| (format!("those showing {top} or less, lowest first"), from.only(i64::MIN, top).lowest(most)));
    let high = (1..=THRESHOLDS).map(move |foot| {
        (format!("those showing {foot} or more, highest first"), from.only(foot, i64::MAX).highest(most))
    });
    let commonest = from.0.iter().max_by_key(|(_, count)| *count).map(|(face, _)| *face);
    let set = from.keeping(|face, count| if Some(face) == commonest { count } else { 0 });
    let sets = [
        ("all but the largest set".into(), from.without(&set).lowest(most)),
        ("the largest set".into(), set.lowest(most)),
    ];
    plain.into_iter().chain(low).chain(high).chain(sets)
}
