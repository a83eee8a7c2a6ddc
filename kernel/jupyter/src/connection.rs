//! The file in which Jupyter tells a kernel its ports and its key.

use std::path::{Path, PathBuf};

use serde::Deserialize;

#[derive(Debug, thiserror::Error)]
pub enum ConnectionError {
    #[error("cannot read the connection file {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("the connection file is not valid: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("the signature scheme {0} is not supported: use hmac-sha256")]
    SignatureScheme(String),
    #[error("the connection file asks for CurveZMQ encryption, which this kernel does not have")]
    Encryption,
}

#[derive(Deserialize)]
pub struct Connection {
    transport: Transport,
    ip: String,
    pub shell_port: u16,
    pub control_port: u16,
    pub stdin_port: u16,
    pub iopub_port: u16,
    pub hb_port: u16,
    pub key: String,
    #[serde(default)]
    signature_scheme: String,
    curve_publickey: Option<String>,
    curve_secretkey: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Tcp,
    Ipc,
}

impl Connection {
    pub fn read(path: &Path) -> Result<Connection, ConnectionError> {
        let bytes = std::fs::read(path)
            .map_err(|source| ConnectionError::Unreadable { path: path.to_owned(), source })?;
        let connection: Connection = serde_json::from_slice(&bytes)?;
        if connection.curve_publickey.is_some() || connection.curve_secretkey.is_some() {
            return Err(ConnectionError::Encryption);
        }
        if !matches!(connection.signature_scheme.as_str(), "" | "hmac-sha256") {
            return Err(ConnectionError::SignatureScheme(connection.signature_scheme));
        }
        Ok(connection)
    }

    /// An `ipc` socket's file, left by a kernel that was killed, is removed so that a restart
    /// can bind it.
    pub fn claim_endpoint(&self, port: u16) -> String {
        match self.transport {
            Transport::Tcp if self.ip == "*" => format!("tcp://0.0.0.0:{port}"),
            Transport::Tcp => format!("tcp://{}:{port}", self.ip),
            Transport::Ipc => {
                let path = format!("{}-{port}", self.ip);
                #[cfg(unix)]
                if std::fs::metadata(&path)
                    .is_ok_and(|file| std::os::unix::fs::FileTypeExt::is_socket(&file.file_type()))
                {
                    // Binding reports the failure, if there is one.
                    let _ = std::fs::remove_file(&path);
                }
                format!("ipc://{path}")
            }
        }
    }
}
