//! Signing, bad messages, and the requests that run no code.

use notebook::CellLanguage;
use serde_json::json;
use zeromq::{ReqSocket, Socket, SocketRecv, SocketSend};

use crate::front_end::{FrontEnd, KEY, frames, receive, send};

#[tokio::test]
async fn bad_messages_are_dropped_and_the_kernel_lives() {
    let mut front_end = FrontEnd::start().await;
    let once = frames(KEY, "execute_request", r#"{"code": "1"}"#);
    front_end.shell.send(once.clone()).await.unwrap();
    assert_eq!(
        front_end.transcript().await,
        ["busy", "In [1]", "Out 1", "idle", "execute_reply ok"]
    );

    let mut cut_short = frames(KEY, "execute_request", "{}");
    cut_short.split_off(4);
    let wrong_key = frames("guess", "execute_request", r#"{"code": "2"}"#);
    for bad in [once, cut_short, wrong_key, "no delimiter".into()] {
        front_end.shell.send(bad).await.unwrap();
    }
    let expected = ["busy", "In [2]", "Out 3", "idle", "execute_reply ok"];
    front_end.check(json!({"code": "3"}), &expected).await;
}

#[tokio::test]
async fn an_unknown_or_misshapen_request_is_refused() {
    let mut front_end = FrontEnd::start().await;
    assert_eq!(front_end.ask("tea_request", json!({})).await["status"], "error");
    front_end.execute(json!({"code": 5})).await;
    let transcript = front_end.transcript().await;
    assert!(transcript.iter().any(|line| line.starts_with("error")), "{transcript:?}");
    assert_eq!(transcript.last().unwrap(), "execute_reply error");
}

#[tokio::test]
async fn a_cell_that_cannot_be_read_is_answered_with_the_count() {
    let mut front_end = FrontEnd::start().await;
    // A browser sends the second when a cell holds half of an emoji.
    for content in ["{", r#"{"code": "\ud83d"}"#] {
        front_end.shell.send(frames(KEY, "execute_request", content)).await.unwrap();
        let reply = receive(&mut front_end.shell).await.content;
        assert_eq!([&reply["status"], &reply["execution_count"]], [&json!("error"), &json!(0)]);
    }
}

#[tokio::test]
async fn control_answers_while_a_client_reads_nothing_on_shell() {
    let mut front_end = FrontEnd::start().await;
    // Each reply repeats the name, and so they fill the system's buffers.
    let expressions = json!({"x".repeat(1 << 20): "1"});
    for _ in 0..12 {
        front_end
            .execute(json!({"code": "", "silent": true, "user_expressions": expressions}))
            .await;
        while front_end.published().await.line() != "idle" {}
    }
    send(&mut front_end.control, "kernel_info_request", json!({})).await;
    assert_eq!(receive(&mut front_end.control).await.line(), "kernel_info_reply ok");
}

#[tokio::test]
async fn every_field_of_every_request_may_be_odd() {
    let odd = [json!(null), json!(-1), json!(u64::MAX), json!(1.5), json!("栈\0%"), json!([{}])];
    let requests = [
        ("execute_request", json!({"code": "1", "silent": true, "user_expressions": {"a": "1"}})),
        ("complete_request", json!({"code": "%栈 pri", "cursor_pos": 2})),
        ("inspect_request", json!({"code": "栈 printf", "cursor_pos": 1, "detail_level": 0})),
        ("is_complete_request", json!({"code": "{"})),
        ("history_request", json!({"hist_access_type": "range", "start": 0, "stop": 2})),
        ("history_request", json!({"hist_access_type": "search", "pattern": "*", "n": 1})),
    ];
    let mut front_end = FrontEnd::start().await;
    for (msg_type, content) in requests {
        for field in content.as_object().unwrap().keys() {
            for value in &odd {
                let mut content = content.clone();
                content[field] = value.clone();
                send(&mut front_end.shell, msg_type, content).await;
                let reply = front_end.transcript().await.pop().unwrap();
                assert!(reply.starts_with(&msg_type.replace("request", "reply")), "{reply}");
            }
        }
    }
}

#[tokio::test]
async fn there_are_no_comms() {
    let mut front_end = FrontEnd::start().await;
    let info = front_end.ask("comm_info_request", json!({})).await;
    assert_eq!(info, json!({"status": "ok", "comms": {}}));
    send(&mut front_end.shell, "comm_open", json!({"comm_id": "1", "target_name": "x"})).await;
    for expected in ["busy", "comm_close", "idle"] {
        assert_eq!(front_end.published().await.line(), expected);
    }
}

#[tokio::test]
async fn cursors_count_code_points() {
    let mut front_end = FrontEnd::start().await;
    let request = json!({"code": "// 栈🙂\n%regis", "cursor_pos": 12});
    let reply = front_end.ask("complete_request", request).await;
    assert_eq!(reply["matches"], json!(["%registers"]));
    assert_eq!([&reply["cursor_start"], &reply["cursor_end"]], [6, 12]);
}

#[tokio::test]
async fn the_heartbeat_echoes() {
    let front_end = FrontEnd::start().await;
    let mut heartbeat = ReqSocket::new();
    heartbeat.connect(&front_end.heartbeat_endpoint).await.unwrap();
    heartbeat.send("ping".into()).await.unwrap();
    assert_eq!(heartbeat.recv().await.unwrap().into_vec(), ["ping"]);
}

#[tokio::test]
async fn shutdown_is_acknowledged() {
    let mut front_end = FrontEnd::start().await;
    send(&mut front_end.control, "shutdown_request", json!({"restart": true})).await;
    let reply = receive(&mut front_end.control).await;
    assert_eq!(reply.content, json!({"status": "ok", "restart": true}));
}

#[test]
fn a_connection_file_with_curve_keys_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let connection = json!({
        "transport": "tcp", "ip": "127.0.0.1", "key": KEY, "curve_secretkey": "k",
        "shell_port": 0, "control_port": 0, "stdin_port": 0, "iopub_port": 0, "hb_port": 0,
    });
    std::fs::write(&file, connection.to_string()).unwrap();
    let error = jupyter::serve(file.path(), CellLanguage::C).unwrap_err();
    assert!(error.to_string().contains("CurveZMQ"), "{error}");
}
