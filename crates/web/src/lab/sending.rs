//! Sending a variant to the table, which must then play by the very rules whose figures were on show.

use axum::{
    Form,
    extract::{Query, State},
    response::Redirect,
};
use maud::{Markup, html};
use spellwright_kit::{Layer, Result, Rules, refuse};
use spellwright_lab as lab;

use super::{Tool, address::Address};
use crate::{
    access::Visitor,
    app::{App, aside, fingerprint},
    problem::{Answer, sentence},
    snapshot::Snapshot,
};

/// The field that holds a variant's house rules.
pub(super) const VARIANT: &str = "variant";

pub(super) fn variant(address: &Address) -> Result<Layer> {
    Layer::file(VARIANT, &address.text(VARIANT).replace("\r\n", "\n"))
}

/// Tells one set of rules from another, however they are written.
fn mark(rules: &Rules) -> String {
    let packs: Vec<_> = rules.games().iter().map(|game| rules.value(&[game.info().key])).collect();
    format!("{:x}", fingerprint(format!("{packs:?}")))
}

/// The rules that the table would have, unless they are not the ones compared.
fn outcome(address: &Address, snapshot: &Snapshot) -> Result<Rules> {
    let variant = variant(address)?;
    let compared = address.rules(snapshot).with([variant.clone()])?;
    let outcome = snapshot.view.scene.rules.with([variant])?;
    let system = [address.picked(&compared)?.system];
    if outcome.value(&system) != compared.value(&system) {
        refuse!(
            "these figures leave out the table's house rules, which would stay in force beside the variant; \
             to send it, start from the table's house rules"
        );
    }
    if let Some(rule) = address.set().keys().next() {
        refuse!(
            "these figures also set `{rule}`, which is not in the variant; to send it, write that there or clear it"
        );
    }
    Ok(outcome)
}

/// The GM's button, or the reason that there is none.
pub(super) fn button(address: &Address, snapshot: &Snapshot) -> Markup {
    html! {
        @match outcome(address, snapshot) {
            Ok(outcome) => {
                button #send .primary.small form="lab" formmethod="post" name="key" value=(rand::random::<u64>())
                    formaction={ (Tool::Compare.path()) "?shown=" (mark(&outcome)) } {
                    "Send the variant's rules to the table"
                }
            }
            Err(refusal) => p #unsent .notice { (sentence(&refusal.message)) },
        }
    }
}

/// What has become of a variant that was sent, going by the rules that the table has now.
pub(super) fn notice(address: &Address, snapshot: &Snapshot) -> Markup {
    html! {
        @if let Some(sent) = address.get("sent") {
            p.notice role="status" {
                @if sent == mark(&snapshot.view.scene.rules) {
                    "The table now plays by the variant, and the " a href="/log" { "log" } " can undo it. "
                    "Past rolls and open casts keep the rules that they were made under."
                } @else {
                    "The table's rules have changed since that was sent. The " a href="/log" { "log" } " says how."
                }
            }
        }
    }
}

/// Adds the variant to the table's house rules, as an entry in the log that can be undone.
pub(super) async fn send(
    State(app): State<App>,
    visitor: Visitor,
    Query(button): Query<Address>,
    Form(address): Form<Address>,
) -> Answer<Redirect> {
    visitor.actor.must_be_gm("change the house rules")?;
    let snapshot = app.snapshot(visitor.actor.role);
    let asked = address.clone();
    let sent = aside(move || outcome(&asked, &snapshot).map(|outcome| mark(&outcome))).await?;
    if button.get("shown").is_some_and(|shown| shown != sent) {
        refuse!("the rules have changed since those figures were drawn, so nothing was sent; go back and look again");
    }
    let variant = variant(&address)?;
    // The text is part of the key, since a page that was gone back to may be sent with other rules.
    let key = address.get("key").map(|key| format!("lab-{:x}", fingerprint((key, &variant.text))));
    let adopt = move |house: &mut Layer| Ok(lab::adopt(&spellwright_systems::rules(), house, &variant)?);
    app.write(move |campaign| campaign.edit_rules(&visitor.actor, key.as_deref(), adopt)).await?;
    let next = address.shared().with("base", "").with("sent", &sent);
    Ok(Redirect::to(&format!("{}?{}", Tool::Compare.path(), next.query_string())))
}
