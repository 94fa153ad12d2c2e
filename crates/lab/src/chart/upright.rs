//! Lines and columns, along numbers.

use plotters::{prelude::*, style::text_anchor::HPos};
use spellwright_kit::{Chart, Shape};

use super::{
    label,
    pen::{Area, COLOURS, Drawn, Heading, LINE, anchored, fit, font, ink, labelled, mark, text_width, tick, widest},
    reach, twins,
};

const FOOT: i32 = 2 * LINE + 8;

pub(super) fn height(chart: &Chart, width: i32) -> i32 {
    Heading::new(chart, &chart.y_label, width).height + 130 + width / 6 + FOOT
}

pub(super) fn draw(area: &Area<'_>, chart: &Chart) -> Drawn {
    let (width, height) = (area.dim_in_pixel().0 as i32, area.dim_in_pixel().1 as i32);
    let heading = Heading::new(chart, &chart.y_label, width);
    heading.draw(area)?;
    let (low, high) = reach(chart);
    let room = (high - low) * if chart.shape == Shape::Bars { 0.1 } else { 0.04 };
    let range = if low < 0.0 { low - room } else { low }..high + room;
    let ticks = plotters::coord::types::RangedCoordf64::from(range.clone()).key_points(6);
    let left = widest(&ticks.iter().map(|value| tick(*value, chart)).collect::<Vec<_>>()) + 8;
    let mut plot = ChartBuilder::on(area)
        .margin_top(heading.height)
        .margin_bottom(FOOT)
        .y_label_area_size(left)
        .build_cartesian_2d(0..width - left, range)?;
    plot.configure_mesh()
        .disable_x_mesh()
        .axis_style(TRANSPARENT)
        .set_all_tick_mark_size(3)
        .y_labels(6)
        .y_max_light_lines(0)
        .bold_line_style(ink(0.13))
        .label_style(font())
        .y_label_formatter(&|value| tick(*value, chart))
        .draw()?;
    plot.draw_series(LineSeries::new([(0, 0.0), (width - left, 0.0)], ink(0.55)))?;

    let xs = positions(chart, width - left);
    for at in labelled(&xs, widest(&chart.x) + 8) {
        area.draw_text(&chart.x[at], &anchored(HPos::Center), (left + xs[at], height - FOOT + 12))?;
    }
    let is_endless = chart.series.iter().flat_map(|series| &series.values).any(|value| value.is_infinite());
    let foot = format!("{}{}", chart.x_label, if is_endless { " (∞ is never)" } else { "" });
    area.draw_text(&fit(&foot, width - left), &anchored(HPos::Center), ((width + left) / 2, height - LINE / 2 - 2))?;

    let slot = (width - left) / chart.x.len() as i32;
    let column = (slot * 4 / 5 / chart.series.len() as i32).clamp(1, 56);
    let texts = || chart.series.iter().flat_map(|series| &series.values).map(|value| label(*value, chart));
    let figures_fit = texts().all(|text| text_width(&text) + 4 <= if chart.series.len() > 1 { column } else { slot });
    for (index, series) in chart.series.iter().enumerate() {
        let shift = match chart.shape {
            Shape::Bars => column * (2 * index as i32 + 1 - chart.series.len() as i32) / 2,
            _ => 0,
        };
        let points: Vec<(i32, f64)> = xs.iter().map(|x| x + shift).zip(series.values.iter().copied()).collect();
        for (x, _) in points.iter().filter(|(_, value)| value.is_infinite()) {
            area.draw_text(
                "∞",
                &anchored(HPos::Center).color(&COLOURS[index]),
                (left + x, heading.height + 9 * index as i32),
            )?;
        }
        if chart.shape != Shape::Bars {
            for run in points.split(|(_, value)| !value.is_finite()).filter(|run| !run.is_empty()) {
                plot.draw_series(LineSeries::new(run.iter().copied(), COLOURS[index].stroke_width(2)))?;
                // Lines that coincide take turns, so that each still shows its mark.
                let (gap, twins) = ((24 / slot.max(1)) as usize + 1, twins(chart, index));
                let turn = twins.iter().take_while(|twin| **twin != index).count();
                for point in run.iter().skip((turn * gap).min(run.len() - 1)).step_by(gap * twins.len()) {
                    mark(area, index, plot.backend_coord(point))?;
                }
            }
            continue;
        }
        for &(x, value) in points.iter().filter(|(_, value)| value.is_finite()) {
            let corners = [(x - column / 2, 0.0), (x + (column - 1) / 2, value)];
            plot.draw_series([Rectangle::new(corners, COLOURS[index].filled())])?;
            let ((x, mut y), outward) = (plot.backend_coord(&(x, value)), if value < 0.0 { 9 } else { -9 });
            if chart.series.len() > 1 {
                y += outward;
                mark(area, index, (x, y))?;
                y += outward / 2;
            }
            if figures_fit {
                area.draw_text(&label(value, chart), &anchored(HPos::Center), (x, y + outward))?;
            }
        }
    }
    Ok(())
}

/// Rising numbers on a line lie to scale. Anything else is spaced evenly.
fn positions(chart: &Chart, span: i32) -> Vec<i32> {
    let number = |x: &String| x.replace('−', "-").parse::<f64>().ok().filter(|number| number.is_finite());
    let numbers: Option<Vec<f64>> = chart.x.iter().map(number).collect();
    match numbers
        .filter(|numbers| chart.shape != Shape::Bars && numbers.is_sorted_by(|one, next| one < next))
        .as_deref()
    {
        Some(numbers @ [first, .., last]) => {
            let inset = f64::from((widest(&chart.x) / 2 + 8).min(span / 4));
            let scale = (f64::from(span) - 2.0 * inset) / (last - first);
            numbers.iter().map(|number| (inset + (number - first) * scale).round() as i32).collect()
        }
        _ => (0..chart.x.len() as i32).map(|at| span * (2 * at + 1) / (2 * chart.x.len() as i32)).collect(),
    }
}
