//! Registers the two kernelspecs with Jupyter.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

struct Kernelspec {
    name: &'static str,
    json: &'static str,
    logos: [(&'static str, &'static [u8]); 3],
}

/// The same files that the wheel installs.
macro_rules! kernelspec {
    (@path $name:literal, $file:literal) => {
        concat!("../../../kernelspec/data/share/jupyter/kernels/", $name, "/", $file)
    };
    (@logos $name:literal, $($file:literal),*) => {
        [$(($file, include_bytes!(kernelspec!(@path $name, $file)))),*]
    };
    ($name:literal) => {
        Kernelspec {
            name: $name,
            json: include_str!(kernelspec!(@path $name, "kernel.json")),
            logos: kernelspec!(@logos $name, "logo-32x32.png", "logo-64x64.png", "logo-svg.svg"),
        }
    };
}

const KERNELSPECS: [Kernelspec; 2] = [kernelspec!("stackbook"), kernelspec!("stackbook-asm")];

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("cannot find your home folder: give --prefix, or set JUPYTER_DATA_DIR")]
    NoHome,
    #[error("cannot find this program's own path: {0}")]
    NoProgram(std::io::Error),
    #[error("cannot write {}: {source}", folder.display())]
    Unwritable { folder: PathBuf, source: std::io::Error },
}

/// Installs for the user, or into an environment's `prefix`. Returns the folders written.
pub fn install(prefix: Option<&Path>) -> Result<Vec<PathBuf>, InstallError> {
    let program = env::current_exe().map_err(InstallError::NoProgram)?;
    let data_folder = match prefix {
        Some(prefix) => prefix.join("share").join("jupyter"),
        None => user_data_folder().ok_or(InstallError::NoHome)?,
    };
    let install_one = |spec: &Kernelspec| {
        let folder = data_folder.join("kernels").join(spec.name);
        match spec.write(&folder, &program) {
            Ok(()) => Ok(folder),
            Err(source) => Err(InstallError::Unwritable { folder, source }),
        }
    };
    KERNELSPECS.iter().map(install_one).collect()
}

impl Kernelspec {
    fn write(&self, folder: &Path, program: &Path) -> std::io::Result<()> {
        let mut spec: Value = serde_json::from_str(self.json)?;
        spec["argv"][0] = json!(program.to_string_lossy());
        std::fs::create_dir_all(folder)?;
        std::fs::write(folder.join("kernel.json"), format!("{spec:#}\n"))?;
        self.logos.iter().try_for_each(|(file, bytes)| std::fs::write(folder.join(file), bytes))
    }
}

/// The folder that `jupyter --data-dir` prints.
fn user_data_folder() -> Option<PathBuf> {
    let setting = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    setting("JUPYTER_DATA_DIR").or_else(|| {
        if cfg!(target_os = "macos") {
            Some(env::home_dir()?.join("Library/Jupyter"))
        } else if cfg!(windows) {
            Some(setting("APPDATA")?.join("jupyter"))
        } else {
            let shared = || Some(env::home_dir()?.join(".local/share"));
            Some(setting("XDG_DATA_HOME").or_else(shared)?.join("jupyter"))
        }
    })
}
