//! What good play is worth, how to play well, and the options that it never needs.

use indexmap::IndexMap;
use spellwright_engine::About;
use spellwright_kit::{Finding, Query, Result, Review, Row, Sweep, parse_goal, words};

use super::Subject;
use crate::{Cell, Exhibit, Figures, answers::differ};

/// Best play for one goal.
struct Aim {
    name: String,
    sum: String,
    plain_worth: f64,
    best: Row,
    review: Review,
}

impl Aim {
    fn best_worth(&self) -> f64 {
        self.best.goal.unwrap_or(f64::NAN)
    }
}

pub(super) fn exhibits(subject: &Subject<'_>, plain: &Row) -> Result<Vec<Exhibit>> {
    let goals = subject.rules.goals(&subject.query.system, &subject.measures);
    let mut aims = Vec::new();
    let mut unanswered = Vec::new();
    for (name, sum) in &goals {
        match aim(subject, plain, name, sum) {
            Ok(aim) => aims.extend(aim),
            Err(refusal) => unanswered.push(format!("Best play for “{name}” was not found: {refusal}")),
        }
    }
    if goals.is_empty() {
        aims.extend(subject.measures.iter().find_map(|about| likely_aim(subject, plain, about)));
    }
    subject.budget.allow(0, 0)?;
    aims.retain(|aim| !aim.review.choices.is_empty());
    if aims.is_empty() && unanswered.is_empty() {
        return Ok(Vec::new());
    }
    let mut worth = worth(subject, plain, &aims);
    worth.finding.sentences.extend(unanswered);
    if goals.is_empty() {
        worth.finding.sentences.push(
            "No goal is named for this, so that one is a guess. A rulebook names one like `goal \"hit hard\" = power`."
                .into(),
        );
    }
    Ok([worth].into_iter().chain(aims.iter().map(|aim| card(subject, aim))).chain(never_best(subject, &aims)).collect())
}

fn aim(subject: &Subject<'_>, plain: &Row, name: &str, sum: &str) -> Result<Option<Aim>> {
    let means: Vec<f64> = plain.measures.values().map(|measured| measured.mean).collect();
    let plain_worth = parse_goal(sum, &subject.measures)?.worth(&means);
    let reviewed = Sweep::new(subject.rules, &Query { maximize: Some(sum.into()), ..subject.query.clone() })?
        .review(subject.budget)?;
    Ok(reviewed.map(|(best, review)| Aim { name: name.into(), sum: sum.into(), plain_worth, best, review }))
}

/// More of a measure or less, if choices can move it: whichever plain play comes nearer to, as that shows its intent.
fn likely_aim(subject: &Subject<'_>, plain: &Row, about: &About<&str>) -> Option<Aim> {
    let [more, less] = [("more", ""), ("less", "-")].map(|(word, sign)| {
        aim(subject, plain, &format!("{word} {}", about.name.replace('_', " ")), &format!("{sign}{}", about.name))
            .ok()
            .flatten()
    });
    let gap = |aim: &Aim| aim.best_worth() - aim.plain_worth;
    let both: Vec<Aim> = more.into_iter().chain(less).collect();
    both.iter().any(|aim| differ(aim.best_worth(), aim.plain_worth)).then_some(())?;
    both.into_iter().min_by(|one, other| gap(one).total_cmp(&gap(other)))
}

fn worth(subject: &Subject<'_>, plain: &Row, aims: &[Aim]) -> Exhibit {
    let sentence = |aim: &Aim| {
        let goal = format!("For “{}” (`{}`)", aim.name, aim.sum);
        if !differ(aim.best_worth(), aim.plain_worth) {
            return format!("{goal}, plain play is already best.");
        }
        let moved = subject.measures.iter().filter(|about| differ(plain.mean(about.name), aim.best.mean(about.name)));
        let [before, after] = [plain, &aim.best]
            .map(|row| move |about: &About<&str>| Cell::figure(row.mean(about.name), about.is_chance));
        let changes: Vec<String> =
            moved.map(|it| format!("{} from {} to {}", it.name.replace('_', " "), before(it), after(it))).collect();
        let [best, plain] = [aim.best_worth(), aim.plain_worth].map(Cell::Mean);
        format!("{goal}, best play is worth {best} against plain play's {plain}. It takes {}.", words::all(&changes))
    };
    let line = |name: String, row: &Row| {
        [name.into()]
            .into_iter()
            .chain(subject.measures.iter().map(|it| Cell::figure(row.mean(it.name), it.is_chance)))
            .collect()
    };
    let rows = aims.iter().map(|aim| line(format!("Best for “{}”", aim.name), &aim.best));
    let headings = subject.measures.iter().map(|about| words::capital(&about.name.replace('_', " ")));
    let table = Figures {
        headings: ["Play".into()].into_iter().chain(headings).collect(),
        keys: 1,
        rows: [line("Plain".into(), plain)].into_iter().chain(rows).collect(),
    };
    Exhibit { finding: finding(subject, "what good play is worth", aims.iter().map(sentence).collect()), table }
}

fn card(subject: &Subject<'_>, aim: &Aim) -> Exhibit {
    let asked = aim.review.choices.iter().filter(|choices| !choices.advice.is_empty());
    let mut sentences: Vec<String> =
        asked.map(|it| format!("{} {}.", as_a_heading(&it.question), words::capital(&it.advice))).collect();
    let [card, best] = [aim.review.by_the_card, aim.best_worth()];
    sentences.push(match differ(card, best) {
        false => "This card is exactly best play.".into(),
        true if !differ(aim.plain_worth, best) || card < aim.plain_worth => {
            format!(
                "This card loses {} against best play's {}; plain play does better.",
                loss(best - card),
                Cell::Mean(best)
            )
        }
        true => format!(
            "Best play is not this simple. The card loses {} against its {}.",
            loss(best - card),
            Cell::Mean(best)
        ),
    });
    finding(subject, &format!("a card for “{}”", aim.name), sentences).into()
}

fn loss(loss: f64) -> String {
    if loss < 0.01 { "under 0.01".into() } else { Cell::Mean(loss).to_string() }
}

fn as_a_heading(question: &str) -> String {
    if question.ends_with(['?', '.', '!', ':']) { question.into() } else { format!("{question}:") }
}

fn never_best(subject: &Subject<'_>, aims: &[Aim]) -> Option<Exhibit> {
    let mut useless_for: IndexMap<(&str, &str), Vec<String>> = IndexMap::new();
    for aim in aims {
        for choices in &aim.review.choices {
            for (label, is_ever_best) in &choices.options {
                let goals = useless_for.entry((&choices.question, label)).or_default();
                goals.extend((!is_ever_best).then(|| format!("“{}”", aim.name)));
            }
        }
    }
    let told = useless_for.iter().filter(|(_, goals)| !goals.is_empty()).map(|((question, label), goals)| {
        let goals =
            if goals.len() == aims.len() && aims.len() > 1 { "any of the goals".into() } else { words::either(goals) };
        format!("{} “{label}” is never best for {goals}.", as_a_heading(question))
    });
    let mut sentences: Vec<String> = told.collect();
    if sentences.is_empty() {
        sentences.push("Every option is sometimes best.".into());
    }
    (!useless_for.is_empty()).then(|| finding(subject, "options that are never best", sentences).into())
}

fn finding(subject: &Subject<'_>, title: &str, sentences: Vec<String>) -> Finding {
    Finding { title: subject.title(title), sentences, chart: None, basis: format!("Exact.{}", subject.inputs()) }
}
