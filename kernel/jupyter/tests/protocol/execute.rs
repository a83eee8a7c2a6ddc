//! Running cells: counts, order, errors, input and interrupts.

use serde_json::json;

use crate::front_end::{FrontEnd, receive, send};

#[tokio::test]
async fn output_keeps_its_order() {
    let code = r#"puts("a"); fputs("b", stderr); puts("c"); 6 * 7"#;
    let expected = [
        "busy",
        "In [1]",
        "stdout: a\n",
        "stderr: b",
        "stdout: c\n",
        "Out 42",
        "idle",
        "execute_reply ok",
    ];
    FrontEnd::start().await.check(json!({"code": code}), &expected).await;
}

#[tokio::test]
async fn a_silent_cell_runs_unseen_and_uncounted() {
    let mut front_end = FrontEnd::start().await;
    let silent = json!({"code": r#"int x = 5; puts("a");"#, "silent": true});
    front_end.check(silent, &["busy", "idle", "execute_reply ok"]).await;
    let expected = ["busy", "In [1]", "Out 5", "idle", "execute_reply ok"];
    front_end.check(json!({"code": "x"}), &expected).await;
}

#[tokio::test]
async fn a_failure_aborts_the_cells_behind_it_but_no_later_ones() {
    let mut front_end = FrontEnd::start().await;
    front_end.execute(json!({"code": "getchar(); *(int *)0 = 1;", "allow_stdin": true})).await;
    front_end.execute(json!({"code": "1"})).await;
    receive(&mut front_end.stdin).await;
    send(&mut front_end.stdin, "input_reply", json!({"value": ""})).await;
    let failed = front_end.transcript().await;
    assert_eq!(failed[failed.len() - 3..], ["error", "idle", "execute_reply error"]);
    assert_eq!(front_end.transcript().await, ["busy", "idle", "execute_reply aborted"]);
    let expected = ["busy", "In [2]", "Out 2", "idle", "execute_reply ok"];
    front_end.check(json!({"code": "2"}), &expected).await;
}

#[tokio::test]
async fn an_aborted_reply_holds_only_its_status_and_questions_are_not_aborted() {
    let mut front_end = FrontEnd::start().await;
    front_end.execute(json!({"code": "getchar(); *(int *)0 = 1;", "allow_stdin": true})).await;
    send(&mut front_end.shell, "comm_info_request", json!({})).await;
    front_end.execute(json!({"code": "1"})).await;
    receive(&mut front_end.stdin).await;
    send(&mut front_end.stdin, "input_reply", json!({"value": ""})).await;
    for expected in ["execute_reply error", "comm_info_reply ok"] {
        assert_eq!(receive(&mut front_end.shell).await.line(), expected);
    }
    assert_eq!(receive(&mut front_end.shell).await.content, json!({"status": "aborted"}));
}

#[tokio::test]
async fn user_expressions_are_evaluated_after_the_cell_and_fail_one_by_one() {
    let mut front_end = FrontEnd::start().await;
    let expressions = json!({"twice": "2 * n", "wrong": "nowhere"});
    front_end.execute(json!({"code": "int n = 20; n++;", "user_expressions": expressions})).await;
    let values = &receive(&mut front_end.shell).await.content["user_expressions"];
    assert_eq!(
        values["twice"],
        json!({"status": "ok", "data": {"text/plain": "42"}, "metadata": {}})
    );
    assert_eq!([&values["wrong"]["status"], &values["wrong"]["ename"]], ["error", "UsageError"]);
}

#[tokio::test]
async fn without_stop_on_error_the_queue_goes_on() {
    let mut front_end = FrontEnd::start().await;
    front_end.execute(json!({"code": "int broken = ;", "stop_on_error": false})).await;
    front_end.execute(json!({"code": "1"})).await;
    let failed = ["busy", "In [1]", "error", "idle", "execute_reply error"];
    assert_eq!(front_end.transcript().await, failed);
    assert_eq!(
        front_end.transcript().await,
        ["busy", "In [2]", "Out 1", "idle", "execute_reply ok"]
    );
}

#[tokio::test]
async fn without_stdin_a_program_meets_the_end_of_its_input() {
    let expected = ["busy", "In [1]", "Out -1", "idle", "execute_reply ok"];
    FrontEnd::start().await.check(json!({"code": "getchar()"}), &expected).await;
}

#[tokio::test]
async fn control_answers_during_a_cell_and_an_idle_interrupt_is_forgotten() {
    let mut front_end = FrontEnd::start().await;
    front_end.execute(json!({"code": r#"puts("started"); for (;;) {}"#})).await;
    while front_end.published().await.line() != "stdout: started\n" {}
    send(&mut front_end.control, "interrupt_request", json!({})).await;
    assert_eq!(receive(&mut front_end.control).await.line(), "interrupt_reply ok");
    assert_eq!(front_end.transcript().await, ["error", "idle", "execute_reply error"]);

    send(&mut front_end.control, "interrupt_request", json!({})).await;
    receive(&mut front_end.control).await;
    let code = "int i = 0; while (i < 1000000) i++; i";
    let expected = ["busy", "In [2]", "Out 1000000", "idle", "execute_reply ok"];
    front_end.check(json!({"code": code}), &expected).await;
}
