//! Reading a file of any kind that we know, and planning its import.

use std::{io::Read, sync::Arc};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use spellwright_engine::Who;
use spellwright_kit::{Refusal, Rules, Scene, limits, refuse, typed, words};

use super::{
    character::{self, Traveller},
    house::House,
    json::{self, Kind},
    plan::Plan,
    restore::{self, Checked},
    sheets::Sheets,
    tables::{self, Found},
};
use crate::{Actor, Campaign, Fault, Result};

const LARGEST_EXPORT: usize = 1_000_000_000;
/// An export says what it is within this many bytes.
const LABEL: usize = 200;

/// A file that has been read, but not yet set against a campaign.
pub struct Import {
    file: String,
    content: Content,
    /// The encoding that it was taken to be in, if it is not Unicode.
    guessed: Option<&'static Encoding>,
}

enum Content {
    Campaign(Arc<Checked>),
    Character(Arc<Traveller>),
    Tables(Vec<Found>),
    Sheets(Sheets),
}

/// What a file cannot say for itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// The list that a spreadsheet is, or the system's table that a roll table replaces.
    pub into: Option<String>,
    /// The one roll table or worksheet to take.
    pub only: Option<String>,
    /// Another name for a character or a roll table.
    pub name: Option<String>,
}

impl Import {
    /// The kind of file is told from what it holds. `file` is only what to call it.
    pub fn read(file: &str, from: impl Read) -> Result<Import> {
        Import::read_in(file, from, None)
    }

    /// The same, given the name of a text file's encoding.
    pub fn read_in(file: &str, from: impl Read, encoding: Option<&str>) -> Result<Import> {
        let (file, mut guessed) = (words::excerpt(file), None);
        let given = encoding.map(encoding_called).transpose()?;
        let not_unicode = |bytes: &[u8]| given.unwrap_or_else(|| guessed.insert(guess(bytes)));
        match bytes(from).and_then(|bytes| content(&bytes, not_unicode)) {
            Ok(content) => Ok(Import { file, content, guessed }),
            Err(fault) => Err(naming(&file, fault)),
        }
    }

    /// The most bytes that a file which starts so may have. Only a campaign's export may be large.
    pub fn limit(start: &[u8]) -> usize {
        let label = UTF_8.decode(&start[..start.len().min(LABEL)]).0.replace(char::is_whitespace, "");
        if label.contains(r#""spellwright":"campaign""#) { LARGEST_EXPORT } else { limits::IMPORTED_FILE }
    }

    /// What [`Choices::into`] can be.
    pub fn places(&self, rules: &Rules) -> Vec<String> {
        match &self.content {
            Content::Tables(_) => tables::replaceable(rules),
            Content::Sheets(sheets) => sheets.places(rules),
            _ => Vec::new(),
        }
    }

    /// What [`Choices::only`] can be.
    pub fn parts(&self) -> Vec<String> {
        match &self.content {
            Content::Tables(found) => found.iter().map(|table| table.name.clone()).collect(),
            Content::Sheets(sheets) => sheets.parts(&self.file),
            _ => Vec::new(),
        }
    }

    /// Whether it takes [`Choices::name`].
    pub fn can_be_renamed(&self) -> bool {
        match &self.content {
            Content::Campaign(_) => false,
            Content::Character(_) | Content::Tables(_) => true,
            Content::Sheets(sheets) => sheets.has_tables(),
        }
    }
}

fn naming(file: &str, fault: Fault) -> Fault {
    match fault {
        Fault::Refused(why) => Refusal { message: format!("cannot import {file}: {why}"), ..why }.into(),
        other => other,
    }
}

/// Reads no further than one byte past the limit.
fn bytes(mut from: impl Read) -> Result<Vec<u8>> {
    let (mut bytes, unread) = (Vec::new(), |error: std::io::Error| Refusal::new(error.to_string()));
    from.by_ref().take(LABEL as u64).read_to_end(&mut bytes).map_err(unread)?;
    let limit = Import::limit(&bytes);
    from.take((limit + 1 - bytes.len()) as u64).read_to_end(&mut bytes).map_err(unread)?;
    if bytes.len() > limit {
        let fix = if limit == LARGEST_EXPORT { "copy the campaign file instead" } else { "split it up" };
        refuse!("it is past the limit of {} MB; {fix}", limit / 1_000_000);
    }
    Ok(bytes)
}

fn encoding_called(name: &str) -> Result<&'static Encoding> {
    let Some(encoding) = Encoding::for_label_no_replacement(name.as_bytes()) else {
        refuse!("there is no encoding `{}`; give one like windows-1250 or macintosh", words::excerpt(name))
    };
    Ok(encoding)
}

/// A list has too few accents to tell the Latin code pages apart. Its headings are English, so the
/// detector is told to expect Western Europe's, which it is told by way of a domain.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

fn content(bytes: &[u8], not_unicode: impl FnOnce(&[u8]) -> &'static Encoding) -> Result<Content> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => return Ok(Content::Sheets(Sheets::from_workbook(bytes)?)),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => refuse!("it is an old or locked Office file; save it as xlsx or CSV"),
        _ if bytes.starts_with(b"SQLite format") => {
            refuse!("it is a database, not an export; open a campaign file with --campaign, and `export` it")
        }
        [b'%', b'P', b'D', b'F', ..] => {
            refuse!("it is a PDF; copy the table out of it, and paste or save that as text")
        }
        _ if is_leveldb(bytes) => refuse!(
            "it is one piece of a pack from Foundry 11 or later; use Export Data on a table in Foundry, \
             or `fvtt package unpack` on the pack"
        ),
        _ => {}
    }
    // JSON is Unicode, and guessing at a long export would take longer than importing it.
    let (text, _, mangled) = UTF_8.decode(bytes);
    let text = typed::unfenced(&text);
    // A comment above JSON is then refused as such.
    let body =
        text.lines().skip_while(|line| line.trim().is_empty() || line.starts_with('#') || line.starts_with("//"));
    let start: String = body.flat_map(str::chars).filter(|c| !c.is_whitespace()).take(2).collect();
    if start.starts_with('{') || start == "[{" {
        let kind = if json::is_one_a_line(text) { None } else { json::kind(text)? };
        if mangled {
            refuse!("it is not UTF-8 text, which JSON must be; save it as UTF-8");
        }
        return Ok(match kind {
            Some(Kind::Campaign) => Content::Campaign(restore::read(text)?.into()),
            Some(Kind::Character) => Content::Character(character::read(text)?.into()),
            None => Content::Tables(tables::from_documents(&json::parse_each(text)?)?),
        });
    }
    let decoded = mangled.then(|| not_unicode(bytes).decode(bytes).0);
    match decoded.as_deref().map_or(text, typed::unfenced) {
        text if text.trim().is_empty() => refuse!("it is empty"),
        text if text.contains('\0') => refuse!(
            "it holds NUL bytes, so it is damaged or not a kind of file that Spellwright reads; \
             give an export, a spreadsheet or a roll table"
        ),
        text if is_house_rules(text) => refuse!("it holds house rules, in TOML; load them with `rules save`"),
        text => Ok(Content::Sheets(Sheets::from_text(text)?)),
    }
}

/// A sorted table ends with LevelDB's mark, and a log holds Foundry's keys among bytes that are not text.
fn is_leveldb(bytes: &[u8]) -> bool {
    bytes.ends_with(&0xdb47_7524_8b80_fb57_u64.to_le_bytes())
        || (bytes.contains(&0) && memchr::memmem::find(bytes, b"!tables!").is_some())
}

/// Its first line that is no comment opens or sets a system's rules.
fn is_house_rules(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let key = first.trim_start_matches('[').split(['.', ']']).next().unwrap_or_default();
    (first.starts_with('[') || first.contains('=')) && spellwright_systems::rules().game(key).is_ok()
}

impl Campaign {
    /// Works out what an import would do, and changes nothing.
    pub fn plan(&self, actor: &Actor, import: &Import, choices: &Choices) -> Result<Plan> {
        actor.must_be_gm("import")?;
        let mut plan = self.plan_content(import, choices).map_err(|fault| naming(&import.file, fault))?;
        plan.notes.extend(import.guessed.map(|encoding| {
            let name = encoding.name();
            format!("It is not Unicode, and was read as {name}. If any letters look wrong, save it as CSV UTF-8.")
        }));
        Ok(plan)
    }

    fn plan_content(&self, import: &Import, choices: &Choices) -> Result<Plan> {
        let is_export = matches!(import.content, Content::Campaign(_) | Content::Character(_));
        if is_export && (choices.into.is_some() || choices.only.is_some()) {
            refuse!("an export comes in whole; leave out `into` and `only`");
        }
        if matches!(import.content, Content::Campaign(_)) && choices.name.is_some() {
            refuse!("only a character or a roll table can come in under another name");
        }
        let (state, file) = (self.state()?, &import.file);
        let house = || House::open(&self.editions.built_in, self.editions.load(&self.db, state.edition)?);
        match &import.content {
            Content::Campaign(checked) => restore::plan(&*self.reading()?, file, checked.clone()),
            Content::Tables(found) => house()?.plan_with(|house| tables::add(house, file, found, choices)),
            Content::Sheets(sheets) => house()?.plan_with(|house| sheets.add(house, file, choices)),
            Content::Character(traveller) => {
                let house = house()?;
                let scene: Scene = state.scene(&self.db, &self.editions, Who::Gm, [0; 32])?;
                let name = choices.name.as_deref().map_or(traveller.name(), str::trim);
                character::plan(scene, house, &self.editions, file, traveller.clone(), name)
            }
        }
    }
}
