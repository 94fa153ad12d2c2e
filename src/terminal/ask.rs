//! Prompts. Esc and Ctrl-C end any of them with an error that [`is_cancel`] knows.

use std::io::{self, IsTerminal};

use anyhow::Result;
use inquire::{Confirm, InquireError, MultiSelect, Select, Text, validator::Validation};
use spellwright_kit::{Field, Form, Input, Kind, Pick, names, words};

use super::{BOLD, Page, paint};

const LONGEST_MENU: usize = 14;
/// The question, its help, and a little of what led to it.
const LINES_AROUND_A_MENU: usize = 10;

/// Whether there is someone to answer, who can also see what is printed.
pub(crate) fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()
}

pub(crate) fn is_cancel(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(InquireError::OperationCanceled | InquireError::OperationInterrupted))
}

/// Tells of a slip that can be put right at the next prompt.
pub(crate) fn complain(message: &str) -> io::Result<()> {
    Page::new().after(&paint(BOLD, "! "), &words::capital(message)).print()
}

pub(crate) fn confirm(question: &str, default: bool) -> Result<bool> {
    Ok(Confirm::new(question).with_default(default).prompt()?)
}

/// The columns and rows that a prompt may fill.
fn room() -> (usize, usize) {
    terminal_size::terminal_size().map_or((80, 24), |(width, height)| (width.0.into(), height.0.into()))
}

/// Breaks lines between words, where the prompt itself would break them at the edge.
fn wrapped(text: &str, indent: &str) -> String {
    textwrap::fill(text, textwrap::Options::new(room().0.saturating_sub(7).max(20)).subsequent_indent(indent))
}

fn shown(pick: &Pick) -> String {
    wrapped(
        &if pick.help.is_empty() { pick.value.clone() } else { format!("{} — {}", pick.value, pick.help) },
        "      ",
    )
}

/// As many picks as surely fit, since a menu taller than the window cannot be redrawn.
fn page_size(picks: &[Pick]) -> usize {
    let mut heights: Vec<usize> = picks.iter().map(|pick| shown(pick).lines().count()).collect();
    heights.sort_by_key(|height| std::cmp::Reverse(*height));
    let mut left = Some(room().1.saturating_sub(LINES_AROUND_A_MENU));
    let fits = |height: &&usize| {
        left = left.and_then(|left| left.checked_sub(**height));
        left.is_some()
    };
    heights.iter().take_while(fits).count().clamp(1, LONGEST_MENU)
}

/// Scores for a menu's filter: a match in the name comes before one in the help.
fn likeness(typed: &str, pick: &Pick) -> Option<i64> {
    let (typed, name) = (names::fold(typed), names::fold(&pick.value));
    let matches = [names::fold(&pick.help).contains(&typed), name.contains(&typed), name.starts_with(&typed)];
    matches.iter().rposition(|found| *found).map(|rank| rank as i64)
}

/// One of `picks`, by its place.
pub(crate) fn one(question: &str, help: &str, picks: &[Pick], start: usize) -> Result<usize> {
    let help = &wrapped(if help.is_empty() { "↑↓ and Enter, or type to search" } else { help }, " ");
    let picked = Select::new(question, picks.iter().map(shown).collect())
        .with_help_message(help)
        .with_page_size(page_size(picks))
        .with_starting_cursor(start)
        .with_scorer(&|typed, _, _, at| Some(likeness(typed, &picks[at])? * picks.len() as i64 - at as i64))
        .with_formatter(&|picked| picks[picked.index].value.clone())
        .raw_prompt()?;
    Ok(picked.index)
}

pub(crate) enum Reply {
    /// A place among the picks.
    Picked(usize),
    /// Real dice, or none for the program to roll.
    Dice(Option<String>),
}

/// Free text above a menu, so that real dice need no extra key. A pick's first word also picks it.
pub(crate) fn dice_or_one(question: &str, help: &str, picks: &[Pick]) -> Result<Reply> {
    let help = &wrapped(help, " ");
    let offered = picks.to_vec();
    let suggest = move |typed: &str| {
        let is_search = |pick: &&Pick| typed.is_empty() || names::fold(&pick.value).starts_with(&names::fold(typed));
        Ok(offered.iter().filter(is_search).map(shown).collect())
    };
    let find = |typed: &str| {
        let begins = |pick: &Pick| typed.len() >= 4 && names::fold(&pick.value).starts_with(&names::fold(typed));
        picks.iter().position(|pick| shown(pick) == typed).or_else(|| picks.iter().position(begins))
    };
    let echo = |typed: &str| match find(typed) {
        Some(at) => picks[at].value.clone(),
        None => if typed.trim().is_empty() { "roll" } else { typed }.to_owned(),
    };
    let prompt = Text::new(question).with_help_message(help).with_page_size(page_size(picks)).with_formatter(&echo);
    let typed = prompt.with_placeholder("(Enter, or your dice)").with_autocomplete(suggest).prompt()?;
    Ok(find(&typed).map_or_else(|| Reply::Dice(Some(typed).filter(|dice| !dice.trim().is_empty())), Reply::Picked))
}

/// How much of a form is asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Only the required fields.
    Missing,
    /// Those, and then a menu for changing any field.
    Review,
    /// Every usual field in turn, and then that menu.
    Whole,
}

pub(crate) fn is_missing(field: &Field, input: &Input) -> bool {
    field.required && !input.contains_key(&field.name)
}

/// Adds answers to `input`. `outlook` says what the answers so far would lead to.
pub(crate) fn form(form: &Form, input: &mut Input, depth: Depth, outlook: impl Fn(&Input) -> String) -> Result<()> {
    let fields: Vec<&Field> = form.fields.iter().filter(|field| has_answers(field)).collect();
    let mut all_asked = true;
    for field in &fields {
        if is_missing(field, input) || (depth == Depth::Whole && !field.rare && !input.contains_key(&field.name)) {
            answer(field, input)?;
        } else {
            all_asked = false;
        }
    }
    if depth == Depth::Missing || all_asked {
        return Ok(());
    }
    loop {
        let go = Pick::new("Go ahead", outlook(input));
        let rows = fields.iter().map(|field| Pick::from(format!("{}: {}", field.label, value(field, input))));
        let picks: Vec<Pick> = [go].into_iter().chain(rows).collect();
        match one(&format!("{}:", form.title), "Enter goes ahead; pick a line to change it; Esc cancels", &picks, 0)? {
            0 => return Ok(()),
            at if fields[at - 1].kind == Kind::Flag => {
                input.insert(fields[at - 1].name.clone(), (!is_on(fields[at - 1], input)).to_string());
            }
            // Esc there only goes back to this menu.
            at => answer(fields[at - 1], input).or_else(|error| if is_cancel(&error) { Ok(()) } else { Err(error) })?,
        }
    }
}

fn has_answers(field: &Field) -> bool {
    !matches!(&field.kind, Kind::Choice { options } | Kind::Several { options } if options.is_empty())
}

fn present<'a>(field: &'a Field, input: &'a Input) -> &'a str {
    input.get(&field.name).or(field.default.as_ref()).map_or("", String::as_str)
}

fn is_on(field: &Field, input: &Input) -> bool {
    let alone = Form::new("", [field.clone()]);
    let answer = Input::from([(field.name.clone(), present(field, input).to_owned())]);
    alone.read(&answer).is_ok_and(|filled| filled.flag(&field.name))
}

fn value(field: &Field, input: &Input) -> String {
    match present(field, input) {
        _ if field.kind == Kind::Flag => if is_on(field, input) { "yes" } else { "no" }.into(),
        "" => "none".into(),
        text => words::excerpt(&text.replace('\n', ", ")),
    }
}

/// An answer that is left as it was is not sent, so it cannot overwrite someone else's change.
fn answer(field: &Field, input: &mut Input) -> Result<()> {
    let (question, now) = (format!("{}:", field.label.trim_end_matches('?')), present(field, input));
    let answer = match &field.kind {
        Kind::Flag => confirm(&question, is_on(field, input))?.to_string(),
        Kind::Choice { options } => choice(field, &question, now, options)?,
        Kind::Text { hints } if !hints.is_empty() => choice(field, &question, now, hints)?,
        Kind::Several { options } => several(field, &question, now, options)?,
        Kind::Number { .. } | Kind::Text { .. } | Kind::Note => typed(field, &question, now)?,
    };
    if answer != now {
        input.insert(field.name.clone(), answer);
    }
    Ok(())
}

fn choice(field: &Field, question: &str, now: &str, options: &[Pick]) -> Result<String> {
    let mut picks = options.to_vec();
    let mut extra = |wanted: bool, label: &str| {
        picks.extend(wanted.then(|| Pick::from(label)));
        wanted.then(|| picks.len() - 1)
    };
    let other = extra(matches!(field.kind, Kind::Text { .. }), "Something else…");
    let none = extra(!field.required && field.default.is_none(), "None");
    let held = options.iter().position(|pick| names::same(&pick.value, now));
    // A menu of people begins on nobody, so that Enter never picks a target by accident.
    let start = held.or(none.filter(|_| options.iter().all(|pick| pick.help.is_empty()))).unwrap_or(0);
    match Some(one(question, &field.help, &picks, start)?) {
        at if at == other => typed(field, question, ""),
        at => Ok(at.and_then(|at| options.get(at)).map(|pick| pick.value.clone()).unwrap_or_default()),
    }
}

fn several(field: &Field, question: &str, now: &str, options: &[Pick]) -> Result<String> {
    let held = || now.lines().chain(now.split([',', '\n']));
    let ticked: Vec<usize> =
        (0..options.len()).filter(|at| held().any(|name| names::same(name, &options[*at].value))).collect();
    let help = format!("Space ticks, Enter finishes. {}", field.help);
    let values = |at: &mut dyn Iterator<Item = usize>| at.map(|at| options[at].value.clone()).collect::<Vec<_>>();
    let picked = MultiSelect::new(question, options.iter().map(shown).collect())
        .with_default(&ticked)
        .with_help_message(help.trim_end())
        .with_page_size(page_size(options))
        .with_keep_filter(false)
        .with_formatter(&|picked| values(&mut picked.iter().map(|pick| pick.index)).join(", "))
        .raw_prompt()?;
    Ok(values(&mut picked.iter().map(|pick| pick.index)).join("\n"))
}

fn typed(field: &Field, question: &str, now: &str) -> Result<String> {
    let checked = field.clone();
    let check = move |text: &str| {
        Ok(checked
            .check(text)
            .map_or_else(|refusal| Validation::Invalid(refusal.message.into()), |()| Validation::Valid))
    };
    let help = match field.kind {
        Kind::Number { .. } => format!("{}. {}", words::capital(&field.wanted()), field.help),
        _ if field.required || !now.is_empty() => field.help.clone(),
        _ => format!("Optional. {}", field.help),
    };
    let mut prompt = Text::new(question).with_validator(check);
    prompt.help_message = Some(help.trim_end()).filter(|help| !help.is_empty());
    // A number is typed afresh, and text is edited.
    let held = if matches!(field.kind, Kind::Number { .. }) { &mut prompt.default } else { &mut prompt.initial_value };
    *held = Some(now).filter(|now| !now.is_empty());
    Ok(prompt.prompt()?)
}
