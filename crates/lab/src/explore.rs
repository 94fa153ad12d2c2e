//! One question's answer, as the chart and table that fit it.

use spellwright_engine::{Budget, Distribution};
use spellwright_kit::{Chart, Finding, Result, Row, Rules, Series, Shape, refuse, words};

use crate::{
    Cell, Exhibit, Figures, Show, Study,
    answers::{Asked, Quantity, caveats, differ, play, solve, spread_chart},
};

pub fn explore(rules: &Rules, study: &Study, budget: &Budget) -> Result<Exhibit> {
    let (query, asked) = (&study.query, Asked::new(rules, &study.query)?);
    let chosen = asked.chosen(study.measure.as_deref())?;
    let alone = asked.axes.is_empty();
    let counts = chosen.is_none_or(|quantity| matches!(quantity, Quantity::Measure(about) if !about.is_chance));
    let show = study.show.unwrap_or(if alone && counts && !query.means { Show::Exactly } else { Show::Mean });
    if show != Show::Mean {
        check_distribution(&asked, study, chosen)?;
    }
    let rows = solve(rules, query, show != Show::Mean, budget)?;

    let is_spread = |quantity: &Quantity| {
        let mut spreads = rows.iter().filter_map(|row| quantity.distribution(row));
        !quantity.is_chance() && spreads.any(|spread| spread.iter().nth(1).is_some())
    };
    let varies = |quantity: &Quantity| rows.iter().any(|row| differ(quantity.of(row), quantity.of(&rows[0])));
    let what = chosen.unwrap_or_else(|| if show == Show::Mean { asked.first(varies) } else { asked.first(is_spread) });

    let (chart, table) = match (what.distribution(&rows[0]), alone) {
        (None, true) => (chances_chart(&asked, chosen, &rows[0]), means_table(&asked, &rows)),
        (None, false) => {
            let chart = asked.chart(None, what, |row| what.of(&rows[row]));
            let grid = chart.as_ref().filter(|_| chosen.is_some() && asked.axes.len() == 2).map(Figures::of);
            (chart, grid.unwrap_or_else(|| means_table(&asked, &rows)))
        }
        (Some(spread), true) => (spread_chart(what, show, "", &[("Chance", spread)]), spread_table(what, spread)),
        (Some(_), false) => {
            let axis = &asked.axes[0];
            let named = axis.values.iter().zip(&rows);
            let spreads: Vec<_> = named.filter_map(|(name, row)| Some((&name[..], what.distribution(row)?))).collect();
            let chart = spread_chart(what, show, &axis.label, &spreads);
            let table = chart.as_ref().map_or_else(|| means_table(&asked, &rows), Figures::of);
            (chart, table)
        }
    };
    let mut sentences = if alone { summary(&asked, &rows[0]) } else { extremes(&asked, what, &rows) };
    sentences.extend(caveats(&rows));
    let basis = asked.basis(query, &play(rules, query)?);
    Ok(Exhibit { finding: Finding { title: asked.title.clone(), sentences, chart, basis }, table })
}

fn check_distribution(asked: &Asked, study: &Study, chosen: Option<&Quantity>) -> Result<()> {
    if study.query.means {
        refuse!("means alone have no distribution to show; ask for more than the means, or show the mean");
    }
    if let Some(single @ (Quantity::Event(_) | Quantity::Goal)) = chosen {
        refuse!("the {} is one figure, with no distribution; name a measure, or show the mean", single.phrase());
    }
    if asked.axes.len() > 1 {
        refuse!(
            "distributions can be drawn for one varying input, and {} vary; fix the others, show the mean, or ask \
             for the chance of an event",
            words::all(&asked.key_headings().collect::<Vec<_>>())
        );
    }
    Ok(())
}

fn summary(asked: &Asked, row: &Row) -> Vec<String> {
    let (mut measures, mut means, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for quantity in &asked.quantities {
        match quantity {
            Quantity::Measure(about) => {
                measures.push(about.borrowed());
                means.push(quantity.of(row));
            }
            _ => others.push(format!("The {} is {}.", quantity.phrase(), quantity.cell(row))),
        }
    }
    let endless = measures.iter().zip(&means).find(|(_, mean)| mean.is_infinite());
    let never = endless.map(|(about, _)| format!("It may never end, so {} has no mean.", about.name));
    // Zeros are left out, unless they are the whole answer.
    let outlook = words::notable(&measures, &means).unwrap_or_else(|| {
        let zeros = measures.iter().zip(&means).map(|(about, mean)| words::measure(*about, *mean));
        zeros.collect::<Vec<_>>().join(", ")
    });
    [format!("On average: {outlook}.")].into_iter().chain(never).chain(others).collect()
}

fn extremes(asked: &Asked, what: &Quantity, rows: &[Row]) -> Vec<String> {
    let order = |one: &usize, other: &usize| what.of(&rows[*one]).total_cmp(&what.of(&rows[*other]));
    let (low, high) = ((0..rows.len()).min_by(order).unwrap_or(0), (0..rows.len()).rev().max_by(order).unwrap_or(0));
    let at = |row: usize| format!("{} ({})", what.cell(&rows[row]), asked.place(row));
    let mut sentences = vec![if differ(what.of(&rows[low]), what.of(&rows[high])) {
        format!("The {} runs from {} to {}.", what.phrase(), at(low), at(high))
    } else {
        format!("The {} is {} throughout.", what.phrase(), what.cell(&rows[low]))
    }];
    if asked.axes.len() > 2 {
        sentences.push(format!("{} inputs vary; vary one or two for a chart.", asked.axes.len()));
    }
    sentences
}

fn means_table(asked: &Asked, rows: &[Row]) -> Figures {
    let line = |(at, row)| asked.keys(at).chain(asked.quantities.iter().map(|quantity| quantity.cell(row))).collect();
    Figures {
        headings: asked.key_headings().chain(asked.quantities.iter().map(Quantity::heading)).collect(),
        keys: asked.axes.len(),
        rows: rows.iter().enumerate().map(line).collect(),
    }
}

fn spread_table(what: &Quantity, spread: &Distribution) -> Figures {
    let (total, mut below) = (spread.at_least(i64::MIN), 0.0);
    let line = |(value, chance): (i64, f64)| {
        let chances = [chance, total - below, below + chance].map(|chance| Cell::Chance(chance.clamp(0.0, 1.0)));
        below += chance;
        [Cell::from(value.to_string())].into_iter().chain(chances).collect()
    };
    Figures {
        headings: vec![what.heading(), "Exactly".into(), "At least".into(), "At most".into()],
        keys: 1,
        rows: spread.iter().map(line).collect(),
    }
}

/// Each yes-or-no outcome of one row. A lone one that nobody asked about would pass for the whole answer.
fn chances_chart(asked: &Asked, chosen: Option<&Quantity>, row: &Row) -> Option<Chart> {
    let chances: Vec<&Quantity> = asked.quantities.iter().filter(|quantity| quantity.is_chance()).collect();
    (chances.len() > 1 || chosen.is_some_and(Quantity::is_chance)).then(|| Chart {
        title: "Chance of each outcome".into(),
        shape: Shape::Bars,
        x_label: "Outcome".into(),
        y_label: "Chance".into(),
        series_label: String::new(),
        is_chance: true,
        x: chances.iter().map(|quantity| quantity.heading()).collect(),
        series: vec![Series {
            name: "Chance".into(),
            values: chances.iter().map(|quantity| quantity.of(row)).collect(),
        }],
    })
}
