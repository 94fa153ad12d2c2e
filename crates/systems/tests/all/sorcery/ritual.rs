//! Rituals at the table.

use spellwright_kit::{Deed, Pace, Source};

use super::*;

fn chance(evening: &Evening, viewer: Who, line: &str) -> f64 {
    preview(evening, viewer, line).forecast.unwrap().figures[0].mean
}

#[test]
fn the_charts_yield_the_published_rituals() {
    let evening = coven(rules());
    for (design, difficulty, complexity) in [
        ("effects=ward | duration=scene", "Easy", 5),
        ("effects=heal", "Easy", 5),
        ("effects=doom | range=extreme | duration=night", "Hard", 27),
        ("effects=heal, ward | duration=scene | how_many=group", "Average", 30),
    ] {
        let lines = preview(&evening, Who::Player, &format!("Ada: design | {design}")).lines;
        assert!(lines[0].text.starts_with(&format!("Difficulty {difficulty}:")), "{lines:?}");
        assert!(lines[1].text.starts_with(&format!("Complexity {complexity}:")), "{lines:?}");
    }
    let sheet = sheet(&evening, "Ada");
    for ready in [
        "Blessing (Easy, Complexity 5, white",
        "Healing (Easy, Complexity 5, white",
        "Death Curse (Hard, Complexity 27, black",
    ] {
        assert!(sheet.contains(ready));
    }
}

#[test]
fn our_content_is_plentiful_labelled_and_castable() {
    let explained = rules().explain("sorcery").unwrap();
    let ours = |under: &str| {
        let entries = explained.iter().filter(|rule| rule.value.is_none() && rule.source == Source::Ours);
        entries.filter_map(|rule| Some(rule.key.strip_prefix(under)?.trim_matches('"').to_owned())).collect::<Vec<_>>()
    };
    assert!(ours("sorcery.effects.").len() >= 20 && ours("sorcery.rituals.").len() >= 12);
    for name in ours("sorcery.rituals.") {
        let mut evening = coven(rules());
        evening.play("set-destiny | light=1");
        evening.play(&format!("Ada: cast | spell={name} | targets=Bo"));
        says(&mut evening, "Ada: event progress | successes=999", "is complete");
    }
}

#[test]
fn the_samples_cast_at_once() {
    for (spell, measure) in [("blessing", "complete"), ("MOVE", "worked"), ("Death Curse", "collapsed")] {
        let mut evening = Evening::new(rules());
        evening.play("demo");
        let (me, scene) = (evening.id("Marisol"), evening.scene(Who::Gm));
        let (action, input) = scene.casting(me, Some(spell)).unwrap();
        let done =
            evening.perform(&Deed { pace: Pace::Auto, ..Deed::act(Some(me), &action, input) }, Who::Player).unwrap();
        assert!(done.finished[0].measures.contains_key(measure) && evening.table.casts.is_empty());
    }
}

#[test]
fn the_forecast_warns_of_death_curse() {
    let mut evening = coven(rules());
    for name in ["Dee", "Eli"] {
        evening.play(&format!("new-sorcery | name={name} | magic_rating=0 | strain_threshold=14"));
    }
    let alone = preview(&evening, Who::Player, "Ada: cast | spell=Death Curse").forecast.unwrap();
    assert_eq!(alone.headline, "1 in 8,500 to finish");
    assert!(alone.summary.contains("(3 hours"), "{}", alone.summary);
    assert!(chance(&evening, Who::Player, "Ada: cast | spell=Death Curse | helpers=Bo, Cy") > 0.99);
    assert!((0.06..0.07).contains(&chance(&evening, Who::Player, "Ada: cast | spell=Death Curse | helpers=Dee, Eli")));
}

#[test]
fn live_play_with_helpers_agrees_with_the_odds() {
    const CASTS: usize = 300;
    let flags = "willpower=2 rituals=2 magic_rating=2 difficulty=hard complexity=5 strain_threshold=5 assistants=2";
    let odds = &ask(&rules(), &Query { means: false, ..query("ritual", flags) })[0];
    let mut evening = Evening::new(rules());
    for name in ["Ada", "Bo", "Cy"] {
        evening.play(&format!(
            "new-sorcery | name={name} | willpower=2 | rituals=2 | magic_rating=2 | strain_threshold=5"
        ));
    }
    let (fresh, mut casts) = (evening.table.clone(), Vec::new());
    for split in ["most-room", "helpers-first", "leader-first", "ask"].into_iter().cycle().take(CASTS) {
        evening.table = fresh.clone();
        let mut done =
            evening.play(&format!("Ada: design | difficulty=3 | complexity=5 | helpers=Bo, Cy | split={split} | auto"));
        let measures = done.finished.remove(0).measures;
        let strain = |one: &spellwright_kit::Character| {
            one.sheet.open::<serde_json::Value>().unwrap()["strain"].as_i64().unwrap()
        };
        let strains: Vec<i64> = evening.table.characters.values().map(strain).collect();
        assert_eq!(strains.iter().sum::<i64>(), measures["strain"]);
        assert_eq!(strains[0] > 5, measures["collapsed"] == 1);
        assert!(strains[1..].iter().all(|helper| if strains[0] > 5 { *helper == 5 } else { *helper <= 5 }));
        casts.push(measures);
    }
    for (name, exact) in &odds.measures {
        let spread = exact.distribution.iter().flat_map(|all| all.iter());
        let variance: f64 = spread.map(|(value, chance)| chance * (value as f64 - exact.mean).powi(2)).sum();
        let live = casts.iter().map(|cast| cast[name] as f64).sum::<f64>() / CASTS as f64;
        assert!(
            (live - exact.mean).abs() < 4.0 * (variance / CASTS as f64).sqrt(),
            "{name}: {live} against {}",
            exact.mean
        );
    }
}

#[test]
fn each_path_pays_for_each_colour() {
    let table =
        [("white", [(0, 0), (0, 0), (1, 3)]), ("black", [(1, 3), (0, 0), (0, 0)]), ("none", [(1, 0), (1, 0), (1, 0)])];
    for (path, costs) in table {
        for (colour, (flips, strain)) in ["white", "neutral", "black"].into_iter().zip(costs) {
            let mut evening = Evening::new(rules());
            evening.play(&format!("new-sorcery | name=Ada | path={path}"));
            let line = format!("Ada: design | effects=trifle | colour={colour}");
            if flips > 0 {
                refuses(&mut evening, &line, "no light Destiny Point");
            }
            evening.play("set-destiny | light=1");
            evening.play(&line);
            assert!(sheet(&evening, "Ada").starts_with(&format!("Strain: {strain} of")));
            assert_eq!(
                evening.scene(Who::Gm).shared_view()[0].to_string(),
                format!("Destiny: {} light, {flips} dark", 1 - flips)
            );
        }
    }
}

#[test]
fn the_gm_can_overrule_a_colour_either_way() {
    let mut evening = coven(rules());
    evening.play("set-destiny | light=1");
    evening.play("Ada: cast | spell=Candle Trick | as-player");
    refuses(&mut evening, "Ada: event colour | colour=white | as-player", "only the GM");
    says(&mut evening, "Ada: event colour | colour=white", "(0 light, 1 dark).\nAda takes 3 strain");
    says(&mut evening, "Ada: event colour | colour=black", "(1 light, 0 dark).\nAda heals 3 strain");
}

#[test]
fn a_spell_whose_price_fells_the_leader_never_begins() {
    let mut evening = coven(rules());
    evening.play("set-destiny | light=1");
    evening.play("Ada: hurt | strain=12");
    let done = evening.play("Ada: cast | spell=Healing | auto");
    assert!(said(&done).contains("0 light, 1 dark") && said(&done).contains("never begins"));
    assert_eq!(done.finished[0].measures["checks"], 0);
    refuses(&mut evening, "Ada: cast | spell=Evil Eye", "incapacitated");
    refuses(&mut evening, "Bo: cast | spell=Evil Eye | helpers=Ada", "incapacitated");
    refuses(&mut evening, "Bo: design | effects=jinx | duration=scene | colour=white", "never white");
    refuses(&mut evening, "Bo: cast | spell=Evil Eye | targets=Ada, Cy", "at most 1 target");
    refuses(&mut evening, "Bo: cast | spell=Evil I", "did you mean `Evil Eye`");
}

#[test]
fn the_check_that_completes_a_ritual_may_also_fell_its_leader() {
    let mut evening = coven(rules());
    evening.play("Ada: hurt | strain=13");
    let done = evening.play("Ada: design | difficulty=hard | complexity=2 | rolled=2s1t");
    assert_eq!(done.finished[0].measures.values().copied().collect::<Vec<_>>(), [1, 1, 4, 1]);
}

#[test]
fn a_helper_can_take_the_fall() {
    let mut evening = coven(rules());
    evening.play("Ada: hurt | strain=13");
    evening.play("Bo: hurt | strain=13");
    evening.play("Ada: cast | spell=Death Curse | helpers=Bo | rolled=2s");
    refuses(&mut evening, "Ada: event share | leader=0 | helper_1=1", "add up to 1");
    says(&mut evening, "Ada: event share | leader=0 | helper_1=3", "Bo drops out");
    assert_eq!(next_pool(&evening, "Ada"), "3y1g3p");
}

#[test]
fn every_participant_shapes_the_pool() {
    let mut evening = coven(rules());
    evening.play("new-common | name=Dee");
    evening.play("new-sorcery | name=Eli | willpower=1 | rituals=1 | magic_rating=5");
    let start = evening.table.clone();
    for (line, pool) in [
        ("Ada: cast | spell=Death Curse | helpers=Dee", "3y1g1b3r"),
        ("Ada: cast | spell=Death Curse | helpers=Dee, Eli", "3y1g2b1r2p"),
        ("Eli: design | difficulty=3 | complexity=9 | helpers=Ada, Dee", "1y3g1b1r2p"),
        ("Eli: design | difficulty=3 | complexity=9 | helpers=Ada | lender=nobody", "1y1b3p"),
    ] {
        evening.table = start.clone();
        evening.play(line);
        assert_eq!(next_pool(&evening, &line[..3]), pool, "{line}");
    }
    refuses(&mut evening, "Bo: cast | spell=Evil Eye | helpers=Cy | lender=Cy", "not a helper with better");
}

#[test]
fn a_blessing_hinders_black_magick_until_the_scene_ends() {
    let mut evening = coven(rules());
    evening.play("new-sorcery | name=Dee | path=white");
    refuses(&mut evening, "Dee: cast | spell=Blessing | targets=Dee", "another person");
    (0..2).for_each(|_| drop(evening.play("Dee: cast | spell=Blessing | targets=Bo | rolled=5s")));
    evening.play("Ada: cast | spell=Death Curse | targets=Bo");
    assert_eq!(next_pool(&evening, "Ada"), "3y1g3p1k");
    evening.play("clock | span=scene");
    assert_eq!(next_pool(&evening, "Ada"), "3y1g3p");
}

#[test]
fn a_death_curse_strikes_three_times_unless_it_is_lifted() {
    let mut evening = coven(rules());
    evening.play("Ada: cast | spell=Death Curse | targets=Bo");
    evening.play("Ada: event progress | successes=27");
    says(&mut evening, "Bo: strike | rolled=5", "5 + 10 = 15");
    let cursed = evening.table.clone();
    says(&mut evening, "clock | span=night | rolled=5 | rolled=5", "5 + 10 + 20 for unhealed injuries = 35");
    assert_eq!(sheet(&evening, "Bo").matches("\n  Critical injury").count(), 3);

    evening.table = cursed;
    evening.play("Cy: design | effects=cleanse | targets=Bo");
    says(&mut evening, "Cy: event progress | successes=12", "Bo is rid of Death Curse");
    assert!(!said(&evening.play("clock | span=night")).contains("strikes"));
}

#[test]
fn rolling_on_stops_when_something_matters() {
    let mut evening = coven(rules());
    let done = evening.play("Ada: cast | spell=Death Curse | rolled=1s | rolled=1s1a | rolled=! | roll-on");
    assert_eq!(said(&done).matches("Check ").count(), 3);
    evening.play("Ada: hurt | strain=1");
    assert_eq!(said(&evening.play("Ada: continue | rolled=1s | roll-on")).matches("Check ").count(), 1);
    assert!(evening.scene(Who::Gm).cast_view(evening.id("Ada")).unwrap().question.contains("close to collapse"));
    let best = |goal| {
        let advice =
            evening.scene(Who::Player).advice(evening.id("Ada"), Some(goal), &Budget::default()).unwrap().unwrap();
        advice.options.into_iter().find(|option| option.best).unwrap().id
    };
    assert_eq!(best("stay safe"), "abandon");
}

#[test]
fn the_example_house_rules_change_play() {
    let mut evening = coven(house(include_str!("../../../../../house-rules/sorcery-high-fantasy.toml")));
    says(&mut evening, "Ada: cast | spell=crow’s road", "Hard, Complexity 20");
    says(&mut evening, "Bo: cast | spell=Raise the Keep | targets=Ada, Cy", "Daunting, Complexity 60");
    evening.play("Cy: cast | spell=Evil Eye");
    assert_eq!(next_pool(&evening, "Cy"), "3y1g");

    let mut evening = coven(house(include_str!("../../../../../house-rules/sorcery-cold-iron.toml")));
    refuses(&mut evening, "Ada: design | effects=charm", "forbids `charm`");
    assert!(sheet(&evening, "Ada").contains("Healing (Average, Complexity 9"));
}

#[test]
fn a_kept_design_outlives_its_chart() {
    let mut evening = coven(rules());
    evening.play("Ada: keep | name=Long Ear | effects=whisper | range=beyond");
    (0..2).for_each(|_| drop(evening.play("Bo: design | name=Spark | effects=trifle | keep | auto")));
    refuses(&mut evening, "Ada: keep | name=hurl | effects=whisper", "already a spell");
    evening.rules = house("[sorcery.ranges]\nbeyond = false");
    assert!(sheet(&evening, "Ada").contains("Long Ear (There is no range `beyond`"));
    refuses(&mut evening, "Ada: cast | spell=Long Ear", "no range `beyond`");
}

#[test]
fn random_sorcery_breaks_nothing() {
    for seed in 0..3 {
        let mut evening = coven(rules());
        evening.play("Bo: edit | powers=Move 1, Move 2, Move 7, Influence 3, Influence 4, Influence 8, Sense 1, Sense 5, Enhance 8");
        evening.play("new-sorcery | name=Rook | hidden");
        evening.play("set-destiny | light=30 | dark=3");
        evening.table.settings.wait_for_gm = seed == 0;
        assert!(evening.wander(seed, 150) > 50);
    }
}

#[test]
fn a_lasting_ritual_on_nobodys_sheet_is_listed_until_it_ends() {
    let mut evening = coven(rules());
    evening.play("Ada: cast | spell=Found Penny | rolled=7s");
    assert!(sheet(&evening, "Ada").contains("Found Penny (on others)"));
    says(&mut evening, "Ada: check | skill=rituals", "with 3y1g2p");
    says(&mut evening, "clock | span=scene", "Found Penny (on others) ends");
}

#[test]
fn the_prompt_says_what_is_at_stake() {
    let mut evening = coven(rules());
    evening.play("Ada: cast | spell=Evil Eye");
    evening.play("Ada: event interrupt");
    evening.play("Ada: roll! | rolled=3a");
    let question = evening.scene(Who::Player).cast_view(evening.id("Ada")).unwrap().question;
    assert!(question.contains("Fend off the interruption first, for 2"), "{question}");

    evening.play("Bo: edit | willpower=1 | rituals=0");
    evening.play("Bo: cast | spell=Death Curse | rolled=1t");
    let advice = evening.scene(Who::Player).advice(evening.id("Bo"), None, &Budget::default()).unwrap().unwrap();
    assert!(advice.options[0].outlook.starts_with("little or no chance to finish") && advice.options[1].best);
}

#[test]
fn a_short_casting_neither_ends_nor_doubles_a_long_one() {
    let mut evening = coven(rules());
    for duration in ["week", "moments", "moments"] {
        evening.play(&format!("Ada: design | effects=ward | duration={duration} | targets=Bo"));
        evening.play("Ada: event progress | successes=99");
    }
    assert_eq!(sheet(&evening, "Bo").matches("Ritual of ward").count(), 2);
    evening.play("Cy: cast | spell=Death Curse | targets=Bo");
    assert_eq!(next_pool(&evening, "Cy"), "3y1g3p1k");
    evening.play("clock | span=scene");
    assert_eq!(next_pool(&evening, "Cy"), "3y1g3p1k");
}

#[test]
fn the_check_that_completes_a_ritual_can_fend_off_an_interruption() {
    // Average costs 2 strain, and fending off takes 2 of the 3 advantages.
    for (answer, strain, heard) in [("event fend-off", 1, "fends off"), ("choose let-it", 0, "not fended off")] {
        let mut evening = coven(rules());
        evening.play("Ada: design | difficulty=average | complexity=5");
        evening.play("Ada: event interrupt");
        evening.play("Ada: roll! | rolled=5s3a");
        let done = evening.play(&format!("Ada: {answer}"));
        assert_eq!((done.finished[0].measures["complete"], done.finished[0].measures["strain"]), (1, strain));
        assert!(said(&done).contains(heard));
    }
}

#[test]
fn a_table_that_waits_lets_the_gm_trade_the_last_checks_threats() {
    let mut evening = coven(rules());
    evening.play("Ada: hurt | strain=10");
    evening.play("settings | wait_for_gm");
    evening.play("Ada: cast | spell=Chalk Prison | rolled=1s3t");
    says(&mut evening, "Ada: choose wounds-1-0", "Ada takes 3 strain (13 of 14)");
}

#[test]
fn a_curse_on_nobodys_sheet_keeps_its_count_and_spares_its_leader() {
    let mut evening = coven(rules());
    evening.play("Ada: cast | spell=Death Curse");
    evening.play("Ada: event progress | successes=27");
    says(&mut evening, "Ada: strike", "with 2 more to come");
    assert!(sheet(&evening, "Ada").contains("2 strikes to come"));
    assert_eq!(said(&evening.play("clock | span=night")).matches("The GM deals its harm").count(), 2);
    assert!(!sheet(&evening, "Ada").contains("Critical injury 1") && !evening.transcript().contains("suffers"));
}

#[test]
fn advice_says_when_it_supposes_giving_up_later() {
    let mut evening = coven(rules());
    let sure = preview(&evening, Who::Player, "Ada: design | difficulty=simple | complexity=2").forecast.unwrap();
    assert!(sure.summary.starts_with("100% to finish; on average"), "{}", sure.summary);
    evening.play("Ada: cast | spell=Death Curse | rolled=2s");
    let (scene, me) = (evening.scene(Who::Player), evening.id("Ada"));
    let go_on = scene.advice(me, None, &Budget::default()).unwrap().unwrap().options.remove(0);
    // Whatever neither finishes nor collapses is abandoned.
    let rest = spellwright_kit::words::percent(1.0 - go_on.figures[0].mean - go_on.figures[3].mean);
    assert!(go_on.outlook.contains(&format!("; {rest} to give up later")), "{}", go_on.outlook);
    assert!(!scene.forecast(me, &Budget::default()).unwrap().unwrap().summary.contains("give up"));
}

#[test]
fn a_design_that_could_never_be_cast_is_not_kept() {
    refuses(&mut coven(rules()), "Ada: keep | name=Foo | effects=scourge | colour=white", "never white");
}

#[test]
fn the_gm_changes_powers_and_high_magick_by_editing() {
    let mut evening = coven(rules());
    evening.play("Ada: edit | powers=Move 2");
    refuses(&mut evening, "Ada: set | what=powers Move 2 | to=99", "cannot be `powers Move 2`");
    refuses(&mut evening, "Ada: set | what=powers | to=99", "`edit`");
    says(&mut evening, "Ada: edit | high_magick=no", "No High Magick");
}
