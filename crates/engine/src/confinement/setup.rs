//! From the caller's options to the supervisor's terms.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aioson_protocol::confinement::{Confine, Network, View};
use aioson_protocol::faults;

use super::inputs::{Inputs, ONLY_ON_LINUX};
use super::paths::{Access, Paths};
use super::support::Namespaces;
use super::{preset, tmp};
use crate::error::Error;
use crate::proxy::Proxy;
use crate::spec::{ConfineOptions, ConfinementReport, Reach};

const NEEDS_NAMESPACES: &str = "needs user and mount namespaces, which this system refuses";

pub struct Setup {
    pub confine: Confine,
    pub paths: Paths,
    pub proxy: Option<Arc<Proxy>>,
    pub description: ConfinementReport,
}

impl Setup {
    pub fn new(options: &ConfineOptions, inputs: &Inputs) -> Result<Self, Error> {
        if !cfg!(target_os = "linux") {
            return Err(Error::NotStarted(ONLY_ON_LINUX.into()));
        }
        faults::check_directory(inputs.cwd).map_err(Error::NotStarted)?;
        let mut gaps = aioson_supervisor::not_enforced();
        let mut paths = resolve_paths(options, inputs, &mut gaps).map_err(Error::NotStarted)?;
        // Whatever else needs a namespace has no second best, and the supervisor fails if it is refused.
        let namespaces = if options.preset.is_some() || !paths.denied.is_empty() {
            Namespaces::find(inputs.supervisor).map_err(cannot_confine)?
        } else {
            Namespaces::ALL
        };

        let (network, proxy) = network(options, inputs, namespaces, &mut gaps)?;
        let mut confine = Confine {
            writable: for_supervisor(&paths.writable),
            scratch: paths.scratch.clone().into(),
            network,
            listeners: proxy.as_ref().map(Proxy::addresses).unwrap_or_default(),
            ..Confine::default()
        };
        if namespaces.views {
            confine.view = view(&paths);
            if options.preset.is_some() {
                paths.own_tmp = tmp::own(&paths, inputs);
                confine.view.own_tmp.clone_from(&paths.own_tmp);
                confine.view.disposable = for_supervisor(&preset::shim_folders(&paths, inputs));
            }
        } else {
            confine.unreadable = deny_without_view(&mut paths, &mut gaps)?;
            if options.preset.is_some() {
                gaps.push(format!(
                    "/tmp: it cannot be written to, as one of its own {NEEDS_NAMESPACES}"
                ));
            }
        }

        let description = ConfinementReport {
            writable: paths
                .writable
                .iter()
                .map(|path| path.to_string_lossy().into_owned())
                .collect(),
            network,
            allowed_hosts: match &options.network {
                Some(Reach::Hosts { allow, .. }) => Some(allow.clone()),
                _ => None,
            },
            not_enforced: gaps,
        };
        Ok(Self {
            confine,
            paths,
            proxy: proxy.map(Arc::new),
            description,
        })
    }
}

/// `gaps` takes what cannot be enforced, here and below.
fn resolve_paths(
    options: &ConfineOptions,
    inputs: &Inputs,
    gaps: &mut Vec<String>,
) -> Result<Paths, String> {
    let expand = |path: &PathBuf| {
        inputs
            .expand(path)
            .ok_or_else(|| format!("cannot find {}: there is no home folder", path.display()))
    };
    let mut paths = Paths::new(tmp::name_scratch(inputs)?);
    if options.allow_write.is_none() || options.preset.is_some() {
        paths.allow_write(inputs.cwd)?;
    }
    if options.preset.is_some() {
        preset::add_project(&mut paths, inputs, gaps)?;
    }
    for path in options.allow_write.iter().flatten() {
        paths.allow_write(&expand(path)?)?;
    }
    for (access, listed) in [
        (Access::Read, &options.deny_read),
        (Access::Write, &options.deny_write),
    ] {
        for path in listed {
            paths.deny(access, &expand(path)?, gaps)?;
        }
    }
    paths.let_denials_win();
    Ok(paths)
}

fn network(
    options: &ConfineOptions,
    inputs: &Inputs,
    namespaces: Namespaces,
    gaps: &mut Vec<String>,
) -> Result<(Network, Option<Proxy>), Error> {
    let through_proxy = |allow: &[String], asks| {
        Ok((
            Network::Loopback,
            Some(Proxy::new(allow, asks, inputs.host_env)?),
        ))
    };
    match (&options.network, options.preset) {
        (Some(Reach::Hosts { allow, asks }), _) => through_proxy(allow, *asks),
        (None, Some(_)) if !namespaces.loopback => {
            gaps.push("loopback: there is no network at all, as one of its own needs user and network namespaces, which this system refuses".into());
            Ok((Network::None, None))
        }
        // A proxy that allows nothing makes a download fail at once, and tells which host it was.
        (None | Some(Reach::Named(Network::Loopback)), Some(_)) => through_proxy(&[], false),
        (Some(Reach::Named(network)), _) => Ok((*network, None)),
        (None, None) => Ok((Network::default(), None)),
    }
}

fn view(paths: &Paths) -> View {
    let masked = paths.outermost_denied(Access::Read);
    let mut read_only = paths.outermost_denied(Access::Write);
    // Landlock covers the others.
    read_only.retain(|path| paths.is_granted(path));
    let is_visible = |path: &PathBuf| !masked.iter().any(|mask| path.starts_with(mask));
    let mut pinned = paths.ways_to_denied();
    pinned.retain(is_visible);
    View {
        read_only: for_supervisor(&read_only),
        masked: for_supervisor(&masked),
        pinned: for_supervisor(&pinned),
        ..View::default()
    }
}

/// Landlock alone can deny nothing inside a writable folder. Returns what it is to make unreadable.
fn deny_without_view(paths: &mut Paths, gaps: &mut Vec<String>) -> Result<Vec<OsString>, Error> {
    for denied in std::mem::take(&mut paths.denied) {
        let subject = format!("{} {}", denied.access.option(), denied.path.display());
        if !paths.is_granted(&denied.path) {
            if denied.access == Access::Read && denied.path.is_dir() {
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
    Ok(for_supervisor(&paths.outermost_denied(Access::Read)))
}

fn for_supervisor(paths: &[PathBuf]) -> Vec<OsString> {
    paths
        .iter()
        .map(|path| Path::as_os_str(path).into())
        .collect()
}

fn cannot_confine(reason: String) -> Error {
    Error::NotStarted(format!("cannot confine the command: {reason}"))
}
