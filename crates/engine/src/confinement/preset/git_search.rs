//! Keeps the last search for repositories, which every call needs twice. To see that nothing has changed
//! takes one system call for each folder, where a search lists folders and reads git's index.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::git_programs::GitPrograms;

/// The clock of files ticks every 10 ms at worst. Within a tick, a second change leaves the same time.
const TWO_TICKS: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct LastSearch {
    found: GitPrograms,
    /// `None` if the search may be out of date already.
    times: Option<Vec<(PathBuf, Option<Duration>)>>,
}

impl LastSearch {
    pub(super) fn up_to_date(&mut self, search: impl FnOnce() -> GitPrograms) -> &GitPrograms {
        let is_same = |(path, time): &(PathBuf, _)| changed_at(path) == *time;
        let times = self.times.as_ref();
        if !times.is_some_and(|times| times.iter().all(is_same)) {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            self.found = search();
            let paths = self.found.looked_at.iter().chain(&self.found.files);
            let settled = paths.map(|path| {
                let time = changed_at(path);
                let is_settled = time.is_none_or(|time| time + TWO_TICKS < now);
                is_settled.then(|| (path.clone(), time))
            });
            self.times = settled.collect();
        }
        &self.found
    }
}

/// Unlike the time of modification, a command cannot set this back.
fn changed_at(path: &Path) -> Option<Duration> {
    let file = path.metadata().ok()?;
    let seconds = file.ctime().try_into().ok()?;
    Some(Duration::new(seconds, file.ctime_nsec().try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::confinement::{Inputs, paths::Paths, preset::git_programs};

    #[test]
    fn a_repository_that_is_made_after_a_kept_search_is_found() {
        let top = std::env::temp_dir().join(crate::unique::unique_name().unwrap());
        fs::create_dir_all(top.join("a/b")).unwrap();
        let (mut last, inputs) = (LastSearch::default(), Inputs::default());
        let mut paths = Paths::default();
        let top = paths.allow_write(&top).unwrap();
        let search = || git_programs::find(&top, &inputs, &paths, None);
        while last.times.is_none() {
            assert!(last.up_to_date(search).git_folders.is_empty());
        }
        fs::create_dir(top.join("a/b/.git")).unwrap();
        fs::write(top.join("a/b/.git/config"), "").unwrap();
        assert_eq!(last.up_to_date(search).git_folders.len(), 1);
        fs::remove_dir_all(top).unwrap();
    }
}
