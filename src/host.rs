//! One JavaScript environment's hold on the addon: the main thread's, or a worker's.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use napi::Env;
use napi::bindgen_prelude::Result;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi_derive::napi;
use tokio::sync::watch;

use crate::job::{Callback, JobHandle, OnEvent};
use crate::policy::{self, OnVerdict};
use crate::{guarded, json, parse};
use aioson_engine::error::Error;
use aioson_engine::job::{Host, Plan};
use aioson_engine::lock::lock;
use aioson_engine::session::Session;
use aioson_engine::spec::Access;
use aioson_engine::workers;

type OnFailure = ThreadsafeFunction<Option<String>, (), Option<String>, napi::Status, false>;
type Sessions = Arc<Mutex<Vec<Weak<Session>>>>;

#[napi]
pub struct HostHandle {
    host: Host,
    sessions: Sessions,
}

/// JavaScript keeps the handle, so that a new environment on an old thread starts afresh.
#[napi]
pub fn attach(env: &Env, supervisor: String) -> napi::Result<HostHandle> {
    let (teardown, is_gone) = watch::channel(false);
    let sessions = Sessions::default();
    env.add_env_cleanup_hook((teardown, Arc::clone(&sessions)), |(teardown, sessions)| {
        teardown.send_replace(true);
        close_sessions(&sessions);
    })?;
    Ok(HostHandle {
        host: Host::lasting(PathBuf::from(supervisor), is_gone),
        sessions,
    })
}

#[napi]
impl HostHandle {
    #[napi]
    pub fn start(
        &self,
        request: String,
        input: Option<&[u8]>,
        on_event: OnEvent,
    ) -> Result<JobHandle, &'static str> {
        start(&self.host, None, &request, input, on_event)
    }

    #[napi]
    pub fn check_policy(&self, request: String, on_verdict: OnVerdict) -> Result<(), &'static str> {
        guarded(|| policy::check(&request, None, on_verdict))
    }

    #[napi]
    pub fn open_session(&self, request: String) -> Result<SessionHandle, &'static str> {
        guarded(|| {
            let session = Arc::new(Session::new(parse(&request)?, &self.host.supervisor)?);
            let mut sessions = lock(&self.sessions);
            sessions.retain(|session| session.strong_count() > 0);
            sessions.push(Arc::downgrade(&session));
            Ok(SessionHandle {
                host: self.host.clone(),
                session,
            })
        })
    }

    /// For `process.exit()`, which runs no clean-up hook.
    #[napi]
    pub fn close_sessions(&self) {
        close_sessions(&self.sessions);
    }
}

#[napi]
pub struct SessionHandle {
    host: Host,
    session: Arc<Session>,
}

#[napi]
impl SessionHandle {
    #[napi]
    pub fn start(
        &self,
        request: String,
        input: Option<&[u8]>,
        on_event: OnEvent,
    ) -> Result<JobHandle, &'static str> {
        start(
            &self.host,
            Some(Arc::clone(&self.session)),
            &request,
            input,
            on_event,
        )
    }

    #[napi]
    pub fn check_policy(&self, request: String, on_verdict: OnVerdict) -> Result<(), &'static str> {
        guarded(|| policy::check(&request, Some(Arc::clone(&self.session)), on_verdict))
    }

    #[napi]
    pub fn redact(&self, text: String) -> Result<String, &'static str> {
        guarded(|| Ok(self.session.redact(&text)))
    }

    #[napi]
    pub fn leave_missing_directory(&self) -> Result<String, &'static str> {
        guarded(|| Ok(json(&self.session.leave_missing_directory())))
    }

    #[napi]
    pub fn cwd(&self) -> String {
        self.session.cwd().to_string_lossy().into_owned()
    }

    #[napi]
    pub fn close(&self) {
        self.session.close();
    }

    /// The part of an access that is not allowed yet, with its paths resolved from `directory`.
    #[napi]
    pub fn missing_access(&self, asked: String, directory: String) -> Result<String, &'static str> {
        guarded(|| {
            let missing = match self.session.confinement().transpose()? {
                Some(confinement) => {
                    confinement.missing_access(&parse(&asked)?, directory.as_ref())?
                }
                None => Access::default(),
            };
            serde_json::to_string(&missing).map_err(Error::cannot("name a path that is not UTF-8"))
        })
    }

    /// Takes what `missing_access` returned. Calls back with why it was not granted, or with nothing.
    #[napi]
    pub fn allow(&self, granted: String, on_done: OnFailure) -> Result<(), &'static str> {
        guarded(|| {
            let (confinement, granted) =
                (self.session.confinement().transpose()?, parse(&granted)?);
            workers::start(move |_| {
                let failure = confinement.and_then(|confinement| confinement.allow(&granted).err());
                let reason = failure.map(|error| error.to_string());
                on_done.call(reason, ThreadsafeFunctionCallMode::NonBlocking);
            })
        })
    }

    /// Calls back when its confinement has ended, and the temporary folders of that are gone.
    #[napi]
    pub fn end_confinement(&self, on_end: Callback) -> Result<(), &'static str> {
        let confinement = self.session.confinement();
        guarded(|| {
            workers::start(move |_| {
                if let Some(Ok(confinement)) = confinement {
                    confinement.close();
                }
                on_end.call((), ThreadsafeFunctionCallMode::NonBlocking);
            })
        })
    }
}

fn start(
    host: &Host,
    session: Option<Arc<Session>>,
    request: &str,
    input: Option<&[u8]>,
    on_event: OnEvent,
) -> Result<JobHandle, &'static str> {
    guarded(|| {
        let plan = Plan::new(
            parse(request)?,
            input.map(<[u8]>::to_vec),
            host.clone(),
            session,
        )?;
        Ok::<_, Error>(JobHandle::start(plan, on_event))
    })
}

fn close_sessions(sessions: &Sessions) {
    let sessions = lock(sessions);
    for session in sessions.iter().filter_map(Weak::upgrade) {
        session.close();
    }
}
