//! Carries out commands.

use inspect::wording::count;

use super::Session;
use crate::cell::command::Command;
use crate::error::CellError;
use crate::folders::SaveError;
use crate::help;
use crate::options::Options;
use crate::presenter::Presenter;
use crate::walk;

impl Session {
    pub(super) fn obey(&mut self, command: &Command, out: &mut Presenter) -> Result<(), CellError> {
        program::interrupt::poll();
        match command {
            Command::Stack(flags) => self.show_stack(flags, out)?,
            Command::Memory(flags) => self.show_memory(flags, out)?,
            Command::Heap(flags) => self.show_heap(flags, out)?,
            Command::Registers(flags) => self.show_registers(flags, out)?,
            Command::Disasm(command) => self.show_listing(command, out)?,
            Command::Layout(command) => self.show_layout(command, out)?,
            Command::Symbols(flags) => self.show_symbols(flags, out)?,
            Command::Sections(flags) => self.show_sections(flags, out)?,
            Command::Link(command) => self.show_link(command, out)?,
            Command::Walk(command) => {
                let options = self.settings.with(command.flags().unwrap_or(&Options::default()));
                walk::obey(command, &mut self.breakpoints, self.latest.as_mut(), &options, out)?;
            }
            Command::Set { option: None, .. } => out.note(self.settings.listed()),
            Command::Set { .. } => self.settings.follow(command)?,
            Command::Reset => self.reset(),
            Command::Save { name, replace } => self.save(name, *replace, out)?,
            Command::Help { topic: None } => out.note(help::overview()),
            Command::Help { topic: Some(name) } => {
                let unknown =
                    || CellError::NoSuch { kind: "command or option", name: name.clone() };
                out.note(help::topic(name).ok_or_else(unknown)?);
            }
        }
        Ok(())
    }

    pub(super) fn make_file(&mut self, name: &str, text: &str, out: &mut Presenter) {
        let mut text = text.to_owned();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        self.files.write(name, text.as_bytes());
        out.note(format!("Wrote {name} in memory: {}.", count(text.len() as u64, "byte")));
    }

    fn save(&self, name: &str, replace: bool, out: &mut Presenter) -> Result<(), CellError> {
        let missing = || CellError::NoSuch { kind: "file in memory called", name: name.to_owned() };
        let bytes = self.files.in_memory(name).ok_or_else(missing)?;
        let folders = self.folders.as_ref().ok_or(SaveError::Outside);
        let saved = folders.and_then(|folders| folders.save(name, &bytes, replace));
        saved.map_err(|error| CellError::Save(name.to_owned(), error))?;
        out.note(format!("Saved {name}: {}.", count(bytes.len() as u64, "byte")));
        Ok(())
    }
}
