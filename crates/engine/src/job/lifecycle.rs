//! A job from its start to its end: start it, tend it while it runs, report it, and see off what it leaves.

use std::cell::Cell;

use tokio::sync::{mpsc, watch};
use tokio::time::Instant;

use super::ending;
use super::input;
use super::launch::{Launched, launch};
use super::listener::Listener;
use super::messages::{Event, Events, Feed, Inbox, Stream, turns_true};
use super::plan::Plan;
use super::prompt::Prompts;
use super::report::Reporter;
use super::requests::Requests;
use super::streams::Streams;
use crate::output::{Log, Pipeline, PipelineSettings};
use crate::secrets::{CallSecrets, Secrets};
use crate::session::{ShellState, Wrapper};
use crate::spec::{StateUse, Stdin, Until};

pub async fn run(mut plan: Plan, inbox: Inbox, events: &Events) {
    let preparing = Instant::now();
    let store = match &plan.session {
        Some((session, _)) => Ok(session.secrets()),
        None => Secrets::new(std::mem::take(&mut plan.request.options.redact)),
    };
    let secrets = match store {
        Ok(store) => CallSecrets::new(store),
        Err(mistake) => return events(Event::Mistake(mistake)),
    };
    plan.read_secret_files(&secrets);
    // Checking the arguments is not the command's time.
    plan.deadline += preparing.elapsed();

    let input = plan.input.take();
    let stop = either(&inbox.stop_requested, &plan.host.is_gone);
    let launched = launch(&plan, input.is_some(), stop).await;
    // Only now, while the command is starting on another core.
    secrets.store().add_variables(plan.request.variables());
    match launched {
        Ok(launched) => tend(&plan, &secrets, launched, input, inbox, events).await,
        Err(cause) => {
            let reporter = Reporter {
                plan: &plan,
                secrets: &secrets,
                confined: None,
            };
            events(Event::ended(reporter.never_started(cause), false));
        }
    }
}

async fn tend(
    plan: &Plan,
    secrets: &CallSecrets,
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
    let (request, has_terminal) = (&plan.request, plan.request.options.tty.is_some());
    let (to_feed, feeds) = mpsc::unbounded_channel();
    let listener = request.has_listener.then(|| Listener::new(events));
    let streams = Streams::new(listener, to_feed);
    let prompts = Prompts::new(&tree, &streams, has_terminal);
    let job = Requests {
        tree: &tree,
        streams: &streams,
        reporter: Reporter {
            plan,
            secrets,
            confined: confined_run.as_ref(),
        },
        prompts: &prompts,
        events,
        state_use: Cell::new(request.mode.state),
        until: Cell::new(request.mode.until),
        has_been_read: Cell::new(false),
    };
    if let Some(bytes) = input {
        streams.feed(Feed::Bytes(None, bytes));
    }
    if request.mode.stdin != Stdin::Open {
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
        secrets.prepare().await;
        let pipelines = Stream::BOTH.map(|stream| pipeline(plan, secrets, stream));
        streams.read(pipes.stdout, pipes.stderr, pipelines).await;
    };
    let stop_when_asked = async {
        turns_true(&inbox.stop_requested).await;
        tree.stop();
    };
    let chores = async {
        tokio::join!(biased; stop_when_asked, tree.follow(), read_output, feed_input, job.serve(inbox.asked));
        std::future::pending().await
    };
    tokio::select! {
        biased;
        () = chores => {}
        () = see_through(&job, wrapper, &inbox.stop_requested) => {}
        () = turns_true(&plan.host.is_gone) => tree.stop(),
    }
    tree.clear_away().await;
}

/// Waits for the shell, then for what it left, and sends the events that tell of both.
async fn see_through(
    job: &Requests<'_>,
    mut wrapper: Option<(Wrapper, ShellState)>,
    stop_requested: &watch::Receiver<bool>,
) {
    let Requests {
        tree,
        streams,
        events,
        reporter,
        ..
    } = *job;
    let mode = reporter.plan.request.mode;
    tokio::select! {
        biased;
        () = ending::shell_done(tree, streams, mode) => {}
        () = attend(wrapper.as_mut()) => {}
    }
    carry_state(job, wrapper);
    let until = job.until.get();
    if mode.is_readable() && until != Until::LeftoversStopped && tree.status().is_running_freely() {
        events(Event::ShellDone(
            tree.status().exit.clone().unwrap_or_default(),
        ));
    }

    let was_aborted = || *stop_requested.borrow();
    let mut ending = ending::settle(tree, until, was_aborted).await;
    streams.conclude().await;
    if was_aborted() && !tree.status().is_over {
        // The caller asked while its listener was still taking output.
        ending = ending::settle(tree, until, was_aborted).await;
    }
    let is_left_running = !tree.status().is_over;
    // A session answers for its daemons too.
    let detaches =
        is_left_running && until == Until::OutputClosed && reporter.plan.session.is_none();
    if detaches {
        tree.detach();
    }
    if mode.is_readable() {
        events(Event::LastReading(job.read(false, false)));
    }

    let pipelines = streams
        .take_pipelines()
        .expect("the streams have been read");
    let lingers = is_left_running && !detaches;
    events(Event::ended(reporter.finished(&ending, pipelines), lingers));
    if lingers {
        tree.over().await;
        events(Event::Gone);
    }
}

/// Of a spawned job's shell, or one that was stopped or disowned, only the secrets are kept.
fn carry_state(job: &Requests, wrapper: Option<(Wrapper, ShellState)>) {
    let (Some((wrapper, began)), Some((session, _))) = (wrapper, &job.reporter.plan.session) else {
        return;
    };
    let Some(ended) = wrapper.into_state() else {
        return;
    };
    session.learn(&began, &ended);
    if job.state_use.get() == StateUse::Carried && job.tree.status().own_exit().is_some() {
        session.carry(&began, ended);
    }
}

fn pipeline(plan: &Plan, secrets: &CallSecrets, stream: Stream) -> Pipeline {
    let (request, options) = (&plan.request, &plan.request.options);
    let settings = PipelineSettings {
        summary: options.summary_settings(),
        terminal: options.tty.filter(|_| stream == Stream::Stdout),
        fallback: plan.fallback_encoding(),
        log: (plan.logs.clone()).map(|folder| Log::new(folder, stream.name())),
        is_readable: request.mode.is_readable(),
        is_live: request.has_listener,
    };
    Pipeline::new(secrets.clone(), settings)
}

/// Never resolves.
async fn attend(wrapper: Option<&mut (Wrapper, ShellState)>) {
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
