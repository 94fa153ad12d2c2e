//! The rules in force, on one page.

use spellwright_kit::{Source, words};

use super::{
    pack::Pack,
    sheet::describe_class,
    spending::points,
    table::{Mastery, steps},
};

pub(super) fn page(pack: &Pack) -> Vec<(String, String)> {
    let ladder: Vec<String> = pack.die_picks().map(|pick| pick.value).collect();
    let when = if pack.ingredients_after_roll { "after" } else { "before" };
    let cast = format!(
        "Say what you cast and through which mastery, then roll a d{} on its table. Each ingredient, spent \
         {when} the roll, moves the check by 1, or by up to {} with high synergy. If the spell works, you may drain \
         artifacts. Add up all steps, roll the Magic Die, multiply if the row says so, and add a Luck die if you \
         wish. Those are the spell's points.",
        pack.check_die, pack.synergy_moves
    );
    let spending = format!(
        "Split damage or healing among the targets at will. A utility spell touches one target for an instant, and \
         pays {} for each turn, {} for each square of 1.5 m, and {} for each extra target. The rest is lost.",
        points(pack.costs.turn.get()),
        pack.costs.square,
        pack.costs.extra_target
    );
    let die = format!(
        "The ladder is {}. Depleting a {} leaves you deprived, and unable to cast. A short rest gives back {}, unless \
         you are deprived. A long rest refills the die and your Luck, and ends any boon. An artifact stays empty \
         until its trigger comes.",
        words::all(&ladder),
        ladder[0],
        steps(pack.short_rest_steps.get())
    );
    let classes = pack.classes.iter().map(|(name, class)| {
        let whose = if class.source == Source::Author { String::new() } else { format!(" ({})", class.source) };
        format!("{name}{whose}: {}.", describe_class(class))
    });
    let general = [("A cast", cast), ("Points", spending), ("The Magic Die", die), ("Classes", lines(classes))];
    let tables = pack.tables.iter().map(|(name, table)| (format!("{name} ({})", table.source), rows(table)));
    let disasters = (!pack.secret_disasters).then(|| disasters(pack));
    general.into_iter().map(|(title, text)| (title.into(), text)).chain(tables).chain(disasters).collect()
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn rows(table: &Mastery) -> String {
    let mut rows: Vec<_> = table.rows.iter().collect();
    rows.sort_by_key(|row| row.roll);
    lines(rows.chunk_by(|a, b| a.roll == b.roll).map(|band| {
        let options: Vec<String> = band.iter().map(|row| row.describe()).collect();
        format!("{}: {}.", band[0].faces(), options.join(". Or: "))
    }))
}

pub(super) fn disasters(pack: &Pack) -> (String, String) {
    let table = &pack.disasters;
    let whose = if table.credit.is_empty() { table.source.to_string() } else { table.credit.clone() };
    let rows = table.rows.iter().map(|row| {
        let (low, high) = row.roll;
        let does = row.does.as_ref().map(|does| format!(" ({does})")).unwrap_or_default();
        format!("{}: {}{does}", if low == high { low.to_string() } else { format!("{low}–{high}") }, row.text)
    });
    (format!("Disasters, {} ({whose})", table.dice), lines(rows))
}
