//! Finds the hosts that a program failed to reach without asking the proxy.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use aioson_protocol::confinement::Network;
use regex::Regex;

use super::complaints::{captured, lines_matching};
use super::evidence::Evidence;
use crate::confinement::setup::Setup;
use crate::confinement::text::pattern;
use crate::spec::Denial;

static REFUSED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)ECONNREFUSED|connection refused|(failed to|couldn't|could not|can't) connect|can't reach database",
    )
});
/// Node, curl, ssh, Java, libpq, Go and Python put words before the name, and Maven puts them after it.
static UNRESOLVED: LazyLock<Regex> = LazyLock::new(|| {
    const NAME: &str = r"([-0-9A-Za-z_]+(?:\.[-0-9A-Za-z_]+)+)";
    const BEFORE: &str = r#"getaddrinfo (?:ENOTFOUND|EAI_AGAIN) |Could not resolve host(?:name|:) |UnknownHostException: |translate host name "|dial tcp: lookup |Failed to resolve '"#;
    const AFTER: &str = ": Temporary failure in name resolution|: Name or service not known";
    pattern(&format!("(?:{BEFORE}){NAME}|: {NAME}(?:{AFTER})"))
});
/// `127.0.0.1:5432`, `port 5432`, `port=5432`, `-p 5432` or `('localhost', 5432)`
static PORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:[a-z\]]:|\.[0-9]+:|::1:|(?i-u:port)[ =]|-p ?|['"], ?)([0-9]{2,5})(?-u:\b)"#)
});

const MOST_CHECKED: usize = 20;
/// A failed look-up does not say which port was wanted.
const HTTPS_PORT: u16 = 443;

pub fn infer(setup: &Setup, text: &str, evidence: &Evidence) -> Vec<Denial> {
    if setup.confine.network == Network::All {
        return Vec::new();
    }
    let own_messages = |sign| {
        let lines = lines_matching(text, sign).take(MOST_CHECKED);
        lines.filter(|line| evidence.is_own_message(line))
    };
    let mut targets = Vec::new();
    for line in own_messages(&UNRESOLVED) {
        targets.extend(names_in(line).map(|name| (name.to_owned(), HTTPS_PORT)));
    }
    let host_ports = LazyLock::new(ports_served_on_host);
    for line in own_messages(&REFUSED) {
        let mut ports = ports_in(line);
        if ports.is_empty() {
            // Python says only "Connection refused".
            ports = ports_in(evidence.command);
        }
        let mut names = setup
            .routes
            .iter()
            .flat_map(|routes| routes.named_addresses());
        let name = names.find(|(address, _)| line.contains(&format!("{address}:")));
        for port in ports {
            let leads_out = setup.routes.as_ref().is_some_and(|routes| {
                routes.forwards_loopback(port) || routes.published.contains(&port)
            });
            if let Some((_, name)) = name {
                targets.push((name.to_string(), port));
            } else if !leads_out && host_ports.contains(&port) {
                targets.push(("localhost".to_owned(), port));
            }
        }
    }
    let targets = targets.into_iter();
    targets
        .map(|(host, port)| Denial::Network { host, port })
        .collect()
}

fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let found = UNRESOLVED.captures_iter(line);
    found.map(|found| found.extract::<1>().1[0])
}

fn ports_in(text: &str) -> Vec<u16> {
    let numbers = captured(&PORT, text);
    numbers.filter_map(|port| port.parse().ok()).collect()
}

/// From the kernel's tables, so that no server is disturbed. A row is `0: 0100007F:1538 00000000:0000 0A`.
fn ports_served_on_host() -> BTreeSet<u16> {
    const LISTENING: &str = "0A";
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(fs::read_to_string);
    let rows = tables.iter().flatten().flat_map(|table| table.lines());
    rows.filter_map(|row| {
        let mut columns = row.split_whitespace();
        let (_, port) = columns.nth(1)?.split_once(':')?;
        (columns.nth(1)? == LISTENING).then(|| u16::from_str_radix(port, 16).ok())?
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_is_found_however_a_program_words_it() {
        for line in [
            "Error: getaddrinfo EAI_AGAIN a.test",
            "ssh: Could not resolve hostname a.test: Temporary failure in name resolution",
            "from/to m (https://a.test/): a.test: Temporary failure in name resolution",
            "Failed to resolve 'a.test' ([Errno -3] Temporary failure in name resolution)",
        ] {
            assert_eq!(Vec::from_iter(names_in(line)), ["a.test"], "{line}");
        }
    }

    #[test]
    fn the_port_is_found_however_a_program_words_it() {
        for line in [
            "12:30:45 Error: connect ECONNREFUSED 127.0.0.1:5432",
            "Error: connect ECONNREFUSED ::1:5432",
            "connection to server at \"localhost\" (127.0.0.1), port 5432 failed: Connection refused",
            "curl: (7) Failed to connect to localhost port 5432 after 0 ms: Couldn't connect to server",
            "dial tcp [::1]:5432: connect: connection refused",
            "Error 111 connecting to localhost:5432. Connection refused.",
        ] {
            assert!(REFUSED.is_match(line), "{line}");
            assert_eq!(ports_in(line), [5432], "{line}");
        }
    }
}
