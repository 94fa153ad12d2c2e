//! Undoing what spreadsheets, chats and web pages do to what someone typed.

use unicode_normalization::UnicodeNormalization;

/// A whole number however a spreadsheet writes it: `12`, `12.0`, `12,00`, `1.2E+01`, `１２` or `1,200`.
pub(crate) fn whole_number(text: &str) -> Option<i64> {
    let text: String = text.trim().nfkc().collect();
    let plain = match text.split_once([',', '.']) {
        Some((whole, "0" | "00")) => whole.into(),
        // With a point, `1.200` could be either of two numbers.
        Some((whole, group)) if group.len() == 3 && text.contains(',') => [whole, group].concat(),
        _ => text,
    };
    let scientific = || plain.parse::<f64>().ok().filter(|number| plain.contains(['e', 'E']) && number.fract() == 0.0);
    plain.parse().ok().or_else(|| Some(scientific()? as i64))
}

/// The text inside a Markdown code fence, if that is all there is. An empty line stands for the fence, so that
/// lines keep their numbers.
pub fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.filter(|inside| !inside.contains("```")).and_then(|inside| inside.get(inside.find('\n')?..)).unwrap_or(text)
}
