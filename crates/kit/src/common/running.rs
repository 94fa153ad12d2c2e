//! Running the table: the clock, rests, settings, roll tables and notes in the log.

use crate::{
    Action, Common, Field, Filled, Form, Id, Line, Moment, Pick, Result, Scene, Settings, Tone, clock, limits, refuse,
    words,
};

pub(super) fn actions() -> Vec<Action> {
    vec![
        Action::new("rest", |_, _| Ok(rest_form()), rest).for_anyone(),
        Action::table("clock", |_| Ok(clock_form()), clock),
        Action::table("announce", |_| Ok(announce_form()), announce),
        Action::table("draw", |scene| Ok(draw_form(scene)), draw),
        Action::table("put-back", put_back_form, put_back),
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

/// Something that the GM can let pass.
struct Span {
    name: &'static str,
    button: &'static str,
    moment: Moment,
    /// How many of that moment it is.
    count: i32,
    says: &'static str,
}

const fn span(name: &'static str, button: &'static str, moment: Moment, says: &'static str) -> Span {
    Span { name, button, moment, count: 1, says }
}

fn spans() -> [Span; 11] {
    [
        span("round", "Next round", Moment::Round, "A round passes"),
        span("minute", "A minute", Moment::Minutes(1), "A minute passes"),
        span("ten-minutes", "Ten minutes", Moment::Minutes(10), "Ten minutes pass"),
        span("hour", "An hour", Moment::Minutes(60), "An hour passes"),
        span("scene", "End the scene", Moment::Scene, "The scene ends"),
        span("short-rest", "Short rest", Moment::ShortRest, "Everyone takes a short rest"),
        span("long-rest", "Long rest", Moment::LongRest, "Everyone takes a long rest"),
        span("day", "Day of rest", Moment::Day, "A day of rest passes"),
        Span { count: 7, ..span("week", "Week of rest", Moment::Day, "A week of rest passes") },
        span("busy-day", "Day without rest", Moment::BusyDay, "A day passes without rest"),
        span("night", "End the game night", Moment::Night, "The game night ends"),
    ]
}

fn clock_form() -> Form {
    let picks = spans().map(|span| Pick::new(span.name, span.button).or(format!("{}s", span.name)));
    let times = Field::number("times", "How many", 1, limits::SUPPLIES).default(1).rare();
    Form::new("Advance the clock", [Field::choice("span", "What passes", picks), times]).gm()
}

fn clock(scene: &mut Scene, filled: &Filled) -> Result<()> {
    let times = filled.number("times");
    for Span { moment, count, says, .. } in spans().into_iter().filter(|span| span.name == filled.text("span")) {
        scene.done.title = match moment {
            _ if times == 1 => says.into(),
            Moment::Minutes(_) => format!("Time passes: {}", clock::in_words(moment.rounds() * i64::from(times))),
            _ => format!("{says}, {times} times over"),
        };
        scene.say(format!("{}.", scene.done.title));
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
    let (line, _) = pack.tables[name].draw(scene, name, name)?;
    scene.say(line);
    Ok(())
}

fn put_back_form(scene: &Scene) -> Result<Form> {
    let drawn = scene.shared::<Common>()?;
    let tables: Vec<&String> = drawn.tables().collect();
    let table = Field::choice("table", "Table", &tables).holding(tables.first().filter(|_| tables.len() == 1));
    Ok(Form::new("Put drawn rows back", [table]).gm().when(!tables.is_empty()))
}

fn put_back(scene: &mut Scene, filled: &Filled) -> Result<()> {
    let name = filled.text("table");
    let mut drawn = scene.shared::<Common>()?;
    drawn.put_back(name);
    scene.share::<Common>(&drawn);
    scene.say(format!("The drawn rows of {name} go back."));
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
