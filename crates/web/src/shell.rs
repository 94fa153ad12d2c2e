//! The frame around every page.

use maud::{DOCTYPE, Markup, html};

use crate::{access::Visitor, draw::icon::Icon};

/// A place in the navigation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Caster,
    Table,
    Log,
    Players,
    Lab,
    Files,
}

const TABS: [(Tab, &str, &str, Icon); 6] = [
    (Tab::Caster, "/", "Caster", Icon::Book),
    (Tab::Table, "/table", "Table", Icon::Table),
    (Tab::Log, "/log", "Log", Icon::Scroll),
    (Tab::Players, "/players", "Players", Icon::People),
    (Tab::Lab, "/lab", "Lab", Icon::Flask),
    (Tab::Files, "/files", "Files", Icon::Chest),
];

/// The content policy forbids inline styles and scripts, so a page names its own by address.
#[derive(Default)]
pub(crate) struct Page<'a> {
    title: &'a str,
    tab: Option<Tab>,
    styles: Vec<&'a str>,
    scripts: Vec<&'a str>,
}

impl<'a> Page<'a> {
    pub(crate) fn new(title: &'a str) -> Page<'a> {
        Page { title, ..Page::default() }
    }

    pub(crate) fn tab(self, tab: Tab) -> Page<'a> {
        Page { tab: Some(tab), ..self }
    }

    pub(crate) fn style(mut self, address: &'a str) -> Page<'a> {
        self.styles.push(address);
        self
    }

    /// Adds a JavaScript module.
    pub(crate) fn script(mut self, address: &'a str) -> Page<'a> {
        self.scripts.push(address);
        self
    }

    /// A page with the navigation. `content` goes in `main`, and brings its own `h1`.
    pub(crate) fn render(&self, visitor: &Visitor, content: Markup) -> Markup {
        let left_out = if visitor.is_gm() { Tab::Caster } else { Tab::Players };
        self.document(html! {
            a.skip href="#main" { "Skip to the page" }
            header.masthead {
                a.brand href="/" { (Icon::Sigil) "Spellwright" }
                nav aria-label="Main" {
                    @for (tab, address, name, icon) in TABS.into_iter().filter(|(tab, ..)| *tab != left_out) {
                        a href=(address) aria-current=[(self.tab == Some(tab)).then_some("page")] { (icon) (name) }
                    }
                }
                span.whoami { (visitor.actor.name) }
                button #theme .quiet.round type="button" aria-label="Switch between light and dark" { (Icon::Moon) }
            }
            main #main { (content) }
        })
    }

    /// A page for someone who is not at the table yet, under its title.
    pub(crate) fn bare(&self, content: Markup) -> Markup {
        self.document(html! {
            main #main .porch {
                p.brand { (Icon::Sigil) "Spellwright" }
                h1 { (self.title) }
                (content)
            }
        })
    }

    fn document(&self, body: Markup) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover";
                    title { (self.title) " · Spellwright" }
                    link rel="icon" href="/assets/icon.svg";
                    link rel="stylesheet" href="/assets/base.css";
                    @for style in &self.styles { link rel="stylesheet" href=(style); }
                    // Not deferred, so that the chosen theme is there from the first paint.
                    script src="/assets/base.js" {}
                    @for script in &self.scripts { script type="module" src=(script) {} }
                }
                body { (body) }
            }
        }
    }
}
