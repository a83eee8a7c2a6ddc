//! The options that `%set` has set.

use std::collections::BTreeMap;

use clap::FromArgMatches;
use program::diagnostic::did_you_mean;

use crate::cell::command::{Command, UsageError, options_definition};
use crate::cell::words;
use crate::options::Options;

#[derive(Clone, Default)]
pub struct Settings {
    /// Each value as it was written.
    written: BTreeMap<String, String>,
    options: Options,
    /// These outrank all that the notebook sets.
    insisted: Options,
}

impl Settings {
    pub fn insisting_on(insisted: Options) -> Settings {
        Settings { insisted, ..Settings::default() }
    }

    pub fn reset(&self) -> Settings {
        Settings::insisting_on(self.insisted.clone())
    }

    /// Carries out what a command does to the options, if anything.
    pub fn follow(&mut self, command: &Command) -> Result<(), UsageError> {
        match command {
            Command::Set { option: Some(option), value } => self.set(option, &value.join(" "))?,
            Command::Reset => *self = self.reset(),
            _ => {}
        }
        Ok(())
    }

    /// The options for a cell or a command that has these flags.
    pub fn with(&self, flags: &Options) -> Options {
        self.insisted.over(&flags.over(&self.options))
    }

    /// An empty value puts the default back.
    fn set(&mut self, option: &str, value: &str) -> Result<(), UsageError> {
        let (option, value) = option.split_once('=').unwrap_or((option, value));
        let option = option.trim_start_matches('-').to_lowercase();
        let definition = options_definition();
        let known: Vec<&str> =
            definition.get_arguments().map(|arg| arg.get_id().as_str()).collect();
        if !known.contains(&&*option) {
            let hint = match did_you_mean(&option, known) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`%help` lists the options".to_owned(),
            };
            return Err(UsageError::Unknown { name: format!("%set {option}"), hint });
        }
        let mut written = self.written.clone();
        match value.trim() {
            "" => written.remove(&option),
            value => written.insert(option.clone(), unquoted(&option, value)),
        };
        let flags = written.iter().map(|(option, value)| format!("--{option}={value}"));
        self.options = Options::from_arg_matches(&definition.try_get_matches_from(flags)?)?;
        self.written = written;
        Ok(())
    }

    pub fn listed(&self) -> String {
        let lines = self.written.iter().map(|(option, value)| format!("%set {option} {value}"));
        let listed = lines.collect::<Vec<_>>().join("\n");
        if listed.is_empty() { "Every option has its default.".to_owned() } else { listed }
    }
}

/// Quotes around the whole value go, but those of `args` hold one argument together.
fn unquoted(option: &str, value: &str) -> String {
    match words::split(value).as_deref() {
        Ok([word]) if option != "args" => word.clone(),
        _ => value.to_owned(),
    }
}
