//! Rules 4 and 7: what distracts a caster, and what loses the spell.

use super::*;

const HALF_WAY: &str = "Whispin: cast | spell=Fireball | rolled=4";
const HOLD_WHISPIN: &str = "Mo: cast | spell=Hold Person | targets=Whispin | auto | rolled=6 | rolled=3 | rolled=0";

#[test]
fn a_wound_before_the_opposed_roll_loses_the_spell_and_burn_is_still_owed() {
    // Rounds burn 1, then 3 in all, and each extra cancels 1.
    for (rolls, burn) in [("rolled=5 | rolled=7 | hold", 0), ("rolled=5 | rolled=5", 2), ("rolled=9", 1)] {
        let mut evening = with_mo();
        evening.play(&format!("Whispin: cast | spell=Fireball | targets=Mo | {rolls}"));
        let done = evening.play("Whispin: hurt | damage=1L");
        assert_says(&said(&done), "Fireball is lost");
        assert_eq!([done.finished[0].measures["burn"], done.finished[0].measures["damage"]], [burn, 0]);
        assert_eq!(sheet(&evening, "Whispin")["nonlethal"], burn);
    }
}

#[test]
fn a_lost_spell_leaves_style_to_the_player() {
    let mut evening = with_mo();
    evening.play("Mo: cast | spell=Hold Person | targets=Whispin | rolled=3 | rolled=3");
    assert!(evening.play("Mo: hurt | damage=1L").finished.is_empty());
    assert_eq!(sheet(&evening, "Mo")["style"], 3);
    assert!(!said(&evening.play("Mo: hurt | damage=1L")).contains("is lost"));
    assert_eq!(evening.play("Mo: choose 2").finished[0].measures["burn"], 1);
}

#[test]
fn a_wound_after_the_opposed_roll_stops_nothing() {
    let mut evening = with_mo();
    evening.play("Whispin: cast | spell=Fireball | targets=Mo | rolled=9 | rolled=3");
    evening.play("Whispin: hurt | damage=9L");
    assert_eq!(evening.play("Whispin: roll! | rolled=0").finished[0].measures["damage"], 4);
}

#[test]
fn a_cast_does_not_outlast_its_scene() {
    for span in ["scene", "short-rest", "week"] {
        let mut evening = with_mo();
        evening.play(HALF_WAY);
        assert!(evening.play("clock | span=night").finished.is_empty());
        let measures = evening.play(&format!("clock | span={span}")).finished.remove(0).measures;
        assert_eq!([measures["cast"], measures["burn"]], [0, 1], "{span}");
    }
}

#[test]
fn an_active_defense_adds_two_and_takes_a_willpower_roll() {
    for with in ["active", "full"] {
        let mut evening = with_mo();
        evening.play(HALF_WAY);
        for harmless in ["defend", "defend | with=passive", "defend | with=willpower"] {
            assert!(!said(&evening.play(&format!("Whispin: {harmless}"))).contains("Total"));
        }
        let defend = format!("Whispin: defend | with={with}");
        assert_says(&said(&evening.play(&defend)), "rises from 9 to 11");
        assert_says(&evening.refused(&defend), "owes a Willpower roll");
        evening.play("Whispin: roll! | rolled=2");
        assert_says(&said(&evening.play(&defend)), "already risen this round");
        assert_eq!(evening.play("Whispin: roll! | rolled=1").finished[0].measures["cast"], 0);
    }
}

#[test]
fn paralysis_loses_a_spell_whether_gathered_or_held() {
    for cast in [HALF_WAY, "Whispin: cast | spell=Fireball | hold | rolled=9"] {
        let mut evening = with_mo();
        evening.play(cast);
        assert_says(&said(&evening.play(HOLD_WHISPIN)), "Fireball is lost: Whispin is held");
        assert!(evening.table.casts.is_empty());
        assert_eq!(sheet(&evening, "Whispin")["nonlethal"], 1);
    }
}

#[test]
fn a_silenced_caster_is_advised_to_give_up_and_the_gm_may_waive_it() {
    let mut evening = with_mo();
    evening.play(HALF_WAY);
    evening.play("Whispin: edit | silenced=yes");
    let (scene, me, budget) = (evening.scene(Who::Player), evening.id("Whispin"), Budget::default());
    let advice = scene.advice(me, None, &budget).unwrap().unwrap();
    assert_eq!(advice.options.iter().find(|option| option.best).unwrap().id, "give-up");
    assert_eq!(scene.forecast(me, &budget).unwrap().unwrap().summary, "1 Burn");
    assert_says(&scene.cast_view(me).unwrap().question, "cannot speak");
    assert_says(&evening.refused("Whispin: roll!"), "`interrupt`");
    assert_says(&said(&evening.play("Whispin: roll! | rolled=5 | waive")), "Fireball is cast");
    assert_eq!(evening.play("Whispin: roll! | rolled=3").finished.len(), 1);
}

#[test]
fn a_hindrance_waived_at_the_start_is_waived_for_the_cast() {
    let mut evening = with_mo();
    evening.play("Whispin: edit | silenced=yes");
    evening.play(&format!("{HALF_WAY} | waive"));
    assert_says(&said(&evening.play("Whispin: roll! | rolled=5 | as-player")), "Fireball is cast");
}
