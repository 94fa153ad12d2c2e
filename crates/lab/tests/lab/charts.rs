use proptest::{prelude::*, test_runner::RngSeed};
use spellwright_kit::{Chart, Finding, Series, Shape};
use spellwright_lab::Format;

use super::*;

fn exhibit(shape: Shape, is_chance: bool, x: Vec<String>, values: Vec<Vec<f64>>) -> Exhibit {
    let text = || "<script style=\"x\">".to_owned();
    let series = values.into_iter().map(|values| Series { name: text(), values }).collect();
    let chart =
        Chart { title: text(), shape, x_label: text(), y_label: text(), series_label: text(), is_chance, x, series };
    Finding { title: text(), sentences: vec![text()], chart: Some(chart), basis: text() }.into()
}

fn any_exhibit() -> impl Strategy<Value = Exhibit> {
    let odd = prop::sample::select(vec![0.0, 1.0, 1e-300, 1e300, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
    let figure = prop_oneof![4 => 0.0..1.0, 1 => -1e6..1e6, 1 => odd];
    let x =
        prop_oneof![prop::collection::vec("-?[0-9]{1,12}", 1..40), prop::collection::vec("[a-zé火 <&]{0,80}", 1..9)];
    let shape = prop::sample::select(vec![Shape::Lines, Shape::Bars, Shape::Heat]);
    (shape, any::<bool>(), x).prop_flat_map(move |(shape, is_chance, x)| {
        let values = prop::collection::vec(prop::collection::vec(figure.clone(), x.len()), 1..9);
        values.prop_map(move |values| exhibit(shape, is_chance, x.clone(), values))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_figures_are_drawn_with_no_style_script_or_broken_number(exhibit in any_exhibit()) {
        for drawn in [exhibit.html().0, exhibit.save(Format::Svg).unwrap()] {
            prop_assert!(drawn.contains("</svg>"));
            for forbidden in ["<script", "<style", " style=\"", "NaN", "#000000"] {
                prop_assert!(!drawn.contains(forbidden), "{forbidden}");
            }
        }
    }
}

#[test]
fn a_column_twice_the_figure_is_twice_as_tall() {
    let svg = exhibit(Shape::Bars, true, vec!["1".into(), "2".into()], vec![vec![0.2, 0.4]]).save(Format::Svg).unwrap();
    let height = |tag: &str| tag.split("height=\"").nth(1)?.split('"').next()?.parse::<i32>().ok();
    let heights: Vec<i32> = svg.lines().filter(|tag| tag.starts_with("<rect")).filter_map(height).collect();
    assert!(heights.len() == 2 && heights[0] > 50 && (2 * heights[0] - heights[1]).abs() <= 2, "{heights:?}");
}

#[test]
fn too_many_figures_are_tabled_and_not_drawn() {
    let page = exhibit(Shape::Heat, true, vec!["1".into(); 700], vec![vec![0.5; 700]; 20]).html().0;
    assert!(!page.contains("<svg") && page.contains("too many figures") && page.contains("first 600 of 700 rows"));
}
