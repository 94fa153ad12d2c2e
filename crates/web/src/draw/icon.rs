//! Line icons, which always stand beside words.

use maud::{Markup, Render, html};

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Sigil,
    Book,
    Table,
    Scroll,
    People,
    Flask,
    Chest,
    Moon,
    Undo,
    Close,
    Veiled,
    Sliders,
    Plus,
}

impl Render for Icon {
    fn render(&self) -> Markup {
        let path = match self {
            Icon::Sigil => "M12 1.5a10.5 10.5 0 1 0 .01 0zM12 5q1 6 7 7-6 1-7 7-1-6-7-7 6-1 7-7z",
            Icon::Book => "M12 6Q8 3 3 5v14q5-2 9 1 4-3 9-1V5q-5-2-9 1v14",
            Icon::Table => "M12 2l9 5v10l-9 5-9-5V7zM12 7l5 9H7zM12 2v5M21 17l-4-1M3 17l4-1",
            Icon::Scroll => "M6 3h12v18l-3-2-3 2-3-2-3 2zM9 8h6M9 12h6",
            Icon::People => "M9 4a3.5 3.5 0 1 0 .01 0zM2 20q1-6 7-6t7 6M16 4.5a3.3 3.3 0 0 1 0 6M18 14q3.5 1 4 6",
            Icon::Flask => "M9 3h6M10 3v6L4 19q-.5 2 2 2h12q2.5 0 2-2L14 9V3M7 15h10",
            Icon::Chest => "M3 11q0-6 5-6h8q5 0 5 6v8H3zM3 12h7m4 0h7M10 10h4v5h-4z",
            Icon::Moon => "M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10z",
            Icon::Undo => "M8 4L3 9l5 5M3 9h11a6 6 0 0 1 0 12h-3",
            Icon::Close => "M5 5l14 14M19 5L5 19",
            Icon::Veiled => "M2 9q10 11 20 0M12 15v4M6 13l-2 3M18 13l2 3",
            Icon::Sliders => "M3 7h10m4 0h4M3 17h4m4 0h10M15 5a2 2 0 1 0 .01 0zM9 15a2 2 0 1 0 .01 0z",
            Icon::Plus => "M12 5v14M5 12h14",
        };
        html! { svg.icon viewBox="0 0 24 24" aria-hidden="true" { path d=(path) {} } }
    }
}
