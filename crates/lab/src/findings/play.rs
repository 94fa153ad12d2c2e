//! What good play is worth for each goal, and a card that tells how to play well.

use spellwright_engine::About;
use spellwright_kit::{Card, Finding, Goals, Query, Result, Review, Row, Scrutiny, Sweep, parse_goal, words};

use super::{Subject, as_a_prompt, heading, spoken, without_values};
use crate::{
    Cell, Exhibit, Figures,
    answers::{caveats, differ},
    exhibit::BULLET,
};

/// Best play for one goal.
pub(super) struct Aim {
    pub(super) name: String,
    pub(super) sum: String,
    pub(super) review: Review,
    plain_worth: f64,
    best: Row,
}

impl Aim {
    fn best_worth(&self) -> f64 {
        self.best.goal.unwrap_or(f64::NAN)
    }

    fn gain(&self) -> f64 {
        if differ(self.best_worth(), self.plain_worth) { self.best_worth() - self.plain_worth } else { 0.0 }
    }

    /// A worth, to enough places to show the gain.
    fn in_words(&self, worth: f64) -> String {
        let places = (2..9).find(|places| self.gain() == 0.0 || self.gain() * 10_f64.powi(*places) >= 2.0).unwrap_or(9);
        match worth {
            f64::INFINITY => "more than any number".into(),
            f64::NEG_INFINITY => "less than any number".into(),
            // Adding zero turns -0 into 0.
            _ => format!("{:.*}", places as usize, worth + 0.0),
        }
    }
}

/// Nothing, for a cast with no choices.
pub(super) fn exhibits(subject: &Subject<'_>, plain: &Row, goals: &Goals) -> (Vec<Aim>, Vec<Exhibit>) {
    let mut aims = Vec::new();
    let mut exhibits = Vec::new();
    for (name, sum) in goals {
        match aim(subject, plain, &format!("“{name}”"), sum, Scrutiny::OptionsAndCard) {
            Ok(None) => break,
            Ok(Some(aim)) => {
                exhibits.push(exhibit(subject, plain, &aim));
                aims.push(aim);
            }
            Err(refusal) => {
                let sentences = vec![format!("Best play was not found: {refusal}")];
                let title = subject.title(&format!("best play for “{name}”"));
                exhibits.push(Finding { title, sentences, chart: None, basis: format!("The goal is `{sum}`.") }.into());
            }
        }
    }
    if let Some(aim) = goals.is_empty().then(|| likely_aim(subject, plain)).flatten() {
        let mut guessed = exhibit(subject, plain, &aim);
        let naming = format!("`goal \"my aim\" = {}`", aim.sum);
        guessed.finding.sentences.push(format!("This goal is a guess. A rulebook can name its own, like {naming}."));
        exhibits.push(guessed);
        aims.push(aim);
    }
    (aims, exhibits)
}

/// `None` if the cast has no choices.
fn aim(subject: &Subject<'_>, plain: &Row, name: &str, sum: &str, scrutiny: Scrutiny) -> Result<Option<Aim>> {
    let means: Vec<f64> = plain.measures.values().map(|measured| measured.mean).collect();
    let plain_worth = parse_goal(sum, &subject.measures)?.worth(&means);
    let query = Query { maximize: Some(sum.into()), ..subject.query.clone() };
    let reviewed = Sweep::new(subject.rules, &query)?.review(scrutiny, subject.budget)?;
    let reviewed = reviewed.filter(|(_, review)| !review.options.is_empty());
    Ok(reviewed.map(|(best, review)| Aim { name: name.into(), sum: sum.into(), plain_worth, best, review }))
}

/// The first measure that choices can move, made high or low. The one that plain play comes nearer to shows its intent.
fn likely_aim(subject: &Subject<'_>, plain: &Row) -> Option<Aim> {
    for about in &subject.measures {
        let mut both = Vec::new();
        let [most, least] = if about.is_chance { ["", "not "] } else { ["high ", "low "] };
        for (extreme, sign) in [(most, ""), (least, "-")] {
            let name = format!("“{extreme}{}”", spoken(about));
            match aim(subject, plain, &name, &format!("{sign}{}", about.name), Scrutiny::Options) {
                Ok(None) => return None,
                found => both.extend(found.ok().flatten()),
            }
        }
        if both.iter().any(|aim| aim.gain() > 0.0) {
            let nearer = both.iter().min_by(|one, other| one.gain().total_cmp(&other.gain()))?;
            return aim(subject, plain, &nearer.name, &nearer.sum, Scrutiny::OptionsAndCard).ok().flatten();
        }
    }
    None
}

fn exhibit(subject: &Subject<'_>, plain: &Row, aim: &Aim) -> Exhibit {
    let mut sentences = vec![worth(subject, plain, aim)];
    sentences.extend(aim.review.card.iter().flat_map(|card| on_a_card(card, aim)));
    sentences.extend(caveats(std::slice::from_ref(&aim.best)));
    let line = |about: &About<&str>| {
        let figures = [plain, &aim.best].map(|row| Cell::figure(row.mean(about.name), about.is_chance));
        [heading(about).into()].into_iter().chain(figures).collect()
    };
    let table = Figures {
        headings: ["Measure", "Plain play", "Best play"].map(String::from).into(),
        keys: 1,
        rows: subject.measures.iter().map(line).collect(),
    };
    let title = subject.title(&format!("best play for {}", aim.name));
    let basis = format!("{} The goal is `{}`.", subject.as_above(), aim.sum);
    Exhibit { finding: Finding { title, sentences, chart: None, basis }, table }
}

fn worth(subject: &Subject<'_>, plain: &Row, aim: &Aim) -> String {
    let [plain_worth, best_worth] = [aim.plain_worth, aim.best_worth()].map(|worth| aim.in_words(worth));
    if aim.gain() == 0.0 {
        return format!("Plain play is already best, and is worth {plain_worth}.");
    }
    let change = |about: &About<&str>| {
        let [before, after] = [plain, &aim.best].map(|row| match row.mean(about.name) {
            mean if mean.is_infinite() => "no limit".into(),
            mean => Cell::figure(mean, about.is_chance).to_string(),
        });
        (before != after).then(|| format!("{} from {before} to {after}", spoken(about)))
    };
    let changes: Vec<String> = subject.measures.iter().filter_map(change).collect();
    let how = if changes.is_empty() { String::new() } else { format!(" It takes {}.", words::all(&changes)) };
    format!("Best play is worth {best_worth}, against {plain_worth} for plain play.{how}")
}

fn on_a_card(card: &Card, aim: &Aim) -> Vec<String> {
    let loss = aim.best_worth() - card.worth;
    let verdict = if !differ(card.worth, aim.best_worth()) {
        "This card is exactly best play:".into()
    } else if card.worth > aim.plain_worth && differ(card.worth, aim.plain_worth) {
        let worth = aim.in_words(card.worth);
        let share = Some(loss / aim.gain()).filter(|share| *share > 0.0);
        let lost = share.map(|share| format!(", and loses {} of the gain", share_in_words(share)));
        format!("Best play is too involved for a card. This one is worth {worth}{}:", lost.unwrap_or_default())
    } else {
        return Vec::from_iter((aim.gain() > 0.0).then(|| "No short card was found that beats plain play.".into()));
    };
    let line = |(question, advice): (&String, &String)| {
        format!("{BULLET}{} {}.", as_a_prompt(question), without_values(advice))
    };
    if card.advice.is_empty() {
        Vec::new()
    } else {
        [verdict].into_iter().chain(card.advice.iter().map(line)).collect()
    }
}

fn share_in_words(share: f64) -> String {
    if share < 0.01 { "under 1%".into() } else { format!("{:.0}%", (share * 100.0).min(99.0)) }
}
