//! A fake front end that gives what it hears as lines of a transcript.

use std::net::TcpListener;
use std::time::Duration;

use bytes::Bytes;
use hmac::{Hmac, Mac};
use notebook::CellLanguage;
use serde_json::{Value, json};
use sha2::Sha256;
use tokio::time::{sleep, timeout};
use zeromq::{DealerSocket, Socket, SocketOptions, SocketRecv, SocketSend, SubSocket, ZmqMessage};

pub const KEY: &str = "secret";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct FrontEnd {
    pub shell: DealerSocket,
    pub control: DealerSocket,
    pub stdin: DealerSocket,
    pub heartbeat_endpoint: String,
    iopub: SubSocket,
}

pub struct Message {
    pub msg_type: String,
    pub parent_type: String,
    pub content: Value,
}

impl FrontEnd {
    /// Starts a kernel that draws no automatic diagrams, and waits until iopub is heard.
    pub async fn start() -> FrontEnd {
        let listeners = [(); 5].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [shell, control, stdin, iopub, heartbeat] =
            listeners.map(|listener| listener.local_addr().unwrap().port());
        let connection = json!({
            "transport": "tcp", "ip": "127.0.0.1", "key": KEY, "signature_scheme": "hmac-sha256",
            "shell_port": shell, "control_port": control, "stdin_port": stdin,
            "iopub_port": iopub, "hb_port": heartbeat,
        });
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, connection.to_string()).unwrap();
        std::thread::spawn(move || jupyter::serve(file.path(), CellLanguage::C).unwrap());

        let mut front_end = FrontEnd {
            shell: connect(shell).await,
            control: connect(control).await,
            stdin: connect(stdin).await,
            iopub: connect(iopub).await,
            heartbeat_endpoint: endpoint(heartbeat),
        };
        front_end.iopub.subscribe("").await.unwrap();
        loop {
            send(&mut front_end.control, "kernel_info_request", json!({})).await;
            receive(&mut front_end.control).await;
            if timeout(Duration::from_millis(100), front_end.iopub.recv()).await.is_ok() {
                break;
            }
        }
        front_end.execute(json!({"code": "%set show off", "silent": true})).await;
        while front_end.published().await.parent_type != "execute_request" {}
        assert_eq!(front_end.transcript().await, ["idle", "execute_reply ok"]);
        front_end
    }

    pub async fn execute(&mut self, content: Value) {
        send(&mut self.shell, "execute_request", content).await;
    }

    pub async fn published(&mut self) -> Message {
        receive(&mut self.iopub).await
    }

    /// What is published about the next request on shell, and then its reply.
    pub async fn transcript(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        while lines.last().is_none_or(|line| line != "idle") {
            let message = self.published().await;
            if !matches!(message.parent_type.as_str(), "interrupt_request" | "debug_request") {
                lines.push(message.line());
            }
        }
        lines.push(receive(&mut self.shell).await.line());
        lines
    }

    pub async fn ask(&mut self, msg_type: &str, content: Value) -> Value {
        send(&mut self.shell, msg_type, content).await;
        assert_eq!(self.published().await.line(), "busy");
        assert_eq!(self.published().await.line(), "idle");
        receive(&mut self.shell).await.content
    }

    pub async fn check(&mut self, content: Value, expected: &[&str]) {
        self.execute(content).await;
        assert_eq!(self.transcript().await, expected);
    }
}

impl Message {
    pub fn line(&self) -> String {
        let text = |pointer| self.content.pointer(pointer).and_then(Value::as_str).unwrap_or("");
        match self.msg_type.as_str() {
            "status" => text("/execution_state").to_owned(),
            "execute_input" => format!("In [{}]", self.content["execution_count"]),
            "execute_result" => format!("Out {}", text("/data/text~1plain")),
            "stream" => format!("{}: {}", text("/name"), text("/text")),
            other => format!("{other} {}", text("/status")).trim_end().to_owned(),
        }
    }
}

fn endpoint(port: u16) -> String {
    format!("tcp://127.0.0.1:{port}")
}

/// All sockets share one identity, by which the kernel routes requests for input.
async fn connect<S: Socket>(port: u16) -> S {
    // The library's own retries are seconds apart.
    while std::net::TcpStream::connect(("127.0.0.1", port)).is_err() {
        sleep(Duration::from_millis(5)).await;
    }
    let mut options = SocketOptions::default();
    options.peer_identity(b"front end".to_vec().try_into().unwrap());
    let mut socket = S::with_options(options);
    socket.connect(&endpoint(port)).await.unwrap();
    socket
}

fn signature(key: &str, parts: &[Bytes]) -> Bytes {
    let mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).unwrap();
    hex::encode(parts.iter().fold(mac, Mac::chain_update).finalize().into_bytes()).into()
}

pub fn frames(key: &str, msg_type: &str, content: &str) -> ZmqMessage {
    let header = json!({"msg_id": uuid::Uuid::new_v4().to_string(), "msg_type": msg_type});
    let parts = [&header.to_string(), "{}", "{}", content].map(|part| part.to_owned().into());
    let mut frames = vec![Bytes::from("<IDS|MSG>"), signature(key, &parts)];
    frames.extend(parts);
    frames.try_into().unwrap()
}

pub async fn send(socket: &mut DealerSocket, msg_type: &str, content: Value) {
    socket.send(frames(KEY, msg_type, &content.to_string())).await.unwrap();
}

pub async fn receive(socket: &mut impl SocketRecv) -> Message {
    let frames = timeout(PATIENCE, socket.recv()).await.unwrap().unwrap().into_vec();
    let (signed, parts) = frames[frames.len() - 5..].split_first().unwrap();
    assert_eq!(*signed, signature(KEY, parts));
    let part = |index: usize| serde_json::from_slice::<Value>(&parts[index]).unwrap();
    let msg_type = |index| part(index)["msg_type"].as_str().unwrap().to_owned();
    Message { msg_type: msg_type(0), parent_type: msg_type(1), content: part(3) }
}
