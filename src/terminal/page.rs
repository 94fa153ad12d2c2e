//! Text for people: coloured and wrapped on a terminal, plain in a pipe.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use spellwright_kit::{Line, Tone};
use textwrap::{Options, WordSplitter, core::display_width};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
/// A longer label has its text on the next line, and so does not push the other rows aside.
const WIDEST_LABEL: usize = 34;
/// Long lines are hard to read, however wide the window.
const WIDEST_PAGE: usize = 120;

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    let text = text.to_string();
    if text.is_empty() { text } else { format!("{style}{text}{style:#}") }
}

pub(crate) fn print_json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value)?)
}

pub(crate) struct Page {
    text: String,
    /// `None` in a pipe, where lines stay whole.
    width: Option<usize>,
}

impl Page {
    pub(crate) fn new() -> Page {
        let width = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        Page { text: String::new(), width: width.map(|width| width.min(WIDEST_PAGE)) }
    }

    /// Whether someone is reading along, and so would welcome a hint.
    pub(crate) fn is_watched(&self) -> bool {
        self.width.is_some()
    }

    pub(crate) fn line(&mut self, text: impl AsRef<str>) -> &mut Page {
        self.after("", text.as_ref())
    }

    /// Text that runs on beneath itself, and not beneath `start`.
    pub(crate) fn after(&mut self, start: &str, text: &str) -> &mut Page {
        let indent = " ".repeat(display_width(start));
        let options = Options::new(self.width.unwrap_or(usize::MAX)).initial_indent(start).subsequent_indent(&indent);
        // An imported log may hold anything, and must not move the cursor.
        let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\x1b'), " ");
        for line in textwrap::wrap(&text, options.break_words(false).word_splitter(WordSplitter::NoHyphenation)) {
            self.text.extend([line.trim_end(), "\n"]);
        }
        self
    }

    /// A command to copy, which is never wrapped.
    pub(crate) fn hint(&mut self, purpose: &str, command: &str) -> &mut Page {
        self.text += &format!("{} {command}\n", paint(DIM, format!("{purpose}:")));
        self
    }

    /// One empty line, unless there is one already or nothing above.
    pub(crate) fn gap(&mut self) -> &mut Page {
        if !matches!(self.text.as_str(), "" | "\n") && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self
    }

    pub(crate) fn heading(&mut self, text: &str) -> &mut Page {
        self.gap().line(paint(BOLD, text))
    }

    /// Labels in a column, each with its text beside it.
    pub(crate) fn rows(&mut self, indent: &str, rows: impl IntoIterator<Item = (String, String)>) -> &mut Page {
        let rows: Vec<(String, String)> = rows.into_iter().collect();
        let most = self.width.map_or(WIDEST_LABEL, |width| WIDEST_LABEL.min(width * 2 / 5));
        let column = rows.iter().map(|(label, _)| display_width(label)).filter(|width| *width <= most).max();
        let column = column.unwrap_or(0) + 2;
        for (label, text) in rows {
            match column.checked_sub(display_width(&label)).filter(|gap| *gap >= 2) {
                _ if text.is_empty() => self.after(indent, &label),
                Some(gap) => self.after(&format!("{indent}{label}{}", " ".repeat(gap)), &text),
                None => self.after(indent, &label).after(&format!("{indent}{}", " ".repeat(column)), &text),
            };
        }
        self
    }

    /// A line of the log. Its words tell the whole of it, so colour only adds emphasis.
    pub(crate) fn said(&mut self, start: &str, line: &Line) -> &mut Page {
        let style = match line.tone {
            Tone::Plain => Style::new(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Mixed => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
            Tone::Overruled => AnsiColor::Magenta.on_default(),
        };
        let text = paint(style, line.text.replace('\x1b', " "));
        self.after(start, &if line.gm_only { format!("{text} {}", paint(DIM, "(GM only)")) } else { text })
    }

    pub(crate) fn print(&mut self) -> io::Result<()> {
        let text = std::mem::take(&mut self.text);
        let mut out = anstream::stdout().lock();
        out.write_all(text.as_bytes()).and_then(|()| out.flush())
    }
}
