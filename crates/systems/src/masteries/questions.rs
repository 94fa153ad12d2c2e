//! The odds of a run of spells.

use spellwright_engine::Measure;
use spellwright_kit::{Asking, Field, Filled, Form, Question, Result, Rules, limits};

use super::{
    Masteries,
    measures::Odds,
    run::{Outset, Run},
    sheet::mastery_pick,
};

pub(super) fn all() -> Vec<Question> {
    vec![Question { name: "cast", form, measures: Odds::ALL.to_vec(), example: &[], ask }]
}

fn form(rules: &Rules) -> Form {
    let pack = rules.pack::<Masteries>();
    let fields = [
        Field::choice("die", "Full Magic Die", pack.die_picks()).default(format!("d{}", pack.classes[0].die)),
        Field::choice("mastery", "Mastery", pack.tables.iter().map(|(name, table)| mastery_pick(name, table)))
            .holding(pack.tables.keys().next()),
        Field::number("casts", "Spells, with no rest", 1, limits::DICE).default(1),
        Field::number("ingredients", "Ordinary ingredients", 0, limits::SUPPLIES).default(0),
        Field::number("artifacts", "Artifacts of one step", 0, limits::SUPPLIES).default(0),
    ];
    Form::new("A run of spells through one mastery", fields).help(
        "The caster starts on a full die, knows a second mastery, and stops if deprived. Plain play spends nothing \
         and takes a choice's first row, unless the table names another. Disasters are counted, not rolled.",
    )
}

fn ask(rules: &Rules, filled: &Filled, asking: &mut Asking<'_>) -> Result<()> {
    let pack = rules.pack::<Masteries>();
    let (_, table) = pack.mastery(filled.text("mastery"))?;
    let full = pack.rung_named(filled.text("die")).unwrap_or(0);
    let outset = Outset::fresh(full, filled.number("casts"), filled.number("ingredients"), filled.number("artifacts"));
    asking.solve(&Run::<Odds>::new(&pack, table, &outset))
}
