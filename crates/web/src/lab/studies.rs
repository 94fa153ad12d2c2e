//! The three tools that answer one question: explore, compare and work backwards.

use axum::{
    Form,
    extract::{Query, State},
    response::{IntoResponse, Redirect, Response},
};
use maud::{Markup, html};
use spellwright_engine::Budget;
use spellwright_kit::{Layer, Refusal, Result, Rules, names};
use spellwright_lab::{self as lab, Exhibit, Format, Study, Target, Variant};

use super::{
    Tool,
    address::{Address, Picked},
    controls::{self, Controls},
    download,
};
use crate::{
    access::Visitor,
    app::{App, aside, fingerprint},
    problem::{Answer, sentence},
    snapshot::Snapshot,
};

/// The field that a mistake in a variant's house rules is about.
const VARIANT: &str = "variant";

pub(super) async fn explore(
    State(app): State<App>,
    visitor: Visitor,
    Query(address): Query<Address>,
) -> Answer<Response> {
    respond(app, visitor, address, Tool::Explore).await
}

pub(super) async fn compare(
    State(app): State<App>,
    visitor: Visitor,
    Query(address): Query<Address>,
) -> Answer<Response> {
    respond(app, visitor, address, Tool::Compare).await
}

pub(super) async fn find(State(app): State<App>, visitor: Visitor, Query(address): Query<Address>) -> Answer<Response> {
    respond(app, visitor, address, Tool::Find).await
}

/// Adds the variant to the table's house rules, as an entry in the log that can be undone.
pub(super) async fn send(State(app): State<App>, visitor: Visitor, Form(address): Form<Address>) -> Answer<Redirect> {
    let variant = variant(&address)?;
    // The text is part of the key, since a page that was gone back to may be sent with other rules.
    let key = address.get("key").map(|key| format!("lab-{:x}", fingerprint((key, &variant.text))));
    let adopt = move |house: &mut Layer| Ok(lab::adopt(&spellwright_systems::rules(), house, &variant)?);
    app.write(move |campaign| campaign.edit_rules(&visitor.actor, key.as_deref(), adopt)).await?;
    let next = address.shared().with("base", "").with("sent", "yes");
    Ok(Redirect::to(&format!("{}?{}", Tool::Compare.path(), next.query_string())))
}

fn variant(address: &Address) -> Result<Layer> {
    Layer::file(VARIANT, &address.text(VARIANT).replace("\r\n", "\n"))
}

async fn respond(app: App, visitor: Visitor, address: Address, tool: Tool) -> Answer<Response> {
    let snapshot = app.snapshot(visitor.actor.role);
    let rules = address.rules(&snapshot);
    let picked = address.picked(&rules)?;
    let study = address.study(&picked);
    let (asked, under) = (address.clone(), rules.clone());
    let exhibit = app.odds(visitor.actor.seat, move |budget| answer(tool, &under, &asked, study?, budget)).await;
    let exhibit = exhibit.map_err(|problem| problem.refusal);
    aside(move || {
        if let Some(format) = address.get("format").map(Format::named).transpose()? {
            let exhibit = exhibit?.ok_or_else(|| Refusal::new(prompt(tool)))?;
            let name = format!("{}-{}.{}", picked.system, picked.question.name, format.extension());
            return Ok(download(&name, format.media_type(), exhibit.save(format)?));
        }
        let page = Bench { tool, address: &address, picked: &picked, rules: &rules, exhibit: &exhibit };
        let content = html! { .bench { (page.form(&snapshot)) (page.answer(visitor.is_gm())) } };
        let carried = address.shared().with("ask", &picked.id()).query_string();
        Ok::<_, Refusal>(tool.page(&visitor, &carried, content).into_response())
    })
    .await
}

/// `None` until the tool has been told enough.
fn answer(tool: Tool, rules: &Rules, address: &Address, mut study: Study, budget: &Budget) -> Result<Option<Exhibit>> {
    let exhibit = match tool {
        Tool::Compare if address.get(VARIANT).or(address.get("against")).is_none() => return Ok(None),
        Tool::Compare => {
            let layer = variant(address).and_then(|layer| rules.with([layer.clone()]).map(|_| layer));
            let house_rules = vec![layer.map_err(|mistake| mistake.about(VARIANT))?];
            lab::compare(
                rules,
                &study,
                &Variant { house_rules, goal: address.get("against").map(String::from) },
                budget,
            )
        }
        Tool::Find => {
            let Some((of, value)) = address.get("of").zip(address.get("target")) else { return Ok(None) };
            let measures = rules.question(&study.query.system, &study.query.question)?.measures;
            let is_measure = measures.iter().any(|about| names::same(about.name, of));
            *if is_measure { &mut study.measure } else { &mut study.query.chance } = Some(of.into());
            let (vary, at_most) = (address.get("for").map(String::from), address.get("bound") == Some("most"));
            lab::find(rules, &study, &Target { vary, at_most, value: value.into() }, budget)
        }
        _ => lab::explore(rules, &study, budget),
    };
    exhibit.map(Some)
}

fn prompt(tool: Tool) -> &'static str {
    match tool {
        Tool::Compare => "give the variant a house rule or a goal, and it is set beside the base here",
        _ => "pick the input to find, a measure or event, and a target, and the values that meet it are shown here",
    }
}

/// A tool's page.
struct Bench<'a> {
    tool: Tool,
    address: &'a Address,
    picked: &'a Picked,
    rules: &'a Rules,
    exhibit: &'a Result<Option<Exhibit>>,
}

impl Bench<'_> {
    fn mistake(&self) -> Option<&Refusal> {
        self.exhibit.as_ref().err().filter(|refusal| refusal.field.as_deref() == Some(VARIANT))
    }

    fn in_labels(&self, refusal: &Refusal) -> String {
        refusal.calling(&(self.picked.question.form)(self.rules).fields, |field| field.label.clone())
    }

    fn form(&self, snapshot: &Snapshot) -> Markup {
        let controls = Controls::new(self.address, self.picked, self.rules, self.exhibit.as_ref().err());
        html! {
            form #lab .card.fields action={ (self.tool.path()) "#answer" } {
                (controls.question())
                (controls::base(self.address, snapshot))
                (controls.inputs())
                @match self.tool {
                    Tool::Find => { (controls.target()) (controls.more(html! {})) }
                    Tool::Compare => {
                        (controls.variant(self.mistake())) (controls.reading()) (controls.more(controls.event()))
                    }
                    _ => { (controls.reading()) (controls.more(controls.event())) }
                }
                button.primary { "Show" }
            }
        }
    }

    fn answer(&self, is_gm: bool) -> Markup {
        html! {
            #answer .card data-live {
                @if self.address.get("sent").is_some() {
                    p.notice role="status" {
                        "The table now plays by the variant, and the " a href="/log" { "log" } " can undo it. "
                        "Past rolls and open casts keep the rules that they were made under."
                    }
                }
                @match self.exhibit {
                    Ok(Some(exhibit)) => { (exhibit.html()) (self.buttons(exhibit, is_gm)) }
                    Ok(None) => p.lead { (sentence(prompt(self.tool))) },
                    Err(_) if self.mistake().is_some() => p.problem { "The variant has a mistake, marked beneath its house rules." },
                    Err(refusal) => p.problem { (sentence(&self.in_labels(refusal))) },
                }
            }
            p #said .unseen role="status" {}
        }
    }

    fn buttons(&self, exhibit: &Exhibit, is_gm: bool) -> Markup {
        let address = |format: Format| self.address.with("format", format.extension()).query_string();
        html! {
            .row {
                @if self.tool == Tool::Compare && is_gm && self.address.get(VARIANT).is_some() {
                    button #send .primary.small form="lab" formmethod="post" name="key" value=(rand::random::<u64>()) {
                        "Send the variant's rules to the table"
                    }
                }
                small aria-hidden="true" { "Download" }
                @for format in Format::ALL.into_iter().filter(|format| *format != Format::Svg || exhibit.has_chart()) {
                    a.button.small href={ (self.tool.path()) "?" (address(format)) } download {
                        span.unseen { "Download as " } (format.name())
                    }
                }
            }
        }
    }
}
