//! Mangled input is refused or accepted, and what is accepted can be played. Nothing panics.

use std::{
    io::{Cursor, Write},
    panic::{AssertUnwindSafe, catch_unwind},
};

use rand::RngExt;
use serde_json::{Value, json};
use spellwright_campaign::{
    Actor, Campaign, Fault, Request, Undo,
    transfer::{Choices, Import, export_list, export_table, lists, table_names},
};
use spellwright_engine::{Budget, Roller, Who};
use spellwright_kit::{
    Deed, Game, Kind, Layer, Move, Query, Rules, input,
    testing::{Evening, random_deed},
};
use spellwright_systems::rules;

use crate::{
    cases,
    mangle::{self, pick},
};

/// Runs every case, even after one has panicked. A case notes what it tries, and says whether it was accepted.
fn fuzz(name: &str, usually: u64, mut case: impl FnMut(&mut Roller, &mut Vec<String>) -> bool) {
    let (mut accepted, mut refused, mut panics) = (0, 0, Vec::new());
    for (number, mut roller) in cases(usually) {
        let mut tried = Vec::new();
        match catch_unwind(AssertUnwindSafe(|| case(&mut roller, &mut tried))) {
            Ok(true) => accepted += 1,
            Ok(false) => refused += 1,
            Err(_) => {
                eprintln!("{name}, case {number}: {:.1500}", format!("{tried:?}"));
                panics.push(number);
            }
        }
    }
    println!("{name}: {accepted} accepted, {refused} refused");
    assert!(panics.is_empty() && accepted > 0, "these cases panicked: {panics:?}");
}

fn budget() -> Budget {
    Budget::new(30_000, 64 << 20)
}

fn demo() -> Evening {
    let mut evening = Evening::new(rules());
    evening.play("demo");
    evening
}

fn copy(evening: &Evening) -> Evening {
    let mut copy = Evening::new(evening.rules.clone());
    copy.table = evening.table.clone();
    copy
}

fn keep_only(evening: &mut Evening, system: &str) {
    evening.table.characters.retain(|_, character| character.system == system);
}

fn ask_everything(rules: &Rules, game: &dyn Game, roller: &mut Roller) {
    for question in game.questions() {
        let mut query = Query::means(game.info().key, question.name, input(question.example.iter().copied()));
        for field in (question.form)(rules).fields {
            if let (Kind::Number { min, max, .. }, true) = (field.kind, roller.random_ratio(1, 6)) {
                query.given.insert(field.name, pick(&[min, max], roller).to_string());
            }
        }
        query.means = roller.random();
        query.maximize = roller.random_bool(0.5).then(|| pick(&question.measures, roller).name.into());
        query.simulate = roller.random_ratio(1, 4).then_some(5);
        for row in query.rows(rules, &budget()).unwrap_or_default() {
            assert!(row.measures.values().all(|measured| !measured.mean.is_nan()), "{query:?}");
        }
    }
}

#[test]
fn dice_and_names() {
    let lines = [
        ("roll", "dice", "2d10+3"),
        ("roll", "dice", "d100 - 2d4 + 1"),
        ("roll", "dice", "2y1g3p1k"),
        ("roll", "dice", "yygrp"),
        ("roll", "dice", "6u"),
        ("roll | dice=2d10", "rolled", "9,0"),
        ("roll | dice=6u", "rolled", "5"),
        ("roll | dice=2y1g3p", "rolled", "2s1t"),
        ("roll | dice=1y1p", "rolled", "sa, ff"),
        ("Gothel: cast", "rolled", "9 8"),
        ("Gothel: cast", "study", "wyrd summoning token"),
        ("Gothel: add-study", "study", "Wyrd-Summoning-Token"),
        ("Ysolde: cast | spell=Gale", "rolled", "6"),
        ("Marisol: cast | spell=Blessing", "rolled", "3s2a"),
        ("Whispin: cast | spell=Fireball", "rolled", "5"),
        ("Whispin: cast | spell=Fireball", "targets", "Gothel, Tobit"),
    ];
    let demo = demo();
    fuzz("dice and names", 600, |roller, tried| {
        let (line, field, text) = *pick(&lines, roller);
        let (mut evening, text) = (copy(&demo), mangle::text(text, roller));
        tried.push(format!("{line} | {field}={text}"));
        let mut deed = evening.parse(line).0;
        match &mut deed.what {
            Move::Act { input, .. } if field != "rolled" => drop(input.insert(field.into(), text)),
            _ => deed.rolled.push(text),
        }
        evening.scene(Who::Gm).preview(&deed, &budget()).ok();
        evening.perform(&deed, Who::Gm).is_ok()
    });
}

#[test]
fn goals_events_and_ranges() {
    let rules = rules();
    fuzz("goals, events and ranges", 600, |roller, tried| {
        let mut query = Query::means("ubiquity", "cast", input([("skill", 3), ("total", 3)]));
        match roller.random_range(0..5) {
            0 => query.maximize = Some(mangle::text("damage - burn*2 - 1e1*stunned", roller)),
            1 => query.chance = Some(mangle::text("cast and rounds <= 2", roller)),
            2 => drop(query.given.insert("skill".into(), mangle::text("1,3..4", roller))),
            3 => {
                query = Query::means("sorcery", "check", input([("pool", mangle::text("1y1g2p,2b", roller))]));
            }
            _ => {
                let setting = mangle::text("sorcery.max_boosts=1..2", roller);
                query.set.extend(setting.split_once('=').map(|(key, value)| (key.into(), value.into())));
            }
        }
        tried.push(format!("{query:?}"));
        query.rows(&rules, &budget()).is_ok()
    });
}

/// A number that is refused is moved to the end of the range that the refusal names.
fn at_its_limit(file: &mut Value, change: &str, refusal: &str) -> Option<()> {
    let (low, high) = refusal.split_once("whole number from ")?.1.split_once(" to ")?;
    let high = high.split(|c: char| !c.is_ascii_digit()).next()?;
    let value = file.pointer_mut(change.split_once(" = ")?.0)?;
    *value = value.as_i64()?.clamp(low.parse().ok()?, high.parse().ok()?).into();
    Some(())
}

#[test]
fn house_rules() {
    let (written, demo) = (rules(), demo());
    fuzz("house rules", 8, |roller, tried| {
        let game = *pick(written.systems(), roller);
        let key = game.info().key;
        let under = |pack: &Value| {
            let text = toml::to_string(&json!({ key: pack })).map_err(|fault| fault.to_string())?;
            written.with([Layer::file("odd", &text).map_err(|why| why.message)?]).map_err(|why| why.message)
        };
        let (whole, mut house) = (serde_json::to_value(written.value(&[key])).unwrap(), json!({}));
        let mut evening = copy(&demo);
        for _ in 0..roller.random_range(1..12) {
            let (name, value) = *pick(&whole.as_object().unwrap().iter().collect::<Vec<_>>(), roller);
            let mut next = house.clone();
            next[name] = house.get(name).unwrap_or(value).clone();
            let change = format!("/{name}{}", mangle::data(&mut next[name], roller));
            tried.push(format!("{key}{change:.80}"));
            match under(&next).or_else(|why| at_its_limit(&mut next, &change, &why).map_or(Err(why), |()| under(&next)))
            {
                Ok(rules) => (house, evening.rules) = (next, rules),
                Err(_) => drop(tried.pop()),
            }
        }
        let rules = evening.rules.clone();
        rules.explain(key).unwrap();
        (_, _, _) = (game.reminder(&rules), game.draw_blank(&rules), game.what_ifs(&rules));
        ask_everything(&rules, game, roller);
        game.report(&rules, &budget()).ok();
        // The sheets were made under other rules.
        keep_only(&mut evening, key);
        evening.wander(roller.random(), 25);
        Evening::new(rules).perform(&Deed::act(None, "demo", input::<&str>([])), Who::Gm).ok();
        !tried.is_empty()
    });
}

#[test]
fn overruled_sheets_and_extreme_answers() {
    let demo = demo();
    fuzz("overruled sheets", 8, |roller, tried| {
        let mut evening = copy(&demo);
        keep_only(&mut evening, pick(demo.rules.systems(), roller).info().key);
        for _ in 0..6 {
            for _ in 0..8 {
                let scene = evening.scene(Who::Gm);
                let mut deed = random_deed(&scene, roller);
                if let (Ok(form), true) = (scene.form(deed.character, "set"), roller.random_bool(0.6)) {
                    let Kind::Choice { options } = &form.fields[0].kind else { unreachable!() };
                    let what = if options.is_empty() { String::new() } else { pick(options, roller).value.clone() };
                    deed = Deed::act(deed.character, "set", input([("what", what), ("to", odd_answer("1", roller))]));
                } else if let Move::Act { input, .. } | Move::Event { input, .. } = &mut deed.what {
                    input.values_mut().filter(|_| roller.random()).collect::<Vec<_>>().into_iter().for_each(|answer| {
                        *answer = odd_answer(answer, roller);
                    });
                }
                tried.push(format!("{:?}", deed.what));
                evening.scene(Who::Gm).preview(&deed, &budget()).ok();
                if evening.perform(&deed, Who::Gm).is_err() {
                    tried.pop();
                }
            }
            evening.wander(roller.random(), 5);
        }
        !tried.is_empty()
    });
}

fn odd_answer(answer: &str, roller: &mut Roller) -> String {
    if roller.random_ratio(4, 5) { mangle::number(roller).to_string() } else { mangle::text(answer, roller) }
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<(), Fault>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Imports a file into an empty campaign, which must then play, undo and export.
fn imports(file: &[u8], choices: &Choices, roller: &mut Roller) -> bool {
    let (mut campaign, gm) = (Campaign::unsaved(rules()).unwrap(), Actor::gm());
    campaign.seed(roller.random());
    let plan = Import::read("file", file).and_then(|import| campaign.plan(&gm, &import, choices));
    if is_refused(plan.and_then(|plan| campaign.import(&gm, &plan, true))) {
        return false;
    }
    for _ in 0..3 {
        let scene = campaign.view(Who::Gm).unwrap().scene;
        scene.table.characters.keys().for_each(|me| drop(scene.sheet_view(*me).unwrap()));
        for me in scene.table.casts.keys() {
            scene.advice(*me, None, &budget()).and(scene.forecast(*me, &budget())).ok();
            let finish = Deed { pace: spellwright_kit::Pace::Auto, ..Deed::new(Some(*me), Move::Continue) };
            is_refused(campaign.act(&gm, &finish.into()));
        }
        is_refused(campaign.act(&gm, &Request::from(random_deed(&scene, roller))));
    }
    assert!((0..50).any(|_| is_refused(campaign.undo(&gm, &Undo::default()))), "undo says that it works, and does not");
    campaign.view(Who::Player).unwrap();
    written(|out| campaign.export(Who::Gm, out));
    true
}

#[track_caller]
fn is_refused<T>(outcome: Result<T, Fault>) -> bool {
    if let Err(Fault::Storage(why)) = &outcome {
        panic!("the input is at fault, and the storage is blamed: {why}");
    }
    outcome.is_err()
}

fn mangled_json(file: &Value, roller: &mut Roller, tried: &mut Vec<String>) -> String {
    let mut file = file.clone();
    tried.push(mangle::data(&mut file, roller));
    if roller.random_ratio(1, 10) { mangle::text(&file.to_string(), roller) } else { file.to_string() }
}

#[test]
fn exports() {
    let (mut campaign, demo) = (Campaign::unsaved(rules()).unwrap(), demo());
    campaign.seed(1);
    let casts = ["Gothel: cast | rolls=3", "Ysolde: cast | spell=Gale", "Marisol: cast | spell=Death Curse | waive"];
    for line in
        ["demo", "Whispin: cast | spell=Fireball | targets=Tobit", "Tobit: add-effect | name=Wet"].iter().chain(&casts)
    {
        campaign.act(&Actor::gm(), &demo.parse(line).0.into()).unwrap();
    }
    let (whole, view) = (written(|out| campaign.export(Who::Gm, out)), campaign.view(Who::Gm).unwrap());
    let whole: Value = serde_json::from_str(&whole).unwrap();
    let characters = view.scene.table.characters.keys().map(|me| written(|out| view.export_character(*me, out)));
    let characters: Vec<Value> = characters.map(|file| serde_json::from_str(&file).unwrap()).collect();
    fuzz("exports", 16, |roller, tried| {
        let file = match *pick(&["", "one", "characters", "casts", "casts", "casts", "log"], roller) {
            "" => mangled_json(&whole, roller, tried),
            "one" => mangled_json(pick(&characters, roller), roller, tried),
            part => {
                let mut file = whole.clone();
                tried.push(format!("{part}{}", mangle::data(&mut file[part], roller)));
                file.to_string()
            }
        };
        imports(file.as_bytes(), &Choices::default(), roller)
    });
}

#[test]
fn an_edited_log_cannot_make_undo_lie() {
    let mut campaign = Campaign::unsaved(rules()).unwrap();
    for line in ["demo", "Gothel: cast | auto"] {
        campaign.act(&Actor::gm(), &demo().parse(line).0.into()).unwrap();
    }
    let export = written(|out| campaign.export(Who::Gm, out));
    for place in ["/log/1/entry/cast", "/log/0/changes/0/edits/0/1"] {
        let mut file: Value = serde_json::from_str(&export).unwrap();
        *file.pointer_mut(place).unwrap() = 3.into();
        assert!(imports(file.to_string().as_bytes(), &Choices::default(), &mut rand::SeedableRng::seed_from_u64(1)));
    }
}

#[test]
fn roll_tables() {
    let rules = rules();
    let foundry = table_names(&rules).into_iter().map(|name| written(|out| export_table(&rules, &name, out)));
    let mut files: Vec<Value> = foundry.take(2).map(|file| serde_json::from_str(&file).unwrap()).collect();
    files.push(json!({ "name": "Omens", "formula": "1d3", "results": [
        { "text": "<p>A @UUID[Actor.x]{crow} &amp; [[/r 1d4]] more</p>", "weight": 2 }, { "name": "Rain", "weight": 1 },
    ]}));
    files.push(json!({ "type": "oracle_rollable", "name": "Omens", "dice": "1d6", "rows": [
        { "min": 1, "max": 2, "text": "A [crow](id:birds) *lands*" }, { "roll": { "min": 3, "max": 6 }, "text": "Rain" },
    ]}));
    fuzz("roll tables", 30, |roller, tried| {
        let into = pick(&[None, None, Some("consequences"), Some("disasters")], roller).map(Into::into);
        let file = mangled_json(pick(&files, roller), roller, tried);
        imports(file.as_bytes(), &Choices { into, ..Choices::default() }, roller)
    });
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="One">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    let mimetype = "application/vnd.oasis.opendocument.spreadsheet";
    zipped(&[("mimetype", mimetype), ("META-INF/manifest.xml", "<manifest:manifest/>"), ("content.xml", &content)])
}

fn xlsx(rows: &str) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationships><Relationship Id="r" Type="{kinds}/{kind}" Target="{target}"/></Relationships>"#)
    };
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="One" sheetId="1" r:id="r"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/1.xml")),
        ("xl/worksheets/1.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn spreadsheets() {
    let rules = rules();
    let template = |list| written(|out| export_list(&rules, list, true, out));
    let lists = lists(&rules);
    let csv: Vec<String> = lists.iter().map(template).chain(["Ours\nName;Total;Damage\nEmber;3;4L\n".into()]).collect();
    let text = |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let [name, total, ember] = [text("A1", "Name"), text("B1", "Total"), text("A2", "Ember")];
    let xlsx_rows = format!(r#"<row r="1">{name}{total}</row><row r="2">{ember}<c r="B2"><v>3</v></c></row>"#);
    let ods_row = |cells: [&str; 2]| {
        let cell = |text| {
            format!(
                r#"<table:table-cell table:number-columns-repeated="1" office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
            )
        };
        format!(r#"<table:table-row table:number-rows-repeated="1">{}</table:table-row>"#, cells.map(cell).concat())
    };
    let ods_rows = ods_row(["Name", "Total"]) + &ods_row(["Ember", "3"]);
    fuzz("spreadsheets", 30, |roller, tried| {
        let kind = roller.random_range(0..5);
        let text = mangle::text([&xlsx_rows, &ods_rows].get(kind).unwrap_or(&pick(&csv, roller)), roller);
        let mut file = match kind {
            0 => xlsx(&text),
            1 => ods(&text),
            _ => text.clone().into_bytes(),
        };
        if roller.random_ratio(1, 5) {
            let at = roller.random_range(0..file.len());
            file[at] = roller.random();
        }
        tried.push(text);
        imports(&file, &Choices::default(), roller)
    });
}
