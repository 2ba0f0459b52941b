//! Tells a session's jobs apart, though they share one proxy: each is given its own address for it,
//! `127.0.0.1`, `127.0.0.2` and so on. Credentials would not do, as some clients send none.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, Weak};

use super::dial::Failure;
use crate::lock::lock;
use crate::spec::Denial;

const LOOPBACK_ADDRESSES: u32 = (1 << 24) - 2;
const MOST_DENIALS: usize = 100;
/// The command's own servers, which it reaches directly.
const NOT_PROXIED: &str = "localhost,127.0.0.1,::1,0.0.0.0";
const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// Maven 3.9 ignores Java's proxy settings without this.
const MAVEN_OPTION: &str = "-Daether.connector.http.useSystemProperties=true";

/// npm's own settings would beat the usual variables, and Yarn 4 reads only its own.
const PROXY_VARIABLES: [&str; 10] = [
    "HTTP_PROXY",
    "http_proxy",
    "HTTPS_PROXY",
    "https_proxy",
    "ALL_PROXY",
    "all_proxy",
    "npm_config_proxy",
    "npm_config_https_proxy",
    "YARN_HTTP_PROXY",
    "YARN_HTTPS_PROXY",
];
const NO_PROXY_VARIABLES: [&str; 3] = ["NO_PROXY", "no_proxy", "npm_config_noproxy"];

#[derive(Default)]
pub struct Callers(Mutex<Register>);

#[derive(Default)]
struct Register {
    next_number: u32,
    running: Vec<Weak<Caller>>,
}

impl Callers {
    pub fn add(&self, port: u16, leads_anywhere: bool) -> Arc<Caller> {
        let mut register = lock(&self.0);
        let address = Ipv4Addr::from_bits(Ipv4Addr::LOCALHOST.to_bits() + register.next_number);
        register.next_number = (register.next_number + 1) % LOOPBACK_ADDRESSES;
        let caller = Arc::new(Caller {
            proxy: (address, port).into(),
            leads_anywhere,
            denials: Mutex::default(),
        });
        register.running.retain(|caller| caller.strong_count() > 0);
        register.running.push(Arc::downgrade(&caller));
        caller
    }

    pub fn find(&self, called: IpAddr) -> Option<Arc<Caller>> {
        let mut running = self.running().into_iter();
        running.find(|caller| caller.proxy.ip() == called)
    }

    pub fn running(&self) -> Vec<Arc<Caller>> {
        let register = lock(&self.0);
        register.running.iter().filter_map(Weak::upgrade).collect()
    }
}

pub struct Caller {
    proxy: SocketAddr,
    /// Otherwise the proxy is only there to refuse at once, and to tell of it.
    leads_anywhere: bool,
    denials: Mutex<Denials>,
}

#[derive(Default)]
struct Denials {
    all: Vec<Denial>,
    unread: Vec<Denial>,
}

impl Caller {
    /// What directs programs to the proxy. `inherited` gives a variable that the command would have had.
    pub fn variables(
        &self,
        inherited: impl Fn(&str) -> Option<String>,
    ) -> Vec<(&'static str, String)> {
        let mut variables = Vec::new();
        variables.extend(PROXY_VARIABLES.map(|name| (name, format!("http://{}", self.proxy))));
        variables.extend(NO_PROXY_VARIABLES.map(|name| (name, NOT_PROXIED.into())));
        // Node may warn of its variable and Java announces its own, so they are set only if of use.
        if self.leads_anywhere {
            let (host, port) = (self.proxy.ip(), self.proxy.port());
            let mut options = Vec::from_iter(inherited(JAVA_OPTIONS));
            options.extend(
                ["http", "https"].map(|scheme| {
                    format!("-D{scheme}.proxyHost={host} -D{scheme}.proxyPort={port}")
                }),
            );
            options.push(MAVEN_OPTION.into());
            variables.push((JAVA_OPTIONS, options.join(" ")));
            variables.push(("NODE_USE_ENV_PROXY", "1".into()));
        }
        variables
    }

    /// A private address is a denial of its own, so that the caller learns what to allow.
    pub(super) fn note(&self, failure: &Failure, host: &str, port: u16) {
        if !matches!(failure, Failure::Unreachable(_)) {
            self.note_denial(host, port);
        }
        if let Failure::Private(address) = failure
            && !host.eq_ignore_ascii_case("localhost")
        {
            self.note_denial(&address.to_string(), port);
        }
    }

    fn note_denial(&self, host: &str, port: u16) {
        let host = host.to_owned();
        let denial = Denial::Network { host, port };
        let Denials { all, unread } = &mut *lock(&self.denials);
        for list in [all, unread] {
            if list.len() < MOST_DENIALS && !list.contains(&denial) {
                list.push(denial.clone());
            }
        }
    }

    /// Hosts are spelt as the command spelt them, so that a secret in one can still be recognized.
    pub fn denials(&self) -> Vec<Denial> {
        lock(&self.denials).all.clone()
    }

    pub fn take_unread_denials(&self) -> Vec<Denial> {
        std::mem::take(&mut lock(&self.denials).unread)
    }
}
