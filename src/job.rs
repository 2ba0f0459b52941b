//! Carries a job's questions to its thread, and its events back to JavaScript's.

use std::sync::Arc;

use napi::Status;
use napi::bindgen_prelude::{FnArgs, Result};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi_derive::napi;

use crate::{class_of, guarded, json, parse, questions};
use aioson_engine::job::{Ask, Event, Job, Plan};
use aioson_engine::spec::{Both, Question};

/// The kind, a number, JSON, and the text of stdout and of stderr: see `js/core/addon.d.ts`.
type Arguments = FnArgs<(&'static str, u32, String, String, String)>;
/// It does not keep the event loop alive.
pub type OnEvent = ThreadsafeFunction<Arguments, (), Arguments, Status, false, true>;
/// It keeps the event loop alive until it is dropped.
pub type Callback = ThreadsafeFunction<(), (), (), Status, false>;

#[napi]
pub struct JobHandle(Job);

impl JobHandle {
    pub(super) fn start(plan: Plan, on_event: OnEvent) -> Self {
        let emit = move |event| {
            on_event.call(arguments(event), ThreadsafeFunctionCallMode::NonBlocking);
        };
        Self(Job::start(plan, Arc::new(emit)))
    }
}

#[napi]
impl JobHandle {
    #[napi]
    pub fn stop(&self) {
        self.0.stop();
    }

    #[napi]
    pub fn read(&self, id: u32) {
        self.0.ask(Ask::Read(id));
    }

    #[napi]
    pub fn peek(&self, id: u32, seen: String) -> Result<(), &'static str> {
        guarded(|| {
            self.0.ask(Ask::Peek(id, parse(&seen)?));
            Ok(())
        })
    }

    #[napi]
    pub fn find_failure(&self, id: u32) {
        self.0.ask(Ask::FindFailure(id));
    }

    #[napi]
    pub fn write(&self, id: u32, bytes: &[u8]) {
        self.0.ask(Ask::Write(id, bytes.to_vec()));
    }

    #[napi]
    pub fn signal(&self, number: i32) {
        self.0.ask(Ask::Signal(number));
    }

    #[napi]
    pub fn close_input(&self) {
        self.0.ask(Ask::CloseInput);
    }

    #[napi]
    pub fn more_output(&self) {
        self.0.ask(Ask::MoreOutput);
    }

    #[napi]
    pub fn carry_over(&self) -> Result<String, &'static str> {
        guarded(|| Ok(json(&self.0.carry_over())))
    }
}

/// Keeps the event loop alive until it is released, whether or not a test has replaced the timers.
#[napi]
pub struct Hold(Option<Callback>);

#[napi]
pub fn hold(never_called: Callback) -> Hold {
    Hold(Some(never_called))
}

#[napi]
impl Hold {
    #[napi]
    pub fn release(&mut self) {
        self.0 = None;
    }
}

fn arguments(event: Event) -> Arguments {
    let no_text = Both::default();
    let (kind, number, json, text) = match event {
        Event::Output(stream, stdout) => (
            "output",
            0,
            json(&stream.name()),
            Both { stdout, ..no_text },
        ),
        Event::Reading(id, reading) => ("answer", id, json(&reading), reading.text),
        Event::Peek(id, peek) => ("answer", id, json(&peek), peek.text),
        Event::Failure(id, line) => ("answer", id, json(&line), no_text),
        Event::Written(id, failure) => ("answer", id, json(&failure), no_text),
        Event::MayConnect(Question { host, port, answer }) => (
            "question",
            questions::keep(answer),
            json(&(host, port)),
            no_text,
        ),
        Event::ShellDone(_) => ("shellDone", 0, json(&()), no_text),
        Event::LastReading(reading) => ("lastReading", 0, json(&reading), reading.text),
        Event::Ended { outcome, lingers } => {
            ("ended", lingers.into(), json(&outcome), outcome.text)
        }
        Event::Mistake(error) => (
            "mistake",
            0,
            json(&[class_of(&error), &error.to_string()]),
            no_text,
        ),
        Event::Gone => ("gone", 0, json(&()), no_text),
    };
    (kind, number, json, text.stdout, text.stderr).into()
}
