//! Import and export.

mod archives;
mod foundry;
mod lists;
mod tables;
mod typed;
mod workbooks;

use spellwright_campaign::{
    Actor, Campaign, Result,
    transfer::{Choices, Import, Plan},
};
use spellwright_engine::Who;
use spellwright_kit::Rules;

fn empty() -> Campaign {
    Campaign::unsaved(spellwright_systems::rules()).unwrap()
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn exported(campaign: &Campaign) -> String {
    written(|out| campaign.export(Who::Gm, out))
}

fn rules_of(campaign: &Campaign) -> Rules {
    campaign.view(Who::Gm).unwrap().scene.rules
}

fn into(place: &str) -> Choices {
    Choices { into: Some(place.into()), ..Choices::default() }
}

fn plan_as(campaign: &Campaign, file: impl AsRef<[u8]>, choices: &Choices) -> Result<Plan> {
    campaign.plan(&Actor::gm(), &Import::read("file", file.as_ref())?, choices)
}

#[track_caller]
fn import_as(campaign: &mut Campaign, file: impl AsRef<[u8]>, choices: &Choices) -> Plan {
    let plan = plan_as(campaign, file, choices).unwrap();
    campaign.import(&Actor::gm(), &plan, false).unwrap();
    plan
}

#[track_caller]
fn import(campaign: &mut Campaign, file: impl AsRef<[u8]>) -> Plan {
    import_as(campaign, file, &Choices::default())
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, cause: &str) {
    let why = plan_as(&empty(), file, &Choices::default()).err().expect("it is refused").to_string();
    assert!(why.contains(cause), "`{cause}` is not in: {why}");
}

fn write_rules(campaign: &mut Campaign, text: &str) {
    let edit = |layer: &mut spellwright_kit::Layer| {
        layer.text = text.into();
        Ok("Written.".into())
    };
    campaign.edit_rules(&Actor::gm(), None, edit).unwrap();
}

#[test]
fn other_kinds_of_file_are_refused_with_the_cause() {
    assert_refused(" \n", "empty");
    assert_refused(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a kind of file");
    assert_refused(b"SQLite format 3\0", "--campaign");
    assert_refused(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "save it as xlsx");
    assert_refused(r#"{"name": "a package", "version": 3}"#, "not a Spellwright export");
    assert_refused("[sorcery]\nmax_boosts = 4\n", "`rules save`");
    assert_refused("Dear diary, today I cast a spell.", "template");
}

#[test]
fn an_endless_file_is_refused_at_the_limit() {
    let why = Import::read("file", std::io::repeat(b'a')).err().unwrap();
    assert!(why.to_string().contains("limit of 20 MB"));
    assert!(Import::limit(exported(&empty()).as_bytes()) > spellwright_kit::limits::IMPORTED_FILE);
}
