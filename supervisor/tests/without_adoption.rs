//! The way in which the supervisor works on macOS, where it cannot adopt orphans, run on any Unix.

#![cfg(unix)]

use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::time::Duration;

use aioson_supervisor::messages::{Order, Report, Start, encode, send_pipes};

struct Supervised {
    supervisor: Child,
    control: BufReader<UnixStream>,
    output: BufReader<PipeReader>,
}

impl Supervised {
    /// Returns once `script` has printed a line.
    fn start(script: &str) -> Self {
        let (mut control, theirs) = UnixStream::pair().unwrap();
        let (output, writer) = io::pipe().unwrap();
        send_pipes(&control, vec![writer.try_clone().unwrap().into(), writer.into()]).unwrap();
        let supervisor = Command::new(env!("CARGO_BIN_EXE_aioson-supervisor"))
            .stdin(OwnedFd::from(theirs))
            .spawn()
            .unwrap();
        let start = Start {
            program: "bash".into(),
            args: vec!["-c".into(), script.into()],
            env: vec![("PATH".into(), "/usr/bin:/bin".into())],
            grace: Duration::from_millis(50),
            without_adoption: true,
            ..Start::default()
        };
        control.write_all(&encode(&start).unwrap()).unwrap();
        let mut this = Self { supervisor, control: BufReader::new(control), output: BufReader::new(output) };
        this.output.read_line(&mut String::new()).unwrap();
        this
    }

    fn report(&mut self) -> Report {
        let mut line = String::new();
        self.control.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Every process in these tests holds the output open, so its end shows that none is left.
    fn stop_and_expect_no_survivor(mut self) {
        self.control.get_ref().shutdown(Shutdown::Write).unwrap();
        while !matches!(self.report(), Report::Empty) {}
        self.supervisor.wait().unwrap();
        rustix::io::ioctl_fionbio(self.output.get_ref(), true).unwrap();
        let patience = rustix::event::Timespec { tv_sec: 10, tv_nsec: 0 };
        // A process counts as ended a moment before its descriptors close.
        while io::copy(&mut self.output, &mut io::sink()).is_err() {
            let mut source =
                [rustix::event::PollFd::new(self.output.get_ref(), rustix::event::PollFlags::IN)];
            assert_eq!(rustix::event::poll(&mut source, Some(&patience)), Ok(1), "a process survived");
        }
    }
}

const STUBBORN: &str = "trap '' TERM; echo ready; exec sleep 60";

#[test]
fn stops_a_pipeline_that_ignores_term() {
    Supervised::start(&format!("sleep 60 | ({STUBBORN})")).stop_and_expect_no_survivor();
}

#[test]
fn stops_a_job_in_a_group_of_its_own() {
    Supervised::start(&format!("set -m; ({STUBBORN}) & wait")).stop_and_expect_no_survivor();
}

#[test]
fn stops_a_child_in_a_session_of_its_own_though_its_parent_dies_first() {
    let child = r#"perl -MPOSIX -e 'setsid; $SIG{TERM} = "IGNORE"; $| = 1; print "ready\n"; sleep 60'"#;
    Supervised::start(&format!("{child} & wait")).stop_and_expect_no_survivor();
}

#[test]
fn lists_and_stops_an_orphan_that_stayed_in_the_session() {
    let mut run = Supervised::start(&format!("set -m; ({STUBBORN}) &"));
    assert!(matches!(run.report(), Report::Exited { code: Some(0), .. }));
    run.control.get_ref().write_all(&encode(&Order::List).unwrap()).unwrap();
    assert!(matches!(run.report(), Report::Processes(processes) if processes.len() == 1));
    run.stop_and_expect_no_survivor();
}
