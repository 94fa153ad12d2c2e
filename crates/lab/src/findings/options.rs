//! The options that good play never needs.

use indexmap::IndexMap;
use spellwright_engine::Budget;
use spellwright_kit::{Field, Finding, Kind, Merit, Query, Review, Scrutiny, Sweep, words};

use super::{Subject, as_a_prompt, play::Aim, without_values};
use crate::{Exhibit, answers::yes_or_no};

/// What may be spent on looking for other inputs under which an option has a use: a fraction of a second.
const SEARCH_STEPS: u64 = 20_000_000;
const SEARCH_BYTES: u64 = 64 << 20;

/// An option that is best for none of the goals.
struct Idle<'a> {
    question: &'a str,
    label: &'a str,
    merit: Merit,
    /// An input under which it is, such as `Danger = 3`.
    useful_with: Option<String>,
}

/// `None` if the cast offers no options.
pub(super) fn exhibit(subject: &Subject<'_>, aims: &[Aim]) -> Option<Exhibit> {
    let mut merits: IndexMap<(&str, &str), Merit> = IndexMap::new();
    for (question, options) in aims.iter().flat_map(|aim| &aim.review.options) {
        for (label, merit) in options {
            merits.entry((question, label)).and_modify(|best| *best = (*best).max(*merit)).or_insert(*merit);
        }
    }
    merits.first()?;
    let idle = merits.into_iter().filter(|(_, merit)| *merit != Merit::SometimesBest);
    let mut idle: Vec<Idle<'_>> =
        idle.map(|((question, label), merit)| Idle { question, label, merit, useful_with: None }).collect();
    look_for_uses(subject, aims, &mut idle);

    let mut sentences: Vec<String> = idle.iter().map(told).collect();
    if sentences.is_empty() {
        sentences.push("None: every option is sometimes best.".into());
    }
    let goals = words::either(&aims.iter().map(|aim| &aim.name).collect::<Vec<_>>());
    let basis = format!("{} Best for {goals}, anywhere that any play can get to.", subject.as_above());
    Some(Finding { title: subject.title("options that are never best"), sentences, chart: None, basis }.into())
}

fn told(idle: &Idle<'_>) -> String {
    let verdict = match idle.merit {
        Merit::AlwaysWorse => "is never best",
        _ => "is never best, except in a tie",
    };
    let but = idle.useful_with.as_ref().map(|input| format!(" With {input}, it can be.")).unwrap_or_default();
    format!("{} “{}” {verdict}.{but}", as_a_prompt(idle.question), without_values(idle.label))
}

/// An option may be meant for a weaker or a stronger caster than the usual one.
fn look_for_uses(subject: &Subject<'_>, aims: &[Aim], idle: &mut [Idle<'_>]) {
    let search = Budget::new(SEARCH_STEPS, SEARCH_BYTES);
    let inputs = subject.form.fields.iter().flat_map(|field| far_values(subject, field).map(move |it| (field, it)));
    for (field, value) in inputs {
        for aim in aims {
            if idle.iter().all(|option| option.useful_with.is_some()) || subject.budget.allow(0, 0).is_err() {
                return;
            }
            let query = Query { maximize: Some(aim.sum.clone()), ..subject.with(&field.name, &value) };
            let reviewed = Sweep::new(subject.rules, &query).and_then(|sweep| sweep.review(Scrutiny::Options, &search));
            let Ok(Some((_, review))) = reviewed else { continue };
            for option in idle.iter_mut().filter(|option| is_best(option, &review)) {
                option.useful_with.get_or_insert_with(|| format!("{} = {}", field.label, yes_or_no(&value)));
            }
        }
    }
}

fn is_best(option: &Idle<'_>, review: &Review) -> bool {
    review.options.get(option.question).and_then(|options| options.get(option.label)) == Some(&Merit::SometimesBest)
}

/// About half and twice what an input is.
fn far_values(subject: &Subject<'_>, field: &Field) -> impl Iterator<Item = String> + use<> {
    let now = subject.given(&field.name).cloned().unwrap_or_default();
    let values = match (&field.kind, now.parse::<i32>(), now.parse::<bool>()) {
        (Kind::Number { min, max, .. }, Ok(number), _) => {
            let far = [number / 2, number.saturating_add(number.saturating_abs().max(2))];
            far.map(|value| value.clamp(*min, *max).to_string()).into()
        }
        (Kind::Flag, _, Ok(answer)) => vec![(!answer).to_string()],
        _ => Vec::new(),
    };
    values.into_iter().filter(move |value| *value != now)
}
