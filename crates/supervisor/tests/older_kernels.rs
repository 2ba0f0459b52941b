//! Confinement with no more of Landlock than older kernels have.

#![cfg(all(target_os = "linux", debug_assertions))]

mod support;

use std::io::Read;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, process};

use aioson_protocol::confinement::{Confine, Support};
use aioson_protocol::{Report, Start, frame};

use self::support::{SUPERVISOR, Supervised};

const USABLE_ABIS: [i32; 7] = [2, 3, 4, 5, 6, 8, 9];

/// A folder with `work`, which may be written to, and `outside`, a file that may not.
struct Site {
    name: String,
    folder: PathBuf,
    abi: i32,
}

impl Site {
    fn new(test: &str, abi: i32) -> Self {
        let name = format!("sandbox-test-{}-{test}-{abi}", process::id());
        let folder = env::temp_dir().join(&name);
        fs::create_dir_all(folder.join("work")).unwrap();
        fs::write(folder.join("outside"), "kept").unwrap();
        Self { name, folder, abi }
    }

    fn start(&self, script: &str) -> Supervised {
        let confine = Confine {
            writable: vec![self.folder.join("work").into()],
            scratch: self.folder.join("scratch").into(),
            ..Confine::default()
        };
        let terms = Start {
            cwd: self.folder.clone().into(),
            confine: Some(confine),
            ..Start::default()
        };
        Supervised::start(supervisor_at(self.abi), script, terms)
    }

    /// The lines that `script` prints to stdout.
    fn run(&self, script: &str) -> Vec<String> {
        let mut run = self.start(&format!("exec 2>/dev/null\n{script}"));
        let mut output = String::new();
        run.output.read_to_string(&mut output).unwrap();
        run.stop_and_expect_no_survivor();
        output.lines().map(Into::into).collect()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// A supervisor that uses no more of Landlock than `abi` has.
fn supervisor_at(abi: i32) -> Command {
    let mut supervisor = Command::new(SUPERVISOR);
    supervisor.env("AIOSON_TEST_LANDLOCK_ABI", abi.to_string());
    supervisor
}

fn support_at(abi: i32) -> Support {
    let mut answer = supervisor_at(abi).arg(Support::FLAG).output().unwrap();
    frame::take(&mut answer.stdout).unwrap().unwrap()
}

fn can_confine() -> bool {
    let Some(reason) = support_at(i32::MAX).reason else {
        return true;
    };
    assert!(env::var_os("REQUIRE_CONFINEMENT").is_none(), "{reason}");
    eprintln!("skipped: {reason}");
    false
}

#[test]
fn nothing_runs_below_abi_2() {
    for abi in 0..2 {
        let site = Site::new("closed", abi);
        let mut run = site.start(": > work/ran");
        let report = run.report();
        run.supervisor.wait().unwrap();
        assert!(
            matches!(&report, Report::NotStarted(reason) if reason.contains("Landlock")),
            "{report:?}"
        );
        assert!(!site.folder.join("work/ran").exists() && !site.folder.join("scratch").exists());
    }
}

#[test]
fn every_usable_abi_confines_writes_and_the_network() {
    if !can_confine() {
        return;
    }
    let attempts = r#"
        echo x > work/file && mkdir work/folder && ln work/file work/folder && echo inside
        echo x > scratch/file && echo scratch
        echo x > new && echo create
        echo x >> outside && echo append
        : > outside && echo overwrite
        ln -s ../outside work/link && echo x > work/link && echo link
        mv outside work && echo rename
        rm outside && echo delete
        perl -MSocket -e 'socket S, AF_UNIX, SOCK_STREAM, 0 or die' && echo unix
        perl -MSocket -e 'socket S, AF_INET, SOCK_STREAM, 0 or die' && echo tcp
        perl -MSocket -e 'socket S, AF_INET6, SOCK_DGRAM, 0 or die' && echo udp"#;
    for abi in USABLE_ABIS {
        let site = Site::new("writes", abi);
        assert_eq!(
            site.run(attempts),
            ["inside", "scratch", "unix"],
            "ABI {abi}"
        );
        assert_eq!(
            fs::read_to_string(site.folder.join("outside")).unwrap(),
            "kept"
        );
    }
}

#[test]
fn what_is_listed_as_not_enforced_is_exactly_what_is_possible() {
    if !can_confine() {
        return;
    }
    for abi in USABLE_ABIS {
        let site = Site::new("gaps", abi);
        let _servers = [
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&site.name).unwrap()).unwrap(),
            UnixListener::bind(site.folder.join("socket")).unwrap(),
        ];
        let possible = site.run(&format!(
            r#"reach() {{ perl -MSocket -e "socket S, AF_UNIX, SOCK_STREAM, 0; connect S, pack_sockaddr_un qq($1) or die"; }}
            perl -e 'truncate "outside", 0 or die' && echo truncation
            kill -CONT $PPID && echo signals
            reach '\0{}' && echo abstract Unix sockets
            reach socket && echo Unix sockets with a path"#,
            site.name
        ));
        let gaps = support_at(abi).not_enforced;
        let listed: Vec<_> = gaps
            .iter()
            .map(|gap| gap.split_once(':').unwrap().0)
            .collect();
        assert_eq!(possible, listed, "ABI {abi}");
    }
}
