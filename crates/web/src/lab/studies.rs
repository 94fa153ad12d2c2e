//! The three tools that answer one question: explore, compare and work backwards.

use axum::{
    extract::{Query, State},
    response::{IntoResponse, Response},
};
use maud::{Markup, html};
use spellwright_engine::Budget;
use spellwright_kit::{Refusal, Result, Rules, names};
use spellwright_lab::{self as lab, Exhibit, Format, Study, Target, Variant};

use super::{
    Tool,
    address::{Address, Picked},
    controls::{self, Controls},
    download,
    sending::{self, VARIANT, variant},
};
use crate::{
    access::Visitor,
    app::{App, aside},
    problem::{Answer, sentence},
    snapshot::Snapshot,
};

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
        let page =
            Bench { tool, address: &address, picked: &picked, rules: &rules, snapshot: &snapshot, exhibit: &exhibit };
        let content = html! { .bench { (page.form()) (page.answer(visitor.is_gm())) } };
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
            let question = rules.question(&study.query.system, &study.query.question)?;
            let is_measure = question.measures().iter().any(|about| names::same(about.name, of));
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
    snapshot: &'a Snapshot,
    exhibit: &'a Result<Option<Exhibit>>,
}

impl Bench<'_> {
    fn mistake(&self) -> Option<&Refusal> {
        self.exhibit.as_ref().err().filter(|refusal| refusal.field.as_deref() == Some(VARIANT))
    }

    fn in_labels(&self, refusal: &Refusal) -> String {
        refusal.calling(&(self.picked.question.form)(self.rules).fields, |field| field.label.clone())
    }

    fn form(&self) -> Markup {
        let controls = Controls::new(self.address, self.picked, self.rules, self.exhibit.as_ref().err());
        html! {
            form #lab .card.fields action={ (self.tool.path()) "#answer" } autocomplete="off" {
                (controls.question())
                (controls::base(self.address, self.snapshot))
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
                (sending::notice(self.address, self.snapshot))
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
                    (sending::button(self.address, self.snapshot))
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
