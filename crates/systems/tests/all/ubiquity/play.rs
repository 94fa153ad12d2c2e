use spellwright_kit::System;

use super::*;

const EXAMPLE: &str = "Whispin: cast | spell=Fireball | rolled=5 | rolled=7";

fn shown(evening: &Evening) -> String {
    let view = evening.scene(Who::Player).cast_view(evening.id("Whispin")).unwrap();
    view.progress.iter().fold(view.question, |all, widget| format!("{all} {widget}"))
}

#[test]
fn whispin_spends_his_extras_five_ways() {
    for (on_burn, on_dice, on_damage, dice, damage, burn, stunned) in [
        (3, 0, 0, 5, "4L", 0, false),
        (2, 1, 0, 6, "4L", 1, false),
        (1, 0, 2, 5, "5L", 2, true),
        (0, 1, 2, 6, "5L", 3, true),
        (0, 3, 0, 8, "4L", 3, true),
    ] {
        let added = on_damage / 2;
        let at_once = vec![format!("event spend | burn={on_burn} | dice={on_dice} | damage={added}")];
        let in_turn = [Some(format!("choose {on_burn}")), (on_burn <= 1).then(|| format!("choose {added}"))];
        for steps in [at_once, in_turn.into_iter().flatten().collect()] {
            let mut evening = with_whispin(rules());
            evening.play(EXAMPLE);
            steps.iter().for_each(|step| drop(evening.play(&format!("Whispin: {step}"))));
            assert!(shown(&evening).contains(&format!("Opposed Dice: {dice} Damage: {damage}")), "{}", shown(&evening));
            let (measures, sheet) =
                (evening.play("Whispin: roll!").finished.remove(0).measures, sheet(&evening, "Whispin"));
            assert_eq!((measures["burn"], measures["stunned"] == 1), (burn, stunned));
            assert_eq!((&sheet["nonlethal"], &sheet["stunned"]), (&burn.into(), &stunned.into()));
            assert_eq!(sheet["knocked_out_minutes"], 0);
        }
    }
}

#[test]
fn plain_play_finishes_the_example_with_no_targets() {
    let measures = with_whispin(rules()).play(&format!("{EXAMPLE} | auto")).finished.remove(0).measures;
    assert_eq!([measures["burn"], measures["rounds"], measures["cast"]], [0, 2, 1]);
}

#[test]
fn a_long_check_does_not_end_early() {
    let mut evening = with_whispin(rules());
    let done = evening.play("Whispin: cast | spell=fireball | rolled=5 | rolled=3");
    assert!(said(&done).contains("8 of 9") && done.finished.is_empty());
    evening.play("Whispin: continue | rolled=2");
    assert!(shown(&evening).starts_with("1 extra and 6 Burn"));
}

#[test]
fn a_zero_is_no_successes_and_its_round_burns() {
    let done = with_whispin(rules()).play("Whispin: cast | spell=Fireball | rolled=4 | rolled=0");
    assert_eq!([done.finished[0].measures["cast"], done.finished[0].measures["burn"]], [0, 3]);
}

#[test]
fn the_switch_lets_burn_knock_out() {
    let mut evening = with_whispin(house(BLOOD));
    evening.play("Whispin: cast | spell=Fireball | rolled=4 | rolled=0");
    assert_eq!(sheet(&evening, "Whispin")["knocked_out_minutes"], 1);
}

#[test]
fn interruptions_add_no_burn_for_their_round() {
    for step in
        ["event distract | rolled=1", "event interrupt | cause=other-action", "hurt | damage=1N", "choose give-up"]
    {
        let mut evening = with_whispin(rules());
        evening.play("Whispin: cast | spell=Fireball | rolled=4");
        let measures = evening.play(&format!("Whispin: {step}")).finished.remove(0).measures;
        assert_eq!([measures["cast"], measures["rounds"], measures["burn"]], [0, 1, 1], "{step}");
    }
}

#[test]
fn a_spell_is_held_for_willpower_rounds_however_they_are_counted() {
    let mut evening = with_whispin(rules());
    evening.play("Whispin: cast | spell=Fireball | hold | rolled=10");
    for line in ["Whispin: choose 1", "Whispin: event wait", "clock | span=round | times=3"] {
        assert!(evening.play(line).finished.is_empty(), "{line}");
    }
    assert!(said(&evening.play("clock | span=round")).contains("can hold it no longer"));
}

#[test]
fn a_caster_whom_burn_fells_releases_at_once() {
    let mut evening = with_whispin(rules());
    evening.play("Whispin: cast | spell=Fireball | hold | rolled=3 | rolled=3 | rolled=3");
    assert!(shown(&evening).starts_with("Roll 5 Opposed Dice"));
}

#[test]
fn non_lethal_damage_past_minus_five_turns_lethal_and_rest_heals() {
    let mut evening = with_whispin(rules());
    let wounds =
        |evening: &Evening| ["lethal", "nonlethal"].map(|kind| sheet(evening, "Whispin")[kind].as_i64().unwrap());
    assert!(said(&evening.play("Whispin: hurt | damage=12N")).contains("Health -8 of 4, unconscious"));
    assert_eq!(wounds(&evening), [3, 9]);
    evening.play("clock | span=day | times=6");
    assert_eq!(wounds(&evening), [3, 3]);
    evening.play("Whispin: rest");
    assert_eq!(wounds(&evening), [2, 2]);
    assert!(!said(&evening.play("Whispin: hurt | damage=6L")).contains("dead"));
    assert!(said(&evening.play("Whispin: hurt | damage=1L")).contains("dead"));
}

#[test]
fn each_spell_meets_its_own_defense() {
    let mut start = with_whispin(rules());
    start.play("new-ubiquity | name=Orc | body=4 | dexterity=3 | willpower=1 | size=1 | armour=2");
    start.play("Whispin: learn | spell=Hold Person");
    start.play("Whispin: learn | spell=Death Touch");
    for (spell, dice) in [("Fireball", 6), ("Frost Lance", 8), ("Hold Person", 2), ("Death Touch", 5)] {
        let mut evening = Evening::new(rules());
        evening.table = start.table.clone();
        let done = evening
            .play(&format!("Whispin: cast | spell={spell} | targets=Orc | auto | rolled=10 | rolled=2 | rolled=2"));
        assert!(said(&done).contains(&format!("{dice} dice: 2 successes against 2")), "{}", said(&done));
        assert!(said(&done).ends_with("Orc withstands it."));
    }
}

#[test]
fn a_hidden_target_gives_nothing_away() {
    let seen_by_players = |body: i32| {
        let mut evening = with_whispin(rules());
        evening.play(&format!("new-ubiquity | name=Ogre | hidden | body={body}"));
        evening.play(&format!("{EXAMPLE} | targets=Ogre | as-player"));
        let (scene, me, budget) = (evening.scene(Who::Player), evening.id("Whispin"), Budget::default());
        let advice = scene.advice(me, Some("hit hardest"), &budget).unwrap().unwrap();
        let mut seen = format!("{advice:?} {:?} {:?}", scene.forecast(me, &budget), scene.cast_view(me));
        evening.play("Whispin: choose 3 | as-player");
        evening.play("settings | wait_for_gm=yes");
        evening.play("Whispin: roll! | rolled=5 | as-player");
        seen += &format!("{:?}", evening.scene(Who::Player).table);
        let lines = evening.play("Whispin: roll! | rolled=0").lines;
        seen + &format!("{:?}", lines.iter().filter(|line| !line.gm_only).collect::<Vec<_>>())
    };
    assert_eq!(seen_by_players(1), seen_by_players(9));
}

#[test]
fn the_default_advice_rolls_on_and_cancels_burn() {
    let mut evening = with_whispin(rules());
    let best = |evening: &Evening, goal| {
        let advice = evening.scene(Who::Player).advice(evening.id("Whispin"), goal, &Budget::default());
        advice.unwrap().unwrap().options.into_iter().find(|option| option.best).unwrap().id
    };
    evening.play("Whispin: cast | spell=Fireball | nameless=2 | rolled=2");
    assert_eq!([best(&evening, None), best(&evening, Some("stay safe"))], ["roll-on", "give-up"]);
    evening.play("Whispin: continue | rolled=10");
    assert_eq!([best(&evening, None), best(&evening, Some("hit hardest"))], ["burn-3", "burn-0"]);
}

#[test]
fn bad_input_names_its_cause() {
    let mut evening = with_whispin(rules());
    for (line, cause) in [
        ("cast | spell=Fireball | rolled=11", "10 dice cannot give 11"),
        ("cast | spell=Firebal", "did you mean `Fireball`"),
        ("cast | spell=Mend", "does not know Mend"),
        ("cast | spell=Fireball | scroll", "has no scroll"),
        ("cast | spell=Fireball | adjust=1000", "limit of 1000"),
        ("cast | spell=Frost Lance | nameless=2", "reaches 1 target"),
        ("hurt | damage=-3L", "like 4L or 2N"),
        ("style | points=-1", "has 0 Style"),
        ("roll | dice=9999999u", "limit of 200"),
    ] {
        let refusal = evening.refused(&format!("Whispin: {line}"));
        assert!(refusal.contains(cause), "{line}: {refusal}");
    }
    assert!(evening.refused("new-ubiquity | name=Ace | intelligence=5 | magic_levels=6").contains("above the 10"));
    evening.play(EXAMPLE);
    let refusal = evening.refused("Whispin: event spend | burn=2 | damage=1");
    assert_says(&refusal, "takes 4 extras, at 2 for each point of damage, and the cast has 3 extras");
    evening.play("Whispin: style | points=2");
    assert_says(&evening.refused("Whispin: event spend | burn=2 | style=2"), "4 Burn, and there is only 3");
}

#[test]
fn only_pools_are_read_as_ubiquity_dice() {
    let size = |text| Ubiquity::ordinary(&rules(), text).map(|read| read.unwrap().pool.size());
    assert_eq!(["6u", "6 Dice", " 6 ", "2d10", "2y1g", "u"].map(size), [Some(6), Some(6), Some(6), None, None, None]);
}

#[test]
fn a_spell_is_read_as_people_write_it() {
    for (written, read) in [("\"4L\"", "4L"), ("\"2 n\"", "2N"), ("3", "3L"), ("\"1 Non-lethal\"", "1N")] {
        let spell = format!("[ubiquity.spells.Zap]\ntotal = 1\ndamage = {written}\nlasts = \"2 Minutes\"");
        let done =
            with_whispin(house(&spell)).play("Whispin: cast | spell=zap | targets=Whispin | waive | auto | rolled=3");
        assert!(
            said(&done).contains(&format!("for {read}.")) && said(&done).contains("Zap for 2 minutes"),
            "{}",
            said(&done)
        );
    }
    for (mistake, cause) in
        [("sphere = \"Elementl\"", "`Elemental`"), ("damage = \"2d6\"", "4L or 2N"), ("uses = \"far\"", "cost")]
    {
        let layer = Layer::file("rules", &format!("[ubiquity.spells.Zap]\ntotal = 1\n{mistake}")).unwrap();
        assert!(rules().with([layer]).unwrap_err().message.contains(cause), "{mistake}");
    }
}

#[test]
fn a_sheet_outlives_its_spell_and_its_sphere() {
    let mut evening = with_whispin(house(BLOOD));
    evening.play("new-ubiquity | name=Vey | spheres=Blood | spells=Red Tithe | talents=Slow Pulse");
    evening.rules = rules();
    evening.play("Vey: edit | body=3");
    evening.show("Vey");
    assert!(evening.transcript().contains("Red Tithe (not in the rules in force)"));
    assert_eq!(sheet(&evening, "Vey")["spheres"][0], "Blood");
}

#[test]
fn random_play_breaks_nothing() {
    for (seed, rules) in (0..).zip([rules(), house(BLOOD), house(GENTLE)]) {
        let mut evening = with_whispin(rules);
        evening.play("new-ubiquity | name=Vey | body=9 | style=4 | spheres=Sorcery | talents=Shared Burden | spells=Hold Person, Hide from Undead, Detect Magic, Nettle");
        assert!(evening.wander(seed, 250) > 80);
    }
}

#[test]
fn with_no_targets_advice_supposes_one_and_play_counts_none() {
    let mut evening = with_whispin(rules());
    evening.play(EXAMPLE);
    let (scene, me) = (evening.scene(Who::Player), evening.id("Whispin"));
    let advice = scene.advice(me, Some("hit hardest"), &Budget::default()).unwrap().unwrap();
    assert_eq!(advice.options.iter().find(|option| option.best).unwrap().id, "burn-0");
    // Five dice beat four exactly half of the time, for 4L.
    assert!(advice.options[3].outlook.starts_with("2 damage a target"), "{}", advice.options[3].outlook);
    assert_eq!(evening.play("Whispin: continue | auto").finished[0].measures["damage"], 0);
}

#[test]
fn protection_from_arrows_adds_two_dice_against_missiles_alone() {
    let mut evening = with_whispin(rules());
    evening.play("Whispin: learn | spell=Protection from Arrows");
    evening.play("Whispin: cast | spell=Protection from Arrows | rolled=9 | auto");
    let mut defend = |how: &str| said(&evening.play(&format!("Whispin: defend | {how}")));
    assert!(defend("against=Missiles").contains("+ 2 for spells), 5 dice"));
    assert!(defend("against=fire").contains("3 dice"));
    assert!(defend("with=willpower").contains("6 dice"));
}

#[test]
fn advice_values_the_dice_of_a_spell_that_does_no_damage() {
    let mut evening = with_whispin(rules());
    evening.play("Whispin: learn | spell=Hold Person");
    evening.play("Whispin: cast | spell=Hold Person | rolled=9");
    let advice = evening.scene(Who::Player).advice(evening.id("Whispin"), None, &Budget::default()).unwrap().unwrap();
    // Six dice beat four 638 times in 1,024, and five half of the time.
    let options: Vec<_> = advice.options.iter().map(|option| (option.outlook.as_str(), option.best)).collect();
    assert_eq!(options, [("1 Burn, 62% to overcome a target", true), ("50% to overcome a target, no Burn", false)]);
}

#[test]
fn a_held_target_with_no_sheet_can_struggle_free() {
    let mut evening = with_whispin(rules());
    evening.play("new-common | name=Guard");
    evening.play("Whispin: learn | spell=Hold Person");
    evening.play("Whispin: cast | spell=Hold Person | targets=Guard | rolled=8 | rolled=3 | rolled=0 | auto");
    assert!(
        said(&evening.play("Guard: struggle | rolled=3")).contains("4 dice: 3 successes against 3. Hold Person breaks")
    );
}

#[test]
fn no_magic_dice_fail_in_the_first_round() {
    let mut evening = with_whispin(rules());
    evening.play("Whispin: edit | intelligence=0 | magic_levels=0");
    let measures = &evening.play("Whispin: cast | spell=Fireball | auto").finished[0].measures;
    assert_eq!((measures["cast"], measures["burn"]), (0, 1));
    assert_near(answer(&rules(), &query("skill=0 total=9", None)).measures["burn"].mean, 1.0);
}
