//! A machine at the table: its words, its sheets and its interruptions.

mod advice;
mod again;
mod live;
mod prompt;
mod stored;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use spellwright_engine::{Machine, Means, Measure, Rolled, Tally, Who};

pub use self::{
    advice::{Advice, Figure, Forecast, OptionAdvice},
    prompt::{CastView, OptionView, RollView},
    stored::{CastKind, Finished, OpenCast},
};
pub(crate) use self::{
    live::open,
    stored::{pass, step},
};
use crate::{Filled, Form, Goals, Id, Line, Moment, Result, Scene, Screened, Widget, words};

type State<C> = <<C as Cast>::Machine as Machine>::State;
type Choice<C> = <<C as Cast>::Machine as Machine>::Choice;
type Roll<C> = <<C as Cast>::Machine as Machine>::Roll;
type Reading<C> = <<C as Cast>::Machine as Machine>::Reading;
type Fact<C> = <<C as Cast>::Machine as Machine>::Fact;

fn measures<C: Cast>() -> &'static [spellwright_engine::About] {
    <C::Machine as Machine>::Measure::ALL
}

/// One cast's particulars: its spell, its targets, the GM's modifiers. It is saved between steps.
///
/// It holds no rule that decides an outcome, and copies nothing from another character's sheet.
pub trait Cast: Serialize + DeserializeOwned + 'static {
    /// Its name in saved campaigns.
    const KIND: &'static str;
    type Machine: Machine;

    fn title(&self) -> String;

    /// The others who are tied up in it. Their sheets show it, and they cannot begin a cast of their own.
    fn helpers(&self) -> Vec<Id> {
        Vec::new()
    }

    /// The others whom it points at, such as its targets. They cannot be taken out of the campaign while it is open.
    fn targets(&self) -> Vec<Id> {
        Vec::new()
    }

    /// Builds the machine from the rules and the sheets as they now stand. A player's scene has no
    /// sheets for the GM's characters, so this must manage without them.
    fn machine(&self, scene: &Scene, me: Id) -> Result<Self::Machine>;

    /// Brings the parts of a state that mirror a sheet up to date. It runs before every step.
    fn refresh(&self, _machine: &Self::Machine, state: State<Self>) -> State<Self> {
        state
    }

    /// Refuses the next roll if the caster can no longer make it.
    fn may_roll(&self, _scene: &mut Scene, _me: Id, _state: State<Self>) -> Result<()> {
        Ok(())
    }

    /// Words the roll or decision that is due.
    fn ask(&self, at: At<'_, Self>) -> Ask;

    fn label(&self, at: At<'_, Self>, choice: Choice<Self>) -> Label;

    /// How it is going so far.
    fn progress(&self, at: At<'_, Self>) -> Vec<Widget>;

    /// The dice, each modifier and the rule. `at` is the state before the roll.
    fn tell_roll(&self, at: At<'_, Self>, rolled: &Rolled, reading: Reading<Self>) -> Line;

    /// Whose roll is due. Players hear their own characters' rolls in anyone's cast.
    fn whose_roll(&self, at: At<'_, Self>) -> Id {
        at.me
    }

    /// Splits a roll whose dice would give away a hidden sheet. Players must get the same answer as the GM.
    fn screen(&self, _at: At<'_, Self>, _roll: Roll<Self>) -> Option<Screened> {
        None
    }

    /// What players hear of such a roll, in place of [`Cast::tell_roll`].
    fn tell_result(&self, _at: At<'_, Self>, _tally: Tally, _reading: Reading<Self>) -> Line {
        "The GM rolls behind the screen.".into()
    }

    /// Writes a step's fact on the sheets and in the log.
    fn apply(&mut self, scene: &mut Scene, me: Id, fact: Fact<Self>) -> Result<()>;

    /// Forms that may be sent now: interruptions, free answers, the GM's rulings.
    fn events(&self, _at: At<'_, Self>) -> Vec<Form> {
        Vec::new()
    }

    fn event(
        &mut self,
        _scene: &mut Scene,
        _me: Id,
        _state: State<Self>,
        _id: &str,
        _filled: &Filled,
    ) -> Result<Turn<Self>> {
        Ok(Turn::Stay)
    }

    /// Time passes while it is open.
    fn pass(&mut self, _scene: &mut Scene, _me: Id, _state: State<Self>, _moment: &Moment) -> Result<Turn<Self>> {
        Ok(Turn::Stay)
    }

    /// Adds to the machine what odds and advice must suppose, and play must not.
    fn suppose(&self, _machine: &mut Self::Machine) {}

    /// The goals that advice can aim for.
    fn goals(&self, scene: &Scene) -> Goals;

    /// What is still to come, in plain words.
    fn outlook(&self, _at: At<'_, Self>, means: &Means<Self::Machine>) -> String {
        words::outlook(measures::<Self>(), means.as_ref())
    }

    /// The one figure for a button.
    fn headline(&self, _at: At<'_, Self>, means: &Means<Self::Machine>) -> String {
        words::measure(measures::<Self>()[0], means.as_ref()[0])
    }
}

/// A cast's present moment.
pub struct At<'a, C: Cast> {
    pub scene: &'a Scene,
    pub me: Id,
    pub machine: &'a C::Machine,
    pub state: State<C>,
}

impl<C: Cast> Clone for At<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: Cast> Copy for At<'_, C> {}

/// What an event does to the machine.
pub enum Turn<C: Cast> {
    Stay,
    /// Moves to a state, with nothing gained.
    Go(State<C>),
    /// Applies a choice, which need not be among the options: this is how interruptions arrive.
    Choose(Choice<C>),
    /// Applies a result in place of the roll that is due.
    Read(Reading<C>),
}

#[derive(Clone, Debug)]
pub struct Ask {
    pub text: String,
    pub style: Style,
    /// Who makes a roll.
    pub roller: Who,
    /// Waits for an answer even with a single option, or when plain play stands in for the GM.
    pub waits: bool,
    /// "Roll on until something matters" passes this step by plain play.
    pub routine: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// One of a few options.
    Pick,
    /// How many of something; every label has an amount.
    Amount,
    /// Plain play's option is to roll again, so rolling answers it.
    GoOn,
}

impl Ask {
    pub fn new(text: impl Into<String>) -> Ask {
        Ask { text: text.into(), style: Style::Pick, roller: Who::Player, waits: false, routine: false }
    }

    #[must_use]
    pub fn style(self, style: Style) -> Ask {
        Ask { style, ..self }
    }

    #[must_use]
    pub fn gm_rolls(self) -> Ask {
        Ask { roller: Who::Gm, ..self }
    }

    #[must_use]
    pub fn waits(self, waits: bool) -> Ask {
        Ask { waits, ..self }
    }

    #[must_use]
    pub fn routine(self, routine: bool) -> Ask {
        Ask { routine, ..self }
    }
}

/// An option in words. Say what it comes to: "2 on Burn, leaving 1".
#[derive(Clone, Debug)]
pub struct Label {
    pub text: String,
    pub amount: Option<i32>,
}

impl Label {
    pub fn amount(amount: i32, text: impl Into<String>) -> Label {
        Label { text: text.into(), amount: Some(amount) }
    }
}

impl<T: Into<String>> From<T> for Label {
    fn from(text: T) -> Label {
        Label { text: text.into(), amount: None }
    }
}

/// How far a cast goes without being asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    /// To the next roll or real decision.
    #[default]
    Step,
    /// Through every roll, to the next real decision.
    Rolls,
    /// Until something matters.
    RollOn,
    /// To the end, by plain play.
    Auto,
}
