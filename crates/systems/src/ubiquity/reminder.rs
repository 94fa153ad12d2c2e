//! The rules in force, on one page.

use spellwright_kit::{Source, words};

use super::pack::Pack;

pub(super) fn page(pack: &Pack) -> Vec<(String, String)> {
    let (casting, characters) = (pack.casting, pack.characters);
    let burns = [1, 2, 3, 4].map(|rounds| casting.burn_after(rounds).to_string()).join(", ");
    let modifiers: Vec<String> = pack.modifiers.iter().map(|(name, n)| format!("{name} {:+}", n.get())).collect();
    let (death, knockout) = (characters.death, characters.knockout);
    let burn_knocks_out = if casting.burn_knocks_out { "Burn included" } else { "unless it is Burn" };
    let sections = [
        (
            "Casting".into(),
            format!(
                "You need Magical Aptitude, your voice and free hands. Roll Magic once a round and add up the \
                 successes until they reach the Spell Total. Burn mounts as you go: {burns} in all. A roll with no \
                 successes loses the spell, and you may give up between rounds."
            ),
        ),
        (
            "Interruptions".into(),
            format!(
                "Walking or defending raises the Total by {}, once a round, and you must roll {} on Willpower or lose \
                 the spell. You also lose it if you are hurt or held, or use your attack action for anything else.",
                casting.distraction, casting.concentration
            ),
        ),
        (
            "Extras and Burn".into(),
            format!(
                "Each success past the Total cancels 1 Burn or adds an Opposed die; {} add 1 damage. Each Style point \
                 cancels 1 Burn. Win or lose, the rest hits you as one non-lethal blow.",
                casting.extras_per_damage
            ),
        ),
        (
            "Release".into(),
            "You can hold a finished spell for your Willpower or Focus in rounds. Roll its Opposed Dice once; it takes \
             each target who rolls fewer successes. Areas meet Passive Defense, touches Active, mind spells Willpower."
                .into(),
        ),
        (
            "Health".into(),
            format!(
                "A blow above Stun costs your next action, and one above {knockout} times Stun knocks you out, \
                 {burn_knocks_out}. You are unconscious below 0 Health, and lethal damage kills at −{death}. Rest \
                 heals {}N a day, and 1L in {}.",
                characters.daily_healing,
                words::count(characters.days_per_lethal.get(), "day", "days")
            ),
        ),
        (
            "Scrolls".into(),
            "If you read the arcane script, you can cast a scroll aloud with no Aptitude, gestures or Burn. Success \
             destroys it. Copying it teaches you the spell."
                .into(),
        ),
        (
            format!("Modifiers ({})", Source::Ours),
            format!("Outside your spheres +{}, never for a cantrip. {}.", casting.outside_sphere, modifiers.join(", ")),
        ),
    ];
    sections.into()
}
