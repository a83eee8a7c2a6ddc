//! Sessions as transcripts. Cells are set apart by `----`. In a cell, lines that start with `==>`
//! give what its outputs must contain, in order, and those with `=/>` what they must not; `<==` is
//! a line to type. A cell must succeed unless one of its `==>` lines names an `error`.

mod assist;
mod commands;
mod diagrams;
mod files;
mod kinds;
mod limits;
mod linking;
mod live;
mod markup;
mod mixing;
mod shows;
mod testing;
mod walk;

use std::collections::VecDeque;
use std::path::Path;

use notebook::{CellLanguage, Frontend, Input, InterruptFlag, Output, Session};

#[derive(Default)]
struct Transcriber {
    text: String,
    typed: VecDeque<String>,
    /// How many more times to say that there is no interrupt.
    patience: Option<u32>,
}

impl Frontend for Transcriber {
    fn output(&mut self, output: Output) {
        let plain =
            |bundle: &notebook::Bundle| bundle.data["text/plain"].as_str().unwrap().to_owned();
        self.text += &match output {
            Output::Stream { name, text } => format!("{name:?} {text:?}\n").to_lowercase(),
            Output::Display(bundle) if bundle.data.contains_key("image/svg+xml") => {
                format!("diagram {}\n", plain(&bundle))
            }
            Output::Display(bundle) => format!("display {}\n", plain(&bundle)),
            Output::Result(bundle) => format!("result {};\n", plain(&bundle)),
        };
    }

    fn input(&mut self) -> Input {
        self.text += "prompt\n";
        self.typed.pop_front().map_or(Input::Unavailable, Input::Line)
    }

    fn interrupted(&mut self) -> bool {
        self.patience = self.patience.map(|left| left.saturating_sub(1));
        self.patience == Some(0)
    }
}

/// Keeps outputs whole, for tests of their form.
#[derive(Default)]
struct Collector {
    outputs: Vec<Output>,
    flag: InterruptFlag,
}

impl Frontend for Collector {
    fn output(&mut self, output: Output) {
        self.outputs.push(output);
    }

    fn input(&mut self) -> Input {
        Input::Unavailable
    }

    fn interrupted(&mut self) -> bool {
        self.flag.is_set()
    }

    fn interrupt_flag(&self) -> InterruptFlag {
        self.flag.clone()
    }
}

/// Gives `work` a new session in an empty folder, on a stack as large as the kernel's.
fn with_session(work: impl FnOnce(&mut Session) + Send) {
    let folder = tempfile::tempdir().unwrap();
    let run = || work(&mut Session::new(folder.path(), CellLanguage::C));
    let builder = std::thread::Builder::new().stack_size(notebook::STACK_SIZE);
    std::thread::scope(|scope| builder.spawn_scoped(scope, run).unwrap().join().unwrap());
}

fn check(transcript: &str) {
    check_in(tempfile::tempdir().unwrap().path(), transcript);
}

fn check_in(folder: &Path, transcript: &str) {
    let mut session = Session::new(folder, CellLanguage::C);
    for (count, cell) in (1..).zip(transcript.split("----\n")) {
        let lines = || cell.trim_start().lines().map(str::trim_start);
        let after = |mark: &'static str| lines().filter_map(move |line| line.strip_prefix(mark));
        let is_code = |line: &&str| !["==> ", "=/> ", "<== "].iter().any(|it| line.starts_with(it));
        let code = lines().filter(is_code).collect::<Vec<_>>().join("\n");
        let mut frontend = Transcriber {
            typed: after("<== ").map(str::to_owned).collect(),
            patience: cell.contains("KeyboardInterrupt").then_some(2),
            ..Transcriber::default()
        };
        let failure = session.execute(&code, count, &mut frontend).err();
        let error = failure.iter().map(|it| format!("error {}: {}", it.ename, it.evalue));
        let text = frontend.text + &String::from_iter(error);
        let text = text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");

        let should_fail = after("==> ").any(|line| line.starts_with("error"));
        assert_eq!(failure.is_some(), should_fail, "{code}\ngave\n{text}");
        let mut rest = text.as_str();
        for wanted in after("==> ") {
            let found = rest.split_once(wanted);
            rest = found.unwrap_or_else(|| panic!("{code}\nlacks {wanted:?} in\n{text}")).1;
        }
        for unwanted in after("=/> ") {
            assert!(!text.contains(unwanted), "{code}\nhas {unwanted:?} in\n{text}");
        }
    }
}
