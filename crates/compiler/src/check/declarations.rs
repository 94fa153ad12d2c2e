//! What a rulebook declares, in whatever order it does.

use std::{ops::RangeInclusive, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};
use spellwright_engine::About;
use spellwright_syntax::{self as syntax, Declaration, Declared, Name, Shape};

use super::{Checker, Code, Typed, flow::Flow};
use crate::{
    Cast, Constant, Die, Face, Measure, Rule, Symbols, limits,
    program::{Kind, Setting},
};

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, all: &'a [Declaration], house: &[(String, Constant)]) -> Vec<Cast> {
        if let Some(extra) = all.get(limits::DECLARATIONS) {
            self.wrong(
                extra.span,
                format!("this is past the limit of {} declarations", limits::DECLARATIONS),
                "split the rulebook up",
            );
            return Vec::new();
        }
        self.name_everything(all);
        self.work_out_rules(all, house);
        for Declaration { declared, help, .. } in all {
            match declared {
                Declared::Measure(name, start) => self.measure(name, start.as_ref(), help),
                Declared::Die(name, faces) => self.declare_die(name, faces),
                _ => {}
            }
        }
        let measures = self.measures.values().map(|measure| measure.about.clone()).collect();
        let setting = Arc::new(Setting { source: self.source.clone(), symbols: self.symbols.clone(), measures });
        let cast = |declaration: &'a Declaration| match &declaration.declared {
            Declared::Cast(cast) => Some(self.cast(cast, declaration, &setting)),
            _ => None,
        };
        let casts = all.iter().filter_map(cast).collect();
        for (name, procedure) in self.procedures.clone() {
            if !self.called.contains(name) && self.has_room(procedure.name.span) {
                self.begin(procedure.name.span);
                self.write_procedure(procedure, vec![Typed::Unknown; procedure.parameters.len()]);
            }
        }
        self.code = Code::default();
        if self.mistakes.is_empty() {
            self.find_misspelt_measures();
        }
        casts
    }

    fn name_everything(&mut self, all: &'a [Declaration]) {
        let mut symbols = Vec::new();
        let [mut values, mut dice, mut procedures, mut casts] = [const { Vec::new() }; 4];
        for declaration in all {
            match &declaration.declared {
                Declared::Rule(name, _) => {
                    values.push(name);
                    self.rules.insert(&name.word, None);
                }
                Declared::Measure(name, _) => values.push(name),
                Declared::Symbols(names) => symbols.extend(names),
                Declared::Die(name, _) => dice.push(name),
                Declared::Procedure(procedure) => {
                    procedures.push(&procedure.name);
                    self.procedures.insert(&procedure.name.word, procedure);
                    self.each_once(&Vec::from_iter(&procedure.parameters));
                }
                Declared::Cast(cast) => casts.push(&cast.name),
                Declared::Goal(..) | Declared::Example(_) => {}
            }
        }
        if let Some(extra) = symbols.get(limits::SYMBOLS) {
            self.wrong(extra.span, format!("this is past the limit of {} symbols", limits::SYMBOLS), "use fewer");
            symbols.truncate(limits::SYMBOLS);
        }
        [&values, &dice, &procedures, &casts, &symbols].into_iter().for_each(|names| self.each_once(names));
        self.casts = casts.iter().map(|name| name.word.as_str()).collect();
        self.symbols = Symbols::new(symbols.iter().map(|name| name.word.clone()).collect()).into();
    }

    pub(super) fn each_once(&mut self, names: &[&Name]) {
        let mut firsts = FxHashMap::default();
        for Name { word, span } in names {
            let first = *firsts.entry(word).or_insert(span);
            if first != span && self.has_room(*span) {
                let cause = format!("`{word}` is declared already, on line {}", self.source.line_of(first.start));
                self.wrong(*span, cause, "give one of them another name");
            }
        }
    }

    /// A rule may be worked out from others, so each waits until those are known.
    fn work_out_rules(&mut self, all: &'a [Declaration], house: &[(String, Constant)]) {
        let rule = |it: &'a Declaration| {
            if let Declared::Rule(name, value) = &it.declared { Some((name, value, &it.help)) } else { None }
        };
        let mut waiting: Vec<_> = all.iter().filter_map(rule).map(|rule| (rule, rule.1.names())).collect();
        while !waiting.is_empty() {
            let unknown: FxHashSet<&str> = waiting.iter().map(|((name, ..), _)| name.word.as_str()).collect();
            let ready: Vec<_> =
                waiting.extract_if(.., |(_, needs)| !needs.iter().any(|name| unknown.contains(name))).collect();
            if ready.is_empty() {
                // The first that waits may only lead to the circle, so follow it round.
                let next = |at: usize| waiting.iter().position(|((name, ..), _)| waiting[at].1.contains(&&*name.word));
                let mut met = FxHashSet::default();
                let in_circle = std::iter::successors(Some(0), |at| next(*at)).find(|at| !met.insert(*at));
                let ((name, ..), _) = waiting[in_circle.unwrap_or(0)];
                self.wrong(
                    name.span,
                    format!("`{}` cannot be worked out: the rules go round in a circle", name.word),
                    "give one of them a number",
                );
                return;
            }
            for ((name, value, help), needs) in ready {
                let changed = house.iter().find(|(changed, _)| *changed == name.word).map(|(_, value)| *value);
                let rule =
                    |value| Rule { name: name.word.clone(), help: help.clone(), value, is_derived: !needs.is_empty() };
                self.rules[name.word.as_str()] = self.constant(value).map(|written| rule(changed.unwrap_or(written)));
            }
        }
    }

    /// A value that is the same in every cast.
    pub(super) fn constant(&mut self, expr: &'a syntax::Expr) -> Option<Constant> {
        self.code = Code { flow: Some(Flow::default()), ..Code::default() };
        if self.is_active(expr) {
            self.wrong(
                expr.span,
                "this must be a fixed value, with no roll, choice or procedure",
                "do that inside a cast",
            );
            return None;
        }
        let mistakes = self.mistakes.len();
        let (kind, value) = self.expression(expr).into_parts().filter(|_| self.mistakes.len() == mistakes)?;
        match value.constant(&|_| None).filter(|value| value.abs() <= limits::SETTING) {
            Some(value) if kind == Kind::YesNo => return Some(Constant::YesNo(value != 0)),
            Some(value) => return Some(Constant::Number(value)),
            None => self.wrong(
                expr.span,
                "this divides by 0, or is past the limit of 1,000,000,000",
                "give it a smaller, plain number",
            ),
        };
        None
    }

    pub(super) fn whole_number(&mut self, expr: &'a syntax::Expr) -> Option<i64> {
        let constant = self.constant(expr)?;
        self.as_number(Typed::constant(constant), expr.span);
        Some(constant.number())
    }

    fn measure(&mut self, name: &'a Name, start: Option<&'a syntax::Expr>, help: &str) {
        let Some(start) = start.map_or(Some(Constant::Number(0)), |start| self.constant(start)) else {
            self.unread.insert(&name.word);
            return;
        };
        if self.measures.len() == limits::MEASURES {
            self.wrong(
                name.span,
                format!("this is past the limit of {} measures", limits::MEASURES),
                "make some of them plain variables",
            );
            self.unread.insert(&name.word);
            return;
        }
        let is_chance = matches!(start, Constant::YesNo(_));
        let about = About { name: name.word.clone(), label: name.word.replace('_', " "), is_chance };
        self.measures.insert(&name.word, Measure { about, help: help.into(), start });
    }

    fn declare_die(&mut self, name: &'a Name, written: &'a [syntax::Expr]) {
        let mut faces = Vec::new();
        for face in written {
            if let Shape::Range(low, high) = &face.shape {
                let room = (limits::FACES as usize + 1).saturating_sub(faces.len());
                let numbers = self.run_of_faces(low, high).into_iter().flatten().take(room);
                faces.extend(numbers.map(|number| Face { number: number as i32, marks: 0 }));
            } else if !self.dashed_range(face) {
                faces.extend(self.face(face));
            }
        }
        if name.sides().is_some() {
            self.wrong(name.span, format!("`{}` is a numbered die already", name.word), "give this one another name");
        } else if written.is_empty() || faces.len() > limits::FACES as usize {
            self.wrong(name.span, "a die has from 1 face to the limit of 10,000", "list them like `[1, 2, 2, 3]`");
        }
        // A face that is a rule may be 0 now, and something else under house rules.
        let is_of_rules = written.iter().flat_map(syntax::Expr::names).any(|name| self.rules.contains_key(name));
        if !is_of_rules && faces.iter().all(|face| face.number == 0) && faces.iter().any(|face| face.marks != 0) {
            self.symbol_dice.insert(&name.word);
        }
        self.dice.insert(&name.word, Die::Named(name.word.as_str().into(), faces.into()));
    }

    fn run_of_faces(&mut self, first: &'a syntax::Expr, last: &'a syntax::Expr) -> Option<RangeInclusive<i64>> {
        let low = self.whole_number(first)?;
        let high = self.whole_number(last)?;
        if low > high || low.abs().max(high.abs()) > limits::PIPS {
            let hint = "put the lower number first, and keep both within 1,000,000";
            self.wrong(first.span.to(last.span), "these faces cannot be listed", hint);
            return None;
        }
        Some(low..=high)
    }

    fn face(&mut self, written: &syntax::Expr) -> Option<Face> {
        let rule = |name: &str| Some(self.rules.get(name)?.as_ref().map_or(0, |rule| rule.value.number()));
        let face = Arc::get_mut(&mut self.symbols)?.declare(written, &rule);
        let is_told = written.names().iter().any(|name| self.unread.contains(name));
        face.map_err(|mistake| self.mistakes.extend((!is_told).then_some(mistake))).ok()
    }
}
