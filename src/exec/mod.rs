//! One run, from the request to its outcome.

mod ending;
mod report;
mod stream;

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::watch;
use tokio::time::Instant;

pub use self::stream::{Chunk, Listener};

use self::ending::{Cause, Interruptions, see_through};
use self::report::Reporter;
use self::stream::{Stream, Streams};
use crate::confinement::{self, Confinement};
use crate::environment;
use crate::error::Error;
use crate::options::Request;
use crate::outcome::Outcome;
use crate::output::{Log, Pipeline};
use crate::process::{self, Launch, Started, Tree};
use aioson_redact::{Patterns, Rules};
use aioson_summary::Settings;

/// A request with none of the mistakes that reject a call.
pub struct Run {
    request: Request,
    input: Option<Vec<u8>>,
    patterns: Patterns,
    /// Resolved at the call, since the host may change its own directory at any time after.
    cwd: std::io::Result<PathBuf>,
    deadline: Instant,
}

/// What is still running after a call with `background: 'release'` has settled.
pub struct Released {
    tree: Tree,
    streams: Streams,
}

impl Run {
    pub fn new(mut request: Request, input: Option<Vec<u8>>) -> Result<Self, Error> {
        process::check_length(&request.command, request.shell.as_deref())?;
        request.log_dir = request
            .log_dir
            .map(|folder| std::path::absolute(&folder).unwrap_or(folder));
        Ok(Self {
            patterns: Patterns::compile(&request.redact.patterns)?,
            cwd: request
                .cwd
                .as_ref()
                .map_or_else(std::env::current_dir, std::path::absolute),
            deadline: Instant::now() + request.timeout.duration(),
            request,
            input,
        })
    }

    /// The run stops early when `abort` turns true. `listener` hears its output if the request says `live`.
    pub async fn execute(
        self,
        abort: watch::Receiver<bool>,
        listener: Listener,
    ) -> (Outcome, Option<Released>) {
        let Self {
            request,
            input,
            patterns,
            cwd,
            deadline,
        } = self;
        let mut interruptions = Interruptions { deadline, abort };
        let started = match admit(&request, &mut interruptions).await {
            Ok(()) => start(&request, cwd, input).await.map_err(Cause::Failed),
            Err(cause) => Err(cause),
        };
        // Built only now, while the command is starting on another core.
        let rules = Arc::new(Rules::with_variables(
            &request.redact,
            patterns,
            environment::in_reach(&request),
        ));
        let reporter = Reporter {
            request: &request,
            rules: &rules,
        };
        let (
            Started {
                mut tree,
                stdout,
                stderr,
            },
            confinement,
        ) = match started {
            Ok(started) => started,
            Err(cause) => return (reporter.never_started(cause), None),
        };

        let settings = Settings {
            budget: request.max_output,
            style: request.summary,
            plain: request.plain,
        };
        let pipeline = |stream: Stream| {
            let log = request
                .log_dir
                .clone()
                .map(|folder| Log::new(folder, stream.name()));
            Pipeline::new(Arc::clone(&rules), settings, log)
        };
        let mut streams =
            Streams::read([stdout, stderr], pipeline, request.live.then_some(listener));
        let ending = see_through(&mut tree, &mut streams, request.background, interruptions).await;
        let mut outcome = match streams.conclude().await {
            Ok(pipelines) => reporter.finished(&ending, pipelines),
            Err(error) => Outcome::failed(error.to_string()),
        };
        outcome.confinement =
            confinement.filter(|_| !matches!(ending.cause, Cause::Failed(Error::NotStarted(_))));
        (
            outcome,
            ending.releases.then_some(Released { tree, streams }),
        )
    }
}

/// Whether the command may run at all.
async fn admit(request: &Request, interruptions: &mut Interruptions) -> Result<(), Cause> {
    if request.aborted || *interruptions.abort.borrow() {
        return Err(Cause::Aborted);
    }
    let Some(policy) = &request.policy else {
        return Ok(());
    };
    tokio::select! {
        verdict = crate::policy::refusal(policy, &request.command, request.shell.as_deref()) => {
            verdict.map_err(Cause::Failed)?.map_or(Ok(()), |reason| Err(Cause::Refused(reason)))
        }
        cause = interruptions.first() => Err(cause),
    }
}

async fn start(
    request: &Request,
    cwd: std::io::Result<PathBuf>,
    input: Option<Vec<u8>>,
) -> Result<(Started, Option<Confinement>), Error> {
    let cwd = cwd.map_err(Error::cannot("find the working directory"))?;
    let confine = request
        .confine
        .as_ref()
        .map(|options| confinement::plan(options, request, &cwd))
        .transpose()?;
    let confinement = confine.as_ref().map(Confinement::of);
    let launch = Launch {
        command: &request.command,
        shell: request.shell.as_deref(),
        cwd: &cwd,
        env: environment::for_command(
            request,
            confine.as_ref().map(|confine| confine.scratch.as_path()),
        ),
        input,
        grace: request.kill_grace.duration(),
        supervisor: &request.supervisor,
        confine,
    };
    Ok((process::start(launch).await?, confinement))
}

impl Released {
    /// Resolves when the last process has gone, by itself or because `stop` turned true.
    pub async fn linger(mut self, mut stop: watch::Receiver<bool>) {
        // There is nobody left to tell of a failure here.
        tokio::select! {
            _ = self.tree.emptied() => {}
            () = ending::turns_true(&mut stop) => drop(self.tree.stop().await),
        }
        drop(self.streams);
    }
}
