//! A whole evening that touches every rule.

use spellwright_kit::testing::Evening;
use spellwright_systems::rules;

const SCRIPT: &str = "
# Three casters, one of each class.
new-masteries | name=Ila | class=mage | masteries=forces, primordial | ingredients=2 | luck_dice=1
new-masteries | name=Bram | class=cleric
new-masteries | name=Tove | class=spellsword | masteries=primordial
Ila: add-artifact | name=Stormglass | trigger=storms
Ila: add-artifact | name=Widow’s Ring | steps=2 | trigger=a death
Ila: gather | count=2 | what=moth dust
sheet Ila

# Ingredients, a choice, an artifact, Luck, and damage split by hand.
Ila: cast | spell=Thunderclap | kind=damage | targets=Ogre, Wolf | rolled=4
Ila: event synergy | synergy=1
Ila: choose up-2
Ila: choose take-1
Ila: choose drain-1 | rolled=7
Ila: choose luck | rolled=2
! Ila: event spend | target_1=20 | target_2=9
Ila: event spend | target_1=15 | target_2=8

# A utility spell, which runs out with the clock.
Ila: cast | spell=Wall of Wind | targets=bram, Tove | rolled=1
Ila: choose keep
Ila: event drain | artifacts=widow's ring | rolled=9
Ila: event spend | turns=2 | squares=1 | extra_targets=1
sheet Ila
clock | span=round | times=2
announce | trigger=a storm

# A disaster rolled at once, and one kept for the GM to roll in secret.
Ila: cast | spell=Firestorm | kind=damage | rolled=6
Ila: choose keep
Ila: choose take-2 | auto | rolled=5 | rolled=4
settings | wait_for_gm=yes
Bram: cast | spell=Loaded Dice | mastery=chaos | waive | auto | rolled=1
Bram: disaster | secret | rolled=2
settings | wait_for_gm=no

# Primordial: a bar, a boon, a weaker version, a price, and a spell made permanent.
Ila: cast | spell=Stop the Sun | mastery=primordial | auto | rolled=1
! Ila: cast | spell=stopthe  SUN
Ila: cast | spell=Stop the Moon | mastery=primordial | auto | rolled=2 | rolled=3
Ila: lift-bar | spell=stop the sun
Tove: cast | spell=Unmake the Lock | rolled=3
Tove: cast | spell=Unmake the Lock | auto | rolled=6 | rolled=0
Tove: price | price=No door will ever stay shut behind you
Tove: cast | spell=Bridge of Dusk | rolled=6
Tove: choose take-1 | rolled=8
Tove: choose spend-area
sheet Tove

# Wearing a die out, and resting.
Bram: set-die | die=d4
Bram: cast | spell=Raise the Fallen | mastery=divine | kind=healing | targets=Tove | auto | rolled=6 | rolled=4
! Bram: cast | spell=Light
clock | span=short-rest
clock | span=long-rest

# Ingredients spent blind, and the GM's last word.
settings | masteries.ingredients_after_roll=no
Ila: cast | spell=Spark | kind=damage
Ila: choose up-1 | rolled=3
Ila: event set-points | points=30
Bram: cast | spell=Green Thumb
Bram: event set-check | check=2 | auto | rolled=4

# Levels and new masteries.
! Ila: level-up | mastery=chaos
Ila: level-up
Ila: level-up
Ila: learn | mastery=aberrant
Ila: drop-artifact | artifact=Stormglass | to=Bram
sheet Ila
sheet Bram
";

#[test]
fn a_full_evening() {
    let mut evening = Evening::new(rules());
    for line in SCRIPT.trim().lines() {
        match line.split_once(' ') {
            None | Some(("#", _)) => evening.note(line),
            Some(("sheet", name)) => evening.show(name),
            Some(("!", line)) => drop(evening.refused(line)),
            _ => drop(evening.play(line)),
        }
    }
    assert!(evening.table.casts.is_empty());
    insta::assert_snapshot!(evening.transcript());
}
