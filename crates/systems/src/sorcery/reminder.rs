//! The rules in force, on one page.

use spellwright_kit::words;

use super::{difficulty::Difficulty, pack::Pack};

pub(super) fn reminder(pack: &Pack) -> Vec<(String, String)> {
    let times: Vec<String> = Difficulty::all().map(|one| format!("{one} {}", pack.time(one, 1.0))).collect();
    let bands: Vec<String> = pack.injuries.bands.iter().map(|(band, lowest)| format!("{band} from {lowest}")).collect();
    let spare = if pack.spare_downgrades_remove { " A spare downgrade removes a Difficulty die." } else { "" };
    let sections = [
        (
            "Dice",
            "Of characteristic and ranks, the larger gives your Ability dice and the smaller upgrades them. Failures \
             cancel successes, threats cancel advantages, and one success left over is enough."
                .into(),
        ),
        (
            "Paths",
            format!(
                "Your own colour and neutral spells are free. The other colour flips a light Destiny Point and costs {} \
                 strain. With no path, every spell flips a point. White spells harm nobody.",
                pack.off_path_strain
            ),
        ),
        (
            "Designing a ritual",
            "Its Difficulty is the highest of its range, duration, targets and effects. Its Complexity is their costs \
             added up, times the targets' multiplier."
                .into(),
        ),
        (
            "Performing it",
            format!(
                "Roll Rituals until the successes reach the Complexity. Each participant upgrades the difficulty for each \
                 point of Magic Rating below it, or downgrades it for each point above.{spare} One helper may lend skill; \
                 the others add a Boost die each. A check takes: {}.",
                times.join(", ")
            ),
        ),
        (
            "Strain",
            format!(
                "A check costs {} for each step of Difficulty and {} for each threat, shared as you like. An advantage \
                 takes 1 off. A Boost die for the next check costs {}, and you may buy up to {}. The GM may take {} \
                 threats, or a Despair, as a wound. Past their threshold a helper drops out, and the leader collapses.",
                pack.strain_per_difficulty,
                pack.strain_per_threat,
                words::count(pack.boost_cost.get(), "advantage", "advantages"),
                pack.max_boosts,
                pack.threats_per_wound,
            ),
        ),
        (
            "Street Sorcery",
            format!(
                "Roll your Magic Rating in Force dice, less any committed. Your pips are dark on the black path and light \
                 otherwise; the others cost one Destiny flip and {} strain each. One point buys the effect, and one more \
                 buys a step for each rank in an upgrade.",
                pack.street.strain_per_pip
            ),
        ),
        (
            "Harm and recovery",
            format!(
                "Wounds past the threshold bring a critical injury: d{}, +{} for each one unhealed ({}). After an encounter, \
                 each success on a Simple Cool or Discipline check heals 1 strain. A night's rest heals it all.",
                pack.injuries.die,
                pack.injuries.per_unhealed,
                bands.join(", ")
            ),
        ),
    ];
    sections.map(|(heading, text)| (heading.into(), text)).into()
}
