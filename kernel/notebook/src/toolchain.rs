//! Builds source files together, for the command line.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use program::link;
use program::{Built, Diagnostic, Files, Image, Object, Source, Target};

use crate::cell;
use crate::definitions::take;
use crate::folders::Folders;
use crate::options::Options;
use crate::session::CellLanguage;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Inputs {
    /// .c, .s, .S, .asm and .cs107 files
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    pub include_folders: Vec<String>,
}

pub(crate) struct SourceFile {
    pub source: Arc<Source>,
    pub language: CellLanguage,
    pub needs_preprocessor: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SourceError {
    #[error("its name must end in .c, .s, .S, .asm or .cs107")]
    UnknownEnding,
    #[error("it is larger than the limit of {} MiB", cell::MAX_SIZE >> 20)]
    TooLarge,
    #[error("it is saved as UTF-16; save it as UTF-8")]
    Utf16,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl SourceFile {
    pub fn language_of(path: &Path) -> Option<CellLanguage> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "c" => Some(CellLanguage::C),
            "s" | "asm" | "nasm" => Some(CellLanguage::Assembly),
            "cs107" => Some(CellLanguage::Cs107),
            _ => None,
        }
    }

    pub fn read(path: &Path, name: &str) -> Result<SourceFile, SourceError> {
        let language = SourceFile::language_of(path).ok_or(SourceError::UnknownEnding)?;
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(cell::MAX_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > cell::MAX_SIZE {
            return Err(SourceError::TooLarge);
        }
        if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
            return Err(SourceError::Utf16);
        }
        let needs_preprocessor = path.extension().is_some_and(|ending| ending == "S");
        Ok(SourceFile { source: Source::from_bytes(name, &bytes), language, needs_preprocessor })
    }
}

impl Inputs {
    /// The working folder, each source's folder and each `-I`.
    pub fn folders(&self) -> Folders {
        let beside_sources = self.files.iter().filter_map(|file| file.parent());
        let folders = beside_sources.chain(self.include_folders.iter().map(Path::new));
        folders.fold(Folders::new(Path::new(".")), Folders::allowing)
    }

    pub fn compile(&self, options: &Options, files: &dyn Files) -> Built<Vec<Arc<Object>>> {
        let read = |path: &PathBuf| {
            let name = path.to_string_lossy();
            SourceFile::read(path, &name)
                .map_err(|error| Diagnostic::error(None, format!("cannot read {name}: {error}")))
        };
        let sources = match self.files.iter().map(read).collect::<Result<Vec<_>, _>>() {
            Ok(sources) => sources,
            Err(error) => return Built::failed(vec![error]),
        };
        let has_cs107 = sources.iter().any(|file| file.language == CellLanguage::Cs107);
        let mut target = options.target.or(has_cs107.then_some(Target::Cs107));

        // Assembly may settle the target; what was built for another before that is built again.
        let mut results: Vec<Option<Built<Object>>> = Vec::new();
        for file in &sources {
            results.push((file.language != CellLanguage::C).then(|| {
                self.assemble(file, target, options, files).map(|assembled| {
                    target =
                        target.or(assembled.needs_its_target.then_some(assembled.object.target));
                    assembled.object
                })
            }));
        }
        let target = target.unwrap_or_default();
        let mut diagnostics = Vec::new();
        let mut objects = Vec::new();
        for (file, result) in sources.iter().zip(results) {
            let built = match result {
                None => cc::compile(&file.source, &self.for_c(options, target), files),
                Some(built) if built.value.as_ref().is_none_or(|o| o.target == target) => built,
                Some(_) => self.assemble(file, Some(target), options, files).map(|a| a.object),
            };
            objects.extend(take(built, &mut diagnostics).map(Arc::new));
        }
        Built::new(objects, diagnostics)
    }

    pub fn build(&self, options: &Options, files: &dyn Files) -> Built<Image> {
        let Built { value, mut diagnostics } = self.compile(options, files);
        let image = value
            .and_then(|objects| take(link_program(&objects, options, false), &mut diagnostics));
        Built { value: image, diagnostics }
    }

    fn for_c(&self, options: &Options, target: Target) -> cc::Options {
        let (defines, include_folders) = (self.defines.clone(), self.include_folders.clone());
        cc::Options { defines, include_folders, ..options.for_c(target) }
    }

    fn assemble(
        &self,
        file: &SourceFile,
        target: Option<Target>,
        options: &Options,
        files: &dyn Files,
    ) -> Built<asm::Assembled> {
        let mut source = file.source.clone();
        if file.needs_preprocessor {
            let c_options = self.for_c(options, target.unwrap_or_default());
            let built = cc::preprocess_assembly(&source, &c_options, files);
            let Some(preprocessed) = built.value else { return Built::failed(built.diagnostics) };
            source = preprocessed;
        }
        let define = |text: &String| {
            let (name, value) = text.split_once('=').unwrap_or((text, "1"));
            (name.to_owned(), value.to_owned())
        };
        let options = asm::Options {
            target: if file.language == CellLanguage::Cs107 { Some(Target::Cs107) } else { target },
            syntax: options.chosen_syntax(),
            defines: self.defines.iter().filter(|_| !file.needs_preprocessor).map(define).collect(),
            include_folders: self.include_folders.clone(),
            ..asm::Options::default()
        };
        asm::assemble(&source, &options, files)
    }
}

/// There must be at least one object.
pub(crate) fn link_program(
    objects: &[Arc<Object>],
    options: &Options,
    are_cells: bool,
) -> Built<Image> {
    let options = link::Options { later_replaces: are_cells, ..options.for_linking(&["_start"]) };
    link::link(objects[objects.len() - 1].target, objects, &runtime::Libc, options)
}
