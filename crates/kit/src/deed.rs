//! The one way in which front ends change a table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use spellwright_engine::Who;

use crate::{
    Action, Common, Finished, Form, Game, Id, Input, Line, Pace, Result, Scene, System, action::Whose, cast, names,
    refuse, words,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Deed {
    /// Whose it is; none for the table's own actions.
    pub character: Option<Id>,
    #[serde(rename = "move")]
    pub what: Move,
    /// Real dice, one entry for each roll in order. Spellwright makes any further rolls.
    pub rolled: Vec<String>,
    pub pace: Pace,
    /// The GM lets it go ahead against the rules.
    pub waive: bool,
    /// The GM keeps it from the players.
    pub secret: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Move {
    /// Sends an action's form.
    Act {
        action: String,
        #[serde(default)]
        input: Input,
    },
    /// Makes the open cast's next roll.
    Roll,
    /// Answers the open cast's decision with an option's id, label or number.
    Choose { option: String },
    /// Sends one of the open cast's event forms.
    Event {
        event: String,
        #[serde(default)]
        input: Input,
    },
    /// Takes the open cast on as far as `rolled` and `pace` go.
    #[default]
    Continue,
}

impl Deed {
    pub fn new(character: Option<Id>, what: Move) -> Deed {
        Deed { character, what, ..Deed::default() }
    }

    pub fn act(character: Option<Id>, action: &str, input: Input) -> Deed {
        Deed::new(character, Move::Act { action: action.into(), input })
    }
}

/// What a deed did, beyond its changes to the table.
#[derive(Debug, Default)]
pub struct Done {
    /// A few words for it, as in "undo *Gothel: Rest*".
    pub title: String,
    pub lines: Vec<Line>,
    pub secret: bool,
    pub created: Vec<Id>,
    pub finished: Vec<Finished>,
    /// House rules to save, as keys and values.
    pub rules_set: Vec<(String, String)>,
}

impl Scene {
    /// Does a deed. After a refusal the scene is half changed, and must be dropped.
    pub fn perform(&mut self, deed: &Deed) -> Result<Done> {
        let roll_call = self.table.roll_call();
        self.start(deed)?;
        self.check_nobody_is_missed(&roll_call)?;
        if let Some(me) = deed.character.filter(|_| !matches!(deed.what, Move::Act { .. }) || self.began_cast(deed)) {
            cast::step(self, me, &deed.what, deed.pace)?;
        }
        if !self.real_dice.is_empty() {
            let left = words::count(self.real_dice.len() as i64, "roll", "rolls");
            match deed.character.filter(|me| self.table.casts.contains_key(me)) {
                Some(_) => refuse!(
                    "the cast stops to ask before {left} that you gave; answer first, or take plain play with --auto"
                ),
                None => {
                    refuse!("you gave {left} more than this needs; leave out `{}`", words::excerpt(&self.real_dice[0]))
                }
            }
        }
        Ok(std::mem::take(&mut self.done))
    }

    /// Everything up to a cast's first step, which is all that a preview may try.
    pub(crate) fn start(&mut self, deed: &Deed) -> Result<()> {
        if (deed.waive || deed.secret) && self.actor != Who::Gm {
            refuse!("only the GM can waive a rule or act in secret");
        }
        (self.waive, self.hushed) = (deed.waive, deed.secret);
        self.real_dice = deed.rolled.iter().cloned().collect();
        self.done =
            Done { secret: deed.secret || deed.character.is_some_and(|me| self.is_hidden(me)), ..Done::default() };
        match (&deed.what, deed.character) {
            (Move::Act { action, input }, me) => self.act(me, action, input),
            (_, None) => refuse!("say whose cast this is for"),
            (_, Some(_)) => Ok(()),
        }
    }

    pub(crate) fn began_cast(&self, deed: &Deed) -> bool {
        matches!(&deed.what, Move::Act { action, .. } if self.action(deed.character, action).is_ok_and(|action| action.casts))
    }

    fn act(&mut self, me: Option<Id>, id: &str, input: &Input) -> Result<()> {
        let action = self.action(me, id)?;
        let form = action.form(self, me)?;
        self.check_sender(&form)?;
        self.done.title = me.map_or_else(|| form.title.clone(), |me| format!("{}: {}", self.name(me), form.title));
        if let Some(me) = me.filter(|_| action.id != "return") {
            let name = self.name(me);
            self.forbid(self.character(me)?.retired, || {
                format!("{name} has retired; bring them back with `return` first")
            })?;
        }
        (action.does)(self, me, &form.read(input)?)?;
        me.filter(|_| action.casts).map_or(Ok(()), |me| self.remember_cast(me, &form, input))
    }

    pub(crate) fn check_sender(&self, form: &Form) -> Result<()> {
        if form.who == Who::Gm && self.actor != Who::Gm {
            refuse!("only the GM can do this: {}", form.title);
        }
        Ok(())
    }

    pub(crate) fn check_not_casting(&self, me: Id) -> Result<()> {
        match self.table.casts.get(&me) {
            Some(_) => refuse!("{} is in the middle of a cast; resume it, or undo it", self.name(me)),
            None => Ok(()),
        }
    }

    /// The systems that someone present plays, and the one that is common to all.
    pub(crate) fn games_in_play(&self) -> Vec<&'static dyn Game> {
        let played =
            |key: &str| key == Common::INFO.key || self.table.present().any(|(_, character)| character.system == key);
        self.rules.games().iter().copied().filter(|game| played(game.info().key)).collect()
    }

    /// A character's actions, their own system's first, or else the table's.
    pub(crate) fn actions(&self, me: Option<Id>) -> Result<Vec<Action>> {
        let (mut actions, whose) = match me {
            Some(me) => (self.game_of(me)?.actions(), Whose::Anyone),
            None => (self.rules.games().iter().map(|game| crate::common::create(*game)).collect(), Whose::Table),
        };
        actions.retain(|action| me.is_none() || action.whose == Whose::Own);
        actions
            .extend(self.games_in_play().iter().flat_map(|game| game.actions()).filter(|action| action.whose == whose));
        Ok(actions)
    }

    pub(crate) fn action(&self, me: Option<Id>, id: &str) -> Result<Action> {
        let mut actions = self.actions(me)?;
        let at = names::find("action", id, actions.iter().enumerate().map(|(at, action)| (action.id.as_str(), at)))?;
        Ok(actions.swap_remove(at))
    }
}
