//! The flags that every command shares: which campaign, and which house rules.

use std::{
    env,
    ffi::OsString,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result};
use clap::Args;
use etcetera::{BaseStrategy, choose_base_strategy};
use spellwright_campaign::Campaign;
use spellwright_kit::{Input, Layer, Refusal, Rules, limits, refuse};

const VARIABLE: &str = "SPELLWRIGHT_CAMPAIGN";

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Campaign and house rules")]
pub(crate) struct Context {
    /// The campaign file [default: in your data folder]
    #[arg(long, global = true, env = VARIABLE, value_name = "FILE")]
    pub(crate) campaign: Option<PathBuf>,
    /// A house-rules file; may be repeated
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) rules: Vec<PathBuf>,
    /// One house rule, such as sorcery.max_boosts=4; may be repeated
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<String>,
    /// Make the dice repeatable
    #[arg(long, global = true, value_name = "NUMBER")]
    pub(crate) seed: Option<u64>,
}

impl Context {
    /// Where a repeated flag stands on both sides of a command's name, clap keeps only the later side.
    pub(crate) fn check_none_dropped(&self, line: impl Iterator<Item = OsString>) -> Result<()> {
        let words: Vec<OsString> = line.take_while(|word| word != "--").collect();
        for (flag, kept) in [("--rules", self.rules.len()), ("--set", self.set.len())] {
            if words.iter().filter(|word| word.to_string_lossy().split('=').next() == Some(flag)).count() > kept {
                refuse!("{flag} is given both before and after the command's name; put every {flag} at the end");
            }
        }
        Ok(())
    }

    pub(crate) fn path(&self) -> Result<PathBuf> {
        let default = || Some(choose_base_strategy().ok()?.data_dir().join("spellwright").join("campaign.spellwright"));
        self.campaign.clone().or_else(default).context("you have no data folder; name a file with --campaign")
    }

    /// A command for the user to type next, aimed at the same campaign.
    pub(crate) fn command_line(&self, words: &[&str]) -> String {
        let named = self.campaign.as_ref().filter(|path| env::var_os(VARIABLE).is_none_or(|set| set != **path));
        let file = named.map(|path| path.to_string_lossy());
        let flag = file.iter().flat_map(|file| ["--campaign", file]);
        let quoted = words.iter().copied().chain(flag).map(|word| shlex::try_quote(word).unwrap_or(word.into()));
        format!("spellwright {}", quoted.collect::<Vec<_>>().join(" "))
    }

    /// The campaign, which must exist, under `--rules` and `--set`.
    pub(crate) fn open(&self) -> Result<Campaign> {
        self.campaign_by(Campaign::open)
    }

    /// The same, but an empty one is started if there is none.
    pub(crate) fn open_or_create(&self) -> Result<Campaign> {
        self.campaign_by(Campaign::create)
    }

    fn campaign_by(&self, open: fn(&Path, Rules) -> spellwright_campaign::Result<Campaign>) -> Result<Campaign> {
        let layers = self.layers()?;
        let mut campaign = open(&self.path()?, spellwright_systems::rules())?;
        campaign.play_under(layers);
        if let Some(seed) = self.seed {
            campaign.seed(seed);
        }
        Ok(campaign)
    }

    /// `--rules` and then `--set`.
    pub(crate) fn layers(&self) -> Result<Vec<Layer>> {
        let settings = self.settings()?.into_iter().map(|(key, value)| Ok(Layer::setting(&key, &value)?));
        self.rules.iter().map(|path| rules_file(path)).chain(settings).collect()
    }

    /// `--rules` alone, for odds, whose `--set` takes lists and ranges.
    pub(crate) fn rules_files(&self) -> Result<Vec<Layer>> {
        self.rules.iter().map(|path| rules_file(path)).collect()
    }

    pub(crate) fn settings(&self) -> Result<Input> {
        let split = |setting: &String| match setting.split_once('=') {
            Some((key, value)) => Ok((key.trim().to_owned(), value.to_owned())),
            None => refuse!("`--set {setting}` has no value; write it like --set sorcery.max_boosts=4"),
        };
        self.set.iter().map(split).collect()
    }
}

pub(crate) fn rules_file(path: &Path) -> Result<Layer> {
    Ok(Layer::file(&path.display().to_string(), &text_file(path, limits::RULES_FILE)?)?)
}

pub(crate) fn text_file(path: &Path, limit: usize) -> Result<String> {
    let bytes = read_file(path, limit)?;
    if bytes.len() > limit {
        refuse!("{} is past the limit of {} MB; keep only the rules in it", path.display(), limit / 1_000_000);
    }
    // A byte-order mark picks UTF-16, as Windows tools write it.
    let (text, _, mangled) = encoding_rs::UTF_8.decode(&bytes);
    if mangled {
        refuse!("{} is not UTF-8 text; save it as UTF-8", path.display());
    }
    Ok(text.into())
}

/// Reads no further than one byte past `limit`, so that a huge file is refused at once.
pub(crate) fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes));
    read.map_err(|error| Refusal::new(format!("cannot read {}: {error}", path.display())))?;
    Ok(bytes)
}
