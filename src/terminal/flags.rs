//! A form as command-line flags.

use std::ffi::OsString;

use clap::{Arg, ArgAction, Command};
use spellwright_kit::{Field, Form, Input, Kind, Pick, Refusal};

/// More options than this are listed without their help.
const MOST_EXPLAINED: usize = 40;

/// The flags that no fixed command knows, kept for the form that the command turns out to send.
#[derive(Default)]
pub(crate) struct FormFlags {
    words: Vec<OsString>,
    pub(crate) help: bool,
}

pub(crate) fn flag(field: &str) -> String {
    format!("--{}", field.replace('_', "-"))
}

impl FormFlags {
    /// Splits a command line into what `cli` can parse and the rest, wherever each flag stands.
    pub(crate) fn set_aside(
        line: impl IntoIterator<Item = OsString>,
        cli: &Command,
        take_forms: &[&str],
    ) -> (Vec<OsString>, FormFlags) {
        let mut line = line.into_iter().peekable();
        let (mut known, mut aside) = (Vec::from_iter(line.next()), FormFlags::default());
        let mut command: Option<&Command> = None;
        while let Some(mut word) = line.next() {
            let text = word.to_string_lossy().into_owned();
            let long = text.strip_prefix("--").map(|rest| rest.split('=').next().unwrap_or(rest));
            let mut fixed = cli.get_arguments().chain(command.into_iter().flat_map(Command::get_arguments));
            match (long, fixed.find(|arg| long.is_some() && arg.get_long() == long)) {
                (Some(""), _) => known.extend([word].into_iter().chain(line.by_ref())),
                (_, Some(arg)) => {
                    known.push(word);
                    known.extend(line.next_if(|_| arg.get_action().takes_values() && !text.contains('=')));
                }
                _ if command.is_none() => {
                    known.push(word);
                    command = cli.find_subcommand(&text).filter(|found| take_forms.contains(&found.get_name()));
                    if command.is_none() {
                        known.extend(line.by_ref());
                    }
                }
                _ if text == "--help" || text == "-h" => aside.help = true,
                (Some(_), None) => {
                    let is_value = |next: &OsString| !next.to_string_lossy().starts_with("--") && next != "-h";
                    // Joined, a value may begin with a minus sign.
                    if let Some(value) = line.next_if(|next| !text.contains('=') && is_value(next)) {
                        word.extend(["=".into(), value]);
                    }
                    aside.words.push(word);
                }
                (None, None) => known.push(word),
            }
        }
        (known, aside)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The answers that these flags give. `typed` is the command up to them, such as `do Gothel rest`.
    pub(crate) fn read(&self, form: &Form, typed: &[&str]) -> Result<Input, clap::Error> {
        let about = [form.title.as_str(), &form.help].join("\n\n");
        let command = Command::new("spellwright")
            .no_binary_name(true)
            .override_usage(format!("spellwright {} [FLAGS]", typed.join(" ")))
            .about(about.trim().to_owned())
            .after_help(format!("`spellwright help {}` lists the other flags.", typed[0]))
            .args(form.fields.iter().map(argument));
        let words = if self.help { &["--help".into()] } else { self.words.as_slice() };
        let found = command.try_get_matches_from(words)?;
        let answer = |field: &Field| {
            let values: Vec<&str> = found.get_many::<String>(&field.name)?.map(String::as_str).collect();
            Some((field.name.clone(), values.join("\n")))
        };
        Ok(form.fields.iter().filter_map(answer).collect())
    }
}

/// Takes any text, since the form alone judges answers.
pub(crate) fn argument(field: &Field) -> Arg {
    let arg = Arg::new(&field.name).long(flag(&field.name)[2..].to_owned()).help(help(field));
    let arg = if field.name.contains('_') { arg.alias(&field.name) } else { arg };
    let arg = arg.help_heading(if field.rare { "Less often" } else { "Flags" });
    match field.kind {
        Kind::Flag => arg.value_name("yes|no").num_args(0..=1).default_missing_value("yes"),
        Kind::Number { .. } => arg.value_name("N"),
        Kind::Text { .. } | Kind::Note => arg.value_name("TEXT"),
        Kind::Choice { .. } => arg.value_name("ONE"),
        Kind::Several { .. } => arg.value_name("ANY").action(ArgAction::Append),
    }
}

fn help(field: &Field) -> String {
    let mut text = format!("{}. {}", field.label.trim_end_matches(['.', '?']), field.help).trim_end().to_owned();
    match &field.kind {
        Kind::Number { min: ..=-1_000_000_000, .. } => {}
        Kind::Number { min, max, unset: None } => text += &format!(" [{min} to {max}]"),
        Kind::Number { min, max, unset: Some(word) } => text += &format!(" [{min} to {max}, or {word}]"),
        _ => {}
    }
    match field.default.as_deref() {
        _ if field.required => text += " [required]",
        None | Some("" | "false") => {}
        Some("true") => text += " [default: yes]",
        Some(default) => text += &format!(" [default: {}]", default.replace('\n', ", ")),
    }
    let (Kind::Text { hints: picks } | Kind::Choice { options: picks } | Kind::Several { options: picks }) =
        &field.kind
    else {
        return text;
    };
    let explained = picks.len() <= MOST_EXPLAINED && picks.iter().any(|pick| !pick.help.is_empty());
    let shown = |pick: &Pick| match pick.help.as_str() {
        help if explained && !help.is_empty() => format!("{}: {help}", pick.value),
        _ => pick.value.clone(),
    };
    match picks.iter().map(shown).collect::<Vec<_>>() {
        picks if picks.is_empty() => text,
        picks if explained => format!("{text}\n- {}", picks.join("\n- ")),
        picks => format!("{text}\n{}", picks.join(", ")),
    }
}

/// Rewords a refusal so that it names the flags to fix, where it named a form's fields.
pub(crate) fn naming_flags(mut refusal: Refusal, fields: &[Field]) -> Refusal {
    refusal.message = refusal.calling(fields, |field| flag(&field.name));
    let is_flag = |name: &&str| *name == "rolled" || fields.iter().any(|field| field.name == *name);
    let at_fault = refusal.field.as_deref().filter(is_flag).map(flag);
    if let Some(flag) = at_fault.filter(|flag| !refusal.message.contains(flag)) {
        refusal.message = format!("{flag}: {}", refusal.message);
    }
    if refusal.waivable {
        refusal.message += "\nThe GM can allow it with --waive.";
    }
    refusal
}
