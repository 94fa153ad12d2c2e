//! What committed Sense dice do to an attack.

use spellwright_kit::{Id, Result, Scene, words};

use super::powers::Gift;
use crate::sorcery::{Sorcery, caster::Caster, dice::Check};

/// Someone's sheet once their die has acted, with its name and upgrades. `None` if it cannot act.
fn acted(scene: &Scene, id: Id, gift: Gift) -> Option<(Caster, String, i32)> {
    let mut caster = scene.maybe_sheet::<Sorcery>(id).filter(|caster| !caster.is_down())?;
    let (name, upgrades) = scene.pack::<Sorcery>().street.act(&mut caster, gift)?;
    Some((caster, name, upgrades))
}

/// An attack with the attacker's upgrades, and those of the best guarded target.
pub(in crate::sorcery) fn on_attack(scene: &Scene, me: Id, targets: &[Id], check: Check) -> Check {
    let upgrades = |id: Id, gift| acted(scene, id, gift).map_or(0, |(.., upgrades)| upgrades);
    let guard = targets.iter().map(|id| upgrades(*id, Gift::Defence)).max().unwrap_or(0);
    Check {
        skill_upgrades: check.skill_upgrades + upgrades(me, Gift::Attack),
        upgrades: check.upgrades + guard,
        ..check
    }
}

/// Counts an attack against each die's uses this round. Sparing the weaker guards would show who has the strongest.
pub(in crate::sorcery) fn spend(scene: &mut Scene, me: Id, targets: &[Id]) -> Result<()> {
    for (id, gift) in [(me, Gift::Attack)].into_iter().chain(targets.iter().map(|id| (*id, Gift::Defence))) {
        if let Some((caster, name, upgrades)) = acted(scene, id, gift) {
            scene.put::<Sorcery>(id, &caster)?;
            let upgrades = words::count(upgrades, "upgrade", "upgrades");
            scene.say_about(id, format!("{}'s {name} gives {upgrades}.", scene.name(id)));
        }
    }
    Ok(())
}
