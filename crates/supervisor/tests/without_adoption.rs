//! The way in which the supervisor works on macOS, where it cannot adopt orphans, run on any Unix.

#![cfg(unix)]

mod support;

use std::io::BufRead;
use std::process::Command;

use aioson_protocol::{Exit, Order, Report, Start};

use self::support::{SUPERVISOR, Supervised};

/// Returns once `script` has printed a line.
fn start(script: &str) -> Supervised {
    #[cfg(target_os = "linux")]
    refuse_the_subreaper();
    let mut run = Supervised::start(Command::new(SUPERVISOR), script, Start::default());
    #[cfg(target_os = "linux")]
    assert!(matches!(run.report(), Report::CannotAdopt));
    run.output.read_line(&mut String::new()).unwrap();
    run
}

/// For this test's thread and all that it starts, as AWS Lambda does.
#[cfg(target_os = "linux")]
fn refuse_the_subreaper() {
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    let option = libc::PR_SET_CHILD_SUBREAPER as u64;
    let asks_to_adopt =
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, option).unwrap();
    let calls = [(
        libc::SYS_prctl,
        vec![SeccompRule::new(vec![asks_to_adopt]).unwrap()],
    )];
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let processor = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(calls.into(), SeccompAction::Allow, refuse, processor).unwrap();
    seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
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
    assert!(matches!(
        run.report(),
        Report::Exited(Exit { code: Some(0), .. })
    ));
    run.order(Order::List);
    assert!(matches!(run.report(), Report::Processes(processes) if processes.len() == 1));
    run.stop_and_expect_no_survivor();
}
