//! What a rulebook declares, in whatever order it does.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spellwright_engine::About;
use spellwright_syntax::{self as syntax, Declaration, Declared, Name, Shape, Span};

use super::{
    Checker, Code, Typed,
    flow::{Flow, Holds, Label},
};
use crate::{
    Cast, Constant, Die, Face, Input, Measure, Rule, Symbols,
    expr::{Expr, Register},
    limits,
    optimise::tidy,
    program::{Action, Kind, Program, Set, Setting},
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

    fn each_once(&mut self, names: &[&Name]) {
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
    fn constant(&mut self, expr: &'a syntax::Expr) -> Option<Constant> {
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

    fn whole_number(&mut self, expr: &'a syntax::Expr) -> Option<i64> {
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
                let ends = self.whole_number(low).zip(self.whole_number(high)).unwrap_or((1, 1));
                if ends.0 > ends.1 || ends.0.abs().max(ends.1.abs()) > limits::PIPS {
                    self.wrong(
                        face.span,
                        "these faces cannot be listed",
                        "put the lower number first, and keep both within 1,000,000",
                    );
                }
                let room = (limits::FACES as usize + 1).saturating_sub(faces.len());
                faces.extend((ends.0..=ends.1).take(room).map(|number| Face { number: number as i32, marks: 0 }));
            } else if !self.dashed_range(face)
                && let Some(symbols) = Arc::get_mut(&mut self.symbols)
            {
                let rule = |name: &str| Some(self.rules.get(name)?.as_ref().map_or(0, |rule| rule.value.number()));
                let is_told = face.names().iter().any(|name| self.unread.contains(name));
                faces.extend(
                    symbols.declare(face, &rule).map_err(|mistake| self.mistakes.extend((!is_told).then_some(mistake))),
                );
            }
        }
        if name.sides().is_some() {
            self.wrong(name.span, format!("`{}` is a numbered die already", name.word), "give this one another name");
        } else if written.is_empty() || faces.len() > limits::FACES as usize {
            self.wrong(name.span, "a die has from 1 face to the limit of 10,000", "list them like `[1, 2, 2, 3]`");
        }
        self.dice.insert(&name.word, Die::Named(name.word.as_str().into(), faces.into()));
    }

    fn input(&mut self, input: &'a syntax::Input) -> Input {
        let Name { word, span } = &input.name;
        if self.measures.contains_key(word.as_str()) {
            let hint = format!("call the input `starting_{word}`, and begin the cast with `{word} = starting_{word}`");
            self.wrong(*span, format!("`{word}` is a measure, so it cannot be an input too"), hint);
        }
        let range =
            input.range.as_ref().and_then(|(low, high)| Some(self.whole_number(low)?..=self.whole_number(high)?));
        let default = input.default.as_ref().and_then(|default| self.constant(default));
        match (&range, default) {
            (Some(range), _) if range.is_empty() => {
                self.wrong(*span, format!("the range of `{word}` is empty"), "put the lower number first")
            }
            (Some(_), Some(Constant::YesNo(_))) => {
                self.wrong(*span, format!("`{word}` is yes or no, so it has no range"), "remove the range")
            }
            (Some(range), Some(Constant::Number(default))) if !range.contains(&default) => {
                let cause = format!(
                    "the default of `{word}` is {default}, outside its range of {} to {}",
                    range.start(),
                    range.end()
                );
                self.wrong(*span, cause, "change one or the other")
            }
            _ => Typed::Unknown,
        };
        Input { name: word.clone(), span: *span, range, default }
    }

    /// Begins a program with a step for its inputs, and one that starts each measure.
    fn begin(&mut self, span: Span) {
        self.code = Code { flow: Some(Flow::default()), span, ..Code::default() };
        self.emit(Action::Set(Vec::new()));
        self.label();
        let starts: Vec<_> = self.measures.iter().map(|(name, measure)| (*name, measure.start)).collect();
        for (name, start) in starts {
            let register =
                self.register(Some(name), if let Constant::YesNo(_) = start { Kind::YesNo } else { Kind::Number });
            self.emit(Action::set(register, Expr::Number(start.number())));
        }
    }

    fn cast(&mut self, cast: &'a syntax::Cast, declaration: &Declaration, setting: &Arc<Setting>) -> Cast {
        self.each_once(&cast.inputs.iter().map(|input| &input.name).collect::<Vec<_>>());
        let inputs: Vec<Input> = cast.inputs.iter().map(|input| self.input(input)).collect();
        self.begin(declaration.span);
        let frame = self.open_frame(cast.inputs.iter().map(|input| &input.name), &cast.body);
        let given = inputs.iter().map(|input| {
            let variable = frame.variables[input.name.as_str()];
            self.note(variable, Holds::Surely(if input.is_yes_or_no() { Kind::YesNo } else { Kind::Number }));
            Set { register: variable.number, value: Expr::Number(0) }
        });
        self.code.steps[0].action = Action::Set(given.collect());
        self.code.frames.push(frame);
        self.block(&cast.body);
        self.arrive(Label::END);
        self.emit(Action::Gain((0..self.measures.len()).map(|at| (at, Expr::Register(Register(at)))).collect()));
        self.emit(Action::End);
        let Code { steps, registers, .. } = std::mem::take(&mut self.code);
        let mut program = Program { steps, registers, setting: setting.clone() };
        if !self.spent.is_past_a_limit {
            tidy(&mut program);
            program.steps.iter_mut().enumerate().for_each(|(at, step)| step.origin = at);
        }
        Cast { name: cast.name.word.clone(), help: declaration.help.clone(), inputs, program }
    }
}
