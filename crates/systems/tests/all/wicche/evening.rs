use spellwright_kit::System;
use spellwright_systems::wicche::Wicche;

use super::{rules, table};

const SCRIPT: &str = "
# A newcomer, and someone to carry things
new-wicche | name=Bramble | sphere=flora | fiat=transmuting | path=brews
new-common | name=Tam
sheet Gothel
# A batch of charges: the circle fills, and buys a study
Gothel: cast | spell=Raven Charm | effect=Calls a spirit raven | lasts=scene | rolls=4
Gothel: roll! | rolled=9,8
Gothel: event learn | study=Air-Warding-Circle
Gothel: event learn | study=wyrd summoning circles
Gothel: roll! | rolled=6,5
Gothel: roll! | rolled=2,3
Gothel: choose stop
Gothel: consequence | pick=drained
Gothel: give | to=Tam
Tam: use
sheet Tam
clock | span=scene
# A circle, bargained over, while casts wait for the GM
settings | wait_for_gm=yes
Gothel: cast | study=WSC | rolls=2
Gothel: cast | study=WSC | spell=Ring of the Dead | effect=Raises the whole churchyard | range=a mile | stakes | as-player
Gothel: roll! | as-player
Gothel: event stakes | cost=They will not lie down again.
Gothel: event revise | effect=Gathers one ghost | range=the crypt | as-player
Gothel: event stakes | cost=It wants a favour. | situational=1
Gothel: roll! | rolled=6,6 | as-player
Gothel: event consequence | write=The ghost asks for its ring back.
sheet Gothel
Gothel: end
# Exhausted, and pushing on
Gothel: cast | study=WSC | situational=-1 | rolled=5,6
Gothel: choose miscast
Gothel: cast | study=WST | stakes
Gothel: choose usual-stakes
Gothel: choose withdraw
Gothel: rest | length=short
Gothel: rest
# The table tries option B
settings | wait_for_gm=no | wicche.option=b | wicche.rest=a night's sleep
Bramble: cast | spell=Barkskin Tea | lasts=rounds | how_many=3 | rolls=4 | rolled=6,2,2 | rolled=5,5,1 | rolled=5,5,5
Bramble: event situation | situational=1
Bramble: event outcome | outcome=success
Bramble: consequence | rolled=5
Bramble: use | on=Tam
clock | span=day
# A ritual that the GM allows, and a level
Bramble: cast | study=MCR | spell=Lullaby | on=Tam | lasts=rest
Bramble: cast | study=MCR | spell=Lullaby | on=Tam | lasts=rest | waive | rolled=6,1,3
Bramble: cast | spell=Barkskin Tea | lasts=rounds | how_many=3 | rolls=2 | auto | rolled=6,1,2 | rolled=6,3,4
Bramble: cast | rolled=1,4,9
Bramble: advance
Bramble: set | what=fatigue | to=3
Bramble: add-study | study=LDR | level=1
Bramble: remove-study | study=LDR
sheet Bramble
sheet Tam
";

/// The lines of the script that the rules must refuse.
const REFUSED: [&str; 4] = [
    "Gothel: event learn | study=Air-Warding-Circle",
    "Gothel: cast | study=WSC | rolls=2",
    "Gothel: roll! | as-player",
    "Bramble: cast | study=MCR | spell=Lullaby | on=Tam | lasts=rest",
];

#[test]
fn a_whole_evening() {
    let mut evening = table("");
    for line in SCRIPT.trim().lines() {
        match line.strip_prefix("sheet ") {
            Some(name) => evening.show(name),
            None if line.starts_with('#') => evening.note(format!("\n{line}")),
            None if REFUSED.contains(&line) => drop(evening.refused(line)),
            None => drop(evening.play(line)),
        }
    }
    insta::assert_snapshot!(evening.transcript());
}

#[test]
fn the_reminder_follows_the_rules_in_force() {
    let page = |house| {
        let paragraphs = Wicche::reminder(&rules(house).pack::<Wicche>());
        paragraphs.iter().map(|(heading, text)| format!("{heading}\n  {text}\n")).collect::<String>()
    };
    insta::assert_snapshot!(page(""));
    super::assert_says(&page("option = 'b'"), "Failure on matching dice: not cast, or miscast; mark 1 practice; fill");
    super::assert_says(&page("fatigue_clock = 6"), "With 6 ticks");
}
