//! The variables that a command gets.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use aioson_redact::holds_secret;

use super::plan::Plan;
use crate::spec::{Inherit, Selection};

/// Each layer lies over those before it: what the command inherits, then what we set for it, then its
/// session's variables, then the `env` option.
pub fn for_command(plan: &Plan, ours: &[(&str, Option<&OsStr>)]) -> Vec<(OsString, OsString)> {
    let inherited = inherited(&plan.request.host_env, plan.request.options.inherit_env);
    let mut variables = Variables::default();
    for (name, value) in inherited.iter() {
        variables.set(name, Some(value));
    }
    if matches!(plan.request.options.inherit_env, Inherit::All(true)) {
        for (name, value) in &plan.request.host_env_bytes {
            variables.set(name, Some(value));
        }
    }
    for (name, value) in ours {
        variables.set(name, *value);
    }
    for (name, value) in plan
        .snapshot()
        .iter()
        .flat_map(|snapshot| &snapshot.variables)
    {
        variables.set(name, value.as_ref());
    }
    for (name, value) in &plan.request.options.env {
        variables.set(name, value.as_ref());
    }
    let variables = variables.0.into_values();
    variables
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

/// For a variable that is not one of Git's numbered settings.
pub fn inherited_value(plan: &Plan, name: &str) -> Option<String> {
    let value = plan.request.host_env.get(name)?;
    let is_inherited = match plan.request.options.inherit_env {
        Inherit::All(is_inherited) => is_inherited,
        Inherit::Only(Selection::NonSecret) => !holds_secret(name, value),
    };
    is_inherited.then(|| value.clone())
}

fn inherited(
    host: &BTreeMap<String, String>,
    inherit: Inherit,
) -> Cow<'_, BTreeMap<String, String>> {
    match inherit {
        Inherit::All(true) => Cow::Borrowed(host),
        Inherit::All(false) => Cow::default(),
        Inherit::Only(Selection::NonSecret) => {
            let mut kept = host.clone();
            kept.retain(|name, value| !holds_secret(name, value));
            renumber_git_settings(host, &mut kept);
            Cow::Owned(kept)
        }
    }
}

/// Git reads settings from `GIT_CONFIG_KEY_0` and `GIT_CONFIG_VALUE_0` up to `GIT_CONFIG_COUNT`, and
/// refuses to run if one is missing. So a pair goes or stays whole, and the rest close ranks.
fn renumber_git_settings(host: &BTreeMap<String, String>, kept: &mut BTreeMap<String, String>) {
    const COUNT: &str = "GIT_CONFIG_COUNT";
    let names = |index| {
        [
            format!("GIT_CONFIG_KEY_{index}"),
            format!("GIT_CONFIG_VALUE_{index}"),
        ]
    };
    let Some(count) = host
        .get(COUNT)
        .and_then(|count| count.parse::<usize>().ok())
    else {
        return;
    };
    let mut settings = Vec::new();
    for [key_name, value_name] in (0..count.min(host.len())).map(names) {
        kept.remove(&key_name);
        kept.remove(&value_name);
        // The setting's key names its value, as in `http.extraHeader`, and can hold a URL.
        if let (Some(key), Some(value)) = (host.get(&key_name), host.get(&value_name))
            && !holds_secret("", key)
            && !holds_secret(key, value)
        {
            settings.push([key.clone(), value.clone()]);
        }
    }
    kept.insert(COUNT.into(), settings.len().to_string());
    for (index, setting) in settings.into_iter().enumerate() {
        kept.extend(names(index).into_iter().zip(setting));
    }
}

/// By a form of the name in which, on Windows, `Path` and `PATH` are one.
#[derive(Default)]
struct Variables<'a>(BTreeMap<Cow<'a, OsStr>, (&'a OsStr, &'a OsStr)>);

impl<'a> Variables<'a> {
    fn set(
        &mut self,
        name: &'a impl AsRef<OsStr>,
        value: Option<&'a (impl AsRef<OsStr> + ?Sized)>,
    ) {
        let name = name.as_ref();
        let identity = if cfg!(windows) {
            Cow::Owned(name.to_string_lossy().to_uppercase().into())
        } else {
            Cow::Borrowed(name)
        };
        match value {
            Some(value) => self.0.insert(identity, (name, value.as_ref())),
            None => self.0.remove(&identity),
        };
    }
}
