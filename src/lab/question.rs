//! `SYSTEM QUESTION [flags]`, with the flags taken from each question's form.

use anyhow::Result;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use spellwright_engine::Who;
use spellwright_kit::{Field, Input, Query, Question, Refusal, Rules, words};
use spellwright_lab::{Show, Study};

use super::show::Output;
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
    /// Find the best play for a weighted sum of measures, such as "cast - 2*burn"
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
}

#[derive(Args)]
pub(crate) struct Start {
    /// Start from the campaign's house rules, in place of the rules as written
    #[arg(long)]
    pub(super) campaign_rules: bool,
}

impl Start {
    /// The rules under `--rules`, but not yet `--set`.
    pub(super) fn rules(&self, context: &Context) -> Result<Rules> {
        if !self.campaign_rules {
            return context.rules_from_files();
        }
        Ok(Context { set: Vec::new(), ..context.clone() }.open()?.view(Who::Gm)?.scene.rules)
    }
}

impl<O> Asked<O> {
    /// Runs `work` on the rules and the study.
    pub(super) fn answer(&self, context: &Context, work: impl FnOnce(Rules, Study) -> Result<()>) -> Result<()> {
        let (rules, study) = self.study(context)?;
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
        Some(kind(used)? != kind(&Start { campaign_rules: true }.rules(context).ok()?)?)
    }

    fn study(&self, context: &Context) -> Result<(Rules, Study)> {
        let Play { maximize, chance, measure, show, means, simulate, seed, start } = &self.play;
        let query = Query {
            system: self.system.clone(),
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
        Ok((start.rules(context)?, Study { query, measure: measure.clone(), show }))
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
        choosing(command, "SYSTEM", "Systems").subcommands(systems)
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
    let rules = spellwright_systems::rules();
    let questions = rules.game(system.get_name()).map(|game| game.questions()).unwrap_or_default();
    system.subcommands(questions.iter().map(|question| {
        let form = (question.form)(&rules);
        let command = Command::new(question.name).args(form.fields.iter().map(flag));
        let command = Output::augment_args(Play::augment_args(O::augment_args(command)));
        command.about(form.title).long_about(None).after_help(guide(question, &form.help))
    }))
}

/// The form checks the value, since it may be a list or a range, and house rules may add choices.
fn flag(field: &Field) -> Arg {
    argument(field)
        .id(format!("{GIVEN}{}", field.name))
        .allow_hyphen_values(true)
        .help_heading("Inputs, each of which may be a list (a,b) or a range (4..16)")
}

fn guide(question: &Question, plain_play: &str) -> String {
    let names = |is_chance: bool| {
        let of_kind = question.measures.iter().filter(|about| about.is_chance == is_chance);
        words::all(&of_kind.map(|about| about.name).collect::<Vec<_>>())
    };
    let kinds = [("Measures that count", names(false)), ("Measures that are yes or no", names(true))];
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
