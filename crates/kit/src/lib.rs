//! What a magic system is built from, and the one shape in which front ends see every system.
//!
//! A [`System`] supplies a pack of [`Rules`], a sheet drawn as [`Widget`]s, [`Action`]s asked as
//! [`Form`]s, [`Cast`]s that wrap its machines, and odds [`Question`]s. Front ends send a [`Deed`]
//! to a [`Scene`], or a [`Query`] to a [`Sweep`], and know no system by name. Nothing here reads a
//! file or a clock.
//!
//! ```
//! use spellwright_kit::{Rules, testing::Evening};
//!
//! let mut evening = Evening::new(Rules::new(&[]));
//! evening.play("new-common | name=Ansa");
//! evening.play("Ansa: roll | dice=2d10+3 | rolled=9,0");
//! assert!(evening.transcript().contains("9 + 10 + 3 = 22"));
//! ```

mod action;
mod cast;
mod character;
pub mod clock;
mod common;
mod deed;
mod dice;
mod duration;
mod form;
pub mod limits;
mod line;
mod list;
pub mod names;
mod odds;
mod refusal;
mod report;
mod roll_table;
mod rules;
mod scene;
mod screen;
mod secrecy;
mod system;
mod table;
pub mod testing;
pub mod typed;
mod view;
mod widget;
pub mod words;

pub use action::Action;
pub use cast::{
    Advice, Ask, At, Cast, CastKind, CastView, Figure, Finished, Forecast, Label, OpenCast, OptionAdvice, OptionView,
    Pace, RollView, Style, Turn,
};
pub use character::{Character, Effect, Id, Item, Saved};
pub use clock::{Moment, Until};
pub use common::{Common, CommonPack, Ordinary, Sum};
pub use deed::{Deed, Done, Move};
pub use dice::Dice;
pub use duration::{Duration, Unit};
pub use form::{Field, Filled, Form, Input, Kind, Pick, input};
pub use line::{Line, Tone};
pub use list::{Column, List};
pub use odds::{
    Askable, Asking, Card, Event, Goals, Measured, Merit, Query, Question, Review, Row, Scrutiny, Show, Study, Sweep,
    Trial, check_goals, narrow_goal, parse_goal,
};
pub use refusal::{Refusal, Result};
pub use report::{Chart, Finding, Series, Shape};
pub use roll_table::{BadRow, Coverage, Drawn, FromCells, RollTable, Rolls, TableRow, dice_named_in};
pub use rules::{Design, Layer, Mistake, Rule, RuleKey, Rules, Source, Within};
pub use scene::Scene;
pub use screen::Screened;
pub use system::{Game, Info, System};
pub use table::{Settings, Table};
pub use view::{Preview, SheetView};
pub use widget::{Clock, Entry, Offer, Widget};
