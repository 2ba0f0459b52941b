//! Tells from a command's programs what its output is for.
//!
//! Nobody reads all of what `npm test` prints, while every line of `cat cart.js` was asked for. A program
//! that is not listed here is judged by its output alone, so the lists need not be complete.

/// What a command's output is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    /// It builds, installs, tests or serves: `npm test`, `make | tee log`.
    Run,
    /// It shows text that was asked for, which may be a run's: `cat build.log`, `make | tail -300`.
    Reading,
    /// It shows facts that were asked for, and reports no failure whatever words they have: `git log`.
    Lookup,
    #[default]
    Unknown,
}

/// A program's name in lower case and without its folder, followed by its arguments.
pub type Program = Vec<String>;

/// These print nothing that matters, or pass on what they get.
#[rustfmt::skip]
const BYSTANDERS: &[&str] = &[
    ".", ":", "[", "cd", "chmod", "clear", "cp", "date", "echo", "exit", "export", "false", "kill", "ln",
    "mkdir", "mv", "popd", "printf", "pushd", "pwd", "rm", "set", "sleep", "source", "tee", "test",
    "touch", "true", "unset", "wait", "which",
];
#[rustfmt::skip]
const READERS: &[&str] = &[
    "awk", "bat", "bzcat", "cat", "column", "cut", "dmesg", "expand", "fmt", "fold", "get-content",
    "gunzip", "head", "iconv", "journalctl", "less", "more", "nl", "paste", "sed", "sort", "tac", "tail", "tr",
    "type", "uniq", "xzcat", "zcat", "zstdcat",
];
#[rustfmt::skip]
const LOOKUPS: &[&str] = &[
    "ack", "ag", "cmp", "comm", "curl", "diff", "dir", "du", "egrep", "env", "fd", "fgrep", "find",
    "findstr", "grep", "hexdump", "jq", "ls", "lsof", "man", "mysql", "nm", "objdump", "od", "printenv",
    "ps", "psql", "readelf", "rg", "sqlite3", "strings", "tree", "wc", "xxd", "yq",
];
/// Any other command of Git's is a bystander, as in `git pull && make`.
#[rustfmt::skip]
const GIT_LOOKUPS: &[&str] = &[
    "blame", "branch", "cat-file", "diff", "for-each-ref", "grep", "log", "ls-files", "ls-remote",
    "ls-tree", "range-diff", "reflog", "rev-list", "shortlog", "show", "status", "tag",
];
/// These are runs whatever their arguments.
#[rustfmt::skip]
const RUNNERS: &[&str] = &[
    "ava", "bats", "c++", "cc", "clang", "clang++", "cmake", "configure", "ctest", "eslint", "flake8",
    "g++", "gcc", "gmake", "gunicorn", "javac", "jest", "make", "meson", "mocha", "msbuild", "mypy",
    "ninja", "nodemon", "nox", "phpunit", "prove", "py.test", "pylint", "pyright", "pytest", "rollup",
    "rspec", "rubocop", "rustc", "tox", "tsc", "unittest", "uvicorn", "vite", "vitest", "webpack",
    "xcodebuild",
];
/// These are runs with one of [`RUN_VERBS`]. `npm test` is, and `npm ls` or `cargo run` is not.
#[rustfmt::skip]
const TOOLCHAINS: &[&str] = &[
    "apk", "apt", "apt-get", "bazel", "brew", "bun", "bundle", "cabal", "cargo", "composer", "conda",
    "dart", "deno", "dnf", "docker", "dotnet", "flutter", "gem", "go", "gradle", "gradlew", "just",
    "mamba", "micromamba", "mix", "mvn", "mvnw", "next", "ng", "npm", "nx", "pip", "pip3", "pipenv",
    "playwright", "pnpm", "podman", "poetry", "rails", "rake", "ruff", "sbt", "stack", "swift", "turbo",
    "uv", "yarn", "yum", "zig",
];
/// They also count at the start of a script's name, as in `test:unit`.
#[rustfmt::skip]
const RUN_VERBS: &[&str] = &[
    "add", "assemble", "build", "check", "ci", "clippy", "compile", "dev", "i", "install", "lint",
    "nextest", "package", "pull", "restore", "serve", "sync", "t", "test", "tests", "typecheck", "up",
    "update", "upgrade", "verify", "vet", "watch",
];
/// With one of these words, a program is asked for something other than a run. They also count at the
/// end of a goal's name, as in `dependency:tree`. A lone `-` is stdout, as in `gcc -S -o - a.c`.
#[rustfmt::skip]
const ASKS_FOR_TEXT: &[&str] = &[
    "--capture=no", "--collect-only", "--dry-run", "--json", "--just-print", "--no-capture",
    "--nocapture", "--print-config", "--show-output", "--showConfig", "-", "-E", "help", "info", "list",
    "logs", "ls", "show", "tree", "view", "why",
];
/// So it is with an option that starts so, such as `--listFilesOnly` or `-dumpspecs`.
const ASKING_OPTIONS: &[&str] = &["dump", "explain", "help", "list"];
/// Each starts the program that follows these words.
#[rustfmt::skip]
const LAUNCHERS: &[&[&str]] = &[
    &["bundle", "exec"], &["bunx"], &["npm", "exec"], &["npx"], &["pipenv", "run"], &["pnpm", "dlx"],
    &["pnpm", "exec"], &["poetry", "run"], &["py", "-m"], &["python", "-m"], &["python3", "-m"],
    &["uv", "run"], &["uvx"],
];
/// A verb is among so many first operands, as in `npm --prefix web run build`.
const VERB_REACH: usize = 3;

impl Purpose {
    /// Of a line whose output comes from these pipelines.
    ///
    /// ```
    /// use aioson_summary::Purpose;
    ///
    /// let program = |text: &str| text.split(' ').map(String::from).collect();
    /// let (cd, test) = (vec![program("cd web")], vec![program("npm test")]);
    /// assert_eq!(Purpose::of(&[cd, test]), Purpose::Run);
    /// ```
    pub fn of(pipelines: &[Vec<Program>]) -> Self {
        let purposes = pipelines.iter().filter_map(|it| of_pipeline(it));
        purposes.reduce(Self::beside).unwrap_or_default()
    }

    /// Of two outputs that come one after the other. What was asked for must not be cut for the
    /// sake of a run beside it.
    fn beside(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Reading | Self::Lookup, _) | (_, Self::Reading | Self::Lookup) => Self::Reading,
            _ => Self::Unknown,
        }
    }

    /// Of this output once it has passed through a program with the purpose `filter`.
    fn through(self, filter: Self) -> Self {
        match (self, filter) {
            (Self::Lookup, Self::Reading) | (Self::Lookup | Self::Reading, Self::Lookup) => {
                Self::Lookup
            }
            (_, Self::Reading | Self::Lookup) => Self::Reading,
            (Self::Run, _) | (_, Self::Run) => Self::Run,
            // `cat app.log | column -t`
            (Self::Reading, _) => Self::Reading,
            _ => Self::Unknown,
        }
    }
}

fn of_pipeline(programs: &[Program]) -> Option<Purpose> {
    let purposes = programs.iter().filter_map(|words| of_program(words));
    purposes.reduce(Purpose::through)
}

/// Nothing for a bystander.
fn of_program(words: &[String]) -> Option<Purpose> {
    let (name, arguments) = launched(words).split_first()?;
    // `npx tsc@5`, and `npm.cmd` on Windows.
    let name = name.split('@').next().unwrap_or(name);
    let name = name.trim_end_matches(".cmd").trim_end_matches(".bat");
    let operands = arguments.iter().filter(|word| !word.starts_with('-'));
    let has = |list: &[&str]| arguments.iter().any(|word| list.contains(&word.as_str()));
    let is_verb = |word: &String| {
        let first = word.split([':', '-']).next().unwrap_or(word);
        RUN_VERBS.contains(&first) || RUNNERS.contains(&first)
    };
    let asks_for_text = |word: &String| {
        let last = word.rsplit(':').next().unwrap_or(word);
        let option = word.trim_start_matches('-');
        let is_option = option.len() < word.len();
        ASKS_FOR_TEXT.contains(&last)
            || (is_option && ASKING_OPTIONS.iter().any(|start| option.starts_with(start)))
    };
    Some(match name {
        "cat" if arguments.is_empty() => return None,
        "sed" if arguments.iter().any(|word| word.starts_with("-i")) => return None,
        "grep" if has(&["-q"]) => return None,
        "git" => return has(GIT_LOOKUPS).then_some(Purpose::Lookup),
        "node" if has(&["--test"]) => Purpose::Run,
        // What follows `run` is a program of the user's, or its arguments.
        "cargo" | "docker" | "dotnet" | "go" | "podman"
            if has(&["run", "exec"]) && !has(&["nextest"]) =>
        {
            Purpose::Unknown
        }
        _ if BYSTANDERS.contains(&name) => return None,
        _ if READERS.contains(&name) => Purpose::Reading,
        _ if LOOKUPS.contains(&name) => Purpose::Lookup,
        _ if arguments.iter().any(asks_for_text) => Purpose::Reading,
        _ if RUNNERS.contains(&name) => Purpose::Run,
        _ if TOOLCHAINS.contains(&name) && operands.take(VERB_REACH).any(is_verb) => Purpose::Run,
        _ => Purpose::Unknown,
    })
}

/// `jest -i`, for `npx --yes jest -i`.
fn launched(mut words: &[String]) -> &[String] {
    let starts =
        |words: &[String], start: &[&str]| words.get(..start.len()).is_some_and(|it| it == start);
    while let Some(launcher) = LAUNCHERS.iter().find(|start| starts(words, start)) {
        let rest = &words[launcher.len()..];
        words = &rest[rest.iter().take_while(|word| word.starts_with('-')).count()..];
    }
    words
}
