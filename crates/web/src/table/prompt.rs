//! An open cast: how it stands, what it asks, and advice on the answer.

use maud::{Markup, html};
use spellwright_campaign::View;
use spellwright_engine::{Budget, Who};
use spellwright_kit::{Advice, CastView, Form, Id, OptionAdvice, OptionView, Refusal, RollView, Style};

use super::controls::{Controls, Sort, address, hidden};
use crate::draw::{
    dice,
    widget::{no_buttons, widgets},
};

pub(super) struct Prompt<'a> {
    controls: Controls<'a>,
    id: Id,
    pub(super) cast: CastView,
    advice: Option<Advice>,
    odds: Option<String>,
}

/// A cast that no longer fits its sheets must not take the screen with it, and the GM can still end it.
fn stuck(title: &str, why: &Refusal) -> CastView {
    CastView {
        title: title.into(),
        progress: Vec::new(),
        question: format!("This cast cannot go on: {why}."),
        waiting_for: Who::Gm,
        style: Style::Pick,
        roll: None,
        options: Vec::new(),
        events: vec![Form::new("Call the cast off", []).id("call-off").gm()],
        can_roll_on: false,
        goals: Vec::new(),
    }
}

impl<'a> Prompt<'a> {
    pub(super) fn of(view: &'a View, id: Id) -> Option<Prompt<'a>> {
        let open = view.scene.table.casts.get(&id)?;
        let cast = view.scene.cast_view(id).unwrap_or_else(|refusal| stuck(&open.title, &refusal));
        Some(Prompt { controls: Controls { view, character: Some(id) }, id, cast, advice: None, odds: None })
    }

    /// Adds whatever odds and advice fit in the budget. Play goes on without them.
    pub(super) fn advised(self, goal: Option<&str>, budget: &Budget) -> Prompt<'a> {
        let scene = &self.controls.view.scene;
        let odds = self.cast.roll.as_ref().and_then(|_| scene.forecast(self.id, budget).ok()?);
        Prompt {
            odds: odds.map(|odds| odds.headline),
            advice: scene.advice(self.id, goal, budget).ok().flatten(),
            ..self
        }
    }

    pub(super) fn progress(&self) -> Markup {
        widgets(&self.cast.progress, &no_buttons)
    }

    pub(super) fn question(&self) -> Markup {
        let is_waiting = self.cast.waiting_for == Who::Gm && self.controls.view.scene.actor != Who::Gm;
        html! { p.question { @if is_waiting { span.badge { "Waiting for the GM" } " " } (self.cast.question) } }
    }

    /// One role's events. They are folded away, unless they may be the answer that the cast is waiting for.
    pub(super) fn events(&self, whose: Who) -> Markup {
        let is_gm = self.controls.view.scene.actor == Who::Gm;
        let is_due = whose == Who::Gm && self.cast.waiting_for == Who::Gm;
        let events = self.cast.events.iter().filter(|form| form.who == whose && (whose == Who::Player || is_gm));
        let (shown, folded): (Vec<_>, Vec<_>) = events.partition(|form| form.primary || is_due);
        html! {
            (self.controls.forms(Sort::Event, shown))
            @if !folded.is_empty() {
                details.events {
                    summary { @if whose == Who::Gm { "Interrupt or overrule" } @else { "Do something else" } }
                    (self.controls.forms(Sort::Event, folded))
                }
            }
        }
    }

    /// The ways to go on. Their id changes with each step, so that no answer is carried into the next.
    pub(super) fn answers(&self) -> Markup {
        let CastView { roll, options, style, waiting_for, .. } = &self.cast;
        let is_mine = *waiting_for == Who::Player || self.controls.view.scene.actor == Who::Gm;
        // Beside a roll, the plain option is that roll.
        let listed = options.iter().filter(|option| roll.is_none() || !option.plain);
        html! {
            div.answers id={ "step-" (self.id.0) "-" (self.controls.view.version(Some(self.id))) } {
                @if let Some(roll) = roll { (self.roll(roll)) }
                @if *style == Style::Amount && options.len() > 1 {
                    (self.amount())
                } @else if !options.is_empty() {
                    (self.step("options", html! { @for option in listed { (self.option(option)) } }))
                } @else if roll.is_none() && is_mine {
                    (self.step("options", html! { button.primary data-first { "Close the cast" } }))
                }
                (self.goals())
                @if is_mine {
                    // They send the roll's form, so that real dice on its pad are the first to count.
                    @let form = roll.as_ref().map(|_| self.roll_id());
                    (self.step("row", html! {
                        @if self.cast.can_roll_on {
                            button.small form=[&form] name="pace" value="roll_on" { "Roll until it matters" }
                        }
                        button.small form=[&form] name="pace" value="auto" { "Finish by plain play" }
                    }))
                }
            }
        }
    }

    fn step(&self, class: &str, content: Markup) -> Markup {
        html! { form class=(class) method="post" action="/act" data-send { (self.controls.envelope()) (content) } }
    }

    fn advice_on(&self, option: &OptionView) -> Option<&OptionAdvice> {
        self.advice.as_ref()?.options.iter().find(|advice| advice.id == option.id)
    }

    fn outlook(&self, option: &OptionView) -> Markup {
        html! {
            @if let Some(advice) = self.advice_on(option) {
                small.outlook { @if advice.best { b.best { "★ Best" } " " } (advice.outlook) }
            }
        }
    }

    fn roll_id(&self) -> String {
        format!("roll-{}", self.id.0)
    }

    fn roll(&self, roll: &RollView) -> Markup {
        let advised = self.cast.options.iter().find(|option| option.plain && self.advice_on(option).is_some());
        html! {
            form.rolling id=(self.roll_id()) method="post" action="/act" autocomplete="off" data-send {
                (self.controls.envelope())
                (hidden("roll", "yes"))
                (dice::in_hand(roll))
                button.primary.roll data-first {
                    span { "Roll " (roll.pool) }
                    @if let Some(option) = advised { (self.outlook(option)) }
                    @else if let Some(odds) = &self.odds { " " small.odds { (odds) } }
                    (dice::entered_note())
                }
                @if !roll.dice.is_empty() { (dice::pad(roll)) }
            }
        }
    }

    fn option(&self, option: &OptionView) -> Markup {
        html! {
            button.option.primary[option.plain] name="option" value=(option.id) data-first[option.plain] {
                span { (option.label) } " " (self.outlook(option))
            }
        }
    }

    fn amount(&self) -> Markup {
        let (options, id) = (&self.cast.options, format!("amount-{}", self.id.0));
        let figure = |option: &OptionView| option.amount.map_or_else(|| option.label.clone(), |n| n.to_string());
        let presets = [
            ("Least", options.iter().min_by_key(|option| option.amount)),
            ("Usual", options.iter().find(|option| option.plain)),
            ("★ Best", options.iter().find(|option| self.advice_on(option).is_some_and(|advice| advice.best))),
            ("Most", options.iter().max_by_key(|option| option.amount)),
        ];
        let content = html! {
            div.stepper {
                button type="button" data-nudge="-1" aria-label="Less" { "−" }
                select id=(id) name="option" aria-label=(self.cast.question) {
                    @for option in options { option value=(option.id) selected[option.plain] { (figure(option)) } }
                }
                button type="button" data-nudge="1" aria-label="More" { "+" }
            }
            div.presets {
                @for (name, option) in presets.into_iter().filter_map(|(name, option)| Some((name, option?))) {
                    button.small type="button" data-fills=(id) value=(option.id) { small { (name) } " " (figure(option)) }
                }
            }
            button.primary.option data-first aria-live="polite" {
                @for option in options {
                    span data-when=(option.id) hidden[!option.plain] { span { (option.label) } " " (self.outlook(option)) }
                }
            }
        };
        self.step("amount", content)
    }

    fn goals(&self) -> Markup {
        html! {
            @if let Some(advice) = &self.advice {
                p.goals {
                    "Advice aims for " b title=(advice.formula) { (advice.goal) } "."
                    @for (at, goal) in advice.goals.iter().filter(|goal| **goal != advice.goal).enumerate() {
                        (if at == 0 { " Try " } else { " or " })
                        a href=(address("", [("goal", goal)])) { (goal) }
                    }
                }
            }
        }
    }
}
