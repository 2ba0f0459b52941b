//! Plays the host's part for a real supervisor.

use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::time::Duration;

use aioson_supervisor::messages::{Report, Start, encode, send_pipes};

pub const SUPERVISOR: &str = env!("CARGO_BIN_EXE_aioson-supervisor");

pub struct Supervised {
    pub supervisor: Child,
    pub control: BufReader<UnixStream>,
    pub output: BufReader<PipeReader>,
}

impl Supervised {
    /// Runs `script` in bash. `terms` gives the rest of the first message.
    pub fn start(script: &str, terms: Start) -> Self {
        let (mut control, theirs) = UnixStream::pair().unwrap();
        let (output, writer) = io::pipe().unwrap();
        send_pipes(
            &control,
            vec![writer.try_clone().unwrap().into(), writer.into()],
        )
        .unwrap();
        let supervisor = Command::new(SUPERVISOR)
            .stdin(OwnedFd::from(theirs))
            .spawn()
            .unwrap();
        let start = Start {
            program: "bash".into(),
            args: vec!["-c".into(), script.into()],
            env: vec![("PATH".into(), "/usr/bin:/bin".into())],
            grace: Duration::from_millis(50),
            ..terms
        };
        control.write_all(&encode(&start).unwrap()).unwrap();
        Self {
            supervisor,
            control: BufReader::new(control),
            output: BufReader::new(output),
        }
    }

    pub fn report(&mut self) -> Report {
        let mut line = String::new();
        self.control.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Every process in these tests holds the output open, so its end shows that none is left.
    pub fn stop_and_expect_no_survivor(mut self) {
        self.control.get_ref().shutdown(Shutdown::Write).unwrap();
        while !matches!(self.report(), Report::Empty) {}
        self.supervisor.wait().unwrap();
        rustix::io::ioctl_fionbio(self.output.get_ref(), true).unwrap();
        let patience = rustix::event::Timespec {
            tv_sec: 10,
            tv_nsec: 0,
        };
        // A process counts as ended a moment before its descriptors close.
        while io::copy(&mut self.output, &mut io::sink()).is_err() {
            let mut source = [rustix::event::PollFd::new(
                self.output.get_ref(),
                rustix::event::PollFlags::IN,
            )];
            assert_eq!(
                rustix::event::poll(&mut source, Some(&patience)),
                Ok(1),
                "a process survived"
            );
        }
    }
}
