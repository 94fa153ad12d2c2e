//! The lab's form controls, each showing what the address holds.

use maud::{Markup, html};
use spellwright_kit::{Field, Form, Kind, Refusal, Rule, Rules, parse_goal, words};
use spellwright_lab::Show;

use super::address::{Address, INPUT, Picked};
use crate::snapshot::Snapshot;

const MOST_CHIPS: usize = 8;
/// A spell list can bring thousands of numbers.
const MOST_RULES_OFFERED: usize = 400;
const RULES_VARIED: usize = 2;

pub(super) struct Controls<'a> {
    address: &'a Address,
    picked: &'a Picked,
    rules: &'a Rules,
    form: Form,
    /// The rules that are numbers or switches.
    adjustable: Vec<Rule>,
    /// The input at fault.
    wrong: Option<&'a str>,
}

/// A value and the words for it.
type Choice = (String, String);

pub(super) fn choice(value: &str, text: &str) -> Choice {
    (value.into(), text.into())
}

pub(super) fn select(name: &str, label: &str, chosen: &str, choices: impl IntoIterator<Item = Choice>) -> Markup {
    html! {
        .field id={ "field-" (name) } data-live[name == "for"] {
            label for=(name) { (label) }
            select id=(name) name=(name) {
                @for (value, text) in choices { option value=(value) selected[value == chosen] { (text) } }
            }
        }
    }
}

/// Which rules to start from, if the table has house rules.
pub(super) fn base(address: &Address, snapshot: &Snapshot) -> Markup {
    let has_house_rules = snapshot.view.scene.rules.layers().any(|layer| !layer.text.trim().is_empty());
    let choices = [choice("", "The table's house rules"), choice("written", "The rules as written")];
    html! { @if has_house_rules { (select("base", "Start from", address.text("base"), choices)) } }
}

impl<'a> Controls<'a> {
    pub(super) fn new(
        address: &'a Address,
        picked: &'a Picked,
        rules: &'a Rules,
        refusal: Option<&'a Refusal>,
    ) -> Self {
        let mut adjustable = rules.explain(picked.system).unwrap_or_default();
        adjustable
            .retain(|rule| rule.value.as_ref().is_some_and(|v| v.parse::<f64>().is_ok() || v.parse::<bool>().is_ok()));
        adjustable.truncate(MOST_RULES_OFFERED);
        let wrong = refusal.and_then(|refusal| refusal.field.as_deref());
        Controls { address, picked, rules, form: (picked.question.form)(rules), adjustable, wrong }
    }

    fn select(&self, name: &str, label: &str, choices: impl IntoIterator<Item = Choice>) -> Markup {
        select(name, label, self.address.text(name), choices)
    }

    fn text(&self, name: &str, label: &str, placeholder: &str, hints: &[Choice]) -> Markup {
        text_field(name, label, self.address.text(name), placeholder, hints, self.wrong == Some(name))
    }

    pub(super) fn question(&self) -> Markup {
        html! {
            .field {
                label for="ask" { "Question" }
                select #ask name="ask" {
                    @for game in self.rules.systems() {
                        optgroup label=(game.info().title) {
                            @for question in game.questions() {
                                @let id = format!("{}.{}", game.info().key, question.name);
                                option value=(id) selected[id == self.picked.id()] {
                                    (words::capital(game.info().key)) " " (question.name)
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    pub(super) fn inputs(&self) -> Markup {
        let given = self.address.given(&self.picked.question);
        html! {
            small { "To vary an input, type " code { "2,4,6" } " or " code { "4..16" } }
            .inputs {
                @for field in &self.form.fields { (self.input(field, given.get(&field.name).map_or("", String::as_str))) }
            }
        }
    }

    fn input(&self, field: &Field, given: &str) -> Markup {
        let name = format!("{INPUT}{}", field.name);
        let (options, unset) = match &field.kind {
            Kind::Choice { options } | Kind::Text { hints: options } => (&options[..], None),
            Kind::Number { unset, .. } => (&[][..], unset.as_deref()),
            _ => (&[][..], None),
        };
        let default = field.default.as_deref().or(unset).unwrap_or_default();
        let ticked: Vec<&str> = if given.is_empty() { default } else { given }.split_terminator(',').collect();
        let are_offered = ticked.iter().all(|value| options.iter().any(|pick| pick.value == *value));
        if !(matches!(field.kind, Kind::Choice { .. }) && options.len() <= MOST_CHIPS && are_offered) {
            let hints: Vec<Choice> = options.iter().map(|pick| choice(&pick.value, &pick.help)).collect();
            return text_field(&name, &field.label, given, default, &hints, self.wrong == Some(&field.name));
        }
        html! {
            fieldset.field {
                legend { (field.label) }
                .chips {
                    @for pick in options {
                        label.chip {
                            input type="checkbox" name=(name) value=(pick.value) checked[ticked.contains(&&pick.value[..])];
                            span { (pick.value) }
                        }
                    }
                }
            }
        }
    }

    fn measures(&self) -> impl Iterator<Item = Choice> {
        self.picked
            .question
            .measures
            .iter()
            .map(|about| choice(about.name, &words::capital(&about.name.replace('_', " "))))
    }

    /// An event in this question's own measures.
    fn sample_event(&self) -> String {
        let first = |is_chance| self.picked.question.measures.iter().find(|about| about.is_chance == is_chance);
        let parts =
            [first(true).map(|about| about.name.to_owned()), first(false).map(|about| format!("{} <= 2", about.name))];
        words::all(&parts.into_iter().flatten().collect::<Vec<_>>())
    }

    pub(super) fn reading(&self) -> Markup {
        let shows = Show::ALL.map(|show| choice(show.name(), &words::capital(show.name())));
        html! {
            .inputs {
                (self.select("measure", "Measure", [choice("", "Automatic")].into_iter().chain(self.measures())))
                (self.select("show", "Show", [choice("", "Automatic")].into_iter().chain(shows)))
            }
        }
    }

    pub(super) fn event(&self) -> Markup {
        self.text("chance", "The chance of an event", &format!("such as {}", self.sample_event()), &[])
    }

    /// The pack's own goals that fit this question.
    fn goals(&self) -> Vec<Choice> {
        let named = self.rules.value(&[self.picked.system, "goals"]).and_then(|goals| goals.as_table());
        let goals = named.into_iter().flatten().filter_map(|(name, goal)| Some(choice(goal.as_str()?, name)));
        goals.filter(|(goal, _)| parse_goal(goal, &self.picked.question.measures).is_ok()).collect()
    }

    /// What is seldom changed. `first` is a tool's own part of it.
    pub(super) fn more(&self, first: Markup) -> Markup {
        let is_used =
            ["maximize", "chance", "simulate", "rule.1", "rule.2"].iter().any(|name| self.address.get(name).is_some());
        let measures: Vec<_> = self.measures().map(|(name, _)| name).collect();
        html! {
            details open[is_used] {
                summary { "Best play, house rules and more" }
                .fields {
                    (first)
                    (self.text("maximize", "Best play for this goal", "none: plain play", &self.goals()))
                    small { "A goal is a weighted sum of " (words::all(&measures)) ". " (self.form.help) }
                    @for slot in 1..=RULES_VARIED {
                        @let name = format!("rule.{slot}");
                        .setting {
                            (self.select(&name, "A house rule", self.rule_choices(self.address.get(&name))))
                            (self.text(&format!("values.{slot}"), "Values", "1..4", &[]))
                        }
                    }
                    .inputs {
                        (self.text("simulate", "Casts to simulate", "none: exact", &[]))
                        (self.text("seed", "Seed", "1", &[]))
                    }
                }
            }
        }
    }

    fn rule_choices(&self, chosen: Option<&str>) -> Vec<Choice> {
        let offered = self.adjustable.iter().map(|rule| (rule.key.clone(), self.stated(rule)));
        let unlisted =
            chosen.filter(|key| self.adjustable.iter().all(|rule| rule.key != *key)).map(|key| choice(key, key));
        [choice("", "None")].into_iter().chain(unlisted).chain(offered).collect()
    }

    /// `max_boosts = 4`.
    fn stated(&self, rule: &Rule) -> String {
        format!("{} = {}", &rule.key[self.picked.system.len() + 1..], rule.value.as_deref().unwrap_or_default())
    }

    /// The other side of a comparison, with any mistake in its house rules just beneath them.
    pub(super) fn variant(&self, mistake: Option<&Refusal>) -> Markup {
        let line = |rule: &Rule| format!("{} = {}", rule.key, rule.value.as_deref().unwrap_or_default());
        let goals: Vec<Choice> = self.goals().into_iter().chain([choice("plain", "plain play")]).collect();
        html! {
            h2 { "The variant" }
            .field {
                label for="variant" { "Its house rules" }
                // A browser drops a line break that comes first, so line numbers need this one.
                textarea #variant name="variant" rows="5" spellcheck="false" autocapitalize="off" aria-describedby="mistake"
                    aria-invalid=(mistake.is_some()) placeholder=[self.adjustable.first().map(line)] {
                    "\n" (self.address.text("variant"))
                }
                #mistake data-live aria-live="polite" {
                    @if let Some(mistake) = mistake { pre.problem tabindex="0" { (mistake.message) } }
                }
                select #add-rule aria-label="Add a rule to change" {
                    option value="" { "Add a rule to change…" }
                    @for rule in &self.adjustable { option value=(line(rule)) title=(rule.note) { (self.stated(rule)) } }
                }
            }
            (self.text("against", "Its goal for best play", "the same as the base", &goals))
        }
    }

    /// What working backwards aims at.
    pub(super) fn target(&self) -> Markup {
        let inputs = self.form.fields.iter().map(|field| choice(&field.name, &field.label));
        let rules = self.address.set().into_keys().map(|key| (key.clone(), key));
        let hints: Vec<Choice> = self.measures().chain([choice(&self.sample_event(), "an event")]).collect();
        html! {
            (self.select("for", "Find", [choice("", "The input that varies")].into_iter().chain(inputs).chain(rules)))
            (self.text("of", "So that this measure or event", &format!("such as {}", self.sample_event()), &hints))
            .inputs {
                (self.select("bound", "Is", [choice("", "At least"), choice("most", "At most")]))
                (self.text("target", "Target", "70% or 2.5", &[]))
            }
        }
    }
}

fn text_field(name: &str, label: &str, value: &str, placeholder: &str, hints: &[Choice], is_wrong: bool) -> Markup {
    let list = (!hints.is_empty()).then(|| format!("hints-{name}"));
    html! {
        .field {
            label for=(name) { (label) }
            input id=(name) name=(name) value=(value) placeholder=(placeholder) list=[&list] aria-invalid=(is_wrong)
                autocomplete="off" autocapitalize="off" spellcheck="false";
            @if let Some(list) = &list {
                datalist id=(list) { @for (value, text) in hints { option value=(value) { (text) } } }
            }
        }
    }
}
