//! A page of HTML that stands alone, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(crate) fn standalone(title: &str, styles: &[&'static str], body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { @for style in styles { (PreEscaped(style)) } }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}
