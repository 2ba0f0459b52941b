//! From the caller's options, and what has been allowed since, to the supervisor's terms.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use aioson_protocol::confinement::{Closed, Confine, Network, View};
use aioson_protocol::faults;

use super::inputs::{Inputs, ONLY_ON_LINUX};
use super::paths::{Operation, Paths, names};
use super::preset::{self, LastSearch, Project, Risk};
use super::resolve::resolve;
use super::support::Namespaces;
use super::text::read_settings;
use super::tmp;
use super::watched::WatchedFiles;
use crate::lock::lock;
use crate::output::LogFolder;
use crate::proxy::Routes;
use crate::spec::{Access, ConfineOptions, ConfinementReport, Reach};

const NEEDS_NAMESPACES: &str = "needs user and mount namespaces, which this system refuses";

/// What is resolved once, so that nothing a command does can change it.
pub struct Basis {
    pub inputs: Inputs,
    pub project: Option<Project>,
    /// The writable paths, and the caller's own denials.
    paths: Paths,
    network: Option<Reach>,
    /// What cannot be enforced, here and below.
    gaps: Vec<String>,
}

/// The rules for the calls that start now. A session gets a new one when it is widened.
pub struct Setup {
    pub basis: Arc<Basis>,
    /// What the options and later grants allow, with the paths resolved.
    pub allowed: Access,
    pub paths: Paths,
    /// Files that no command may create, though the kernel cannot prevent it.
    forbidden: Vec<PathBuf>,
    /// `None` if there is no proxy.
    pub routes: Option<Arc<Routes>>,
    pub confine: Confine,
    pub report: ConfinementReport,
    /// Empty unless it is a session's.
    pub watched: WatchedFiles,
    last_search: Mutex<LastSearch>,
}

impl Setup {
    pub fn new(
        options: &ConfineOptions,
        inputs: Inputs,
        logs: Option<&LogFolder>,
    ) -> Result<Self, String> {
        if !cfg!(target_os = "linux") {
            return Err(ONLY_ON_LINUX.into());
        }
        faults::check_directory(&inputs.cwd)?;
        let expand = |path: &PathBuf| inputs.expand(path, &inputs.cwd);
        let mut gaps = aioson_supervisor::not_enforced();
        let mut paths = Paths {
            scratch: tmp::name_scratch(&inputs)?,
            ..Paths::default()
        };
        let mut allowed = Access::default();
        let project = options.preset.map(|_| Project::open(&mut paths, &inputs));
        let project = project.transpose()?;
        if project.is_some() {
            allowed
                .read
                .extend(logs.and_then(|logs| resolve(&logs.prepare().ok()?).ok()));
        } else if options.allow_write.is_none() {
            paths.allow_write(&inputs.cwd)?;
        }
        for path in options.allow_write.iter().flatten() {
            allowed.write.push(paths.allow_write(&expand(path)?)?);
        }
        for path in &options.allow_read {
            // What is missing is not closed, and so needs no opening.
            allowed.read.extend(resolve(&expand(path)?));
        }
        for path in &options.deny_read {
            paths.deny(Operation::Read, &expand(path)?, &mut gaps)?;
        }
        for path in &options.deny_write {
            paths.deny(Operation::Write, &expand(path)?, &mut gaps)?;
        }
        if let Some(Reach::Hosts { allow, publish, .. }) = &options.network {
            (allowed.hosts, allowed.publish) = (allow.clone(), publish.clone());
        }
        let basis = Basis {
            inputs,
            project,
            paths,
            network: options.network.clone(),
            gaps,
        };
        Self::build(Arc::new(basis), allowed, None)
    }

    /// The same with `more` allowed, and with the denied paths as they are now.
    pub fn widened(&self, more: &Access) -> Result<Self, String> {
        let mut allowed = self.allowed.clone();
        allowed.write.extend_from_slice(&more.write);
        allowed.read.extend_from_slice(&more.read);
        allowed.hosts.extend_from_slice(&more.hosts);
        allowed.publish.extend_from_slice(&more.publish);
        let proxy_port = self.routes.as_ref().map(|routes| routes.proxy_port);
        Self::build(Arc::clone(&self.basis), allowed, proxy_port)
    }

    /// What git would run from the files that a command can write.
    pub fn risks(&self) -> Vec<Risk> {
        let project = self.basis.project.as_ref();
        project.map_or_else(Vec::new, |project| {
            project.risks(
                &self.paths,
                &self.basis.inputs,
                &mut lock(&self.last_search),
            )
        })
    }

    /// Renames those of the forbidden files that a command has made, and returns them.
    pub fn set_forbidden_aside(&self) -> Vec<PathBuf> {
        let mut made = self.forbidden.clone();
        made.retain(|file| file.symlink_metadata().is_ok());
        made.iter().for_each(|file| preset::set_aside(file));
        made
    }

    fn build(basis: Arc<Basis>, allowed: Access, proxy_port: Option<u16>) -> Result<Self, String> {
        let Basis {
            inputs, project, ..
        } = &*basis;
        let mut gaps = basis.gaps.clone();
        let mut paths = basis.paths.clone();
        let forbidden = add_what_changes(&mut paths, &basis, &allowed, &mut gaps)?;
        let watched = inputs.is_shared.then(|| WatchedFiles::new(&paths));

        // A plain loopback has no second best, and the supervisor fails if it is refused.
        let has_hosts = !allowed.hosts.is_empty() || !allowed.publish.is_empty();
        let namespaces = if project.is_some() || !paths.denied.is_empty() || has_hosts {
            Namespaces::find(&inputs.supervisor).map_err(cannot_confine)?
        } else {
            Namespaces::ALL
        };
        let (network, has_proxy) = choose_network(&basis, has_hosts, namespaces, &mut gaps)?;
        let routes = has_proxy.then(|| Routes::new(&allowed.hosts, &allowed.publish, proxy_port));
        let routes = routes.transpose()?.map(Arc::new);

        let mut confine = Confine {
            writable: names(paths.writable.clone()),
            scratch: paths.scratch.clone().into(),
            network,
            listeners: routes
                .iter()
                .flat_map(|routes| routes.listeners())
                .collect(),
            publishes: !allowed.publish.is_empty(),
            ..Confine::default()
        };
        if namespaces.views {
            confine.view = view(&paths);
            if project.is_some() {
                paths.own_tmp = tmp::own(&paths, inputs, &allowed.read);
                confine.view.own_tmp.clone_from(&paths.own_tmp);
                confine.view.disposable = names(preset::shim_folders(&paths, inputs));
                confine.view.opens_proc = true;
            }
            if let Some(routes) = &routes {
                add_host_names(&mut confine, routes, inputs);
            }
        } else {
            confine.unreadable = deny_without_view(&mut paths, &mut gaps)?;
            if project.is_some() {
                gaps.push(format!(
                    "/tmp: it cannot be written to, as one of its own {NEEDS_NAMESPACES}"
                ));
            }
        }

        let lists_hosts = has_hosts || matches!(basis.network, Some(Reach::Hosts { .. }));
        let writable = paths.writable.iter().map(|path| path.to_string_lossy());
        let report = ConfinementReport {
            writable: writable.map(String::from).collect(),
            network,
            allowed_hosts: lists_hosts.then(|| allowed.hosts.clone()),
            published: confine.publishes.then(|| allowed.publish.clone()),
            not_enforced: gaps,
        };
        Ok(Self {
            basis,
            allowed,
            paths,
            forbidden,
            routes,
            confine,
            report,
            watched: watched.unwrap_or_default(),
            last_search: Mutex::default(),
        })
    }
}

/// Adds the preset's denials and the grants. Returns the files that no command may create.
fn add_what_changes(
    paths: &mut Paths,
    basis: &Basis,
    allowed: &Access,
    gaps: &mut Vec<String>,
) -> Result<Vec<PathBuf>, String> {
    for path in &allowed.write {
        if !paths.writable.contains(path) {
            paths.writable.push(path.clone());
        }
    }
    // Things can be removed from outside while a session lasts. What is left keeps its rules.
    let exists = |path: &PathBuf| !basis.inputs.is_shared || path.symlink_metadata().is_ok();
    paths.writable.retain(exists);
    let gone = paths.denied.extract_if(.., |denied| !exists(&denied.path));
    paths.not_yet_denied.extend(gone.map(|denied| denied.path));

    let project = basis.project.as_ref();
    let forbidden =
        project.map(|project| project.close(paths, &basis.inputs, &allowed.write, gaps));
    let forbidden = forbidden.transpose()?.unwrap_or_default();
    for path in allowed.read.iter().filter(|path| exists(path)) {
        paths.open(Operation::Read, path);
    }
    for path in allowed.write.iter().filter(|path| exists(path)) {
        paths.open(Operation::Write, path);
    }
    paths.let_denials_win();
    Ok(forbidden)
}

/// With whether there is a proxy.
fn choose_network(
    basis: &Basis,
    has_hosts: bool,
    namespaces: Namespaces,
    gaps: &mut Vec<String>,
) -> Result<(Network, bool), String> {
    const REFUSED: &str = "needs user and network namespaces, which this system refuses";
    Ok(match (&basis.network, &basis.project) {
        _ if has_hosts && !namespaces.loopback => {
            return Err(cannot_confine(format!(
                "allowing hosts or publishing ports {REFUSED}"
            )));
        }
        _ if has_hosts => (Network::Loopback, true),
        (Some(Reach::Hosts { .. }), _) => (Network::Loopback, true),
        (None, Some(_)) if !namespaces.loopback => {
            gaps.push(format!(
                "loopback: there is no network at all, as one of its own {REFUSED}"
            ));
            (Network::None, false)
        }
        // A proxy that allows nothing makes a download fail at once, and tells which host it was.
        (None | Some(Reach::Named(Network::Loopback)), Some(_)) => (Network::Loopback, true),
        (Some(Reach::Named(network)), _) => (*network, false),
        (None, None) => (Network::default(), false),
    })
}

fn view(paths: &Paths) -> View {
    let mut read_only = paths.closed(Operation::Write);
    // Landlock covers the others.
    read_only.retain(|closed| paths.is_granted(closed.path.as_ref()));
    let mut pinned = paths.ways_to_denied();
    pinned.retain(|path| !paths.is_denied(Operation::Read, path));
    View {
        read_only,
        masked: paths.closed(Operation::Read),
        pinned: names(pinned),
        ..View::default()
    }
}

/// A session has the file from its start, so that names can be added with no new view.
fn add_host_names(confine: &mut Confine, routes: &Routes, inputs: &Inputs) {
    let listed = routes.host_names();
    if (inputs.is_shared || !listed.is_empty())
        && let Some(others) = read_settings(View::HOSTS.as_ref())
    {
        confine.host_names = listed + &others;
        confine.view.hosts_file = Some(Path::new(&confine.scratch).with_extension("hosts").into());
    }
}

/// Landlock alone can deny nothing inside a writable folder. Returns what it is to make unreadable.
fn deny_without_view(paths: &mut Paths, gaps: &mut Vec<String>) -> Result<Vec<Closed>, String> {
    for denied in std::mem::take(&mut paths.denied) {
        let subject = format!("{} {}", denied.operation.option(), denied.path.display());
        if !paths.is_granted(&denied.path) {
            if denied.operation == Operation::Read && denied.path.is_dir() {
                gaps.push(format!(
                    "{subject}: the names in it can be listed, as hiding them {NEEDS_NAMESPACES}"
                ));
            }
            paths.denied.push(denied);
            continue;
        }
        let gap = format!("{subject}: denying a path inside a writable folder {NEEDS_NAMESPACES}");
        if denied.is_required {
            return Err(cannot_confine(gap));
        }
        gaps.push(gap);
    }
    // Landlock grants an exception whole, so one with a denial inside it stays closed.
    let mut unreadable = paths.closed(Operation::Read);
    let denied = Vec::from_iter(unreadable.iter().map(|closed| PathBuf::from(&closed.path)));
    for closed in &mut unreadable {
        closed
            .except
            .retain(|open| !denied.iter().any(|path| path.starts_with(open)));
    }
    Ok(unreadable)
}

fn cannot_confine(reason: String) -> String {
    format!("cannot confine the command: {reason}")
}
