//! Running the table: the clock, rests, settings, roll tables and notes in the log.

use crate::{
    Action, Common, Field, Filled, Form, Id, Line, Moment, Pick, Result, Scene, Settings, Tone, limits, refuse, words,
};

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::new("rest", |_, _| Ok(rest_form()), rest).for_anyone(),
        Action::table("clock", |_| Ok(clock_form()), clock),
        Action::table("announce", |_| Ok(announce_form()), announce),
        Action::table("draw", |scene| Ok(draw_form(scene)), draw),
        Action::table(
            "say",
            |_| Ok(Form::new("Write in the log", [Field { required: true, ..Field::note("text", "Text") }])),
            say,
        ),
        Action::table("settings", |scene| Ok(settings_form(scene)), settings),
    ]
}

fn rest_form() -> Form {
    Form::new("Rest", [Field::choice("length", "Length", ["long", "short"]).default("long")])
}

fn rest(scene: &mut Scene, me: Id, filled: &Filled) -> Result<()> {
    scene.check_not_casting(me)?;
    let length = filled.text("length");
    scene.say(format!("{} takes a {length} rest.", scene.name(me)));
    scene.pass(if length == "short" { &Moment::ShortRest } else { &Moment::LongRest }, &[me])
}

/// Each span's name, its button, its moment, how many of those it is, and what the log says.
const SPANS: [(&str, &str, Moment, i32, &str); 8] = [
    ("round", "Next round", Moment::Round, 1, "A round passes"),
    ("scene", "End the scene", Moment::Scene, 1, "The scene ends"),
    ("short-rest", "Short rest", Moment::ShortRest, 1, "Everyone takes a short rest"),
    ("long-rest", "Long rest", Moment::LongRest, 1, "Everyone takes a long rest"),
    ("day", "Day of rest", Moment::Day, 1, "A day of rest passes"),
    ("week", "Week of rest", Moment::Day, 7, "A week of rest passes"),
    ("busy-day", "Day without rest", Moment::BusyDay, 1, "A day passes without rest"),
    ("night", "End the game night", Moment::Night, 1, "The game night ends"),
];

fn clock_form() -> Form {
    let spans = Field::choice("span", "What passes", SPANS.map(|(name, button, ..)| Pick::new(name, button)));
    Form::new("Advance the clock", [spans, Field::number("times", "How many", 1, limits::SUPPLIES).default(1).rare()])
        .gm()
}

fn clock(scene: &mut Scene, filled: &Filled) -> Result<()> {
    let times = filled.number("times");
    for (.., moment, count, says) in SPANS.into_iter().filter(|(name, ..)| *name == filled.text("span")) {
        scene.done.title = says.into();
        scene.say(if times == 1 { format!("{says}.") } else { format!("{says}, {times} times over.") });
        (0..count * times).try_for_each(|_| pass_for_all(scene, &moment))?;
    }
    Ok(())
}

fn pass_for_all(scene: &mut Scene, moment: &Moment) -> Result<()> {
    let everyone: Vec<Id> = scene.table.present().map(|(id, _)| id).collect();
    scene.pass(moment, &everyone)?;
    scene.games_in_play().iter().try_for_each(|game| game.pass_shared(scene, moment))
}

fn announce_form() -> Form {
    let trigger = Field::hinted("trigger", "What happens", ["sunrise", "blood", "death", "storm"]);
    Form::new("Announce a trigger", [trigger]).help("Anything that a sheet is waiting for.").gm()
}

fn announce(scene: &mut Scene, filled: &Filled) -> Result<()> {
    scene.say(format!("The GM announces: {}.", filled.text("trigger")));
    pass_for_all(scene, &Moment::Trigger(filled.text("trigger").into()))
}

fn draw_form(scene: &Scene) -> Form {
    let tables = &scene.pack::<Common>().tables;
    Form::new("Roll on a table", [Field::choice("table", "Table", tables.keys())]).gm().rolls().when(!tables.is_empty())
}

fn draw(scene: &mut Scene, filled: &Filled) -> Result<()> {
    let (pack, name) = (scene.pack::<Common>(), filled.text("table"));
    let (line, _) = pack.tables[name].draw(scene, name)?;
    scene.say(line);
    Ok(())
}

fn say(scene: &mut Scene, filled: &Filled) -> Result<()> {
    scene.say(filled.text("text"));
    Ok(())
}

fn settings_form(scene: &Scene) -> Form {
    let now = scene.table.settings;
    let own = [
        Field::flag("odds", "Show odds").default(now.odds),
        Field::flag("advice", "Give advice").default(now.advice),
        Field::flag("wait_for_gm", "Casts wait for the GM")
            .help("Otherwise plain play makes the GM's choices.")
            .default(now.wait_for_gm),
        Field::flag("players_undo", "Players may undo their own actions").default(now.players_undo),
    ];
    let switches = scene.rules.games().iter().flat_map(|game| game.switches(&scene.rules));
    Form::new("Table settings", own.into_iter().chain(switches)).gm().overwrites()
}

fn settings(scene: &mut Scene, filled: &Filled) -> Result<()> {
    let mut changes = Vec::new();
    for field in settings_form(scene).fields {
        let (value, said) = match (&field.kind, filled.maybe_number(&field.name)) {
            (crate::Kind::Flag, on) => ((on == Some(1)).to_string(), if on == Some(1) { "on" } else { "off" }.into()),
            (_, Some(number)) => (number.to_string(), number.to_string()),
            _ => (filled.text(&field.name).to_owned(), filled.text(&field.name).to_owned()),
        };
        if Some(&value) != field.default.as_ref() {
            changes.push(format!("{}: {said}", field.label));
            if field.name.contains('.') {
                scene.set_rule(&field.name, &value);
            }
        }
    }
    if changes.is_empty() {
        refuse!("those are the settings already; nothing to change");
    }
    let [odds, advice, wait_for_gm, players_undo] =
        ["odds", "advice", "wait_for_gm", "players_undo"].map(|name| filled.flag(name));
    scene.table.settings = Settings { odds, advice, wait_for_gm, players_undo };
    scene.say(Line::new(
        Tone::Overruled,
        format!("The GM changes the table's settings. {}.", words::capital(&changes.join("; "))),
    ));
    Ok(())
}
