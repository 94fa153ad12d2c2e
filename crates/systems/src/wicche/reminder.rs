//! The rules in force, on one page.

use spellwright_kit::{Source, words};

use super::{
    pack::{DiceOption, KINDS, Marks, Pack},
    telling::signed,
};

pub(super) fn page(pack: &Pack) -> Vec<(String, String)> {
    let components = KINDS.into_iter().zip(pack.components()).map(|(kind, all)| {
        let hinted = all.iter().map(|one| match one.help.as_str() {
            "" => format!("{}.", one.value),
            keywords => format!("{}: {keywords}.", one.value),
        });
        (format!("{}s", words::capital(kind)), hinted.collect::<Vec<_>>().join("\n"))
    });
    let casting = "A study is a sphere, a fiat and a path. Describe any spell within one that you know: its effect, \
                   range and duration. The GM says what a poor roll will cost, and you accept or revise the spell.";
    let rules = [
        ("Casting", casting.into()),
        ("The roll", roll(pack)),
        ("Outcomes", outcomes(pack)),
        ("What is left behind", paths(pack)),
        ("Fatigue", fatigue(pack)),
        ("Advancement", advancement(pack)),
        ("Consequences", consequences(pack)),
    ];
    rules.into_iter().map(|(heading, text)| (heading.into(), text)).chain(components).collect()
}

fn roll(pack: &Pack) -> String {
    let reading = match pack.option {
        DiceOption::A => format!("{} or more is a success, and {} or more a waver.", pack.a.success, pack.a.waver),
        DiceOption::B => {
            let tie = if pack.b.ties_win { "A tie beats a die" } else { "A tie does not beat a die" };
            format!("Beat both for a success, or one for a waver. {tie}.")
        }
    };
    format!(
        "Roll {}. {reading} Anything less fails. The modifier is the study's level, less {} if exhausted, and up to \
         {} either way for the situation. It stays within {} to {}.",
        pack.dice(pack.option),
        pack.exhaustion,
        pack.situational,
        signed(pack.lowest_modifier.get()),
        signed(pack.highest_modifier.get()),
    )
}

fn marked(marks: Marks) -> String {
    let mut parts = vec![if marks.makes.get() > 0 { "the spell is cast" } else { "not cast, or miscast" }.to_owned()];
    parts.extend((marks.practice.get() > 0).then(|| format!("mark {} practice", marks.practice)));
    parts.extend((marks.fatigue.get() > 0 && !marks.exhausts).then(|| format!("mark {} fatigue", marks.fatigue)));
    parts.extend(marks.exhausts.then(|| "fill the fatigue clock".into()));
    parts.join("; ")
}

fn outcomes(pack: &Pack) -> String {
    let [success, waver, failure, lesson] =
        [pack.marks.success, pack.marks.waver, pack.marks.failure, pack.marks.hard_lesson].map(marked);
    let usual = format!(
        "Success: {success}. Waver: {waver}; there may be a consequence. Failure: {failure}; there is a consequence."
    );
    if pack.option == DiceOption::B && pack.b.matches {
        return format!("{usual} On matching dice a success has a flourish. Failure on matching dice: {lesson}.");
    }
    usual
}

fn paths(pack: &Pack) -> String {
    let each = pack.paths.iter().map(|(name, path)| match &path.unit {
        Some(unit) => format!("{name}: roll for each {unit} as it is made, and not when it is used."),
        None if path.stands => format!("{name}: roll once; it stands until someone ends it."),
        None => format!("{name}: roll once; no item."),
    });
    each.collect::<Vec<_>>().join(" ")
}

fn fatigue(pack: &Pack) -> String {
    let short = if pack.short_rest_clears { ", and so does a short one" } else { "" };
    let ticks = words::count(pack.fatigue_clock.get(), "tick", "ticks");
    format!("With {ticks} the clock is full and you are exhausted. A rest ({}) clears it{short}.", pack.rest)
}

fn advancement(pack: &Pack) -> String {
    format!(
        "A study's circle holds {}. Empty a full one to raise the study a level (to {} at most), or to learn a study \
         at level 0 that keeps {} of it. Until you choose, further practice is lost.",
        words::count(pack.practice_circle.get(), "practice tick", "practice ticks"),
        pack.max_level,
        words::count(pack.shared_components.get(), "component", "components"),
    )
}

/// An imported table can be far too long for the page.
const MOST_ROWS_PRINTED: usize = 12;

fn consequences(pack: &Pack) -> String {
    let table = &pack.consequences;
    let whose = match table.source {
        _ if !table.credit.is_empty() => table.credit.clone(),
        Source::Ours => "the author's six kinds, in Spellwright's words".into(),
        source => source.to_string(),
    };
    let rows = table.rows.iter().filter(|_| table.rows.len() <= MOST_ROWS_PRINTED).map(|row| match row.roll {
        (low, high) if low == high => format!("\n{low}. {}", row.text),
        (low, high) => format!("\n{low}–{high}. {}", row.text),
    });
    format!("The GM picks one, writes one or rolls {} ({whose}).{}", table.dice, rows.collect::<String>())
}
