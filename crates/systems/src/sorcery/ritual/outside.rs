//! What takes someone out of an open ritual from outside it: harm, rest and retiring.

use spellwright_kit::{Cast, Id, Line, Moment, Result, Scene, Tone, Turn};

use super::{
    cast::Performance,
    state::{Choice, Rite},
};
use crate::sorcery::harm;

fn stopping(id: Id) -> Moment {
    Moment::Trigger(format!("character {} can take no further part in a ritual", id.0))
}

/// Takes someone out of any ritual that they lead or help.
pub(in crate::sorcery) fn withdraw(scene: &mut Scene, id: Id) -> Result<()> {
    let leads = scene.table.casts.get(&id).is_some_and(|cast| cast.kind == Performance::KIND);
    let leaders: Vec<Id> = scene.helped_by(id).chain(leads.then_some(id)).collect();
    leaders.into_iter().try_for_each(|leader| scene.disturb(leader, &stopping(id)))
}

/// Does part of a ritual's own step. Its stored copy is stale meanwhile, so [`withdraw`] must not find it.
pub(super) fn from_within<T>(scene: &mut Scene, me: Id, work: impl FnOnce(&mut Scene) -> T) -> T {
    let stored = scene.table.casts.remove_entry(&me);
    let outcome = work(scene);
    scene.table.casts.extend(stored);
    outcome
}

impl Performance {
    pub(super) fn drop_out(&mut self, scene: &mut Scene, id: Id) {
        self.circle.leave(id);
        self.last.mattered = true;
        scene.say(Line::new(Tone::Bad, format!("{} drops out of the ritual.", scene.name(id))));
    }

    /// Lets go of helpers who have retired. The GM's characters say nothing.
    pub(super) fn drop_the_absent(&mut self, scene: &mut Scene) {
        let able = self.circle.helpers(scene);
        let absent: Vec<Id> = self.circle.listed().filter(|id| !able.contains(id) && !scene.is_hidden(*id)).collect();
        absent.into_iter().for_each(|id| self.drop_out(scene, id));
    }

    /// Rituals take story time, so only a rest that heals strain breaks one off.
    pub(super) fn meet(&mut self, scene: &mut Scene, me: Id, rite: Rite, moment: &Moment) -> Turn<Self> {
        if *moment == stopping(me) {
            return Turn::Choose(Choice::Collapse);
        }
        if harm::heals_strain(moment) {
            if i32::from(rite.progress) >= self.complexity {
                return Turn::Choose(Choice::Progress(rite.progress));
            }
            scene.say(format!("{} breaks off the ritual to rest.", scene.name(me)));
            return Turn::Choose(Choice::Abandon);
        }
        let leaving = self.circle.listed().find(|id| *moment == stopping(*id));
        leaving.into_iter().for_each(|id| self.drop_out(scene, id));
        Turn::Stay
    }
}
