//! The commands for play. The terminal acts as the GM.

mod actions;
mod cast;
mod how;
mod log;
mod prompt;
mod rules;
mod send;
mod sheet;
mod sitting;

use anyhow::Result;
use clap::Subcommand;
use spellwright_kit::{Input, input};

use self::{
    how::{How, Manner, Rolling},
    sitting::Sitting,
};
use crate::{context::Context, terminal::FormFlags};

/// The commands whose further flags come from a form.
pub(crate) const TAKE_FORMS: &[&str] = &["new", "edit", "cast", "resume", "do", "table"];

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Fill an empty campaign with a sample caster for each system
    Demo {
        /// Remove the sample casters instead
        #[arg(long)]
        remove: bool,
        #[command(flatten)]
        manner: Manner,
    },
    /// Make a character, guided or by flags
    #[command(after_help = "`spellwright new SYSTEM --help` lists that system's flags.")]
    New {
        /// Their system, or `common` for someone with no magic
        system: Option<String>,
        /// What they are called
        #[arg(value_name = "NAME")]
        called: Option<String>,
        #[command(flatten)]
        manner: Manner,
    },
    /// List the characters, and how each is doing
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a character's sheet
    Sheet {
        name: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Cast a spell, seeing its odds first
    #[command(after_help = "`spellwright cast NAME --help` lists the flags of that character's casts.")]
    Cast {
        name: String,
        spell: Option<String>,
        #[command(flatten)]
        how: How,
    },
    /// Go on with a cast that was left open
    #[command(after_help = "`spellwright resume NAME --event ID --help` lists that event's flags.")]
    Resume(cast::Resume),
    /// Do any of a character's actions, or list them
    #[command(after_help = "`spellwright do NAME ACTION --help` lists that action's flags.")]
    Do {
        name: String,
        action: Option<String>,
        #[command(flatten)]
        how: How,
    },
    /// Do any of the table's own actions, or list them
    #[command(after_help = "`spellwright table ACTION --help` lists that action's flags.")]
    // The table's settings have an `--odds` of their own.
    #[command(mut_arg("odds", |odds| odds.long("preview")))]
    Table {
        action: Option<String>,
        #[command(flatten)]
        rolling: Rolling,
    },
    /// Take a rest
    Rest {
        name: String,
        /// A short rest
        #[arg(long, conflicts_with = "long")]
        short: bool,
        /// A long rest [default]
        #[arg(long)]
        long: bool,
        #[command(flatten)]
        rolling: Rolling,
    },
    /// Roll ordinary dice: 2d10+3, 2y1g3p or 6u
    Roll {
        #[arg(required = true, allow_negative_numbers = true)]
        dice: Vec<String>,
        /// Who rolls
        #[arg(long = "as", value_name = "NAME")]
        name: Option<String>,
        /// What the roll is for
        #[arg(long = "for", value_name = "TEXT")]
        purpose: Option<String>,
        #[command(flatten)]
        rolling: Rolling,
    },
    /// Let time pass for everyone, so that durations end
    Clock {
        /// Such as round, minute, hour, scene, long-rest, day or night; leave it out to list them
        span: Option<String>,
        /// How many
        times: Option<String>,
        #[command(flatten)]
        rolling: Rolling,
    },
    /// Overrule any number on a sheet
    Set {
        name: String,
        /// Leave it out to list what can be set
        #[arg(requires = "value")]
        what: Option<String>,
        #[arg(allow_negative_numbers = true)]
        value: Option<String>,
        #[command(flatten)]
        manner: Manner,
    },
    /// Change a character's sheet, guided or by flags
    #[command(after_help = "`spellwright edit NAME --help` lists that sheet's flags.")]
    Edit {
        name: String,
        #[command(flatten)]
        manner: Manner,
    },
    /// Give a character a new name
    Rename {
        name: String,
        new_name: String,
        #[command(flatten)]
        manner: Manner,
    },
    /// Take a character out of play, keeping their sheet
    Retire {
        name: String,
        #[command(flatten)]
        manner: Manner,
    },
    /// Show what has happened
    Log(log::Options),
    /// Take back the last cast or other action, or the last step of an open cast
    Undo {
        /// Take back this character's last, not the table's
        name: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Explain the rules in force, and check or save house rules
    #[command(subcommand)]
    Rules(rules::Command),
}

impl Command {
    /// Whether enough is named for `--help` to show a form's flags.
    pub(crate) fn names_a_form(&self) -> bool {
        match self {
            Command::New { system: form, .. }
            | Command::Do { action: form, .. }
            | Command::Table { action: form, .. }
            | Command::Resume(cast::Resume { event: form, .. }) => form.is_some(),
            _ => true,
        }
    }

    /// Whether it makes sense before there is a campaign.
    fn needs_no_campaign(&self) -> bool {
        use Command::{Demo, New, Roll, Rules, Table};
        matches!(self, Demo { remove: false, .. } | New { .. } | Table { .. } | Roll { name: None, .. } | Rules(_))
    }
}

pub(crate) fn run(command: Command, flags: &FormFlags, context: &Context) -> Result<()> {
    let mut sitting = Sitting::new(context, command.needs_no_campaign())?;
    dispatch(command, flags, &mut sitting).map_err(|error| sitting.truth_about(error))
}

fn dispatch(command: Command, flags: &FormFlags, sitting: &mut Sitting<'_>) -> Result<()> {
    match command {
        Command::Demo { remove: false, manner } => actions::demo(sitting, &manner.into()),
        Command::Demo { manner, .. } => actions::short(sitting, None, "remove-samples", Input::new(), &manner.into()),
        Command::New { system, called, manner } => actions::create(sitting, system, called, flags, &manner.into()),
        Command::List { json } => sheet::list(sitting, json),
        Command::Sheet { name, json } => sheet::show(sitting, &name, json),
        Command::Cast { name, spell, how } => cast::begin(sitting, &name, spell.as_deref(), flags, &how),
        Command::Resume(resume) => cast::resume(sitting, &resume, flags),
        Command::Do { name, action, how } => actions::any(sitting, Some(&name), action.as_deref(), flags, &how),
        Command::Table { action, rolling } => actions::any(sitting, None, action.as_deref(), flags, &rolling.into()),
        Command::Rest { name, short, rolling, .. } => {
            let length = input([("length", if short { "short" } else { "long" })]);
            actions::short(sitting, Some(&name), "rest", length, &rolling.into())
        }
        Command::Roll { dice, name, purpose, rolling } => {
            let answers = input([("dice", dice.join(" ")), ("for", purpose.unwrap_or_default())]);
            actions::short(sitting, name.as_deref(), "roll", answers, &rolling.into())
        }
        Command::Clock { span: None, rolling, .. } => actions::options(sitting, None, "clock", rolling.manner.json),
        Command::Clock { span: Some(span), times, rolling } => {
            let answers = match times {
                // `clock 10 minutes`
                Some(unit) if span.parse::<i64>().is_ok() => input([("span", unit), ("times", span)]),
                times => input([("span", span), ("times", times.unwrap_or_default())]),
            };
            actions::short(sitting, None, "clock", answers, &rolling.into())
        }
        Command::Set { name, what: Some(what), value: Some(to), manner } => {
            actions::short(sitting, Some(&name), "set", input([("what", what), ("to", to)]), &manner.into())
        }
        Command::Set { name, manner, .. } => actions::options(sitting, Some(&name), "set", manner.json),
        Command::Edit { name, manner } => actions::any(sitting, Some(&name), Some("edit"), flags, &manner.into()),
        Command::Rename { name, new_name, manner } => {
            actions::short(sitting, Some(&name), "rename", input([("name", new_name)]), &manner.into())
        }
        Command::Retire { name, manner } => {
            actions::short(sitting, Some(&name), "retire", Input::new(), &manner.into())
        }
        Command::Log(options) => log::show(sitting, &options),
        Command::Undo { name, json } => log::undo(sitting, name.as_deref(), json),
        Command::Rules(command) => rules::run(sitting, command),
    }
}
