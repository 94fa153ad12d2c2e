//! Narrative dice, sheets and the Destiny pool.

use super::*;

#[test]
fn upgrades_come_before_downgrades() {
    let mut evening = Evening::new(rules());
    evening.play("new-sorcery | name=Ada | willpower=2 | rituals=4");
    let cases = [
        ("upgrades=3", "2r1p"),
        ("upgrades=1 | downgrades=2", "2p"),
        ("upgrades=1 | downgrades=1", "2p"),
        ("upgrades=4", "3r"),
    ];
    for (changes, against) in cases {
        says(
            &mut evening,
            &format!("Ada: check | skill=rituals | difficulty=2 | {changes}"),
            &format!("with 2y2g{against} "),
        );
    }
}

#[test]
fn a_triumph_is_a_success_and_never_cancels_a_despair() {
    let mut evening = coven(rules());
    says(&mut evening, "roll | dice=yyr | rolled=!,SS,?", "2 successes, 1 Triumph, 1 Despair, so it succeeds");
    says(&mut evening, "roll | dice=1g 1p | rolled=S,F", "nothing left over, so it fails");
    says(&mut evening, "roll | dice=2d10+3 | rolled=1,2", "= 6");
    refuses(&mut evening, "roll | dice=9999999y", "limit of 200");
    refuses(&mut evening, "roll | dice=99999999999999999999y99999999999999999999g", "limit of 200");
    refuses(&mut evening, "roll | dice=g | rolled=3s", "cannot show");
    assert!(preview(&evening, Who::Player, "roll | dice=yp").forecast.unwrap().summary.starts_with("46% to succeed"));
}

#[test]
fn harm_is_not_clamped_at_the_threshold() {
    for (more, result) in [(3, "Strain: 14 of 12 (incapacitated)\n"), (1, "Strain: 12 of 12\n")] {
        let mut evening = Evening::new(rules());
        evening.play("new-sorcery | name=Ada | strain_threshold=12");
        evening.play("Ada: hurt | strain=11");
        evening.play(&format!("Ada: hurt | strain={more}"));
        assert!(sheet(&evening, "Ada").starts_with(result));
    }
}

#[test]
fn each_unhealed_injury_adds_ten() {
    let mut evening = coven(rules());
    says(&mut evening, "Ada: hurt | wounds=13 | rolled=40", "shows 40, Easy");
    says(&mut evening, "Ada: injure | rolled=31", "= 41, Average");
    says(&mut evening, "Ada: injure | bonus=31 | rolled=0", "= 151, fatal");
    evening.play("Ada: end | effect=Critical injury 151");
    says(&mut evening, "Ada: injure | bonus=30 | rolled=100", "= 150, Daunting");
}

#[test]
fn editing_a_sheet_again_and_again_changes_nothing() {
    let mut evening = Evening::new(rules());
    evening.play("new-sorcery | name=Ada | magic_rating=2 | brawn=3 | powers=Enhance 8");
    evening.play("Ada: commit | to=Might");
    let before = evening.table.clone();
    (0..10).for_each(|_| drop(evening.play("Ada: edit")));
    assert_eq!(evening.table, before);
    assert!(sheet(&evening, "Ada").contains("Brawn 4"));
}

#[test]
fn every_player_rolls_for_destiny_once_a_night() {
    let mut evening = Evening::new(rules());
    evening.play("new-sorcery | name=Ada");
    evening.play("new-common | name=Dee");
    evening.play("new-common | name=Rook | hidden");
    refuses(&mut evening, "flip | as-player", "no light Destiny Point");
    says(&mut evening, "Dee: destiny | rolled=LL | as-player", "2 light, 0 dark");
    refuses(&mut evening, "Dee: destiny", "has rolled");
    assert_eq!(
        said(&evening.play("destiny-all | rolled=D")),
        "Ada rolls for Destiny: D → 1 dark pip (2 light, 1 dark)."
    );
    refuses(&mut evening, "flip | side=dark | as-player", "only the GM");
    says(&mut evening, "flip | as-player", "1 light, 2 dark");
    evening.play("clock | span=night");
    says(&mut evening, "Dee: destiny | rolled=D", "0 light, 1 dark");
}

#[test]
fn the_samples_destiny_gives_way_to_real_rolls() {
    let mut evening = Evening::new(rules());
    evening.play("demo");
    says(&mut evening, "Tobit: destiny | rolled=D", "(0 light, 1 dark)");
}

#[test]
fn mistakes_in_house_rules_are_refused() {
    for (text, fix) in [
        ("max_boosts = 11", "0 to 10"),
        ("dice.b = []", "from 1 to 100 faces"),
        ("dice.b = ['X']", "is not a face"),
        ("effects.heal = false", "no effect `heal`"),
        ("rituals.New = { effects = ['heal'], range = 'shrot' }", "did you mean `short`"),
        ("rituals.New = { difficulty = 'hard' }", "give both"),
        ("rituals.New = { difficulty = 6, complexity = 3 }", "no Difficulty `6`"),
        ("targets.one.multiplier = 100", "past the limit of 1000"),
        ("goals.odd = 'burn'", "no measure `burn`"),
        ("skills.soak = 'brawn'", "unlike anything else"),
        ("street.uses.Move.needs = 15", "no upgrade 15"),
        ("street.powers.Move = false", "no power `Move`"),
    ] {
        let refusal =
            rules().with([Layer::file("house.toml", format!("[sorcery]\n{text}").as_str()).unwrap()]).unwrap_err();
        assert!(refusal.message.contains(fix), "{text}: {refusal}");
    }
}
