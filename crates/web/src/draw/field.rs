//! A form's fields, made for thumbs: steppers, switches and chips.

use maud::{Markup, html};
use spellwright_kit::{Field, Input, Kind, Pick, names};

/// A field is sent as `f.NAME`.
const ANSWER: &str = "f.";
/// A browser sends nothing for what is unticked, so `u.NAME` says what that means.
const UNTICKED: &str = "u.";
/// Past this many options, chips would fill a phone's screen.
const MOST_CHIPS: usize = 24;
/// Once one is taken, more hints than this would only push what is still to answer out of sight.
const MOST_SPARE_HINTS: usize = 4;

/// Reads back what [`fields`] sent. Several picks become lines.
pub(crate) fn answers(sent: &[(String, String)]) -> Input {
    let mut input = Input::new();
    for (name, value) in sent.iter().filter_map(|(name, value)| Some((name.strip_prefix(ANSWER)?, value))) {
        input.entry(name.into()).and_modify(|lines| lines.extend(["\n", value])).or_insert_with(|| value.clone());
    }
    for (name, value) in sent.iter().filter_map(|(name, value)| Some((name.strip_prefix(UNTICKED)?, value))) {
        input.entry(name.into()).or_insert_with(|| value.clone());
    }
    input
}

/// Answers as the names and values that [`answers`] reads.
pub(crate) fn as_sent(input: &Input) -> impl Iterator<Item = (String, String)> {
    input.iter().map(|(name, value)| (format!("{ANSWER}{name}"), value.clone()))
}

/// Fields holding `given` or else their defaults. Rare ones are folded away unless they are given.
pub(crate) fn fields(fields: &[Field], given: &Input) -> Markup {
    let (rare, usual): (Vec<&Field>, _) =
        fields.iter().partition(|field| field.rare && !given.contains_key(&field.name));
    let draw = |one: &Field| field(one, given.get(&one.name).or(one.default.as_ref()).map_or("", String::as_str));
    html! {
        div.fields { @for field in usual { (draw(field)) } }
        @if !rare.is_empty() {
            details.more { summary { "More options" } div.fields { @for field in rare { (draw(field)) } } }
        }
    }
}

fn field(field: &Field, value: &str) -> Markup {
    let (name, id) = (format!("{ANSWER}{}", field.name), format!("field-{}", field.name.replace(' ', "-")));
    let help_id = (!field.help.is_empty()).then(|| format!("{id}-help"));
    let help = html! { @if let Some(id) = &help_id { small id=(id) { (field.help) } } };
    let unticked = |value: &str| html! { input type="hidden" name={ (UNTICKED) (field.name) } value=(value); };
    let labelled = |class: &str, control: Markup| {
        html! { div.field.(class) { div { label for=(id) { (field.label) } (help) } (control) } }
    };
    let grouped = |chips: Markup| {
        html! { fieldset.field aria-describedby=[&help_id] { legend { (field.label) } (help) (chips) } }
    };
    match &field.kind {
        Kind::Number { min, max, unset } => labelled(
            "beside",
            stepper(
                &field.label,
                html! {
                    input id=(id) name=(name) type="number" min=(min) max=(max) value=(value)
                        placeholder=[unset] required[field.required] aria-describedby=[&help_id];
                },
            ),
        ),
        Kind::Text { hints } => labelled(
            "text",
            html! {
                @let is_taken = hints.iter().any(|hint| hint.value == value);
                @let drops_down = !field.is_list && hints.len() > if is_taken { MOST_SPARE_HINTS } else { MOST_CHIPS };
                input id=(id) name=(name) type="text" value=(value) required[field.required] autocomplete="off"
                    list=[drops_down.then(|| format!("{id}-hints"))] aria-describedby=[&help_id];
                @if field.is_list { (additions(&id, hints)) }
                @else if !matches!(&hints[..], [only] if only.value == value) { (suggestions(&id, hints, drops_down)) }
            },
        ),
        Kind::Note => labelled(
            "text",
            html! { textarea id=(id) name=(name) rows="2" required[field.required] aria-describedby=[&help_id] { (value) } },
        ),
        Kind::Flag => labelled(
            "beside",
            html! {
                input.switch id=(id) name=(name) type="checkbox" role="switch" value="yes"
                    checked[matches!(value, "true" | "yes" | "y" | "on" | "1")] aria-describedby=[&help_id];
                (unticked("no"))
            },
        ),
        Kind::Choice { options } if options.len() > MOST_CHIPS => labelled(
            "text",
            html! {
                select id=(id) name=(name) required[field.required] aria-describedby=[&help_id] {
                    @if field.default.is_none() { option value="" { @if field.required { "Choose…" } @else { "None" } } }
                    @for pick in options {
                        option value=(pick.value) selected[is_meant(pick, value)] {
                            (pick.value) @if !pick.help.is_empty() { " · " (pick.help) }
                        }
                    }
                }
            },
        ),
        Kind::Choice { options } => {
            let none = (!field.required && field.default.is_none()).then(|| Pick::from(""));
            grouped(chips("radio", &name, options.iter().chain(&none), |pick| {
                !value.is_empty() && is_meant(pick, value)
            }))
        }
        Kind::Several { options } => {
            let picked = field.picked(value);
            let is_picked = |pick: &Pick| picked.contains(&pick.value);
            grouped(html! { (chips("checkbox", &name, in_order(options, &picked), is_picked)) (unticked("")) })
        }
    }
}

/// A browser sends ticks in the page's order, so those that are picked trade places to keep their own.
fn in_order<'a>(options: &'a [Pick], picked: &'a [String]) -> impl Iterator<Item = &'a Pick> {
    let mut held = picked.iter().filter_map(|value| options.iter().find(|pick| pick.value == *value));
    options.iter().map(move |pick| if picked.contains(&pick.value) { held.next().unwrap_or(pick) } else { pick })
}

fn is_meant(pick: &Pick, value: &str) -> bool {
    pick.also.iter().chain([&pick.value]).any(|spelling| names::same(spelling, value))
}

/// Puts − and + around a number's input.
pub(crate) fn stepper(label: &str, input: Markup) -> Markup {
    html! {
        div.stepper {
            button type="button" data-step="-1" aria-label={ "Less: " (label) } { "−" }
            (input)
            button type="button" data-step="1" aria-label={ "More: " (label) } { "+" }
        }
    }
}

fn suggestions(id: &str, hints: &[Pick], drops_down: bool) -> Markup {
    html! {
        @if drops_down {
            datalist id={ (id) "-hints" } { @for hint in hints { option value=(hint.value) { (hint.help) } } }
        } @else if !hints.is_empty() {
            div.chips {
                @for hint in hints {
                    button.small type="button" data-fills=(id) value=(hint.value) title=(hint.help) { (hint.value) }
                }
            }
        }
    }
}

/// Each puts a name in a list, or takes it out again.
fn additions(id: &str, hints: &[Pick]) -> Markup {
    html! {
        div.chips {
            @for hint in hints { button.small type="button" data-adds=(id) value=(hint.value) { (hint.value) } }
        }
    }
}

/// An option's help shows once it is picked, so that a long list stays short.
fn chips<'a>(
    kind: &str,
    name: &str,
    options: impl Iterator<Item = &'a Pick>,
    is_picked: impl Fn(&Pick) -> bool,
) -> Markup {
    html! {
        div.chips {
            @for pick in options {
                label.chip title=[(!pick.help.is_empty()).then_some(&pick.help)] {
                    input type=(kind) name=(name) value=(pick.value) checked[is_picked(pick)];
                    span { @if pick.value.is_empty() { "none" } @else { (pick.value) } }
                    @if !pick.help.is_empty() { small { (pick.help) } }
                }
            }
        }
    }
}
