//! The grammar of the steps in a cast or a procedure.

use winnow::{
    Parser,
    combinator::{alt, opt, peek, preceded},
    token::any,
};

use crate::{
    Alternative, Arm, Comparison, DECLARATIONS, Expr, Mistake, Parsed, Shape, Span, Statement, Step,
    expression::{chooser, expression, question, text},
    grammar::{Context, Line, Read, end, here, mistake_of, must, name, new_name, refuse, sign, since, word},
    nearest,
    outline::Entry,
    token::{Kind, Sign, Token},
};

const STEPS: [&str; 12] =
    ["if", "elif", "else", "while", "repeat", "break", "continue", "pass", "stop", "return", "say", "choose"];

/// Reads entries, and notes each mistake without stopping.
pub(crate) struct Reader<'a> {
    pub(crate) text: &'a str,
    pub(crate) parsed: Parsed,
}

/// What one entry turns out to be.
enum Written {
    Step(Step),
    Elif(Arm),
    Else(Vec<Statement>),
}

impl<'a> Reader<'a> {
    /// Reads one entry with `read`, which takes the lines beneath it if it has a use for them.
    pub(crate) fn entry<T>(
        &mut self,
        entry: &'a Entry,
        read: impl FnOnce(&mut Self, &mut Line<'a>, &mut &'a [Entry]) -> Read<T>,
    ) -> Option<T> {
        let line = &mut Context::new(self.text, entry.span).over(&entry.tokens);
        let mut beneath = &entry.beneath[..];
        let read = match &entry.mistake {
            Some(mistake) => refuse(mistake.clone()),
            None => read(self, line, &mut beneath).and_then(|read| end(line).map(|()| read)),
        };
        let read = read.map_err(|failure| self.parsed.mistakes.push(mistake_of(failure, line))).ok();
        if read.is_none() {
            entry.give_up(&mut self.parsed);
            return None;
        }
        for span in line.state.lone_equals.drain(..) {
            let mistake = Mistake::new(span, "one `=` sets a value, and cannot compare two");
            self.parsed.mistakes.push(mistake.hint("write `==` to ask whether they are equal"));
        }
        if let Some(first) = beneath.first() {
            let mistake = Mistake::new(first.span, "this is indented, but the line above it does not begin a block");
            self.parsed.mistakes.push(mistake.hint("line it up with the line above"));
            beneath.iter().for_each(|entry| entry.give_up(&mut self.parsed));
        }
        read
    }

    /// Reads the `:` that begins a block, and gives the lines beneath.
    pub(crate) fn colon(&mut self, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<&'a [Entry]> {
        if opt(sign(Sign::Colon)).parse_next(line)?.is_none() {
            end(line)?;
            let mistake = Mistake::new(here(line), "a `:` is missing at the end of this line");
            self.parsed.mistakes.push(mistake.hint("add it: a line that begins a block ends with `:`"));
        }
        if beneath.is_empty() && line.is_empty() {
            let mistake = Mistake::new(line.state.line, "nothing is indented beneath this line");
            return refuse(mistake.hint("indent the lines that belong to it, or write `pass` there to do nothing"));
        }
        Ok(std::mem::take(beneath))
    }

    /// A `:`, and then the steps beneath it or one on the same line.
    pub(crate) fn body(&mut self, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<Vec<Statement>> {
        let entries = self.colon(line, beneath)?;
        if line.is_empty() {
            return Ok(self.statements(entries));
        }
        *beneath = entries;
        let start = here(line);
        let step = simple(line)?;
        Ok(vec![Statement { step, span: since(start, line) }])
    }

    fn statements(&mut self, entries: &'a [Entry]) -> Vec<Statement> {
        let mut statements: Vec<Statement> = Vec::new();
        for entry in entries {
            let before = statements.last_mut().map(|last| &mut last.step);
            let written =
                if self.is_astray(entry, before.as_deref()) { None } else { self.entry(entry, Reader::statement) };
            match (written, before) {
                (Some(Written::Step(step)), _) => statements.push(Statement { step, span: entry.span }),
                (Some(Written::Elif(arm)), Some(Step::If(arms, _))) => arms.push(arm),
                (Some(Written::Else(body)), Some(Step::If(_, otherwise))) => *otherwise = body,
                _ => {
                    entry.give_up(&mut self.parsed);
                    statements.push(Statement { step: Step::Unread, span: entry.span });
                }
            }
        }
        statements
    }

    /// Whether it belongs with a line that is not above it. That is told, unless the line above is to blame.
    fn is_astray(&mut self, entry: &Entry, before: Option<&Step>) -> bool {
        let word = entry.first_word();
        let is_an_option = matches!(entry.tokens.first(), Some(Token { kind: Kind::Text(_), .. }));
        match before {
            Some(Step::Unread) => is_an_option,
            Some(Step::If(_, otherwise)) if otherwise.is_empty() => false,
            _ if entry.mistake.is_some() || !["elif", "else"].contains(&word) => false,
            _ => {
                let mistake = Mistake::new(entry.tokens[0].span, format!("this `{word}` has no `if` just above it"));
                self.parsed.mistakes.push(mistake.hint("line it up with its `if`, and put `else` last"));
                true
            }
        }
    }

    fn statement(&mut self, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<Written> {
        if is_setting(line) {
            return simple(line).map(Written::Step);
        }
        let mut begins = |spelt| opt(word(spelt)).parse_next(line).is_ok_and(|found| found.is_some());
        let step = if begins("if") {
            Step::If(vec![self.arm(line, beneath)?], Vec::new())
        } else if begins("elif") {
            return self.arm(line, beneath).map(Written::Elif);
        } else if begins("else") {
            return if begins("if") {
                self.arm(line, beneath).map(Written::Elif)
            } else {
                self.otherwise(line, beneath)
            };
        } else if begins("while") {
            Step::While(expression(line)?, self.body(line, beneath)?)
        } else if begins("repeat") {
            let (times, _) = (expression, opt(word("times"))).parse_next(line)?;
            Step::Repeat(times, self.body(line, beneath)?)
        } else if let Some(is_gms) = opt(chooser).parse_next(line)? {
            self.choice(is_gms, line, beneath)?
        } else {
            simple(line)?
        };
        Ok(Written::Step(step))
    }

    fn arm(&mut self, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<Arm> {
        Ok(Arm { condition: expression(line)?, body: self.body(line, beneath)? })
    }

    fn otherwise(&mut self, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<Written> {
        if line.first().is_some_and(|token| token.kind != Kind::Sign(Sign::Colon)) {
            return refuse(
                Mistake::new(here(line), "`else` takes no condition").hint("write `elif` for one that does"),
            );
        }
        self.body(line, beneath).map(Written::Else)
    }

    fn choice(&mut self, is_gms: bool, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<Step> {
        let question = question(line)?;
        if opt(word("from")).parse_next(line)?.is_some() {
            return not_kept(line.state.line, "what is chosen", "spent = choose …");
        }
        let entries = self.colon(line, beneath)?;
        let options: Vec<_> = entries.iter().map(|entry| self.entry(entry, Reader::option)).collect();
        Ok(match options.into_iter().collect() {
            Some(options) => Step::Choose { is_gms, question, options },
            None => {
                entries.iter().for_each(|entry| entry.give_up(&mut self.parsed));
                Step::Unread
            }
        })
    }

    fn option(&mut self, line: &mut Line<'a>, beneath: &mut &'a [Entry]) -> Read<Alternative> {
        let hint = "beneath `choose`, give each option as `\"Go on\":`, with its steps indented beneath that";
        let label = must(text, "an option's label in quotes", hint).parse_next(line)?;
        let comma = || opt(sign(Sign::Comma));
        let allowed = opt(preceded((comma(), word("if")), expression)).parse_next(line)?;
        let usually = opt(preceded(comma(), word("usually"))).parse_next(line)?;
        let habit = match usually {
            Some(always) => {
                let condition = opt(preceded(word("if"), expression)).parse_next(line)?;
                Some(condition.unwrap_or_else(|| Expr::new(Shape::Answer(true), always)))
            }
            None => None,
        };
        Ok(Alternative { label, allowed, habit, body: self.body(line, beneath)? })
    }
}

fn is_setting(line: &Line<'_>) -> bool {
    matches!(line.get(1), Some(Token { kind: Kind::Sign(Sign::Becomes | Sign::Change(_)), .. }))
}

/// A step with no block.
fn simple(line: &mut Line<'_>) -> Read<Step> {
    if is_setting(line) {
        return setting(line);
    }
    alt((
        word("break").value(Step::Break),
        word("continue").value(Step::Continue),
        word("pass").value(Step::Pass),
        word("stop").value(Step::Stop),
        preceded(word("return"), opt(preceded(peek(any), expression))).map(Step::Return),
        preceded(word("say"), must(text, "some text in quotes", "like `say \"It fizzles.\"`")).map(Step::Say),
        call,
    ))
    .parse_next(line)
}

fn setting(line: &mut Line<'_>) -> Read<Step> {
    let name = new_name(line)?;
    let sign = any.parse_next(line)?;
    if let Kind::Sign(Sign::Change(operator)) = sign.kind {
        return Ok(Step::Change(name, operator, expression(line)?));
    }
    let rest = &line.state.text[name.span.end..line.state.line.end];
    if let Some(meant) = ["+", "-"].into_iter().find(|meant| rest.starts_with(&format!(" ={meant} "))) {
        let mistake = Mistake::new(sign.span.to(here(line)), format!("`={meant}` sets `{}` afresh", name.word));
        return refuse(mistake.hint(format!("to change it by this much, write `{meant}=`")));
    }
    Ok(Step::Set(name, expression(line)?))
}

fn call(line: &mut Line<'_>) -> Read<Step> {
    let Some(first) = line.first().cloned() else { return refuse(Mistake::new(here(line), "a step is missing")) };
    if opt(peek((name, sign(Sign::Open)))).parse_next(line)?.is_some()
        && let Shape::Call(name, arguments) = expression(line)?.shape
    {
        return Ok(Step::Call(name, arguments));
    }
    let has = |wanted: Sign| line.iter().any(|token| token.kind == Kind::Sign(wanted));
    let Kind::Word(begun) = &first.kind else {
        let hint = match first.kind {
            Kind::Text(_) => "an option belongs beneath a `choose` line; to tell the table something, use `say`",
            _ => "a step sets something, like `power += 1`; a note begins with `#`",
        };
        return refuse(Mistake::new(first.span, "a step cannot begin like this").hint(hint));
    };
    let hint = match begun.as_str() {
        "roll" => return not_kept(line.state.line, "this roll", "dice = roll 2d6"),
        "for" | "loop" | "until" | "do" => "loop with `repeat 3:` or `while hp > 0:`".into(),
        "otherwise" => "write `else:`".into(),
        "elseif" | "elsif" => "write `elif`".into(),
        "add" | "gain" | "increase" | "subtract" | "lose" | "reduce" => "write `power += 1` or `power -= 1`".into(),
        "exit" | "quit" | "fail" => "to end the cast here, write `stop`".into(),
        "end" | "endif" | "done" if line.len() == 1 => {
            "a block needs no end; to end the cast here, write `stop`".into()
        }
        "let" | "var" | "set" => "just write the name and its value, like `glow = 0`".into(),
        "print" | "output" => "write `say \"…\"` for the log; set a measure for the odds".into(),
        word if DECLARATIONS.contains(&word) => format!("`{word}` belongs outside any cast; remove the indent"),
        word if STEPS.contains(&word) => "begin it on a line of its own".into(),
        word => match nearest(word, STEPS) {
            Some(step) => format!("did you mean `{step}`?"),
            None if has(Sign::Compare(Comparison::Equal)) => "`==` compares; set a value with one `=`".into(),
            None if has(Sign::Colon) => format!("set it with `=`, like `{word} = 1`"),
            None if has(Sign::Becomes) => {
                "only a name can be set, and a name of two words needs `_` between them".into()
            }
            None if line.len() == 1 => format!("call a procedure with brackets, like `{word}()`"),
            None => format!("set it like `{word} = 3`, or add to it like `{word} += 1`; a note begins with `#`"),
        },
    };
    refuse(Mistake::new(first.span, format!("`{begun}` does not begin a step")).hint(hint))
}

fn not_kept<T>(line: Span, what: &str, example: &str) -> Read<T> {
    refuse(Mistake::new(line, format!("{what} is not kept")).hint(format!("give it a name, like `{example}`")))
}
