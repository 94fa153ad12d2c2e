//! `SYSTEM QUESTION [flags]`, with the flags taken from each question's form.

use anyhow::Result;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use spellwright_engine::Who;
use spellwright_kit::{Askable, Design, Field, Goals, Input, Kind, Query, Refusal, Rules, words};
use spellwright_lab::{Show, Study};
use spellwright_rulebook::Rulebook;

use super::{Named, show::Output};
use crate::{context::Context, terminal::argument};

/// Sets a question's own flags apart from the other arguments.
const GIVEN: &str = "given:";

/// A question, the options that every lab command has, and one command's own.
pub(crate) struct Asked<O> {
    system: String,
    question: String,
    given: Input,
    play: Play,
    pub(super) output: Output,
    pub(super) own: O,
}

#[derive(Args)]
#[command(next_help_heading = "What to work out")]
struct Play {
    /// Find the best play for a weighted sum of measures, such as "cast - 2*burn", or for a named goal
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// Find the chance of an event, such as "cast and rounds <= 2"
    #[arg(long, value_name = "EVENT")]
    chance: Option<String>,
    /// The measure to look at
    #[arg(long, value_name = "NAME")]
    measure: Option<String>,
    /// How to read it: mean, exactly, at-least or at-most
    #[arg(long, value_name = "WAY")]
    show: Option<String>,
    /// Leave the distributions out, which is faster
    #[arg(long)]
    means: bool,
    /// Play this many casts, in place of solving exactly
    #[arg(long, value_name = "N")]
    simulate: Option<u64>,
    /// Repeat a simulation's dice [default: new dice each time]
    #[arg(long, value_name = "S", requires = "simulate")]
    seed: Option<u64>,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    _watch: Watch,
}

/// It is acted on before the line is parsed, and is declared for the sake of `--help`.
#[derive(Args)]
pub(crate) struct Watch {
    /// Answer again each time that the rulebook or a house-rules file is saved
    #[arg(long = "watch")]
    _watch: bool,
}

#[derive(Args)]
pub(crate) struct Start {
    /// Start from the campaign's house rules, in place of the rules as written
    #[arg(long)]
    pub(super) campaign_rules: bool,
}

impl Start {
    /// The rules under `--rules`, but not yet `--set`.
    pub(super) fn rules(&self, rulebook: Option<&Rulebook>, context: &Context) -> Result<Rules> {
        let written = match self.campaign_rules {
            true => {
                Context { rules: Vec::new(), set: Vec::new(), ..context.clone() }.open()?.view(Who::Gm)?.scene.rules
            }
            false => spellwright_systems::rules(),
        };
        let written = rulebook.map_or(Ok(written.clone()), |rulebook| rulebook.among(&written))?;
        Ok(written.with(context.rules_files()?)?)
    }
}

impl<O> Asked<O> {
    /// Runs `work` on the rules and the study.
    pub(super) fn answer(
        &self,
        rulebook: Option<&Rulebook>,
        context: &Context,
        work: impl FnOnce(Rules, Study) -> Result<()>,
    ) -> Result<()> {
        let (rules, study) = self.study(rulebook, context)?;
        work(rules.clone(), study).map_err(|error| match error.downcast_ref::<Refusal>() {
            Some(why) if self.campaign_offers_more(why, &rules, context) == Some(true) => {
                let hint = "The campaign's house rules have other choices; add --campaign-rules to use them";
                Refusal::new(format!("{why}\n{hint}")).into()
            }
            _ => error,
        })
    }

    /// Whether a refused input has other choices under the campaign's house rules than under those that were used.
    fn campaign_offers_more(&self, why: &Refusal, used: &Rules, context: &Context) -> Option<bool> {
        let name = why.field.as_deref()?;
        let kind = |rules: &Rules| {
            let form = rules.question(&self.system, &self.question).ok()?.form(rules);
            Some(form.field(name).ok()?.kind.clone())
        };
        Some(kind(used)? != kind(&Start { campaign_rules: true }.rules(None, context).ok()?)?)
    }

    fn study(&self, rulebook: Option<&Rulebook>, context: &Context) -> Result<(Rules, Study)> {
        let Play { maximize, chance, measure, show, means, simulate, seed, start, .. } = &self.play;
        let query = Query {
            system: rulebook.map_or(self.system.as_str(), |rulebook| rulebook.info().key).into(),
            question: self.question.clone(),
            given: self.given.clone(),
            set: context.settings()?,
            maximize: maximize.clone(),
            chance: chance.clone(),
            means: *means,
            simulate: *simulate,
            seed: seed.unwrap_or_else(|| jiff::Timestamp::now().subsec_microsecond().unsigned_abs().into()),
        };
        let show = show.as_deref().map(Show::named).transpose()?;
        Ok((start.rules(rulebook, context)?, Study { query, measure: measure.clone(), show }))
    }
}

impl<O: Args> Args for Asked<O> {
    fn augment_args(command: Command) -> Command {
        // Deferred, so that only the system that is asked about has its pack read.
        let systems = spellwright_systems::SYSTEMS.iter().map(|game| {
            let info = game.info();
            choosing(Command::new(info.key).alias(words::capital(info.key)), "QUESTION", "Questions")
                .about(info.title)
                .defer(questions::<O>)
        });
        choosing(command, "SYSTEM or FILE.md", "Systems").subcommands(systems)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn choosing(command: Command, one: &'static str, many: &'static str) -> Command {
    command
        .subcommand_required(true)
        .arg_required_else_help(true)
        .disable_help_subcommand(true)
        .subcommand_value_name(one)
        .subcommand_help_heading(many)
}

fn questions<O: Args>(system: Command) -> Command {
    let key = system.get_name().to_owned();
    with_questions::<O>(system, &key, &spellwright_systems::rules())
}

pub(super) fn rulebook_command<O: Args>(Named { path, rulebook, .. }: &Named) -> Command {
    let info = rulebook.info();
    let system = choosing(Command::new(path.clone()), "CAST", "Casts").about(info.title.to_owned());
    rulebook
        .among(&Rules::new(&[]))
        .into_iter()
        .fold(system, |system, rules| with_questions::<O>(system, info.key, &rules))
}

fn with_questions<O: Args>(system: Command, key: &str, rules: &Rules) -> Command {
    let questions = rules.design(key).map(|design| design.questions()).unwrap_or_default();
    let own = O::augment_args(Command::new(""));
    let taken: Vec<&str> = own.get_arguments().filter_map(Arg::get_long).collect();
    system.subcommands(questions.iter().map(|question| {
        let form = question.form(rules);
        let command =
            Command::new(question.name().to_owned()).args(form.fields.iter().map(|field| flag(field, &taken)));
        let command = Output::augment_args(Play::augment_args(O::augment_args(command)));
        let command = command.args(form.field("minimize").is_err().then(minimize));
        command.about(form.title).long_about(None).after_help(guide(
            &**question,
            &form.help,
            &rules.goals(key, &**question),
        ))
    }))
}

/// There is no such flag, and the nearest by its spelling would do the opposite.
fn minimize() -> Arg {
    let refuse = |goal: &str| -> Result<String, String> {
        let goal = if goal.contains([' ', '+', '-', '*']) { format!("\"-({goal})\"") } else { format!("-{goal}") };
        Err(format!("to make it small, write --maximize={goal}"))
    };
    Arg::new("minimize").long("minimize").value_name("GOAL").hide(true).value_parser(refuse)
}

/// The form checks the value, since it may be a list or a range, and house rules may add choices.
/// An input with the name of one of this command's own flags has `input-` put before it.
fn flag(field: &Field, taken: &[&str]) -> Arg {
    let long = field.name.replace('_', "-");
    let flag = argument(field)
        .id(format!("{GIVEN}{}", field.name))
        .allow_hyphen_values(field.kind != Kind::Flag)
        .help_heading("Inputs, each of which may be a list (a,b) or a range (4..16)");
    if taken.contains(&long.as_str()) { flag.long(format!("input-{long}")) } else { flag }
}

fn guide(question: &dyn Askable, plain_play: &str, goals: &Goals) -> String {
    let names = |is_chance: bool| {
        let of_kind = question.measures().into_iter().filter(|about| about.is_chance == is_chance);
        words::all(&of_kind.map(|about| about.name).collect::<Vec<_>>())
    };
    let goals: Vec<String> = goals.keys().map(|name| format!("“{}”", words::excerpt(name))).collect();
    let kinds = [
        ("Measures that count", names(false)),
        ("Measures that are yes or no", names(true)),
        ("Goals", words::all(&goals)),
    ];
    let lines =
        kinds.into_iter().filter(|(_, names)| !names.is_empty()).map(|(kind, names)| format!("\n{kind}: {names}."));
    format!("{plain_play}\n{}", lines.collect::<String>())
}

impl<O: FromArgMatches> FromArgMatches for Asked<O> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let missing = || clap::Error::new(clap::error::ErrorKind::MissingSubcommand);
        let (system, matches) = matches.subcommand().ok_or_else(missing)?;
        let (question, matches) = matches.subcommand().ok_or_else(missing)?;
        let given = |id: &clap::Id| {
            Some((id.as_str().strip_prefix(GIVEN)?.to_owned(), matches.get_one::<String>(id.as_str())?.clone()))
        };
        Ok(Asked {
            system: system.into(),
            question: question.into(),
            given: matches.ids().filter_map(given).collect(),
            play: Play::from_arg_matches(matches)?,
            output: Output::from_arg_matches(matches)?,
            own: O::from_arg_matches(matches)?,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|asked| *self = asked)
    }
}
