//! Starts the job, and follows it until nothing can write any more.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use aioson_engine::job::{Ask, Event, Host, Job, Plan};
use aioson_engine::spec::{Both, Edits, Fact, Outcome, Reading, Seen, StreamLayout};

use super::call::Call;
use super::front::{ENDING_SIGNALS, NOT_RUN, ShellStatus, Then, stop_catching_signals};
use super::printer::{Piece, Printer};
use super::request;
use crate::error::Result;
use crate::files::this_program;

/// A command that ends within this is printed once. It is also the pause after a large piece, so that a
/// flood is summarized in few.
const LONG_PAUSE: Duration = Duration::from_secs(2);
/// After a small piece, and from the start where somebody types.
const SHORT_PAUSE: Duration = Duration::from_millis(100);
const LARGE_PIECE: usize = 1000;
/// After the shell's exit, the result comes within this unless something still holds the output open.
const RESULT_IS_DUE: Duration = Duration::from_millis(30);

enum Message {
    Job(Box<Event>),
    Signal(u8),
    FrontGone,
    /// The job's thread has let go of it, and has reaped its supervisor.
    Over,
}

pub fn run(call: Call, front: &File) -> Result<()> {
    let (line, limits) = (call.line(), call.limits);
    let (mut request, store) = request::prepare(call)?;
    let failed = |error: io::Error| format!("cannot run the command: {error}");
    let [stdout, stderr] = [own(io::stdout().as_fd()), own(io::stderr().as_fd())];
    let (stdout, stderr) = (stdout.map_err(failed)?, stderr.map_err(failed)?);
    let is_typed_at = line.is_none() || io::stdin().is_terminal();
    let settings = request.options.summary_settings();
    if is_same_file(&stdout, &stderr) {
        request.mode.streams = StreamLayout::Merged;
    }

    let plan = Plan::new(request, None, Host::new(this_program()?), None);
    let (sender, messages) = mpsc::channel();
    let events = JobEvents(sender.clone());
    let job = Job::start(
        plan.map_err(|error| error.to_string())?.with_secrets(store),
        Arc::new(move |event| events.send(event)),
    );
    listen_to(front.try_clone().map_err(failed)?, sender).map_err(failed)?;
    let printer = |target| Printer::new(target, settings, limits.reads_start_of_file);
    let worker = Worker {
        job,
        front,
        printers: [stdout, stderr].map(printer),
        shell: Shell::Running,
        next_look: None,
        earliest_look: Instant::now() + if is_typed_at { SHORT_PAUSE } else { LONG_PAUSE },
        seen: Seen::default(),
        last_reading: Reading::default(),
        not_utf8: NotUtf8::Unseen,
    };
    worker.follow(&messages)
}

fn own(descriptor: BorrowedFd) -> io::Result<File> {
    descriptor.try_clone_to_owned().map(File::from)
}

fn is_same_file(one: &File, other: &File) -> bool {
    let identity = |file: &File| file.metadata().ok().map(|it| (it.dev(), it.ino()));
    // On macOS, every socket has the number 0.
    identity(one).is_some_and(|it| it.1 != 0 && Some(it) == identity(other))
}

struct JobEvents(Sender<Message>);

impl JobEvents {
    fn send(&self, event: Event) {
        let _ = self.0.send(Message::Job(Box::new(event)));
    }
}

impl Drop for JobEvents {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Over);
    }
}

fn listen_to(mut front: File, sender: Sender<Message>) -> io::Result<()> {
    let listen = move || {
        let mut signal = [0];
        while front.read_exact(&mut signal).is_ok() {
            let _ = sender.send(Message::Signal(signal[0]));
        }
        let _ = sender.send(Message::FrontGone);
    };
    std::thread::Builder::new().spawn(listen).map(drop)
}

#[derive(Clone, Copy)]
enum Shell {
    Running,
    Exited(ShellStatus),
    /// The front has its status.
    Reported,
}

/// The note on bytes that were not UTF-8 follows the first text that has any.
#[derive(PartialEq)]
enum NotUtf8 {
    Unseen,
    Seen,
    Told,
}

struct Worker<'a> {
    job: Job,
    front: &'a File,
    printers: [Printer; 2],
    shell: Shell,
    /// When to read the job's output next. There is none until it has something new.
    next_look: Option<Instant>,
    earliest_look: Instant,
    seen: Seen,
    last_reading: Reading,
    not_utf8: NotUtf8,
}

impl Worker<'_> {
    fn follow(mut self, messages: &Receiver<Message>) -> Result<()> {
        self.next_look = Some(self.earliest_look);
        loop {
            let patience = (self.next_look).map_or(Duration::MAX, |at| {
                at.saturating_duration_since(Instant::now())
            });
            match messages.recv_timeout(patience) {
                Ok(Message::Job(event)) => self.handle(*event)?,
                Ok(Message::Signal(number)) => self.pass_on(number.into()),
                Ok(Message::FrontGone) if matches!(self.shell, Shell::Reported) => {}
                Ok(Message::FrontGone) => self.job.stop(),
                Ok(Message::Over) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {
                    self.next_look = None;
                    self.job.ask(Ask::Read(0));
                }
            }
        }
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        if let Event::Reading(_, reading) | Event::LastReading(reading) = &event
            && self.not_utf8 == NotUtf8::Unseen
            && (reading.notices.iter()).any(|it| matches!(it.fact, Fact::NotUtf8))
        {
            self.not_utf8 = NotUtf8::Seen;
        }
        match event {
            Event::Peek(_, peek) => {
                self.seen = peek.seen;
                self.next_look = self.next_look.or(Some(self.earliest_look));
            }
            Event::ShellDone(exit) => {
                self.shell = Shell::Exited(status_of(exit.code, exit.signal.as_deref()));
                self.next_look = Some(Instant::now() + RESULT_IS_DUE);
            }
            Event::Reading(_, reading) => self.show(reading),
            Event::LastReading(reading) => self.last_reading = reading,
            Event::Ended { outcome, .. } => self.finish(*outcome),
            Event::Mistake(mistake) => return Err(mistake.to_string()),
            _ => {}
        }
        Ok(())
    }

    fn pass_on(&self, signal: i32) {
        if ENDING_SIGNALS.contains(&signal) {
            self.job.ask(Ask::StopLeftovers);
        }
        self.job.ask(Ask::Signal(signal));
    }

    fn show(&mut self, reading: Reading) {
        let is_large = reading.text.stdout.len() + reading.text.stderr.len() > LARGE_PIECE;
        self.earliest_look = Instant::now() + if is_large { LONG_PAUSE } else { SHORT_PAUSE };
        let pieces = pieces_of(reading.text, reading.edits);
        match self.shell {
            Shell::Exited(status) => self.conclude(pieces, [None, None], status, Then::Stays),
            _ => self.print(pieces, Printer::show),
        }
        self.job.ask(Ask::Peek(0, self.seen));
    }

    fn finish(&mut self, outcome: Outcome) {
        let reading = std::mem::take(&mut self.last_reading);
        let last = pieces_of(reading.text, reading.edits);
        let mut status = status_of(outcome.exit_code, outcome.signal.as_deref());
        for notice in &outcome.notices {
            if let Fact::Failed { message, .. } = &notice.fact {
                eprintln!("aioson-sandbox: {message}");
                status = ShellStatus::Code(NOT_RUN);
            }
        }
        match self.shell {
            Shell::Reported => self.print(last, Printer::show),
            _ => {
                let whole = pieces_of(outcome.text, outcome.edits).map(Some);
                self.conclude(last, whole, status, Then::Exits)
            }
        }
    }

    fn conclude(
        &mut self,
        last: [Piece; 2],
        whole: [Option<Piece>; 2],
        status: ShellStatus,
        then: Then,
    ) {
        let failed = !matches!(status, ShellStatus::Code(0));
        let mut whole = whole.into_iter();
        self.print(last, |printer, piece| {
            printer.conclude(piece, whole.next().flatten(), failed)
        });
        self.shell = Shell::Reported;
        stop_catching_signals();
        status.send(then, self.front);
    }

    /// Output that nobody can take ends the command, as a broken pipe would have. But a server that `&`
    /// has left goes on.
    fn print(
        &mut self,
        pieces: [Piece; 2],
        mut print: impl FnMut(&mut Printer, Piece) -> io::Result<()>,
    ) {
        for (printer, piece) in self.printers.iter_mut().zip(pieces) {
            if print(printer, piece).is_err() && matches!(self.shell, Shell::Running) {
                self.job.stop();
            }
        }
        if self.not_utf8 == NotUtf8::Seen {
            self.not_utf8 = NotUtf8::Told;
            let _ = writeln!(io::stderr(), "\n[{}]", Fact::NotUtf8);
        }
    }
}

fn pieces_of(text: Both<String>, Edits { truncated, .. }: Edits) -> [Piece; 2] {
    [
        (text.stdout, truncated.stdout),
        (text.stderr, truncated.stderr),
    ]
    .map(|(text, truncation)| Piece { text, truncation })
}

fn status_of(code: Option<i64>, signal: Option<&str>) -> ShellStatus {
    match (code, signal.and_then(aioson_supervisor::signal_number)) {
        (Some(code), _) => ShellStatus::Code(code as u8),
        (None, Some(number)) => ShellStatus::Signal(number as u8),
        (None, None) => ShellStatus::Code(NOT_RUN),
    }
}
