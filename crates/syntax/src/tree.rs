//! A rulebook's code, as it was written.

use crate::{Arithmetic, Expr, Mistake, Name, Span, Text};

#[derive(Debug, Default)]
pub struct Parsed {
    pub declarations: Vec<Declaration>,
    pub mistakes: Vec<Mistake>,
    /// The words of the lines that could not be read. That these seem unknown is no further mistake.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub declared: Declared,
    /// The comment on its line, or else the comments just above it.
    pub help: String,
    /// Its first line.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Declared {
    Rule(Name, Expr),
    Measure(Name, Option<Expr>),
    Symbols(Vec<Name>),
    Die(Name, Vec<Expr>),
    Procedure(Procedure),
    Cast(Cast),
    Goal(Text, Expr),
    Example(Example),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Procedure {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cast {
    pub name: Name,
    pub inputs: Vec<Input>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: Name,
    pub range: Option<(Expr, Expr)>,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub step: Step,
    /// Its first line.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Set(Name, Expr),
    Change(Name, Arithmetic, Expr),
    /// `if`, each `elif`, and what `else` does.
    If(Vec<Arm>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    Repeat(Expr, Vec<Statement>),
    Break,
    Continue,
    Pass,
    Stop,
    Return(Option<Expr>),
    Say(Text),
    Choose {
        is_gms: bool,
        question: Text,
        options: Vec<Alternative>,
    },
    Call(Name, Vec<Expr>),
    /// A line that has been reported already.
    Unread,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    pub condition: Expr,
    pub body: Vec<Statement>,
}

/// One option of a choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    pub label: Text,
    pub allowed: Option<Expr>,
    pub habit: Option<Expr>,
    pub body: Vec<Statement>,
}

/// What the designer expects of a cast.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub title: Option<Text>,
    pub cues: Vec<(Cue, Span)>,
}

/// One line of an example.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    Cast(Name, Vec<(Name, Expr)>),
    /// Changes a rule for this example.
    Rule(Name, Expr),
    /// The faces of the next roll.
    Roll(Vec<Expr>),
    /// The label of the option that is taken next.
    Option(Text),
    /// The amount or the dice that are chosen next.
    Pick(Vec<Expr>),
    /// A goal, or the name of one.
    Maximize(Span),
    Expect(Expr),
}
