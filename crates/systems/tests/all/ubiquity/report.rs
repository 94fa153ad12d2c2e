use spellwright_kit::{Finding, System};

use super::*;

fn report(rules: &Rules) -> Vec<Finding> {
    Ubiquity::report(rules, &Budget::default()).unwrap()
}

fn figure(finding: &Finding, series: &str, x: &str) -> f64 {
    let chart = finding.chart.as_ref().unwrap();
    chart.series.iter().find(|one| one.name == series).unwrap().values[chart.x.iter().position(|at| at == x).unwrap()]
}

/// The chance of `count` successes on `dice` dice.
fn binomial(dice: i32, count: i32) -> f64 {
    (0..count).map(|at| f64::from(dice - at) / f64::from(at + 1)).product::<f64>() / 2_f64.powi(dice)
}

fn beats(dice: i32, defense: i32) -> f64 {
    (0..=dice).map(|score| binomial(dice, score) * (0..score).map(|roll| binomial(defense, roll)).sum::<f64>()).sum()
}

/// The chance that the Burn is above `bearable` once extras have cancelled what they can.
fn stuns(skill: i32, needed: i32, round: i32, bearable: i32) -> f64 {
    let burn = round * (round + 1) / 2;
    let after = |rolled: i32| match rolled {
        0 => f64::from(burn > bearable),
        _ if rolled >= needed => f64::from(burn - (rolled - needed) > bearable),
        _ => stuns(skill, needed - rolled, round + 1, bearable),
    };
    (0..=skill).map(|rolled| binomial(skill, rolled) * after(rolled)).sum()
}

#[test]
fn its_figures_match_sums_done_another_way() {
    let [risk, _, style, extras] = report(&rules()).try_into().unwrap();
    assert_near(figure(&risk, "Fireball (9)", "10"), stuns(10, 9, 1, 2));
    assert_near(figure(&style, "Total 9", "3"), stuns(8, 9, 1, 2 + 3));
    assert_near(figure(&extras, "+4 dice", "6"), 4.0 * beats(9, 6));
    assert_near(figure(&extras, "+2 damage", "2"), 6.0 * beats(5, 2));
}

#[test]
fn an_overpowered_spell_is_named() {
    let outliers = &report(&house("ubiquity.spells.Doom = { total = 1, damage = \"20L\" }"))[1];
    assert_near(figure(outliers, "Damage dealt", "Doom"), 20.0 * 255.0 / 256.0);
    assert!(outliers.sentences[1].contains("stronger: Doom (19.9)"), "{:?}", outliers.sentences);
}

#[test]
fn its_sentences_change_with_the_rules() {
    let written = report(&rules());
    for (written, gentle) in written.iter().zip(report(&house(GENTLE))) {
        assert_ne!(written.sentences, gentle.sentences);
    }
    insta::assert_snapshot!(
        written.iter().map(|finding| finding.sentences.join("\n")).collect::<Vec<_>>().join("\n\n")
    );
}

#[test]
fn a_long_list_is_charted_by_total() {
    let spell = |n: i32| format!("ubiquity.spells.S{n} = {{ total = {}, damage = \"2N\" }}\n", n % 3 * 499 + 2);
    let findings = report(&house(&(0..300).map(spell).collect::<String>()));
    assert_near(figure(&findings[0], "Total 2", "4"), stuns(4, 2, 1, 2));
    assert!(findings[0].sentences[2].contains("leaves out 200"));
    assert_eq!(findings[1].chart.as_ref().unwrap().x.len(), 20);
}
