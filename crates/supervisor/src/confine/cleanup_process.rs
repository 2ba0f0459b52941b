//! Keeps one confinement for all the calls of a session.
//!
//! Landlock lets processes signal each other only if they descend from the one that was confined:
//!
//! ```text
//! host ─ cleanup process ─┬ fork server ─ a supervisor for each call ─ its shell
//!              unconfined │ confined
//! ```
//!
//! So a command can also kill the fork server. The cleanup process is out of its reach, and then kills
//! all the rest.
//!
//! Landlock's rules cannot be widened. For new ones the host sends another [`Start`], and a second fork
//! server takes the later calls, with the same loopback and temporary folders. The first ends with its
//! last call.

use std::collections::HashSet;
use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use aioson_protocol::confinement::Confine;
use aioson_protocol::{Purpose, Report, Start};
use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, wait};

use super::fork_server;
use super::namespaces::{Namespaces, hand_out_sockets};
use super::rules::{KernelRules, cannot_confine};
use crate::control::Control;
use crate::platform::{self, Signals};
use crate::scratch::Scratch;
use crate::sleep::sleep_on;
use crate::tree::Tree;

/// How long the supervisors have to stop their trees gently, once the host has gone.
const LAST_GRACE: Duration = Duration::from_secs(5);
const RECHECK_KILLED: Duration = Duration::from_millis(20);

/// Returns when the confinement has ended and nothing is left in it. `supervise` is run for each
/// control socket that comes through `calls`.
pub fn keep_for_session(
    confine: &Confine,
    (calls, proxy): (OwnedFd, Option<OwnedFd>),
    control: &mut Control,
    signals: &mut Signals,
    supervise: fn() -> io::Result<()>,
) -> Result<(), String> {
    let adopts_orphans = platform::adopt_orphans();
    let _folders = Scratch::for_confinement(confine)?;
    let mut cleanup = CleanupProcess {
        control,
        supervise,
        namespaces: Namespaces::default(),
        proxy,
        fork_servers: HashSet::new(),
    };
    let first = cleanup.start_fork_server(confine, calls)?;
    cleanup.outlast_fork_servers(signals);

    let mut tree = Tree::new(first, adopts_orphans, Vec::new()).without_shell();
    while !tree.reap(drop) {
        tree.kill();
        sleep_on(
            &mut [PollFd::new(signals, PollFlags::IN)],
            Some(RECHECK_KILLED),
        );
        signals.take_stop_request();
    }
    Ok(())
}

struct CleanupProcess<'a> {
    control: &'a mut Control,
    supervise: fn() -> io::Result<()>,
    namespaces: Namespaces,
    proxy: Option<OwnedFd>,
    fork_servers: HashSet<Pid>,
}

impl CleanupProcess<'_> {
    /// The fork server itself tells the host whether it is ready. The host learns that it has gone when
    /// nobody has `calls` open.
    fn start_fork_server(&mut self, confine: &Confine, calls: OwnedFd) -> Result<Pid, String> {
        let mut rules = KernelRules::new(confine)?;
        self.provide_namespaces(confine)?;
        let forked = platform::fork(|| {
            platform::volunteer_for_oom_kill();
            let confined = rules.apply("/".as_ref());
            let is_ready = confined.is_ok();
            self.answer(confined);
            if is_ready {
                fork_server::serve(&calls, self.supervise)?;
            }
            Ok(())
        });
        let pid = forked.map_err(|error| format!("cannot start the command: {error}"))?;
        self.fork_servers.insert(pid);
        Ok(pid)
    }

    fn provide_namespaces(&mut self, confine: &Confine) -> Result<(), String> {
        let provided = self.namespaces.provide(confine, self.proxy.as_ref());
        provided.map_err(cannot_confine)
    }

    fn answer(&mut self, outcome: Result<(), String>) {
        let report = outcome.map_or_else(Report::NotStarted, |()| Report::Ready);
        self.control.report(&report);
        self.control.flush();
    }

    /// Returns when they have ended, or should have.
    fn outlast_fork_servers(&mut self, signals: &mut Signals) {
        let mut host_left: Option<Instant> = None;
        while !signals.take_stop_request() && self.reap() {
            let time_left = host_left.map(|left| LAST_GRACE.saturating_sub(left.elapsed()));
            if time_left == Some(Duration::ZERO) {
                return;
            }
            // We may have been woken because a command suspended one.
            for &fork_server in &self.fork_servers {
                let _ = kill_process(fork_server, Signal::CONT);
            }
            let mut sources = vec![PollFd::new(signals, PollFlags::IN)];
            if host_left.is_none() {
                sources.push(PollFd::new(self.control, PollFlags::IN));
                let proxy = self.proxy.iter();
                sources.extend(proxy.map(|proxy| PollFd::new(proxy, PollFlags::IN)));
            }
            sleep_on(&mut sources, time_left);
            let [from_host, from_proxy] = [1, 2].map(|index| {
                let source = sources.get(index);
                source.is_some_and(|source| !source.revents().is_empty())
            });
            if from_proxy {
                self.proxy.take_if(|proxy| !hand_out_sockets(proxy));
            }
            if from_host && self.take_new_terms().is_err() {
                host_left = Some(Instant::now());
            }
        }
    }

    /// Collects the dead. False if no fork server is left, or if one was killed.
    fn reap(&mut self) -> bool {
        while let Ok(Some((child, status))) = wait(WaitOptions::NOHANG) {
            if self.fork_servers.remove(&child) && status.exit_status() != Some(0) {
                return false;
            }
        }
        !self.fork_servers.is_empty()
    }

    /// Fails if the host has gone.
    fn take_new_terms(&mut self) -> io::Result<()> {
        // The message may come in several parts.
        rustix::io::ioctl_fionbio(&*self.control, false)?;
        let (start, received): (Start, _) = self.control.receive_start()?;
        let confine = start.confine.ok_or(io::ErrorKind::InvalidData)?;
        let mut calls = None;
        for (purpose, descriptor) in start.descriptors.iter().zip(received) {
            match purpose {
                Purpose::Proxy => self.proxy = Some(descriptor),
                _ => calls = Some(descriptor),
            }
        }
        match calls {
            Some(calls) => {
                if let Err(reason) = self.start_fork_server(&confine, calls) {
                    self.answer(Err(reason));
                }
            }
            None => {
                let provided = self.provide_namespaces(&confine);
                self.answer(provided);
            }
        }
        Ok(())
    }
}
