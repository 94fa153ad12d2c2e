//! What an open cast is asking for, ready to draw.

use schemars::JsonSchema;
use serde::Serialize;
use spellwright_engine::{Machine, Next, Play, Pool, Typed, Who};

use super::{Cast, Choice, Style, live::Live};
use crate::{Form, Id, Result, Scene, Widget, names, refuse};

/// With no roll and no options, the cast has ended while it waited, and `continue` closes it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CastView {
    pub title: String,
    pub progress: Vec<Widget>,
    pub question: String,
    pub waiting_for: Who,
    pub style: Style,
    /// The roll that can be made now. Beside options, it is the same as choosing the plain one.
    pub roll: Option<RollView>,
    pub options: Vec<OptionView>,
    pub events: Vec<Form>,
    /// Whether "roll on until something matters" would do more than one roll does.
    pub can_roll_on: bool,
    /// What advice can aim for.
    pub goals: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OptionView {
    pub id: String,
    pub label: String,
    pub amount: Option<i32>,
    pub plain: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RollView {
    /// As a player would write it: `2d10`, `10 dice`, `3y1g3p`.
    pub pool: String,
    /// What to type for real dice.
    pub hint: String,
    /// Real dice are entered as one count from 0 to the number of dice, and not face by face.
    pub counted: bool,
    /// Each die's name and distinct faces, in order.
    pub dice: Vec<(String, Vec<String>)>,
    /// The letter and name of each symbol on the faces; empty for numbered dice.
    pub symbols: Vec<(char, String)>,
}

impl From<&Pool> for RollView {
    fn from(pool: &Pool) -> RollView {
        let dice: Vec<(String, Vec<String>)> =
            pool.faces().map(|(die, faces)| (die.into(), faces.into_iter().map(Into::into).collect())).collect();
        let symbols = if let Typed::Symbols(symbols) = pool.typed() { symbols } else { &[] };
        let shown = symbols
            .iter()
            .filter(|symbol| dice.iter().flat_map(|(_, faces)| faces).any(|face| face.contains(symbol.letter)));
        let symbols = shown.map(|symbol| (symbol.letter, symbol.name.into())).collect();
        RollView { pool: pool.to_string(), hint: pool.hint(), counted: pool.typed() == Typed::Successes, dice, symbols }
    }
}

pub(super) const CANCEL: &str = "call-off";

pub(super) fn cancel_form() -> Form {
    Form::new("Call the cast off", []).id(CANCEL).help("Closes it with no further cost or effect.").gm()
}

/// `Burn(2)` is `burn-2`, and `GiveUp` is `give-up`.
pub(super) fn option_id(choice: impl std::fmt::Debug) -> String {
    let spaced: String =
        format!("{choice:?}").chars().flat_map(|c| [c.is_uppercase().then_some(' '), Some(c)]).flatten().collect();
    let words = spaced.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

fn options<C: Cast>(live: &Live<C>, scene: &Scene) -> Vec<(Choice<C>, OptionView)> {
    if !matches!(live.machine.next(live.state), Next::Decide(_)) {
        return Vec::new();
    }
    let plain = live.machine.plain(live.state);
    let view = |choice| {
        let label = live.cast.label(live.at(scene), choice);
        (choice, OptionView { id: option_id(choice), label: label.text, amount: label.amount, plain: choice == plain })
    };
    Play::at(live.state).options(&live.machine).into_iter().map(view).collect()
}

/// A number is an option's amount, or the number in its id where all are `take-2` and the like, or else counts from 1.
pub(super) fn find_option<C: Cast>(live: &Live<C>, scene: &Scene, wanted: &str) -> Result<Choice<C>> {
    let options = options(live, scene);
    if options.is_empty() {
        refuse!("there is nothing to choose just now; the cast is waiting for a roll");
    }
    let number = wanted.trim().parse::<i32>().ok();
    let by_id = options.iter().find(|(_, option)| option.id == wanted);
    let numbered = |option: &OptionView| option.id.split_once('-')?.1.parse::<i32>().ok();
    let all_numbered = options.iter().all(|(_, option)| numbered(option).is_some());
    let meant = |(at, (_, option)): &(i32, &(_, OptionView))| {
        number == Some(option.amount.or(numbered(option).filter(|_| all_numbered)).unwrap_or(*at))
            || names::same(&option.label, wanted)
            || names::same(&option.id, wanted)
    };
    let found = by_id.or_else(|| (1..).zip(&options).find(meant).map(|(_, option)| option));
    found
        .map(|(choice, _)| *choice)
        .ok_or_else(|| names::unknown("option", wanted, options.iter().map(|(_, option)| option.id.as_str())))
}

pub(super) fn view<C: Cast>(scene: &Scene, me: Id) -> Result<CastView> {
    let live = Live::<C>::load(scene, me)?;
    let (at, done, waiting_for) = (live.at(scene), live.is_done(), live.waits_for(scene));
    let ask = if done { super::Ask::new("The cast is over.") } else { live.cast.ask(at) };
    let my_turn = waiting_for == Who::Player || scene.actor == Who::Gm;
    let roll = live.due_roll(scene).filter(|_| my_turn).map(|roll| {
        let (whole, parts) = (live.machine.pool(roll), live.cast.screen(at, roll).filter(|_| scene.actor != Who::Gm));
        let in_hand = RollView::from(parts.as_ref().map_or(&whole, |parts| &parts.open));
        RollView { pool: scene.pool_name(&whole, parts), ..in_hand }
    });
    let events = if done { Vec::new() } else { live.cast.events(at) };
    Ok(CastView {
        title: live.cast.title(),
        progress: live.cast.progress(at),
        question: ask.text,
        waiting_for,
        style: ask.style,
        can_roll_on: roll.is_some() && ask.routine,
        goals: live.cast.goals(scene).into_keys().collect(),
        roll,
        options: options(&live, scene).into_iter().map(|(_, option)| option).filter(|_| my_turn).collect(),
        events: events
            .into_iter()
            .chain([cancel_form()])
            .filter(|form| form.offered && scene.check_sender(form).is_ok())
            .collect(),
    })
}
