//! The story of a job: start it, tend it while it runs, report it, and see off what it leaves.

use std::cell::{Cell, OnceCell};

use aioson_redact::Patterns;
use aioson_summary::Settings;
use tokio::sync::{mpsc, watch};
use tokio::time::Instant;

use super::ending::{self, Cause};
use super::input;
use super::launch::{Launched, launch};
use super::listener::Listener;
use super::messages::{Event, Events, Feed, Inbox, Stream, turns_true};
use super::plan::{Plan, Span};
use super::prompt::Prompts;
use super::report::Reporter;
use super::requests::Requests;
use super::rules;
use super::streams::Streams;
use crate::error::Error;
use crate::output::{Log, Pipeline, Screen};
use crate::process::Tree;
use crate::session::{Left, Wrapper};
use crate::spec::Background;

pub async fn live(mut plan: Plan, inbox: Inbox, events: &Events) {
    let compiling = Instant::now();
    let patterns = match Patterns::compile(&plan.request.options.redact.patterns) {
        Ok(patterns) => patterns,
        Err(mistake) => return events(Event::Mistake(mistake.into())),
    };
    plan.read_env_files();
    // Checking the arguments is not the command's time.
    plan.deadline += compiling.elapsed();

    let input = plan.input.take();
    if plan.request.terms.redact_only {
        let reporter = Reporter::new(&plan, rules::of(&plan, patterns).await);
        let outcome = reporter.echoed(&input.unwrap_or_default());
        return events(Event::ended(outcome, false));
    }
    let stop = either(&inbox.stop_requested, &plan.host.is_gone);
    match launch(&plan, input.is_some(), stop).await {
        Ok(launched) => run(&plan, patterns, launched, input, inbox, events).await,
        Err(cause) => {
            let reporter = Reporter::new(&plan, rules::of(&plan, patterns).await);
            events(Event::ended(reporter.never_started(cause), false));
        }
    }
}

async fn run(
    plan: &Plan,
    patterns: Patterns,
    launched: Launched,
    input: Option<Vec<u8>>,
    inbox: Inbox,
    events: &Events,
) {
    let Launched {
        tree,
        pipes,
        confined_run,
        wrapper,
    } = launched;
    let (terms, has_terminal) = (&plan.request.terms, plan.request.options.tty.is_some());
    let (to_feed, feeds) = mpsc::unbounded_channel();
    let streams = Streams::new(terms.live.then(|| Listener::new(events)), to_feed);
    let prompts = Prompts::new(&tree, &streams, has_terminal);
    let reporter = OnceCell::new();
    let requests = Requests {
        tree: &tree,
        streams: &streams,
        reporter: &reporter,
        prompts: &prompts,
        confined_run: confined_run.as_ref(),
        events,
        is_disowned: Cell::new(false),
    };
    if let Some(bytes) = input {
        streams.feed(Feed::Bytes(None, bytes));
    }
    if !terms.open_input {
        streams.feed(Feed::End);
    }

    let feed_input = async {
        match pipes.stdin {
            Some(terminal) if has_terminal => {
                input::feed_terminal(terminal, feeds, &prompts, events).await
            }
            pipe => input::feed_pipe(pipe, feeds, events).await,
        }
    };
    let read_output = async {
        // The rules are made only now, while the command is starting on another core.
        let rules = rules::of(plan, patterns).await;
        let reporter = reporter.get_or_init(|| Reporter::new(plan, rules));
        if let Some(notice) = reporter
            .directory_notice()
            .filter(|_| plan.request.terms.readable)
        {
            events(Event::Notice(notice));
        }
        streams
            .read(
                pipes.stdout,
                pipes.stderr,
                Stream::BOTH.map(|stream| pipeline(plan, reporter, stream)),
            )
            .await;
    };
    let stop_when_asked = async {
        turns_true(&inbox.stop_requested).await;
        tree.stop();
    };
    let chores = async {
        tokio::join!(biased; stop_when_asked, tree.follow(), read_output, feed_input, requests.serve(inbox.asked));
        std::future::pending().await
    };
    let story = Story {
        plan,
        job: &requests,
        stop_requested: &inbox.stop_requested,
    };
    tokio::select! {
        biased;
        () = chores => {}
        () = story.tell(wrapper) => {}
        () = turns_true(&plan.host.is_gone) => tree.stop(),
    }
    tree.clear_away().await;
}

struct Story<'a> {
    plan: &'a Plan,
    job: &'a Requests<'a>,
    stop_requested: &'a watch::Receiver<bool>,
}

impl Story<'_> {
    async fn tell(&self, mut wrapper: Option<(Wrapper, Left)>) {
        let Requests {
            tree,
            streams,
            events,
            ..
        } = *self.job;
        let span = self.plan.span();
        tokio::select! {
            biased;
            () = ending::shell_done(tree, streams, span) => {}
            () = attend(wrapper.as_mut()) => {}
        }
        self.carry_state(wrapper, tree);
        if span == Span::WholeTree && tree.status().is_running_freely() {
            events(Event::ShellDone);
        }

        let was_aborted = || *self.stop_requested.borrow();
        let mut ending = ending::settle(tree, span, was_aborted).await;
        streams.conclude().await;
        if was_aborted() && !tree.status().is_over {
            // The caller asked while its listener was still taking output.
            ending = ending::settle(tree, span, was_aborted).await;
        }
        let is_left_running = !tree.status().is_over;
        // A session answers for its daemons too.
        let detaches =
            is_left_running && span == Span::Call(Background::Wait) && self.plan.session.is_none();
        if detaches {
            tree.detach();
        }
        if span == Span::WholeTree {
            events(Event::LastReading(self.job.read(false, false)));
        }

        let reporter = self.job.reporter.get().expect("the streams have been read");
        let pipelines = streams
            .take_pipelines()
            .expect("the streams have been read");
        self.plan.share_learned(&pipelines);
        let mut outcome = reporter.finished(&ending, pipelines);
        let has_run = !matches!(ending.cause, Cause::Failed(Error::NotStarted(_)));
        if let Some(confined_run) = self.job.confined_run.filter(|_| has_run) {
            reporter.add_confinement(&mut outcome, confined_run);
        }
        let lingers = is_left_running && !detaches;
        events(Event::ended(outcome, lingers));
        if lingers {
            tree.over().await;
            events(Event::Gone);
        }
    }

    /// Of a spawned job's shell, or one that was stopped or disowned, only the secrets are kept.
    fn carry_state(&self, wrapper: Option<(Wrapper, Left)>, tree: &Tree) {
        let (Some((wrapper, began)), Some((session, _))) = (wrapper, &self.plan.session) else {
            return;
        };
        let Some(ended) = wrapper.into_state() else {
            return;
        };
        rules::note_exported(self.plan, &session.learn(&began, &ended));
        let carries = self.plan.request.terms.carries_state && !self.job.is_disowned.get();
        if carries && tree.status().own_exit().is_some() {
            session.carry(&began, ended);
        }
    }
}

fn pipeline(plan: &Plan, reporter: &Reporter, stream: Stream) -> Pipeline {
    let options = &plan.request.options;
    let settings = Settings {
        budget: options.max_output,
        style: options.summary,
        plain: options.plain,
        line_numbers: options.line_numbers,
    };
    let log = plan
        .logs
        .clone()
        .map(|folder| Log::new(folder, stream.name()));
    let mut pipeline =
        Pipeline::new(reporter.rules(), settings, log).with_fallback(plan.fallback_encoding());
    if let Some(size) = options.tty.filter(|_| stream == Stream::Stdout) {
        pipeline = pipeline.on_screen(Screen::new(size, reporter.rules()), plan.request.terms.live);
    }
    if plan.request.terms.readable {
        pipeline.readable(settings)
    } else {
        pipeline
    }
}

/// Never resolves.
async fn attend(wrapper: Option<&mut (Wrapper, Left)>) {
    match wrapper {
        Some((wrapper, _)) => wrapper.attend().await,
        None => std::future::pending().await,
    }
}

async fn either(one: &watch::Receiver<bool>, other: &watch::Receiver<bool>) {
    tokio::select! {
        () = turns_true(one) => {}
        () = turns_true(other) => {}
    }
}
