//! A system's balance report, as part of a page or as a page that stands alone.

use maud::{Markup, Render, html};
use serde::Serialize;
use spellwright_engine::Budget;
use spellwright_kit::{Design, Finding, Info, Refusal, Result, Rule, Rules, Source, names, words};

use crate::{Exhibit, STYLE, answers::house_rules, exhibit::prose, explore, findings, page::standalone};

/// A spell list can bring thousands; the rest are counted.
const MOST_HOUSE_RULES: usize = 60;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub system: Info<String>,
    /// The system's, and that of any table that house rules bring in.
    pub credit: String,
    pub exhibits: Vec<Exhibit>,
    /// How many of the first exhibits answer its author's `odds` blocks.
    #[serde(skip)]
    pub asked_for: usize,
    pub house_rules: Vec<Rule>,
    not_the_authors: Vec<Addition>,
    /// A rulebook's plain play and goals are its author's own.
    #[serde(skip)]
    is_built_in: bool,
}

/// A rule, or a table of them, that is Spellwright's.
#[derive(Clone, Debug, Serialize)]
struct Addition {
    #[serde(flatten)]
    rule: Rule,
    /// The parts of it that are the author's after all.
    except: Vec<String>,
}

impl Report {
    pub fn new(rules: &Rules, system: &str, budget: &Budget) -> Result<Report> {
        let design = rules.design(system)?;
        let system = design.info();
        if design.questions().is_empty() {
            return Err(names::unknown("system", system.key, rules.systems().iter().map(|game| game.info().key)));
        }
        let mut not_the_authors: Vec<Addition> = Vec::new();
        for rule in rules.explain(system.key)?.into_iter().skip(1) {
            let above = not_the_authors.iter_mut().rfind(|above| rule.key.starts_with(&format!("{}.", above.rule.key)));
            match (rule.source, above) {
                (Source::Author, Some(above)) => {
                    let name = &rule.key[above.rule.key.len() + 1..];
                    if !above.except.last().is_some_and(|last| name.starts_with(&format!("{last}."))) {
                        above.except.push(name.into());
                    }
                }
                (source, Some(above)) if source == above.rule.source => {}
                (Source::Ruling | Source::Ours, _) => not_the_authors.push(Addition { rule, except: Vec::new() }),
                _ => {}
            }
        }
        let exhibits = exhibits(rules, &**design, budget)?;
        let asked_for = design.studies().len();
        let credit = rules.credit(system);
        let house_rules = house_rules(rules, system.key)?;
        let is_built_in = rules.game(system.key).is_ok_and(|game| game.pack_text() == design.pack_text());
        Ok(Report { system: system.owned(), credit, exhibits, asked_for, house_rules, not_the_authors, is_built_in })
    }

    pub fn title(&self) -> String {
        format!("{}: a balance report", self.system.title)
    }

    /// One file, with no script and nothing to fetch.
    pub fn page(&self) -> String {
        let body = html! { main { h1 { (self.title()) } (self) } };
        standalone(&self.title(), &[include_str!("report.css"), STYLE], &body)
    }

    /// The first of the house rules as `key = value`, and a count of the rest.
    pub fn house_rules_listed(&self) -> (Vec<String>, Option<String>) {
        let (first, rest) = self.house_rules.split_at(self.house_rules.len().min(MOST_HOUSE_RULES));
        let listed = first.iter().map(|rule| format!("{} = {}", rule.key, rule.value.as_deref().unwrap_or_default()));
        (listed.collect(), (!rest.is_empty()).then(|| format!("and {} more", words::thousands(rest.len() as u64))))
    }

    fn whose(&self) -> Markup {
        let short = |rule: &Rule| rule.key.split_once('.').map_or(rule.key.clone(), |(_, rest)| rest.to_owned());
        let groups = [
            (Source::Ruling, "Spellwright's rulings, where the author's text is silent or unclear"),
            (Source::Ours, "Spellwright's own additions"),
        ];
        html! {
            section.exhibit.whose {
                h2 { "Whose rules these are" }
                p { (self.credit) }
                p {
                    "The findings, and the plain play and goals behind them, are Spellwright's and not the author's. "
                    "The figures rest on our reading of the author's rules, on any house rules, and on what is listed here."
                }
                @for (source, heading) in groups {
                    @let listed: Vec<_> = self.not_the_authors.iter().filter(|added| added.rule.source == source).collect();
                    @if !listed.is_empty() {
                        h3 { (heading) }
                        ul {
                            @for Addition { rule, except } in listed {
                                li {
                                    code { (short(rule)) }
                                    @if !rule.note.is_empty() { ": " (prose(&rule.note)) }
                                    @if !except.is_empty() { " (The author's: " (words::all(except).replace('"', "")) ".)" }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Its author's charts, the findings that are its own, those that every system gets, and last its idle lines.
fn exhibits(rules: &Rules, design: &dyn Design, budget: &Budget) -> Result<Vec<Exhibit>> {
    let mut exhibits = Vec::new();
    for (heading, study) in design.studies() {
        let mut exhibit = explore(rules, &study, budget).map_err(|refusal| {
            Refusal::new(format!("in the `odds` block under “{}”: {refusal}", words::excerpt(&heading)))
        })?;
        exhibit.finding.title = if heading.is_empty() { exhibit.finding.title } else { heading };
        exhibits.push(exhibit);
    }
    let own = design.report(rules, budget)?;
    let stands_alone = !own.is_empty();
    exhibits.extend(own.into_iter().map(Exhibit::from));
    for question in design.questions() {
        match findings::of(rules, design.info().key, &*question, budget) {
            // House rules may rule out a game's usual inputs, or make them too much work.
            Err(refusal) if stands_alone => {
                let sentences = vec![format!("This was not worked out: {refusal}.")];
                let basis = "Explore can answer it for inputs of your own.".into();
                exhibits.push(Finding { title: question.form(rules).title, sentences, chart: None, basis }.into());
            }
            found => exhibits.extend(found?),
        }
    }
    exhibits.extend(design.unreached(rules, budget)?.map(Exhibit::from));
    Ok(exhibits)
}

impl Render for Report {
    fn render(&self) -> Markup {
        let (listed, more) = self.house_rules_listed();
        html! {
            section.exhibit.whose {
                p { (self.system.blurb) }
                p.basis { (self.credit) }
                @if self.house_rules.is_empty() {
                    p { "No house rules are in force." }
                } @else {
                    h2 { "House rules in force" }
                    ul {
                        @for rule in listed { li { code { (rule) } } }
                        @if let Some(more) = more { li { (more) } }
                    }
                }
            }
            @for exhibit in &self.exhibits { (exhibit.folded()) }
            @if self.is_built_in { (self.whose()) }
        }
    }
}
