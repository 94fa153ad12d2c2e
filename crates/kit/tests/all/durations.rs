//! Durations as people write them, and the clock that counts them.

use proptest::prelude::*;
use spellwright_engine::Who;
use spellwright_kit::{Duration, Id, Rules, Until, testing::Evening};

#[test]
fn time_is_read_as_people_write_it() {
    use Until::*;
    let cases: [(&[&str], Until); 20] = [
        (&["three rounds", "3 Rounds", "3 rds.", "3rnd", "3 turns", "18 seconds", "for 3 full rounds"], Rounds(3)),
        (&["a round", "1 combat round", "one second", "until the start of your next turn"], Rounds(1)),
        (&["until the end of the next round"], Rounds(2)),
        (&["thirty seconds", "5 rounds, or until struck", "5 rounds (D)", "half a minute"], Rounds(5)),
        (&["twenty-one rounds", "Twenty one rounds"], Rounds(21)),
        (&["ten minutes", "10 min.", "10min", "10-minute", "Concentration, up to 10 minutes"], Minutes(10)),
        (&["10 minutes (100 rounds)", "conc. 10 mins", "10\u{a0}minutes; see text"], Minutes(10)),
        (&["half an hour", "½ hour", "1/2 hour", "0.5 hours", ".5 hr", "a half-hour"], Minutes(30)),
        (&["an hour and a half", "1½ hours", "1,5 hours", "1 hour, 30 minutes", "1h30min"], Minutes(90)),
        (&["one and a half hours", "1 hour and 30 minutes"], Minutes(90)),
        (&["1 hour", "an hour", "1 hr", "Instantaneous or 1 hour", "1 hour or until dispelled"], Hours(1)),
        (&["24 hours", "up to 24 hours"], Hours(24)),
        (&["2 weeks", "a fortnight", "14-day", "fourteen days"], Days(14)),
        (&["1 day", "a day", "all day", "the rest of the day"], Days(1)),
        (&["1,000 years", "a thousand years"], Days(365_000)),
        (&["scene", "1 Scene", "instant or scene", "the rest of the scene", "until the end of the encounter"], Scene),
        (&["session", "the game night"], Night),
        (&["until a long rest", "until your next long rest"], LongRest),
        (&["permanent", "Until dispelled", "concentration", "for ever", "until someone ends it"], Ended),
        (&["permanent until discharged"], Ended),
    ];
    for (wordings, until) in cases {
        for wording in wordings {
            assert_eq!(Duration::read(wording), Some(Duration::Fixed(until)), "{wording}");
        }
    }
    for wording in ["", "none", "None.", "—", "N/A", "instant", "Instantaneous; see text", "0", "0 rounds"] {
        assert_eq!(Duration::read(wording), Some(Duration::Instant), "{wording}");
    }
    for wording in ["until the caster rests", "until rest", "until you take a short or long rest"] {
        assert_eq!(Duration::read(wording), Some(Duration::UntilCasterRests), "{wording}");
    }
}

#[test]
fn what_the_clock_cannot_know_is_not_guessed() {
    let wordings = "until dawn|special|3|rounds|a few rounds|1-4 rounds|2–8 hours|1 to 4 rounds|two or three days|\
        1 round/level|10 minutes per level|1 round + 1 per extra|1 round or 1 hour|1 minute, then 1d4 rounds|3 scenes|\
        1 hour or more|-2 rounds|Willpower rounds|1 hour (+1 per success)|1 2 rounds|instant or until dawn";
    for wording in wordings.split('|') {
        assert_eq!(Duration::read(wording), None, "{wording}");
    }
}

#[test]
fn dice_in_a_duration_are_rolled_when_it_begins() {
    let mut scene = Evening::new(Rules::new(&[])).scene(Who::Gm);
    for (wording, least, most) in [("2d6 rounds", 2, 12), ("1d4+1 hours", 1200, 3000), ("d6 x 10 minutes", 100, 600)] {
        let duration = Duration::read(wording).unwrap();
        let lengths = (0..400).map(|_| duration.begin(&mut scene, Id(1)).unwrap().unwrap().rounds().unwrap());
        let lengths: Vec<i64> = lengths.collect();
        assert_eq!((lengths.iter().min(), lengths.iter().max()), (Some(&least), Some(&most)), "{wording}");
    }
}

/// What is left of an effect after each line, or `over`.
fn countdown(lasts: &str, lines: &[&str]) -> Vec<String> {
    let mut evening = Evening::new(Rules::new(&[]));
    evening.play("new-common | name=Ansa");
    evening.play("new-common | name=Hob");
    evening.play(&format!("Ansa: add-effect | name=Glow | {lasts}"));
    let after = |line: &&str| {
        evening.play(line);
        evening.table.characters[&evening.id("Ansa")].effects.first().map_or("over".into(), |glow| glow.remaining())
    };
    lines.iter().map(after).collect()
}

#[test]
fn every_unit_of_time_counts_against_every_other() {
    let lines = ["clock | span=round", "clock | span=minutes | times=9", "clock | span=round | times=9"];
    assert_eq!(
        countdown("lasts=minutes | how_many=10", &lines),
        ["for 9 minutes and 9 rounds", "for 9 rounds", "over"]
    );
    let lines = ["clock | span=ten-minutes", "clock | span=hour", "clock | span=minute | times=50"];
    assert_eq!(countdown("lasts=hours | how_many=2", &lines), ["for 1 hour and 50 minutes", "for 50 minutes", "over"]);
    let lines = ["clock | span=round", "clock | span=hour | times=25", "clock | span=busy-day"];
    assert_eq!(countdown("lasts=days | how_many=2", &lines), ["for 2 days", "for 23 hours", "over"]);
    let lines = ["clock | span=minute", "clock | span=minute"];
    assert_eq!(countdown("lasts=rounds | how_many=15", &lines), ["for 5 rounds", "over"]);
    assert_eq!(countdown("lasts=scene", &["clock | span=hour"]), ["for the scene"]);
}

#[test]
fn only_what_lasts_an_hour_outlasts_a_scene_or_a_rest() {
    for line in ["clock | span=scene", "clock | span=night", "Ansa: rest | length=short"] {
        assert_eq!(countdown("lasts=minutes | how_many=59", &[line]), ["over"], "{line}");
    }
    let lines = ["clock | span=scene", "clock | span=night", "Hob: rest", "Ansa: rest | length=short", "Ansa: rest"];
    let left = ["for 9 hours", "for 9 hours", "for 9 hours", "for 8 hours", "over"];
    assert_eq!(countdown("lasts=hours | how_many=9", &lines), left);
    assert_eq!(countdown("lasts=days", &["clock | span=long-rest | times=4"]), ["for 1 day"]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_duration_reads_back_and_no_text_panics(count in 1..100_000_i32, text in "([0-9]{1,12}|[d+x/.,½( -]|half|and|a|hours?|or){0,9}|\\PC{0,12}") {
        for until in [Until::Rounds(count), Until::Minutes(count), Until::Hours(count), Until::Days(count)] {
            prop_assert_eq!(Duration::read(&until.to_string()), Some(Duration::Fixed(until)));
        }
        if let Some(Duration::Fixed(until)) = Duration::read(&text) {
            prop_assert!(until.rounds().is_none_or(|rounds| rounds > 0));
        }
    }
}
