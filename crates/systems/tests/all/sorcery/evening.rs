//! One game night that touches every rule.

use super::*;

const SCRIPT: &str = "
new-sorcery | name=Marisol | magic_rating=3 | willpower=4 | rituals=3 | strain_threshold=14 | powers=Move 2, Move 3 | xp=15
new-sorcery | name=Tobit | path=black | magic_rating=2 | powers=Influence 3, Enhance, Sense 1
new-sorcery | name=Wren | path=none | willpower=2 | rituals=0 | ritual_talent=1
new-common | name=Dee
new-sorcery | name=The Collector | hidden | path=black | discipline=2
Dee: destiny | rolled=LL
destiny-all | rolled=LL | rolled=D | rolled=L
# Small rituals
Marisol: cast | spell=blessing | targets=Dee | forecast
Marisol: roll! | rolled=SS,SA,A,S,-
Marisol: choose 1
Marisol: roll! | rolled=2s1a
Dee: roll | dice=2g1p | rolled=S,A,T
Tobit: cast | spell=Evil Eye | targets=Dee | rolled=3s1t
Tobit: choose abandon
Wren: design | effects=ward, armour | duration=scene | name=Umbrella | keep | helpers=Marisol | targets=Wren | rolled=4s1t
Wren: event progress | successes=10
# A great one
Marisol: cast | spell=Death Curse | targets=The Collector | forecast
Marisol: roll! | rolled=2s1a | advice
Marisol: choose 0
Marisol: event join | helper=Tobit | forecast
Marisol: event join | helper=Dee
Marisol: event arrange | split=ask
Marisol: event destiny
Marisol: event dark-destiny
Marisol: roll! | rolled=3s3t?
Marisol: event share | leader=0 | helper_1=2 | helper_2=4
Marisol: event wound | for_threats=1 | for_despairs=1
Marisol: event leave | helper=Dee
Marisol: event arrange | split=helpers-first
Marisol: event interrupt
Marisol: roll! | rolled=4s3a
Marisol: event fend-off
Marisol: choose 1
Marisol: event resilience | rolled=1f
Marisol: event dice | boosts=2
settings | wait_for_gm
Marisol: roll! | rolled=5s3t
Marisol: choose 2
settings | wait_for_gm=no
Marisol: continue | roll-on | rolled=6s2a | rolled=8s4a
The Collector: strike | rolled=35
Marisol: recover | rolled=3s
Marisol: recover
clock | span=scene
# The street
Marisol: learn | what=Move 9
Marisol: learn | what=Move 7
Marisol: street | spell=Move | silhouette=1 | forecast
Marisol: roll! | rolled=L,D,DD | advice
Marisol: choose 2
Marisol: choose 0
Marisol: choose 1
Marisol: street | spell=Hurl | targets=Tobit | silhouette=1 | colour=neutral | rolled=1s 2l 1d
Marisol: choose 0
Tobit: street | spell=Influence | targets=Dee | rolled=D,D
Tobit: street | spell=Sway | targets=The Collector | emotion=negative | rolled=1s 2d
Tobit: commit | to=Forewarning
Wren: check | skill=brawl | against=Tobit | rolled=1f
Tobit: street | spell=Enhance | difficulty=hard | rolled=1t 2d
Tobit: choose 1
Tobit: release
Tobit: street | spell=Read Thoughts
Tobit: street | spell=Read Thoughts | waive
Tobit: event outcome
flip | side=dark | for=a police siren
# The price
Tobit: hurt | damage=7 | rolled=62
Marisol: cast | spell=Healing | targets=Tobit | rolled=5s1a
Marisol: cast | spell=Red Thread | targets=Tobit | rolled=5s2t | rolled=5s
clock | span=night | rolled=50 | rolled=99
clock | span=long-rest
Tobit: award | xp=10
Marisol: hurt | strain=12
Marisol: cast | spell=Last Call | rolled=1s2t
";

#[test]
fn a_whole_game_night() {
    let mut evening = Evening::new(rules());
    let budget = Budget::default();
    for line in SCRIPT.lines().filter(|line| !line.is_empty()) {
        let (deed, look) =
            line.rsplit_once(" | ").filter(|(_, look)| ["forecast", "advice"].contains(look)).unwrap_or((line, ""));
        match deed {
            _ if deed.starts_with('#') => evening.note(format!("\n{deed}")),
            "Marisol: recover" | "Marisol: learn | what=Move 9" | "Tobit: street | spell=Read Thoughts" => {
                drop(evening.refused(deed))
            }
            _ => drop(evening.play(deed)),
        }
        let scene = evening.scene(Who::Player);
        if look == "forecast" {
            evening.note(format!(
                "  forecast: {}",
                scene.forecast(evening.id("Marisol"), &budget).unwrap().unwrap().summary
            ));
        } else if look == "advice" {
            for option in scene.advice(evening.id("Marisol"), None, &budget).unwrap().unwrap().options {
                evening.note(format!(
                    "  {} {}: {}",
                    if option.best { "best" } else { "else" },
                    option.id,
                    option.outlook
                ));
            }
        }
    }
    evening.show("Wren");
    insta::assert_snapshot!(evening.transcript());
}
