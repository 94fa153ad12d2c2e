//! What a magic system supplies.

use std::{any::Any, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, de::DeserializeOwned};
use spellwright_engine::{Budget, Who};

use crate::{
    Action, CastKind, Character, Effect, Field, Filled, Finding, Id, Input, Item, List, Mistake, Moment, Offer,
    Ordinary, Question, Result, Rules, Saved, Scene, Trial, Widget,
};

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Info<Text = &'static str> {
    /// Its name in commands and house rules.
    pub key: Text,
    pub title: Text,
    /// One sentence for someone choosing a system.
    pub blurb: Text,
    /// Its author and licence. Shown wherever its rules are.
    pub credit: Text,
}

impl Info<&str> {
    pub fn owned(self) -> Info<String> {
        Info { key: self.key.into(), title: self.title.into(), blurb: self.blurb.into(), credit: self.credit.into() }
    }
}

/// A magic system. The implementing type holds no data.
pub trait System: Sync + 'static {
    const INFO: Info;
    /// The built-in pack, in the shape of a house-rules file. A comment above a key or table that
    /// begins `Author:`, `Ruling:` or `Ours:` says whose it is, for it and all beneath it.
    const PACK: &'static str;
    /// What `set` must not write, because only the rules can check it, with what changes it instead.
    /// Each is a key of the sheet, or a word for something that the sheet only implies.
    const SET_ELSEWHERE: &'static [(&'static str, &'static str)] = &[];

    /// Its types must deny unknown fields, and use neither `flatten` nor `untagged`.
    type Pack: DeserializeOwned + JsonSchema + Send + Sync;
    type Sheet: Serialize + DeserializeOwned;
    /// What the whole table shares; `()` if nothing.
    type Shared: Serialize + DeserializeOwned + Default;

    /// Finds what a pack's types cannot rule out, so that no accepted pack can panic or hang play.
    fn check_pack(_pack: &Self::Pack) -> Result<(), Mistake> {
        Ok(())
    }

    /// Bounds that hold under any house rules. Every saved, overruled or imported sheet passes here.
    fn check_sheet(sheet: &Self::Sheet) -> Result<()>;

    /// What creating a character asks; when editing, each field holds the present value.
    fn sheet_fields(pack: &Self::Pack, sheet: Option<&Self::Sheet>) -> Vec<Field>;

    /// Makes a sheet from those fields, or changes the one that there is.
    fn make_sheet(scene: &mut Scene, sheet: Option<Self::Sheet>, filled: &Filled) -> Result<Self::Sheet>;

    /// Adds the sample characters, with [`Scene::add`].
    fn samples(_scene: &mut Scene) -> Result<()> {
        Ok(())
    }

    /// A sheet. Items, effects and notes are added for every system.
    fn draw(scene: &Scene, me: Id, sheet: &Self::Sheet) -> Vec<Widget>;

    /// What the whole table shares.
    fn draw_shared(_scene: &Scene) -> Vec<Widget> {
        Vec::new()
    }

    /// An empty sheet to print and fill in by pencil.
    fn draw_blank(_pack: &Self::Pack) -> Vec<Widget> {
        Vec::new()
    }

    /// The rules in force on one page, as headings and paragraphs.
    fn reminder(_pack: &Self::Pack) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The keys of its pack that only the GM may read. Players' rules have them as built in, and never show them,
    /// so no other rule and no odds may depend on them.
    fn secrets(_pack: &Self::Pack) -> Vec<&'static str> {
        Vec::new()
    }

    /// What the GM's reminder has besides.
    fn secret_reminder(_pack: &Self::Pack) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Further rows for each cast on a printed odds card. Each is more answers for a cast's form,
    /// or an action that is done first.
    fn what_ifs(_pack: &Self::Pack) -> Vec<Offer> {
        Vec::new()
    }

    /// The part of its pack that groups keep in a spreadsheet, such as its spells.
    fn list(_pack: Arc<Self::Pack>) -> Option<List> {
        None
    }

    fn actions() -> Vec<Action>;

    /// Each kind of cast that its actions begin.
    fn casts() -> Vec<CastKind>;

    /// What `cast NAME SPELL` means.
    fn casting(_scene: &Scene, _me: Id, spell: Option<&str>) -> Offer {
        Offer::now("Cast", "cast", spell.map(|spell| crate::input([("spell", spell)])).unwrap_or_default())
    }

    /// House rules to offer among the table's settings. A field's name is the rule's full key.
    fn switches(_pack: &Self::Pack) -> Vec<Field> {
        Vec::new()
    }

    /// Time passes for one of its characters.
    fn pass(_scene: &mut Scene, _me: Id, _moment: &Moment) -> Result<()> {
        Ok(())
    }

    /// Time passes for a character of any system, while anyone plays this one.
    fn pass_anyone(_scene: &mut Scene, _id: Id, _moment: &Moment) -> Result<()> {
        Ok(())
    }

    /// One of its sheets has been written on by hand, with `edit`, `set` or `adjust`.
    fn edited(_scene: &mut Scene, _me: Id) -> Result<()> {
        Ok(())
    }

    /// Time passes for the whole table, if anyone plays this system.
    fn pass_shared(_scene: &mut Scene, _moment: &Moment) -> Result<()> {
        Ok(())
    }

    /// An effect of any system has ended on any character: at a moment, or by hand.
    fn effect_ended(_scene: &mut Scene, _on: Id, _effect: &Effect, _moment: Option<&Moment>) -> Result<()> {
        Ok(())
    }

    /// Why an item of this system's must not be used up by `use`, as "cause; fix".
    fn keeps(_rules: &Rules, _item: &Item) -> Option<String> {
        None
    }

    /// Reads an ordinary roll, if it is written in this system's dice.
    fn ordinary(_rules: &Rules, _dice: &str) -> Option<Result<Ordinary>> {
        None
    }

    fn questions() -> Vec<Question>;

    /// The inputs and goals with which the report's general findings try one of those questions.
    fn trial(_rules: &Rules, _question: &str) -> Trial {
        Trial::default()
    }

    /// The findings of its balance report that are its own.
    fn report(_rules: &Rules, _budget: &Budget) -> Result<Vec<Finding>> {
        Ok(Vec::new())
    }
}

/// A [`System`] with its types hidden, so that systems can sit in one list.
pub trait Game: Sync {
    fn info(&self) -> Info;
    fn pack_text(&self) -> &'static str;
    fn set_elsewhere(&self) -> &'static [(&'static str, &'static str)];
    fn load_pack(&self, merged: toml::Value) -> Result<Arc<dyn Any + Send + Sync>, Mistake>;
    fn schema(&self, generator: &mut SchemaGenerator) -> Schema;
    /// Checks a sheet from outside, and gives it back as this version would save it.
    fn check_sheet(&self, sheet: &Saved) -> Result<Saved>;
    fn check_shared(&self, shared: &Saved) -> Result<Saved>;
    fn sheet_fields(&self, rules: &Rules, character: Option<&Character>) -> Vec<Field>;
    fn make_sheet(&self, scene: &mut Scene, sheet: Option<&Saved>, filled: &Filled) -> Result<Saved>;
    fn samples(&self, scene: &mut Scene) -> Result<()>;
    fn draw(&self, scene: &Scene, me: Id) -> Result<Vec<Widget>>;
    fn draw_shared(&self, scene: &Scene) -> Vec<Widget>;
    fn draw_blank(&self, rules: &Rules) -> Vec<Widget>;
    fn reminder(&self, rules: &Rules) -> Vec<(String, String)>;
    fn secrets(&self, rules: &Rules) -> Vec<&'static str>;
    fn what_ifs(&self, rules: &Rules) -> Vec<Offer>;
    fn list(&self, rules: &Rules) -> Option<List>;
    fn actions(&self) -> Vec<Action>;
    fn casts(&self) -> Vec<CastKind>;
    /// The action and answers that `cast NAME SPELL` means.
    fn casting(&self, scene: &Scene, me: Id, spell: Option<&str>) -> (String, Input);
    fn switches(&self, rules: &Rules) -> Vec<Field>;
    fn pass(&self, scene: &mut Scene, me: Id, moment: &Moment) -> Result<()>;
    fn pass_anyone(&self, scene: &mut Scene, id: Id, moment: &Moment) -> Result<()>;
    fn edited(&self, scene: &mut Scene, me: Id) -> Result<()>;
    fn pass_shared(&self, scene: &mut Scene, moment: &Moment) -> Result<()>;
    fn effect_ended(&self, scene: &mut Scene, on: Id, effect: &Effect, moment: Option<&Moment>) -> Result<()>;
    fn keeps(&self, rules: &Rules, item: &Item) -> Option<String>;
    fn ordinary(&self, rules: &Rules, dice: &str) -> Option<Result<Ordinary>>;
    fn questions(&self) -> Vec<Question>;
    fn trial(&self, rules: &Rules, question: &str) -> Trial;
    fn report(&self, rules: &Rules, budget: &Budget) -> Result<Vec<Finding>>;
}

impl<S: System> Game for S {
    fn info(&self) -> Info {
        S::INFO
    }
    fn pack_text(&self) -> &'static str {
        S::PACK
    }
    fn set_elsewhere(&self) -> &'static [(&'static str, &'static str)] {
        S::SET_ELSEWHERE
    }
    fn load_pack(&self, merged: toml::Value) -> Result<Arc<dyn Any + Send + Sync>, Mistake> {
        let pack: S::Pack = serde_path_to_error::deserialize(merged)?;
        S::check_pack(&pack)?;
        Ok(Arc::new(pack))
    }
    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        S::Pack::json_schema(generator)
    }
    fn check_sheet(&self, sheet: &Saved) -> Result<Saved> {
        let sheet = sheet.open()?;
        S::check_sheet(&sheet).map(|()| Saved::of(&sheet))
    }
    fn check_shared(&self, shared: &Saved) -> Result<Saved> {
        Ok(Saved::of(&shared.open::<S::Shared>()?))
    }
    fn sheet_fields(&self, rules: &Rules, character: Option<&Character>) -> Vec<Field> {
        S::sheet_fields(&rules.pack::<S>(), character.and_then(|character| character.sheet.open().ok()).as_ref())
    }
    fn make_sheet(&self, scene: &mut Scene, sheet: Option<&Saved>, filled: &Filled) -> Result<Saved> {
        let sheet = S::make_sheet(scene, sheet.map(Saved::open).transpose()?, filled)?;
        S::check_sheet(&sheet).map(|()| Saved::of(&sheet))
    }
    fn samples(&self, scene: &mut Scene) -> Result<()> {
        S::samples(scene)
    }
    fn draw(&self, scene: &Scene, me: Id) -> Result<Vec<Widget>> {
        Ok(S::draw(scene, me, &scene.sheet::<S>(me)?))
    }
    fn draw_shared(&self, scene: &Scene) -> Vec<Widget> {
        S::draw_shared(scene)
    }
    fn draw_blank(&self, rules: &Rules) -> Vec<Widget> {
        S::draw_blank(&rules.pack::<S>())
    }
    fn reminder(&self, rules: &Rules) -> Vec<(String, String)> {
        let pack = rules.pack::<S>();
        let secret = if rules.reader() == Who::Gm { S::secret_reminder(&pack) } else { Vec::new() };
        [S::reminder(&pack), secret].concat()
    }
    fn secrets(&self, rules: &Rules) -> Vec<&'static str> {
        S::secrets(&rules.pack::<S>())
    }
    fn what_ifs(&self, rules: &Rules) -> Vec<Offer> {
        S::what_ifs(&rules.pack::<S>())
    }
    fn list(&self, rules: &Rules) -> Option<List> {
        S::list(rules.pack::<S>())
    }
    fn actions(&self) -> Vec<Action> {
        S::actions()
    }
    fn casts(&self) -> Vec<CastKind> {
        S::casts()
    }
    fn casting(&self, scene: &Scene, me: Id, spell: Option<&str>) -> (String, Input) {
        let offer = S::casting(scene, me, spell);
        (offer.action, offer.input)
    }
    fn switches(&self, rules: &Rules) -> Vec<Field> {
        S::switches(&rules.pack::<S>())
    }
    fn pass(&self, scene: &mut Scene, me: Id, moment: &Moment) -> Result<()> {
        S::pass(scene, me, moment)
    }
    fn pass_anyone(&self, scene: &mut Scene, id: Id, moment: &Moment) -> Result<()> {
        S::pass_anyone(scene, id, moment)
    }
    fn edited(&self, scene: &mut Scene, me: Id) -> Result<()> {
        S::edited(scene, me)
    }
    fn pass_shared(&self, scene: &mut Scene, moment: &Moment) -> Result<()> {
        S::pass_shared(scene, moment)
    }
    fn effect_ended(&self, scene: &mut Scene, on: Id, effect: &Effect, moment: Option<&Moment>) -> Result<()> {
        S::effect_ended(scene, on, effect, moment)
    }
    fn keeps(&self, rules: &Rules, item: &Item) -> Option<String> {
        S::keeps(rules, item)
    }
    fn ordinary(&self, rules: &Rules, dice: &str) -> Option<Result<Ordinary>> {
        S::ordinary(rules, dice)
    }
    fn questions(&self) -> Vec<Question> {
        S::questions()
    }
    fn trial(&self, rules: &Rules, question: &str) -> Trial {
        S::trial(rules, question)
    }
    fn report(&self, rules: &Rules, budget: &Budget) -> Result<Vec<Finding>> {
        S::report(rules, budget)
    }
}
