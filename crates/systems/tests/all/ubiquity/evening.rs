use super::*;

/// `!` marks a line that must be refused, `#` a heading, and `sheet` shows a sheet.
const SCRIPT: &str = "
# The party, and the GM's wight
new-ubiquity | name=Maren | body=3 | intelligence=4 | magic_levels=4 | style=3 | focus=4 | spheres=Warding, Necromancy | talents=Shared Burden | spells=Resist Energy, False Life, Death Touch, Hold Person
new-ubiquity | name=Tolk | body=4 | dexterity=3 | magic_levels=0 | armour=1
new-ubiquity | name=Wight | hidden | body=3 | willpower=2 | undead
sheet Whispin
# A cantrip, and a spell outside Whispin's sphere with its own use for extras
Whispin: cast | spell=Candle Ghost | rolled=2
Whispin: choose 1
Whispin: cast | spell=Detect Magic | modifiers=Whispering | rolled=10
Whispin: choose 1
Whispin: choose use-2
# Wards, with Style and a friend to bear the Burn
Maren: cast | spell=Resist Energy | targets=Tolk | bearer=Tolk | rolled=2 | rolled=3
Maren: choose 1
Maren: choose 2
Maren: cast | spell=False Life | targets=Tolk | rolled=6
# The fight
Whispin: cast | spell=Fireball | targets=Wight, Tolk | nameless=1 | defense=2 | rolled=5 | rolled=7
Whispin: event spend | burn=1 | damage=1
Whispin: roll! | rolled=2 | rolled=1 | rolled=1 | rolled=2
!Whispin: cast | spell=Frost Lance
Whispin: recover
Maren: cast | spell=Death Touch | targets=Wight | auto | rolled=3 | rolled=4 | rolled=0
# Distraction, holding, and a struggle
Maren: cast | spell=Hold Person | hold | rolled=4
Maren: event distract | rolled=2
Maren: event distract | rolled=3
Maren: roll! | rolled=8
Maren: choose 2
Maren: choose 1
Maren: event wait
clock | span=round | times=2
Maren: event aim | targets=Wight
Maren: choose release | rolled=3 | rolled=2
Wight: struggle | rolled=2
Wight: struggle | rolled=3
# A wound breaks a cast, and so does a roll of nothing
Whispin: cast | spell=Frost Lance | targets=Wight | rolled=2
Whispin: hurt | damage=1L
Whispin: add-relic | relic=Cinder Ring
Whispin: cast | spell=Stone Skin | rolled=3 | rolled=0
!Whispin: cast | spell=Candle Ghost
Whispin: heal | damage=2N
# Scrolls
Tolk: recover
Tolk: add-scroll | spell=Dimension Door
!Tolk: use
!Tolk: cast | spell=Dimension Door
Tolk: cast | spell=Dimension Door | scroll | rolled=0
Tolk: give | to=Maren
Maren: copy
Maren: edit | hands_bound=yes
!Maren: cast | spell=Dimension Door
Maren: cast | spell=Dimension Door | scroll | targets=Maren, Whispin | rolled=4 | rolled=3
# The GM has the last word
Tolk: cast | spell=Thunderclap | waive | nameless=1 | rolled=1
Tolk: event overrule | outcome=succeeds
Tolk: event overrule | dice=6
Tolk: roll! | rolled=4
Tolk: event overrule | outcome=missed
Tolk: hurt | damage=9N
Maren: roll | dice=8u | for=Medicine | rolled=5
Maren: style | points=2
sheet Tolk
# Afterwards
clock | span=scene
Maren: rest
Whispin: learn | spell=Mend
Whispin: forget | spell=Stone Skin
clock | span=week
sheet Maren
";

#[test]
fn a_full_evening() {
    let mut evening = with_whispin(rules());
    for line in SCRIPT.trim().lines() {
        match (line.strip_prefix('!'), line.strip_prefix("sheet ")) {
            _ if line.starts_with('#') => evening.note(format!("\n{line}")),
            (Some(line), _) => drop(evening.refused(line)),
            (_, Some(name)) => evening.show(name),
            _ => drop(evening.play(line)),
        }
    }
    insta::assert_snapshot!(evening.transcript());
}

#[test]
fn the_reminder_follows_the_rules() {
    let page = |rules: Rules| format!("{:?}", rules.game("ubiquity").unwrap().reminder(&rules));
    assert!(page(rules()).contains("1, 3, 6, 10") && page(house(GENTLE)).contains("1, 2, 3, 4"));
}
