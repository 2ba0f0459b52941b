//! The way in which the supervisor works on macOS, where it cannot adopt orphans, run on any Unix.

#![cfg(unix)]

mod support;

use std::io::{BufRead, Write};

use aioson_supervisor::messages::{Order, Report, Start, encode};

use self::support::Supervised;

/// Returns once `script` has printed a line.
fn start(script: &str) -> Supervised {
    let mut run = Supervised::start(
        script,
        Start {
            without_adoption: true,
            ..Start::default()
        },
    );
    run.output.read_line(&mut String::new()).unwrap();
    run
}

const STUBBORN: &str = "trap '' TERM; echo ready; exec sleep 60";

#[test]
fn stops_a_pipeline_that_ignores_term() {
    start(&format!("sleep 60 | ({STUBBORN})")).stop_and_expect_no_survivor();
}

#[test]
fn stops_a_job_in_a_group_of_its_own() {
    start(&format!("set -m; ({STUBBORN}) & wait")).stop_and_expect_no_survivor();
}

#[test]
fn stops_a_child_in_a_session_of_its_own_though_its_parent_dies_first() {
    let child =
        r#"perl -MPOSIX -e 'setsid; $SIG{TERM} = "IGNORE"; $| = 1; print "ready\n"; sleep 60'"#;
    start(&format!("{child} & wait")).stop_and_expect_no_survivor();
}

#[test]
fn lists_and_stops_an_orphan_that_stayed_in_the_session() {
    let mut run = start(&format!("set -m; ({STUBBORN}) &"));
    assert!(matches!(run.report(), Report::Exited { code: Some(0), .. }));
    run.control
        .get_ref()
        .write_all(&encode(&Order::List).unwrap())
        .unwrap();
    assert!(matches!(run.report(), Report::Processes(processes) if processes.len() == 1));
    run.stop_and_expect_no_survivor();
}
