//! The amounts that Sorcery writes in effects, which characters of any system can carry.

use std::collections::BTreeMap;

use spellwright_kit::{Id, Scene};

use super::{
    caster::{MOST_HARM, MOST_RATING},
    dice::Check,
};

pub(super) const STRAIN: &str = "strain";
pub(super) const WOUNDS: &str = "wounds";
pub(super) const INJURY: &str = "critical_injury";
/// Setback dice on black magick against the bearer.
pub(super) const WARD: &str = "black_magick_ward";
pub(super) const BOOSTS: &str = "boost_dice";
pub(super) const SETBACKS: &str = "setback_dice";
pub(super) const SOAK: &str = "soak";
/// Laid by black magick, and so lifted by cleansing.
pub(super) const CURSE: &str = "black_magick";

/// The sum over someone's effects. Castings of one spell overlap, so only the strongest of each name counts.
pub(super) fn on(scene: &Scene, id: Id, mark: &str) -> i32 {
    let mut strongest = BTreeMap::new();
    for effect in scene.character(id).into_iter().flat_map(|character| &character.effects) {
        let most = strongest.entry(&effect.name).or_insert(0);
        *most = effect.marks.get(mark).copied().unwrap_or(0).max(*most);
    }
    strongest.into_values().fold(0, i32::saturating_add).min(MOST_HARM)
}

/// Two injuries can share a roll, and so a name.
pub(super) fn injuries(scene: &Scene, id: Id) -> i32 {
    scene.character(id).map_or(0, |character| character.mark(INJURY)).clamp(0, MOST_HARM)
}

/// A check with the luck, good and bad, that lies on whoever makes it.
pub(super) fn with_luck(scene: &Scene, id: Id, check: Check) -> Check {
    let dice = |mark: &str| on(scene, id, mark).min(MOST_RATING);
    Check { boosts: check.boosts + dice(BOOSTS), setbacks: check.setbacks + dice(SETBACKS), ..check }
}

/// The Setback dice on black magick against these targets: the strongest ward among them.
pub(super) fn ward(scene: &Scene, targets: &[Id]) -> i32 {
    targets.iter().map(|id| on(scene, *id, WARD)).max().unwrap_or(0).min(MOST_RATING)
}
