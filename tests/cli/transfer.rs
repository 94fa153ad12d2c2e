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
fn the_odds_card_follows_house_rules_with_a_cast_open_and_odds_off() {
    let shell = demo();
    shell.run("table settings --odds no");
    shell.run("cast Gothel --rolls 3");
    // Option A makes 16 or more on 2d10 + 2 in 28 of 100 rolls.
    let card = |page: String| page[page.find("The odds for").unwrap()..].to_owned();
    let plain = card(shell.run("print Gothel"));
    assert!(plain.contains("</th><td>0.28</td>"), "{plain}");
    assert_ne!(card(shell.run("print Gothel --set wicche.option=b")), plain);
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
