//! What an import would do, and doing exactly that.

use std::sync::Arc;

use spellwright_kit::{Character, Done, Layer, Rules, refuse};

use super::{character::Traveller, checks, restore::Checked};
use crate::{Actor, Campaign, Entry, Fault, Result, editions, records::State};

pub struct Plan {
    /// In one sentence.
    pub summary: String,
    /// Each begins `+` for new, `~` for changed or `−` for removed.
    pub changes: Vec<String>,
    /// What was skipped or adapted, and what looks wrong.
    pub notes: Vec<String>,
    /// What would be lost, if anything. The import then needs consent.
    pub overwrites: Option<String>,
    pub(super) work: Work,
}

/// Each kind holds what it was planned against, and is refused if that has since changed.
pub(super) enum Work {
    Nothing,
    Restore { checked: Arc<Checked>, latest: i64 },
    Arrive { traveller: Arc<Traveller>, name: String, over: Option<Box<Character>>, rules: Option<Rewrite> },
    Rules(Rewrite),
}

/// A change to the saved house rules.
pub(super) struct Rewrite {
    before: Layer,
    after: Layer,
}

impl Rewrite {
    pub(super) fn between(before: &Rules, after: &Rules) -> Rewrite {
        Rewrite { before: editions::saved_layer(before), after: editions::saved_layer(after) }
    }

    fn apply(&self, saved: &mut Layer) -> Result<()> {
        if saved.text != self.before.text {
            return Err(moved_on());
        }
        saved.text.clone_from(&self.after.text);
        Ok(())
    }
}

impl Plan {
    pub(super) fn idle(summary: String, notes: Vec<String>) -> Plan {
        Plan { summary, changes: Vec::new(), notes, overwrites: None, work: Work::Nothing }
    }

    /// Whether the campaign already holds all of it.
    pub fn is_idle(&self) -> bool {
        matches!(self.work, Work::Nothing)
    }
}

pub(super) fn moved_on() -> Fault {
    Fault::Stale("the campaign has changed since that was shown, so nothing was imported; try again".into())
}

impl Campaign {
    /// Carries out a plan, whole or not at all, and says how to go back. `replace` is consent to what it overwrites.
    pub fn import(&mut self, actor: &Actor, plan: &Plan, replace: bool) -> Result<String> {
        actor.must_be_gm("import")?;
        if let Some(lost) = plan.overwrites.as_ref().filter(|_| !replace) {
            refuse!("this would overwrite {lost}; nothing was changed");
        }
        match &plan.work {
            Work::Nothing => return Ok("Nothing needed changing.".into()),
            Work::Restore { checked, latest } => {
                let kept = self.restore(checked, *latest)?;
                let kept = kept.map(|copy| format!(" The campaign as it was is kept in {}.", copy.display()));
                let seats = self.seats_after_restoring()?.map(|advice| format!(" {advice}"));
                return Ok(format!("Done.{}{}", kept.unwrap_or_default(), seats.unwrap_or_default()));
            }
            Work::Rules(rules) => {
                self.edit_rules(actor, None, |saved| rules.apply(saved).map(|()| plan.summary.clone()))?
            }
            Work::Arrive { traveller, name, over, rules } => self.write(actor, None, |writing| {
                let mut scene = writing.scene()?;
                if scene.table.find(name).and_then(|id| scene.character(id)).ok() != over.as_deref() {
                    return Err(moved_on());
                }
                let were_sound = checks::casts(&scene).is_ok();
                let me = traveller.arrive(&mut scene, name)?.0;
                if let Some(why) = checks::casts(&scene).err().filter(|_| were_sound) {
                    refuse!("{why}; finish it first");
                }
                let (title, lines) = (format!("{name}: Import"), vec![plan.summary.as_str().into()]);
                let done = Done { title, lines, secret: scene.is_hidden(me), ..Done::default() };
                let edition = match rules {
                    Some(rules) => writing.edit_rules(|saved| rules.apply(saved))?.0,
                    None => writing.before.edition,
                };
                let changes = writing.save(&State { table: scene.table, edition })?;
                Ok((Entry::new(writing.id, actor, Some(me), edition, done), changes))
            })?,
        };
        Ok("Done. Undo takes it back, at the table or in the terminal.".into())
    }
}
