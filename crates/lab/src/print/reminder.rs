//! The rules in brief, in the largest type that keeps them to one page.
//!
//! A book has no script to measure with, so the fit is reckoned here from book.css, in points.

use maud::{Markup, html};

/// Of A4, which is the narrower paper.
const PAGE_WIDTH: f64 = 510.0;
const COLUMN_WIDTH: f64 = 245.0;
/// Under the title on Letter, which is the shorter.
const COLUMN_HEIGHT: f64 = 645.0;
/// In ems, for the widest face that is likely to stand in for ours.
const LETTER_WIDTH: f64 = 0.53;
const LINE_HEIGHT: f64 = 1.25;
const CREDIT_SIZE: f64 = 7.0;
/// In tenths of a point. Rules that do not fit at the smallest run on.
const SIZES: std::ops::RangeInclusive<i32> = 60..=105;

pub(super) fn page(eyebrow: &str, credit: &str, sections: &[(String, String)]) -> Markup {
    let room = 2.0 * (COLUMN_HEIGHT - lines(credit, PAGE_WIDTH / CREDIT_SIZE) * CREDIT_SIZE * LINE_HEIGHT);
    let points = |tenths: i32| f64::from(tenths) / 10.0;
    let size = SIZES.rev().find(|size| height(sections, points(*size)) <= room);
    html! {
        article.leaf.reminder.fits[size.is_some()] {
            header { div { p.eyebrow { (eyebrow) } h2.title { "The rules in brief" } p.credit { (credit) } } }
            div.columns style={ "font-size: " (points(size.unwrap_or(*SIZES.start()))) "pt" } {
                @for (heading, text) in sections {
                    section { h3 { (heading) } @for line in text.lines() { p { (line) } } }
                }
            }
        }
    }
}

/// Of both columns together, at a size of type.
fn height(sections: &[(String, String)], size: f64) -> f64 {
    let (width, hang) = (COLUMN_WIDTH / size, 1.2);
    let section = |(heading, text): &(String, String)| {
        let paragraphs: f64 = text.lines().map(|line| lines(line, width - hang) * LINE_HEIGHT + 0.15).sum();
        lines(heading, width / 1.25) * 1.08 * LINE_HEIGHT + paragraphs + 0.8
    };
    sections.iter().map(section).sum::<f64>() * size
}

/// How many lines a paragraph takes, at a width in ems. Each line loses about half a word at its end.
fn lines(text: &str, width: f64) -> f64 {
    (text.chars().count() as f64 / (width / LETTER_WIDTH - 3.0)).ceil()
}
