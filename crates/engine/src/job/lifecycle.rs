//! A job from its start to its end: start it, tend it while it runs, report it, and see off what it leaves.

use std::cell::Cell;

use aioson_redact::known_in_variables;
use tokio::sync::{mpsc, watch};
use tokio::time::Instant;

use super::ending::{self, Cause};
use super::input;
use super::launch::{Launched, launch};
use super::listener::Listener;
use super::messages::{Event, Events, Feed, Inbox, Stream, turns_true};
use super::open_line::OpenLine;
use super::plan::Plan;
use super::prompt::Prompts;
use super::report::Reporter;
use super::requests::Requests;
use super::streams::Streams;
use crate::output::{Log, Pipeline, PipelineSettings};
use crate::secrets::{CallSecrets, literals_in};
use crate::session::Shell;
use crate::spec::{Loss, Stdin, Until};

pub async fn run(mut plan: Plan, inbox: Inbox, events: &Events) {
    if plan.awaits_init {
        let is_gone = plan.host.is_gone.clone();
        tokio::select! {
            // `launch` then finds that the job is stopped.
            () = either(&inbox.stop_requested, &is_gone) => {}
            () = plan.follow_init() => {}
        }
    }
    let preparing = Instant::now();
    let secrets = match plan.secrets() {
        Ok(secrets) => secrets,
        Err(mistake) => return events(Event::Mistake(mistake)),
    };
    // Before the command starts, since it may change or remove them.
    let files_read = secrets.read_files();
    // Checking the arguments is not the command's time.
    plan.deadline += preparing.elapsed();

    let given = plan.input.take();
    let restored = given.map(|bytes| plan.restore_input(bytes, &OpenLine::default()));
    let mut input = None;
    let launched = match files_read.and(restored.transpose()) {
        Ok(bytes) => {
            input = bytes;
            let stop = either(&inbox.stop_requested, &plan.host.is_gone);
            launch(&plan, input.is_some(), stop).await
        }
        Err(error) => Err(Cause::Failed(error)),
    };
    // Only now, while the command is starting on another core.
    secrets.store().add_variables(plan.request.variables());
    secrets.add_guesses(&known_in_variables(&literals_in(&plan.request.command)));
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
        shell,
        reported,
    } = launched;
    let (request, has_terminal) = (&plan.request, plan.request.options.tty.is_some());
    let (to_feed, feeds) = mpsc::unbounded_channel();
    let listener = request.has_listener.then(|| Listener::new(events));
    let learn_secrets = || {
        shell.iter().for_each(Shell::learn_secrets);
        reported.iter().for_each(|it| _ = it.learn(secrets.store()));
    };
    let streams = Streams::new(listener, to_feed, &learn_secrets);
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
        until: Cell::new(request.mode.until),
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
    let attend_shell = async {
        if let Some(shell) = &shell {
            shell.attend().await;
        }
    };
    let attend_reports = async {
        if let Some(reported) = &reported {
            reported.attend(secrets.store()).await;
        }
    };
    let chores = async {
        tokio::join!(biased; stop_when_asked, tree.follow(), read_output, feed_input, attend_shell, attend_reports, job.serve(inbox.asked));
        std::future::pending().await
    };
    tokio::select! {
        biased;
        () = chores => {}
        () = see_through(&job, shell.as_ref(), &inbox.stop_requested) => {}
        () = turns_true(&plan.host.is_gone) => tree.stop(),
    }
    tree.clear_away().await;
}

/// Waits for the shell, then for what it left, and sends the events that tell of both.
async fn see_through(
    job: &Requests<'_>,
    shell: Option<&Shell>,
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
    ending::shell_done(tree, streams, mode).await;
    if let Some(shell) = shell {
        hold_change(job, shell);
    }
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

/// Of a spawned job's shell, or one that was stopped, only the secrets are kept.
fn hold_change(job: &Requests, shell: &Shell) {
    shell.learn_secrets();
    let (Some(carry), status) = (&job.reporter.plan.carry, job.tree.status()) else {
        return;
    };
    if status.own_exit().is_some() {
        carry.hold(shell.change());
    } else if status.stop.is_some() {
        carry.hold(shell.lose(Loss::Stopped));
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

async fn either(one: &watch::Receiver<bool>, other: &watch::Receiver<bool>) {
    tokio::select! {
        () = turns_true(one) => {}
        () = turns_true(other) => {}
    }
}
