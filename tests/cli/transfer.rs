//! `export`, `import`, `add` and `print`.

use std::fs;

use crate::Shell;

fn demo() -> Shell {
    let shell = Shell::new();
    shell.run("demo");
    shell
}

fn read(shell: &Shell, name: &str) -> String {
    fs::read_to_string(shell.path(name)).unwrap()
}

#[test]
fn a_campaign_moves_to_a_new_file_where_undo_still_works() {
    let shell = demo();
    let fresh = shell.json("sheet Gothel");
    shell.run("cast Gothel --auto --rolled 1,1");
    shell.run("export all.json");
    shell.run("--campaign other import all.json");
    assert_eq!(shell.run("--campaign other export -"), read(&shell, "all.json"));
    shell.run("--campaign other undo");
    assert_eq!(shell.json("--campaign other sheet Gothel"), fresh);
}

#[test]
fn nothing_is_overwritten_in_silence() {
    let shell = demo();
    shell.run("export all.json");
    shell.run("export one.json --character gothel");
    shell.run("cast Gothel --auto --rolled 1,1");
    let before = shell.run("export -");
    assert!(shell.refused("import all.json").contains("--replace"));
    assert!(shell.refused("import one.json").contains("--as NAME"));
    assert!(shell.run("import all.json --dry-run").contains("would overwrite"));
    for line in ["export campaign", "print Gothel --output campaign"] {
        assert!(shell.refused(line).contains("holds a campaign"));
    }
    assert!(shell.refused("import campaign").contains("not an export"));
    assert_eq!(shell.run("export -"), before);
    shell.run("import all.json --replace");
    assert_eq!((shell.run("export -"), read(&shell, "campaign.replaced-1.json")), (read(&shell, "all.json"), before));
}

#[test]
fn a_refusal_or_a_dry_run_starts_no_campaign() {
    let shell = Shell::new();
    fs::write(shell.path("bad.csv"), "Name,Total\nEmber,3\nAsh,lots\n").unwrap();
    fs::write(shell.path("good.csv"), "Name,Total\nEmber,3\n").unwrap();
    assert!(shell.refused("import bad.csv").contains("row 3 (Ash)"));
    assert!(shell.refused("import missing.csv").contains("cannot read"));
    assert!(shell.run("import good.csv --dry-run").contains("+ Ember"));
    shell.run("export start.csv --template rituals");
    shell.run("print --blank wicche --output blank.html");
    assert!(!shell.path("campaign").exists());
}

#[test]
fn imported_and_added_spells_can_be_cast() {
    let shell = demo();
    fs::write(shell.path("list.tsv"), "Spell\tSphere\tTotal\nEmber\tElemental\t3\n").unwrap();
    assert!(shell.run("import list.tsv").contains("1 new"));
    assert!(shell.run("add spell Cinder --total 4 --sphere elemental").contains("Whispin: "));
    assert!(shell.refused("add spell Cinder --total 5").contains("--replace"));
    assert!(shell.refused("add spell Soot").contains("--total"));
    for spell in ["Ember", "Cinder"] {
        shell.run(&format!("do Whispin learn --spell {spell}"));
        assert_eq!(shell.json(&format!("cast Whispin {spell} --auto --rolled 5"))["measures"]["cast"], 1);
    }
}

#[test]
fn the_write_up_has_no_secrets_unless_they_are_asked_for() {
    let shell = demo();
    shell.run("table roll --dice d20 --for ambush --secret");
    shell.run("export story.md");
    assert!(read(&shell, "story.md").starts_with("# Campaign log") && !read(&shell, "story.md").contains("ambush"));
    assert!(shell.run("export - --log --secrets").contains("ambush"));
}

#[test]
fn every_book_stands_alone_with_its_reminder_odds_and_credit() {
    let shell = demo();
    let authors =
        [("Gothel", "joeyv120"), ("Ysolde", "Masteries"), ("Marisol", "Fanggrip"), ("Whispin", "Geek Orthodoxy")];
    for (name, author) in authors {
        let page = shell.run(&format!("print {name}"));
        assert!(page.contains("The rules in brief") && page.contains("<table>") && page.contains(author), "{name}");
        assert!(!["<script", "<link", "src=", "url("].iter().any(|fetch| page.contains(fetch)), "{name}");
    }
    // Eight studies of five circles each, and the fatigue clock.
    assert_eq!(shell.run("print --blank wicche").matches("aria-label=\"0 of 4\"").count(), 41);
}

#[test]
fn the_odds_card_follows_house_rules_and_is_only_for_the_gm_with_odds_off() {
    let shell = demo();
    shell.run("table settings --odds no");
    shell.run("cast Gothel --rolls 3");
    // Option A makes 16 or more on 2d10 + 2 in 28 of 100 rolls.
    let card = |page: String| page[page.find("The odds for").unwrap()..].to_owned();
    let plain = card(shell.run("print Gothel --secrets"));
    assert!(!shell.run("print Gothel").contains("The odds for"));
    assert!(plain.contains("</th><td>0.28</td>"), "{plain}");
    assert_ne!(card(shell.run("print Gothel --secrets --set wicche.option=b")), plain);
}

#[test]
fn any_name_prints_and_travels_intact() {
    let (shell, name) = (demo(), r#"Mara "Ash" <b>Vale: II"#);
    shell.run(&format!("do Gothel rename --name '{name}'"));
    assert!(shell.run(&format!("print '{name}'")).contains(">Mara &quot;Ash&quot; &lt;b&gt;Vale: II</h1>"));
    shell.run(&format!("export mara.json --character '{name}'"));
    shell.run("--campaign other import mara.json");
    assert_eq!(shell.json(&format!("--campaign other sheet '{name}'"))["name"], name);
}

#[test]
fn a_reader_who_stops_early_does_not_stop_the_change() {
    let shell = Shell::new();
    fs::write(shell.path("list.csv"), "Name,Total\nEmber,3\n").unwrap();
    for line in ["import list.csv", "add spell Soot --total 3"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(shell.command(line).stdout(writer).status().unwrap().success());
    }
    let saved = shell.run("rules print");
    assert!(saved.contains("Ember") && saved.contains("Soot"), "{saved}");
}

#[test]
fn an_encoding_that_cannot_be_guessed_can_be_named() {
    let shell = Shell::new();
    fs::write(shell.path("mac.csv"), b"Name,Total\rNa\x95ve Charm,3\r").unwrap();
    assert!(shell.run("import mac.csv --encoding macintosh").contains("+ Naïve Charm"));
    assert!(shell.refused("import mac.csv --encoding runes").contains("no encoding `runes`"));
}

#[test]
fn a_files_ending_never_lies() {
    let shell = demo();
    for line in ["e.md --character Gothel", "e.csv --table disasters", "e.json --list spells", "e.json --log"] {
        assert!(shell.refused(&format!("export {line}")).contains("end the name in"), "{line}");
    }
}

fn with_rules(text: &str) -> Shell {
    let shell = Shell::new();
    fs::write(shell.path("ours.toml"), text).unwrap();
    shell.run("rules save ours.toml");
    shell
}

fn dreamer() -> Shell {
    let shell = with_rules(include_str!("../../house-rules/masteries-dream.toml"));
    shell.run("new masteries Dreamer --class Sleepwalker");
    shell.run("export one.json --character Dreamer");
    shell
}

#[test]
fn a_character_brings_their_class_and_mastery_and_one_undo_takes_all_back() {
    let shell = dreamer();
    assert!(shell.run("--campaign other import one.json").contains("+ House rule: masteries.classes.Sleepwalker"));
    assert_eq!(shell.json("--campaign other sheet Dreamer"), shell.json("sheet Dreamer"));
    assert!(shell.run("--campaign other import one.json").contains("Nothing was changed"));
    shell.run("--campaign other undo");
    assert_eq!(shell.run("--campaign other rules print"), "");
}

#[test]
fn a_character_comes_in_even_if_their_class_cannot() {
    let shell = dreamer();
    shell.run("--campaign other rules set masteries.classes.Cleric.die 8");
    shell.run("--campaign other rules set masteries.ladder [4,6,8,12,20]");
    let said = shell.run("--campaign other import one.json");
    assert!(said.contains("cannot join the house rules") && said.contains("no d10"), "{said}");
    shell.run("--campaign other rules clear");
    assert!(shell.run("--campaign other import one.json").contains("gain 2 entries"));
}

#[test]
fn a_character_brings_only_what_their_sheet_names_and_changes_no_rule() {
    let shell = with_rules(
        "wicche.spheres.Tide.keywords = 'sea'
         sorcery.rituals.Hex = { difficulty = 'hard', complexity = 9 }
         sorcery.rituals.Untried = { difficulty = 'hard', complexity = 9 }
         [ubiquity]
         casting.first_burn = 0
         spheres.Time = 'hours'
         spells = { Haste = { sphere = 'Time', total = 4 }, Ash.total = 2, Unlearnt.total = 3 }",
    );
    shell.run("demo");
    shell.run("new wicche Selkie --study Tide-Summoning-Token");
    shell.run("cast Marisol Hex --auto");
    shell.run("do Whispin learn --spell Haste --waive");
    shell.run("do Whispin learn --spell Ash --waive");
    shell.run("--campaign other rules set ubiquity.spells.ash.total 5");
    let said = ["Whispin", "Selkie", "Marisol"].map(|name| {
        shell.run(&format!("export one.json --character {name}"));
        shell.run("--campaign other import one.json")
    });
    for difference in ["first_burn (0 there, 1 here)", "Ash (in its total)", "Unlearnt (not here)"] {
        assert!(said[0].contains(difference), "{}", said[0]);
    }
    let saved = shell.run("--campaign other rules print");
    assert!(["Haste", "Time =", "Tide", "Hex", "total = 5"].iter().all(|it| saved.contains(it)), "{saved}");
    assert!(!["Unlearnt", "Untried", "first_burn", "total = 2"].iter().any(|it| saved.contains(it)), "{saved}");
}

#[test]
fn a_book_counts_the_rituals_that_it_leaves_out() {
    let shell = demo();
    let rows: String = (0..200).map(|n| format!("Rite {n},1,1\n")).collect();
    fs::write(shell.path("rites.csv"), format!("Name,Difficulty,Complexity\n{rows}")).unwrap();
    shell.run("import rites.csv");
    let page = shell.run("print Marisol");
    assert!(page.contains("159 more") && page.contains("Left out: 181 casts"));
}

#[test]
fn a_longer_reminder_is_set_smaller_and_no_credit_trails_a_page() {
    let size = |shell: &Shell| -> f64 {
        let page = shell.run("print --blank masteries");
        assert_eq!(page.matches("worded by Spellwright.</p></div></header>").count(), 2);
        page.split("style=\"font-size: ").nth(1).unwrap().split("pt").next().unwrap().parse().unwrap()
    };
    assert!(size(&dreamer()) < size(&demo()));
}
