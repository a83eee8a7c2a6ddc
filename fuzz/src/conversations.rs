//! Seeds for the wire: every request of the protocol and of the debugger, about one cell.

use serde_json::{Value, json};

use crate::wire::{DUMPED, message};

pub fn conversations(code: &str) -> [Vec<u8>; 3] {
    let execute = |code: &str| {
        let content = json!({
            "code": code, "silent": false, "store_history": true, "allow_stdin": true,
            "stop_on_error": false, "user_expressions": {"first": "$sp"},
        });
        message("execute_request", content)
    };
    let at_cursor = json!({"code": code, "cursor_pos": code.len() / 2, "detail_level": 0});
    let history = |kind: &str| {
        let content = json!({
            "hist_access_type": kind, "output": true, "session": 0, "start": 1, "stop": 3, "n": 2,
            "pattern": "*i?t*", "unique": true,
        });
        message("history_request", content)
    };
    let mut from_page =
        message("execute_request", json!({"code": "getchar()", "allow_stdin": true}));
    from_page["metadata"] = json!({"cellId": "a"});
    let editing = vec![
        message("kernel_info_request", json!({})),
        message("is_complete_request", json!({"code": code})),
        message("complete_request", at_cursor.clone()),
        message("inspect_request", at_cursor),
        message("comm_info_request", json!({})),
        message("comm_open", json!({"comm_id": "a"})),
        message("shutdown_request", json!({"restart": false})),
    ];
    let running = vec![
        execute(code),
        from_page,
        message("input_reply", json!({"value": "12 words"})),
        message("interrupt_request", json!({})),
        history("range"),
        history("tail"),
        history("search"),
    ];
    let source = json!({"path": DUMPED});
    let line = code.lines().count() * 2 / 3;
    let breakpoints = json!([{"line": line}, {"line": 3, "condition": "$sp > 1"}]);
    let mut debugging = vec![
        debug("initialize", json!({})),
        debug("dumpCell", json!({"code": code})),
        debug("setBreakpoints", json!({"source": source, "breakpoints": breakpoints})),
        debug("setExceptionBreakpoints", json!({"filters": ["mistakes"]})),
        execute(code),
        debug("stackTrace", json!({"startFrame": 0, "levels": 2})),
        debug("scopes", json!({"frameId": 1})),
        debug("evaluate", json!({"expression": "*(int *)$sp + 1", "frameId": 1})),
        debug("source", json!({"source": source})),
    ];
    debugging.extend((1..5).map(|it| debug("variables", json!({"variablesReference": it}))));
    let others = "attach configurationDone debugInfo threads modules pause inspectVariables \
        richInspectVariables next stepIn stepOut continue disconnect";
    let others = others.split(' ').skip(code.len() % 9).take(5);
    debugging.extend(others.map(|command| debug(command, json!({}))));
    [editing, running, debugging].map(|messages| Value::from(messages).to_string().into_bytes())
}

fn debug(command: &str, arguments: Value) -> Value {
    message("debug_request", json!({"seq": 1, "command": command, "arguments": arguments}))
}
