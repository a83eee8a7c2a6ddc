//! The debugger's requests and events, without JupyterLab.

use serde_json::{Value, json};

use crate::front_end::{FrontEnd, receive, send};

impl FrontEnd {
    async fn debugging() -> FrontEnd {
        let mut front_end = FrontEnd::start().await;
        for command in ["initialize", "attach", "configurationDone"] {
            front_end.debug(command, json!({})).await;
        }
        front_end
    }

    async fn debug(&mut self, command: &str, arguments: Value) -> Value {
        let request =
            json!({"type": "request", "seq": 1, "command": command, "arguments": arguments});
        send(&mut self.control, "debug_request", request).await;
        let response = receive(&mut self.control).await.content;
        assert_eq!(response["success"], true, "{response}");
        response["body"].clone()
    }

    async fn break_in(&mut self, code: &str, breakpoint: Value) {
        let path = &self.debug("dumpCell", json!({"code": code})).await["sourcePath"];
        let arguments = json!({"source": {"path": path}, "breakpoints": [breakpoint]});
        self.debug("setBreakpoints", arguments).await;
    }

    /// What is printed until the next stop, then why and where that is.
    async fn stop(&mut self) -> String {
        let mut printed = String::new();
        let reason = loop {
            let content = self.published().await.content;
            printed += content["text"].as_str().unwrap_or("");
            if content["event"] == "stopped" {
                break content["body"]["reason"].as_str().unwrap().to_owned();
            }
        };
        let frame = &self.debug("stackTrace", json!({"threadId": 1})).await["stackFrames"][0];
        format!("{printed}{reason} in {} at {}", frame["name"].as_str().unwrap(), frame["line"])
    }

    async fn evaluate(&mut self, expression: &str) -> Value {
        let arguments = json!({"expression": expression, "frameId": 1});
        self.debug("evaluate", arguments).await["result"].clone()
    }
}

const SQUARES: &str = r#"int square(int n) {
    return n * n;
}
int main(void) {
    for (int i = 0; i < 4; i++)
        printf("%d\n", square(i));
}"#;

#[tokio::test]
async fn output_keeps_pace_with_the_stops() {
    let mut front_end = FrontEnd::debugging().await;
    front_end.break_in(SQUARES, json!({"line": 2, "condition": "n == 2"})).await;
    front_end.execute(json!({"code": SQUARES})).await;
    assert_eq!(front_end.stop().await, "0\n1\nbreakpoint in square at 2");
    assert_eq!(front_end.evaluate("n * 10").await, "20");
    assert_eq!(front_end.debug("debugInfo", Value::Null).await["stoppedThreads"], json!([1]));
    front_end.debug("stepOut", json!({})).await;
    assert_eq!(front_end.stop().await, "step in main at 6");
    front_end.debug("next", json!({})).await;
    assert_eq!(front_end.stop().await, "4\nstep in main at 5");
    front_end.debug("disconnect", json!({})).await;
    let rest = front_end.transcript().await;
    assert_eq!(rest[..2], ["debug_event", "stdout: 9\n"]);
    assert_eq!(rest.last().unwrap(), "execute_reply ok");
}

#[tokio::test]
async fn an_endless_loop_can_be_paused_and_then_interrupted() {
    let mut front_end = FrontEnd::debugging().await;
    front_end.execute(json!({"code": "int main(void) { puts(\"in\");\nfor (;;) {} }"})).await;
    while front_end.published().await.line() != "stdout: in\n" {}
    front_end.debug("pause", json!({})).await;
    assert_eq!(front_end.stop().await, "pause in main at 2");
    send(&mut front_end.control, "interrupt_request", json!({})).await;
    assert_eq!(front_end.transcript().await.last().unwrap(), "execute_reply error");
}

#[tokio::test]
async fn it_can_stop_at_findings_and_faults() {
    let mut front_end = FrontEnd::debugging().await;
    front_end.debug("setExceptionBreakpoints", json!({"filters": ["mistakes"]})).await;
    let code = "int main(void) {\nint a[2], i = 2, *p = 0;\na[i] = 0;\n*p = 1;\n}";
    front_end.execute(json!({"code": code})).await;
    assert_eq!(front_end.stop().await, "exception in main at 3");
    assert_eq!(front_end.evaluate("i").await, "2");
    front_end.debug("continue", json!({})).await;
    assert_eq!(front_end.stop().await, "exception in main at 4");
    front_end.debug("continue", json!({})).await;
    assert_eq!(front_end.transcript().await.last().unwrap(), "execute_reply error");
}

#[tokio::test]
async fn a_stack_trace_can_be_asked_for_in_parts() {
    let mut front_end = FrontEnd::debugging().await;
    front_end.break_in(SQUARES, json!({"line": 2})).await;
    front_end.execute(json!({"code": SQUARES})).await;
    front_end.stop().await;
    for (start, name) in ["square", "main"].into_iter().enumerate() {
        let part = front_end.debug("stackTrace", json!({"startFrame": start, "levels": 1})).await;
        assert_eq!(part["totalFrames"], 2);
        let frames = part["stackFrames"].as_array().unwrap();
        assert_eq!(Vec::from_iter(frames.iter().map(|frame| &frame["name"])), [name]);
    }
}

#[tokio::test]
async fn uncounted_code_does_not_take_the_breakpoints_of_the_cell_before() {
    let mut front_end = FrontEnd::debugging().await;
    let square = "int square(int n) {\nreturn n * n;\n}";
    front_end.break_in(square, json!({"line": 2})).await;
    front_end.execute(json!({"code": square})).await;
    front_end.execute(json!({"code": "square(3)", "store_history": false})).await;
    assert_eq!(front_end.stop().await, "breakpoint in square at 2");
}

#[tokio::test]
async fn the_globals_are_listed_between_cells() {
    let mut front_end = FrontEnd::debugging().await;
    for code in ["int count = 4;", "int pair[2] = {1, 2}; count++;"] {
        front_end.execute(json!({"code": code})).await;
        front_end.transcript().await;
    }
    let listed = front_end.debug("inspectVariables", json!({})).await;
    let line = |it: &Value| format!("{} {} {}", it["name"], it["value"], it["variablesReference"]);
    let mut lines = Vec::from_iter(listed["variables"].as_array().unwrap().iter().map(line));
    lines.sort();
    assert_eq!(lines, [r#""count" "5" 0"#, r#""pair" "{1, 2}" 0"#]);
}

#[tokio::test]
async fn a_debugger_that_is_attached_late_finds_the_globals() {
    let mut front_end = FrontEnd::start().await;
    front_end.execute(json!({"code": "int count = 4;"})).await;
    front_end.transcript().await;
    for command in ["initialize", "attach"] {
        front_end.debug(command, json!({})).await;
    }
    let listed = front_end.debug("inspectVariables", json!({})).await;
    assert_eq!(listed["variables"][0]["value"], "4");
}
