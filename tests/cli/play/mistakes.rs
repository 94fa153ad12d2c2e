//! Bad input exits 2, names the cause, and changes nothing.

use super::{assert_says, demo, entries};
use crate::Shell;

#[test]
fn bad_input_names_its_cause_and_changes_nothing() {
    let shell = demo();
    shell.run("new common Ansa");
    let before = entries(&shell);
    let cases: &[(&str, &[&str])] = &[
        ("cast Whispin Fireball --rolled 11", &["--rolled", "10 dice cannot give 11", "0 to 10"]),
        ("cast Whispin Fireball --auto --rolled 5 --rolled 11", &["10 dice cannot give 11"]),
        ("cast Whispin Firebal", &["did you mean `Fireball`"]),
        ("cast Whispin", &["`--spell` is missing"]),
        ("cast Gothel Pyre-Warding-Brew", &["Pyre-Warding-Brew", "--waive"]),
        ("cast Gothel --rolled 9,8 --rolled 1,1", &["1 roll more"]),
        ("cast Gothel --situational -7", &["`--situational`", "-1 to 1"]),
        ("cast Gothel --on Wispin", &["--on", "Whispin"]),
        ("cast Gothel --situationl 1", &["--situational"]),
        ("cast Ansa", &["casts no spells"]),
        ("cast Gotel", &["did you mean `Gothel`"]),
        ("resume Gothel --roll", &["no cast open"]),
        ("roll 9999999d6", &["limit of 200"]),
        ("do Gothel add-item", &["`--name` is missing"]),
        ("do Gothel advanse", &["did you mean `advance`"]),
        ("edit Gothel", &["--fatigue"]),
        ("set Gothel fatigue -1", &["fatigue"]),
        ("clock fortnite", &["fortnite"]),
        ("new", &["wicche"]),
    ];
    for (line, wanted) in cases {
        assert_says(&shell.refused(line), wanted);
    }
    assert_eq!(entries(&shell), before);
}

#[test]
fn a_deprived_caster_cannot_cast_unless_the_gm_waives_it() {
    let shell = demo();
    shell.run("set Ysolde deprived yes");
    assert_says(&shell.refused("cast Ysolde Spark --auto"), &["deprived", "--waive"]);
    assert_says(&shell.run("cast Ysolde Spark --auto --waive"), &["The GM waives"]);
}

#[test]
fn looking_and_being_refused_create_no_campaign() {
    let shell = Shell::new();
    for line in
        ["new wicche --help", "table", "roll 2d10 --odds", "rules show wicche", "rules print", "completions fish"]
    {
        shell.run(line);
    }
    for line in ["list", "log", "undo", "sheet Gothel", "cast Gothel", "clock round", "demo --remove"] {
        assert_says(&shell.refused(line), &["no campaign", "spellwright demo"]);
    }
    for line in
        ["new wicche Ansa", "roll 2d10 --rolled 11,1", "rules set wicche.option c", "rules clear", "demo --set a.b=1"]
    {
        shell.refused(line);
    }
    assert!(!shell.path("campaign").exists());
}
