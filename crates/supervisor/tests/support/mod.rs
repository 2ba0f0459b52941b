//! Plays the host's part for a real supervisor.

#![allow(dead_code, reason = "each test file uses a part")]

use std::io::{self, BufReader, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::time::Duration;

use aioson_protocol::{Order, Purpose, Report, Start, descriptors, frame};

pub const SUPERVISOR: &str = env!("CARGO_BIN_EXE_aioson-supervisor");

pub struct Supervised {
    pub supervisor: Child,
    control: UnixStream,
    pub output: BufReader<PipeReader>,
}

impl Supervised {
    /// Runs `script` in bash. `terms` gives the rest of the first message.
    pub fn start(mut supervisor: Command, script: &str, terms: Start) -> Self {
        let (mut control, theirs) = UnixStream::pair().unwrap();
        let (output, writer) = io::pipe().unwrap();
        let nothing = std::fs::File::open("/dev/null").unwrap();
        descriptors::send(&control, &[nothing.as_fd(), writer.as_fd(), writer.as_fd()]).unwrap();
        let supervisor = supervisor.stdin(OwnedFd::from(theirs)).spawn().unwrap();
        let start = Start {
            words: vec!["bash".into(), "-c".into(), script.into()],
            cwd: if terms.cwd.is_empty() {
                "/".into()
            } else {
                terms.cwd
            },
            env: vec![("PATH".into(), "/usr/bin:/bin".into())],
            descriptors: [0, 1, 2].map(Purpose::Inherited).into(),
            grace: Duration::from_millis(50),
            ..terms
        };
        control.write_all(&frame::encode(&start).unwrap()).unwrap();
        let mut run = Self {
            supervisor,
            control,
            output: BufReader::new(output),
        };
        assert!(matches!(run.report(), Report::Accepted));
        run
    }

    pub fn order(&mut self, order: Order) {
        self.control
            .write_all(&frame::encode(&order).unwrap())
            .unwrap();
    }

    pub fn report(&mut self) -> Report {
        let mut received = Vec::new();
        loop {
            let mut byte = [0];
            self.control.read_exact(&mut byte).unwrap();
            received.extend(byte);
            if let Some(report) = frame::take(&mut received) {
                return report.unwrap();
            }
        }
    }

    /// Every process in these tests holds the output open, so its end shows that none is left.
    pub fn stop_and_expect_no_survivor(mut self) {
        // A supervisor whose tree is empty has gone already.
        let _ = self
            .control
            .write_all(&frame::encode(&Order::Stop).unwrap());
        while !matches!(self.report(), Report::Empty) {}
        self.supervisor.wait().unwrap();
        rustix::io::ioctl_fionbio(self.output.get_ref(), true).unwrap();
        let read_to_the_end = io::copy(&mut self.output, &mut io::sink());
        assert!(
            read_to_the_end.is_ok(),
            "a process still has the output open"
        );
    }
}
