//! Finds the places that the preset's lists name, such as `~/.m2/repository` or `$CARGO_HOME/git`.

use std::path::{Path, PathBuf};

use crate::confinement::inputs::Inputs;

/// What a variable at the start of an entry stands for if it is not set.
pub const USUAL_VALUES: [(&str, &str); 16] = [
    ("XDG_CACHE_HOME", "~/.cache"),
    ("XDG_CONFIG_HOME", "~/.config"),
    ("XDG_DATA_HOME", "~/.local/share"),
    ("npm_config_cache", "~/.npm"),
    ("YARN_CACHE_FOLDER", "$XDG_CACHE_HOME/yarn"),
    ("DENO_DIR", "$XDG_CACHE_HOME/deno"),
    ("PIP_CACHE_DIR", "$XDG_CACHE_HOME/pip"),
    ("UV_CACHE_DIR", "$XDG_CACHE_HOME/uv"),
    ("CARGO_HOME", "~/.cargo"),
    ("GOCACHE", "$XDG_CACHE_HOME/go-build"),
    ("GOMODCACHE", "$GOPATH/pkg/mod"),
    ("GOPATH", "~/go"),
    ("GRADLE_USER_HOME", "~/.gradle"),
    ("npm_config_userconfig", "~/.npmrc"),
    ("DOCKER_CONFIG", "~/.docker"),
    ("HF_HOME", "$XDG_CACHE_HOME/huggingface"),
];

pub struct Places<'a> {
    pub home: Option<PathBuf>,
    /// Without these, every place is the usual one.
    pub variables: Option<&'a Inputs>,
}

impl<'a> Places<'a> {
    /// Where the command's tools will look.
    pub fn of(inputs: &'a Inputs) -> Self {
        Self {
            home: inputs.home().and_then(|home| home.canonicalize().ok()),
            variables: Some(inputs),
        }
    }

    pub fn find(&self, entry: &str) -> Option<PathBuf> {
        let (start, rest) = entry.split_once('/').unwrap_or((entry, ""));
        let mut path = match start.strip_prefix('$') {
            None => self.home.clone()?,
            Some(name) => self.variable(name).or_else(|| {
                let (_, usual) = USUAL_VALUES.iter().find(|(known, _)| *known == name)?;
                self.find(usual)
            })?,
        };
        path.extend(Path::new(rest));
        Some(path)
    }

    /// npm takes its variables in either case.
    fn variable(&self, name: &str) -> Option<PathBuf> {
        let inputs = self.variables?;
        let path = inputs.path_in(name);
        path.or_else(|| inputs.path_in(&name.to_uppercase()))
    }
}
