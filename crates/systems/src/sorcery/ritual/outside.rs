//! Open rituals as the rest of the table meets them: who is tied up in one, and what takes them out of it.

use spellwright_engine::Who;
use spellwright_kit::{Cast, Id, Line, Moment, Result, Scene, Tone, Turn};

use super::{
    cast::Performance,
    machine::{Choice, Rite},
};
use crate::sorcery::harm;

/// The leaders of the open rituals that someone helps.
fn helped_by(scene: &Scene, id: Id) -> impl Iterator<Item = Id> {
    let rituals = scene.table.casts.iter().filter(|(_, cast)| cast.kind == Performance::KIND);
    let lists = move |ritual: Performance| ritual.circle.listed().any(|helper| helper == id);
    rituals.filter(move |(_, cast)| cast.particulars.open().is_ok_and(lists)).map(|(leader, _)| *leader)
}

pub(in crate::sorcery) fn check_not_helping(scene: &mut Scene, id: Id) -> Result<()> {
    // A refusal would tell a player of a ritual that they cannot see.
    let known = |leader: &Id| scene.actor == Who::Gm || !(scene.is_hidden(*leader) || scene.table.casts[leader].secret);
    let Some(leader) = helped_by(scene, id).find(known) else { return Ok(()) };
    let (name, leader) = (scene.name(id), scene.name(leader));
    scene.forbid(true, || format!("{name} is helping with {leader}'s ritual; have them leave it first"))
}

fn stopping(id: Id) -> Moment {
    Moment::Trigger(format!("character {} can take no further part in a ritual", id.0))
}

/// Takes someone out of any ritual that they lead or help.
pub(in crate::sorcery) fn withdraw(scene: &mut Scene, id: Id) -> Result<()> {
    let leads = scene.table.casts.get(&id).is_some_and(|cast| cast.kind == Performance::KIND);
    let leaders: Vec<Id> = helped_by(scene, id).chain(leads.then_some(id)).collect();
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

    /// Lets go of helpers who have retired, or whom an edit has felled. The GM's characters say nothing.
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
