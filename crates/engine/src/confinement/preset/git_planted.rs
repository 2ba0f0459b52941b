//! Takes back what a command has left for the user's git to run, where no mount could prevent it: in a
//! repository that is newer than the sandbox, in an included file of settings that was missing, and in the
//! plan of a rebase, which git must be able to write.
//!
//! The repositories are looked at before the command and after it. So what the user has put there between
//! commands stays.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::git_programs::subfolders;
use crate::confinement::watched::Version;

/// The settings that git writes by itself, and the usual ones that name no program. In `remote.url`,
/// git refuses a program by default. Those of `extensions` are all harmless.
const HARMLESS_SETTINGS: [(&str, &str); 10] = [
    (
        "core",
        "repositoryformatversion filemode bare logallrefupdates ignorecase symlinks worktree",
    ),
    ("core", "autocrlf eol sparsecheckout sparsecheckoutcone"),
    ("user", "name email"),
    ("branch", "remote merge rebase"),
    (
        "remote",
        "url pushurl fetch tagopt mirror promisor partialclonefilter",
    ),
    ("submodule", "url active"),
    ("lfs", "repositoryformatversion"),
    ("init", "defaultbranch"),
    ("pull", "rebase ff"),
    ("commit", "gpgsign"),
];
/// No settings or plan are this long, so a longer file is set aside unread.
const LONGEST_FILE: u64 = 1 << 20;

/// A file that can make git run a program.
pub struct Risk {
    pub file: PathBuf,
    part: Part,
}

#[derive(PartialEq)]
enum Part {
    Whole(Version),
    /// The rest of the file is needed.
    Lines(Format, BTreeSet<RiskyLine>),
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Settings,
    RebasePlan,
}

/// The header of its section, if any, and its text.
type RiskyLine = (Vec<u8>, Vec<u8>);

/// `is_open` says whether a command can write a file.
pub fn find(
    git_folders: &BTreeSet<PathBuf>,
    included: impl Iterator<Item = PathBuf>,
    is_open: impl Fn(&Path) -> bool,
) -> Vec<Risk> {
    let mut in_lines = Vec::from_iter(included.map(|file| (file, Format::Settings)));
    let mut whole = Vec::new();
    for folder in git_folders {
        whole.push(folder.join("commondir"));
        let hooks = folder.join("hooks");
        if is_open(&hooks) && hooks.is_symlink() {
            whole.push(hooks);
        } else if is_open(&hooks) {
            let hooks = hooks.read_dir().into_iter().flatten().flatten();
            whole.extend(
                hooks
                    .map(|hook| hook.path())
                    .filter(|hook| hook.extension().is_none()),
            );
        }
        in_lines.push((folder.join("config"), Format::Settings));
        for own in subfolders(&folder.join("worktrees")).iter().chain([folder]) {
            in_lines.push((own.join("config.worktree"), Format::Settings));
            let rebase = own.join("rebase-merge");
            if rebase.is_symlink() {
                whole.push(rebase);
            } else if rebase.exists() {
                in_lines.push((rebase.join("git-rebase-todo"), Format::RebasePlan));
                // Git runs `git-merge-NAME`, which with a slash is a path in the project.
                let strategy = rebase.join("strategy");
                let is_path = read(&strategy).is_none_or(|name| name.contains(&b'/'));
                whole.extend(is_path.then_some(strategy));
            }
        }
    }
    let whole = whole.into_iter().map(|file| (file, None));
    let files = whole.chain(
        in_lines
            .into_iter()
            .map(|(file, format)| (file, Some(format))),
    );
    files
        .filter(|(file, _)| is_open(file) && file.symlink_metadata().is_ok())
        .filter_map(|(file, format)| Risk::of(file, format))
        .collect()
}

impl Risk {
    fn of(file: PathBuf, format: Option<Format>) -> Option<Self> {
        let part = match format.and_then(|format| Some((format, read(&file)?))) {
            Some((format, text)) => {
                let lines =
                    BTreeSet::from_iter(judged(format, &text).filter_map(|(_, risky)| risky));
                (!lines.is_empty()).then_some(Part::Lines(format, lines))?
            }
            None => Part::Whole(Version::of(&file)),
        };
        Some(Self { file, part })
    }

    /// Takes back as much of it as was not there `before`, and says whether there was any.
    pub fn take_back(&self, before: &[Self]) -> bool {
        let before = before.iter().find(|earlier| earlier.file == self.file);
        let none = BTreeSet::new();
        match (&self.part, before.map(|earlier| &earlier.part)) {
            (now, Some(earlier)) if now == earlier => return false,
            (Part::Whole(_), _) => set_aside(&self.file),
            (Part::Lines(format, now), earlier) => {
                let earlier = match earlier {
                    Some(Part::Lines(_, lines)) => lines,
                    _ => &none,
                };
                if now.is_subset(earlier) {
                    return false;
                }
                let _ = self.comment_out(*format, earlier);
            }
        }
        true
    }

    /// The new file is made afresh, so that no link of the command's is followed.
    fn comment_out(&self, format: Format, spared: &BTreeSet<RiskyLine>) -> io::Result<()> {
        let (text, mut changed) = (read(&self.file).unwrap_or_default(), Vec::new());
        for (line, risky) in judged(format, &text) {
            if risky.is_some_and(|risky| !spared.contains(&risky)) {
                changed.extend(b"# Blocked by the sandbox: ");
            }
            changed.extend(line);
        }
        if fs::remove_file(&self.file).is_err() {
            set_aside(&self.file);
        }
        File::create_new(&self.file)?.write_all(&changed)
    }
}

/// Gives it a name under which git does not find it.
pub fn set_aside(file: &Path) {
    use std::os::unix::fs::PermissionsExt;
    let suffix = crate::unique::unique_name().unwrap_or_default();
    let rename = || fs::rename(file, file.with_extension(format!("blocked-{suffix}")));
    // The command may have made the folder read-only.
    if let (Err(_), Some(folder)) = (rename(), file.parent()) {
        let _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
        let _ = rename();
    }
}

/// `None` for a link, a pipe, or a file that is too long.
fn read(file: &Path) -> Option<Vec<u8>> {
    let facts = file.symlink_metadata().ok();
    facts.filter(|facts| facts.is_file() && facts.len() <= LONGEST_FILE)?;
    let mut text = Vec::new();
    File::open(file).ok()?.read_to_end(&mut text).ok()?;
    Some(text)
}

/// Each line, and what to know it by if it is not plainly harmless.
fn judged(format: Format, text: &[u8]) -> impl Iterator<Item = (&[u8], Option<RiskyLine>)> {
    let mut header: &[u8] = b"";
    text.split_inclusive(|&byte| byte == b'\n')
        .map(move |whole| {
            let line = whole.trim_ascii();
            let is_harmless = match (format, line) {
                (Format::RebasePlan, _) => !matches!(first_word(line).as_str(), "exec" | "x"),
                (Format::Settings, [] | [b'#' | b';', ..]) => true,
                (Format::Settings, [b'[', inside @ ..]) => {
                    // A setting may follow a header on its line, and then all that section counts.
                    let end = inside.iter().position(|&byte| byte == b']');
                    let is_alone = end.is_some_and(|end| end + 1 == inside.len());
                    header = if is_alone { inside } else { b"" };
                    is_alone
                }
                // After a backslash, git would take the next line for more of the value.
                (Format::Settings, _) => {
                    !line.ends_with(b"\\") && is_harmless_setting(header, line)
                }
            };
            (
                whole,
                (!is_harmless).then(|| (header.to_vec(), line.to_vec())),
            )
        })
}

fn is_harmless_setting(header: &[u8], line: &[u8]) -> bool {
    let (section, name) = (first_word(header), first_word(line));
    let has = |(listed, names): &(&str, &str)| {
        *listed == section && names.split(' ').any(|listed| listed == name)
    };
    section == "extensions" || HARMLESS_SETTINGS.iter().any(has)
}

fn first_word(text: &[u8]) -> String {
    let word = text
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'-');
    word.map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect()
}
