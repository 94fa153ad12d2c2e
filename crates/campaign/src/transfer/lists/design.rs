//! One entry made by hand, with the odds that the table's own casters would have at it.

use spellwright_engine::{Budget, Who};
use spellwright_kit::{Deed, Input, List, Rules, Scene, Table};

use super::Intake;
use crate::{
    Actor, Campaign, Result,
    records::State,
    transfer::{Plan, house::House},
};

const MOST_CASTERS: usize = 6;

impl Campaign {
    /// Plans adding the entry that [`List::form`] asks for. The plan's notes are its odds.
    pub fn plan_entry(&self, actor: &Actor, list: &List, answers: &Input, budget: &Budget) -> Result<Plan> {
        actor.must_be_gm("change the house rules")?;
        let State { table, edition } = self.state()?;
        let (rules, form) = (self.editions.load(&self.db, edition)?, list.form());
        let mut cells: Input = form.fields.iter().map(|field| (field.name.clone(), String::new())).collect();
        for (name, answer) in answers {
            cells[&form.field(name)?.name].clone_from(answer);
        }
        let (mut house, mut intake) =
            (House::open(&self.editions.built_in, rules.clone())?, Intake::new(&rules, list, false));
        let name = intake.take(&mut house, "", cells)?;
        house.notes = odds(table, self.editions.in_force(&house.drafted()?)?, list, &name, budget)?;
        house.notes.extend(intake.unfollowed_notes());
        let summary = match (intake.tally.new, intake.tally.changed) {
            (0, 0) => format!("{name} is already among the {}, just so.", list.key),
            (0, _) => format!("The {} {name} is changed.", list.one),
            _ => format!("{name} joins the {}.", list.key),
        };
        let overwrites = (intake.tally.changed > 0).then(|| format!("the {} {name}", list.one));
        let plan = house.plan(summary)?;
        Ok(Plan { overwrites: overwrites.or(plan.overwrites), ..plan })
    }
}

/// Tries it on the system's casters, or on its samples if nobody plays it. Nobody need know it yet.
fn odds(mut table: Table, rules: Rules, list: &List, name: &str, budget: &Budget) -> Result<Vec<String>> {
    let game = rules.game(list.system.key)?;
    let casters = |table: &Table| -> Vec<_> {
        table.present().filter(|(_, it)| it.system == list.system.key).map(|(id, _)| id).take(MOST_CASTERS).collect()
    };
    let nobody_plays = casters(&table).is_empty();
    if nobody_plays {
        table = Table::default();
    }
    let mut scene = Scene::new(table, rules, Who::Gm, [0; 32]).between_casts();
    if nobody_plays {
        game.samples(&mut scene)?;
    }
    let forecast = |me| {
        let (action, input) = game.casting(&scene, me, Some(name));
        let forecast =
            scene.preview(&Deed { waive: true, ..Deed::act(Some(me), &action, input) }, budget).ok()?.forecast?;
        Some(format!("{}{}: {}", scene.name(me), if nobody_plays { ", a sample caster" } else { "" }, forecast.summary))
    };
    Ok(casters(&scene.table).into_iter().filter_map(forecast).collect())
}
