//! Reading a rulebook, and setting it among the rules.

use std::{any::Any, path::Path, sync::Arc};

use spellwright_compiler::{Book, Constant, check};
use spellwright_engine::{About, Budget};
use spellwright_kit::{Askable, Design, Finding, Info, Refusal, Result, Rules, Study, refuse};
use spellwright_syntax::{Declared, Mistake, Parsed, Source, Span, declarations};

use crate::{charts, examples, pack, page::Page, question, unreached};

/// In bytes.
pub const LARGEST_FILE: usize = 1_000_000;

#[derive(Clone)]
pub struct Rulebook {
    pub(crate) key: String,
    title: String,
    blurb: String,
    credit: String,
    pub(crate) source: Arc<Source>,
    pub(crate) parsed: Arc<Parsed>,
    /// With its rules as written.
    pub(crate) book: Arc<Book>,
    pack: String,
    charts: Vec<(String, Study, Span)>,
}

/// What [`Rulebook::try_out`] found to be sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tried {
    pub casts: usize,
    pub examples: usize,
}

impl Rulebook {
    /// The file's name without its ending is the system's key. Every mistake is refused at once, as `FILE:LINE`.
    pub fn read(path: &str, text: &str) -> Result<Rulebook> {
        let key = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        Rulebook::read_as(&key, path, text)
    }

    /// The same under another key, as for a second version of one system.
    pub fn read_as(key: &str, path: &str, text: &str) -> Result<Rulebook> {
        if text.len() > LARGEST_FILE {
            refuse!("{path} is past the limit of 1 MB for a rulebook; keep pictures and long lists in other files");
        }
        let source = Arc::new(Source::new(path, text));
        let page = Page::read(&source);
        let mut parsed = declarations(&source, &page.code);
        if let Some(mistake) = page.missing_fence(&parsed.mistakes) {
            return Err(refusal(&source, vec![mistake]));
        }
        parsed.mistakes.extend(page.mistakes);
        let checked = check(&source, &parsed, &[]);
        let mut mistakes = checked.as_ref().err().cloned().unwrap_or_default();
        mistakes.extend(question::flag_clashes(&parsed).chain(pack::key_clashes(&parsed)));
        let goals = pack::goals(&source, &parsed, checked.as_ref().ok(), &mut mistakes);
        let mut charts = Vec::new();
        for (heading, line) in page.odds {
            let read = charts::read(source.at(line)).map_err(|cause| mistakes.push(Mistake::new(line, cause)));
            charts.extend(read.ok().flatten().map(|study| (heading, study, line)));
        }
        if mistakes.is_empty() {
            mistakes.extend(lacking(&parsed, page.code.iter().flatten().next().copied().unwrap_or_default()));
        }
        let book = checked.ok().filter(|_| mistakes.is_empty()).ok_or_else(|| refusal(&source, mistakes))?;
        charts.iter_mut().for_each(|(_, study, _)| study.query.system = key.into());
        Ok(Rulebook {
            key: key.into(),
            title: page.title.unwrap_or_else(|| key.into()),
            blurb: page.blurb.unwrap_or_default(),
            credit: format!("The rules are those of {}.", Path::new(path).file_name().unwrap_or_default().display()),
            pack: pack::text(key, &book, &goals),
            source,
            parsed: parsed.into(),
            book: book.into(),
            charts,
        })
    }

    /// Whether a text is meant as a rulebook, mistakes or not.
    pub fn is_in(text: &str) -> bool {
        !Page::read(&Source::new("", text)).code.is_empty()
    }

    /// These rules, with this rulebook as one of their systems.
    pub fn among(&self, rules: &Rules) -> Result<Rules> {
        rules.with_design(Arc::new(self.clone()))
    }

    /// Solves each cast with its default inputs, runs the examples, and answers the `odds` blocks.
    pub fn try_out(&self, budget: &Budget) -> Result<Tried> {
        let rules = self.among(&Rules::new(&[]))?;
        question::solve_each(self, &rules, budget)?;
        let mut mistakes = Vec::new();
        let mut tried = Tried { casts: self.book.casts.len(), examples: 0 };
        for declaration in &self.parsed.declarations {
            if let Declared::Example(example) = &declaration.declared {
                mistakes.extend(examples::run(self, example, declaration.span, &rules, budget)?);
                tried.examples += 1;
            }
        }
        for (_, study, line) in &self.charts {
            mistakes.extend(charts::answer(study, &rules, budget).err().map(|refusal| at(*line, &refusal)));
        }
        if mistakes.is_empty() { Ok(tried) } else { Err(refusal(&self.source, mistakes)) }
    }

    /// Its code, checked again with other values for some rules.
    pub(crate) fn under(&self, house: &[(String, Constant)]) -> Result<Book, String> {
        check(&self.source, &self.parsed, house).map_err(|mistakes| self.source.tell(&mistakes))
    }
}

fn refusal(source: &Source, mut mistakes: Vec<Mistake>) -> Refusal {
    mistakes.sort();
    Refusal::new(source.tell(&mistakes))
}

/// A refusal that is owed to a line of the rulebook.
pub(crate) fn at(line: Span, refusal: &Refusal) -> Mistake {
    Mistake::new(line, &refusal.message)
}

pub(crate) fn measures(book: &Book) -> Vec<About<&str>> {
    book.measures.iter().map(|measure| measure.about.borrowed()).collect()
}

fn lacking(parsed: &Parsed, first_line: Span) -> Option<Mistake> {
    let has = |test: fn(&Declared) -> bool| parsed.declarations.iter().any(|it| test(&it.declared));
    let (cause, hint) = if !has(|it| matches!(it, Declared::Cast(_))) {
        ("this rulebook has no cast", "add one, like `cast spell():`, with its steps indented beneath")
    } else if !has(|it| matches!(it, Declared::Measure(..))) {
        ("this rulebook has no measure, so its casts have nothing to report", "declare one, like `measure power`")
    } else {
        return None;
    };
    Some(Mistake::new(first_line, cause).hint(hint))
}

impl Design for Rulebook {
    fn info(&self) -> Info<&str> {
        Info { key: &self.key, title: &self.title, blurb: &self.blurb, credit: &self.credit }
    }

    fn pack_text(&self) -> &str {
        &self.pack
    }

    fn load_pack(&self, merged: toml::Value) -> Result<Arc<dyn Any + Send + Sync>, spellwright_kit::Mistake> {
        Ok(pack::load(self, &merged)?)
    }

    fn questions(&self) -> Vec<Arc<dyn Askable>> {
        question::all(self)
    }

    fn unreached(&self, rules: &Rules, budget: &Budget) -> Result<Option<Finding>> {
        unreached::finding(&self.source, &rules.pack_of(&self.key), budget).map(Some)
    }

    fn studies(&self) -> Vec<(String, Study)> {
        self.charts.iter().map(|(heading, study, _)| (heading.clone(), study.clone())).collect()
    }
}
