//! Figures and lists as people say them.

use spellwright_engine::About;

/// `81%`, `6.6%`, `99.7%` or `1 in 8,500`. Only certainty is `100%`.
pub fn percent(chance: f64) -> String {
    let hundredths = chance * 100.0;
    match chance {
        _ if chance <= 0.0 => "0%".into(),
        _ if chance < 1e-9 => "under 1 in a billion".into(),
        _ if chance < 0.005 => {
            let unit = 10_f64.powf((1.0 / chance).log10().floor() - 1.0);
            format!("1 in {}", thousands(((1.0 / chance / unit).round() * unit) as u64))
        }
        _ if chance > 1.0 - 1e-12 => "100%".into(),
        _ if chance > 0.999 => "over 99.9%".into(),
        _ if !(0.0995..=0.99).contains(&chance) => format!("{}%", trimmed(hundredths, 1)),
        _ => format!("{hundredths:.0}%"),
    }
}

/// A mean to about three figures; an endless one is `never`.
pub fn figure(mean: f64) -> String {
    match mean.abs() {
        _ if !mean.is_finite() => "never".into(),
        100.0.. => trimmed(mean, 0),
        10.0.. => trimmed(mean, 1),
        _ => trimmed(mean, 2),
    }
}

fn trimmed(number: f64, places: usize) -> String {
    let scale = 10_f64.powi(places as i32);
    // Adding zero turns -0 into 0.
    ((number * scale).round() / scale + 0.0).to_string()
}

pub fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// A measure's mean alone: `81%` or `1.5`.
pub fn mean(about: About<&str>, mean: f64) -> String {
    if about.is_chance { percent(mean) } else { figure(mean) }
}

/// `81% to finish`, `1.5 Burn`.
pub fn measure(about: About<&str>, value: f64) -> String {
    match mean(about, value) {
        _ if !value.is_finite() => format!("endless {}", about.label),
        // Labels are plural, which suits 1.0 and not 1.
        one if one == "1" && about.label.ends_with('s') => format!("1.0 {}", about.label),
        mean => format!("{mean} {}", about.label),
    }
}

/// The measures that are not next to nothing: `81% to finish, 1.5 Burn, 64% stunned`.
pub fn notable(measures: &[About<&str>], means: &[f64]) -> Option<String> {
    let shown = |(about, mean): &(&About<&str>, &f64)| mean.abs() >= if about.is_chance { 1e-9 } else { 0.005 };
    let parts: Vec<String> =
        measures.iter().zip(means).filter(shown).map(|(about, mean)| measure(*about, *mean)).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// What is still to come of a cast.
pub fn outlook(measures: &[About<&str>], means: &[f64]) -> String {
    notable(measures, means).unwrap_or_else(|| "nothing more".into())
}

/// `1 die`, `3 dice`.
pub fn count(number: impl Into<i64>, one: &str, many: &str) -> String {
    let number = number.into();
    format!("{number} {}", if number == 1 { one } else { many })
}

/// A term to append to a sum: ` + 2`, ` − 1`, or nothing for zero.
pub fn term(amount: i32) -> String {
    match amount {
        0 => String::new(),
        1.. => format!(" + {amount}"),
        _ => format!(" − {}", -amount),
    }
}

/// `a, b and c`.
pub fn all(items: &[impl AsRef<str>]) -> String {
    joined(items, "and")
}

/// `a, b or c`.
pub fn either(items: &[impl AsRef<str>]) -> String {
    joined(items, "or")
}

fn joined(items: &[impl AsRef<str>], last: &str) -> String {
    match items.iter().map(AsRef::as_ref).collect::<Vec<_>>().as_slice() {
        [] => String::new(),
        [only] => (*only).into(),
        [rest @ .., end] => format!("{} {last} {end}", rest.join(", ")),
    }
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// Users' text, cut short and made safe to quote in a message.
pub fn excerpt(text: &str) -> String {
    let mut letters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = letters.by_ref().take(60).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
