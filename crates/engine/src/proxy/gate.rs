//! Decides which hosts may be reached.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::oneshot;

use super::address::is_public;
use super::hosts::Host;
use super::routes::Routes;
use crate::lock::lock;
use crate::spec::{Asker, Question};

/// Further hosts are denied unasked.
const MOST_ASKED: usize = 1000;

#[derive(Default)]
pub struct Gate {
    routes: Mutex<Arc<Routes>>,
    /// Weak, or the caller's `ask` and its session would keep each other from being collected.
    asker: Mutex<Option<Weak<Asker>>>,
    decisions: Mutex<HashMap<Host, Arc<tokio::sync::Mutex<Decision>>>>,
}

enum Decision {
    Awaited(oneshot::Receiver<bool>),
    Made(bool),
}

impl Gate {
    pub fn routes(&self) -> Arc<Routes> {
        Arc::clone(&lock(&self.routes))
    }

    pub fn set_routes(&self, routes: Arc<Routes>) {
        *lock(&self.routes) = routes;
    }

    pub fn ask_through(&self, asker: &Arc<Asker>) {
        *lock(&self.asker) = Some(Arc::downgrade(asker));
    }

    /// Nothing is looked up before this, since a query for a name can itself carry data out.
    pub async fn admits(&self, host: &Host, port: u16) -> bool {
        self.lists(host, port) || self.ask(host, port).await
    }

    /// For an address that an admitted name has. Whoever owns a name can point it at this machine.
    pub fn admits_resolved(&self, address: SocketAddr) -> bool {
        let ip = address.ip().to_canonical();
        is_public(ip) || self.lists(&Host::Address(ip), address.port())
    }

    fn lists(&self, host: &Host, port: u16) -> bool {
        self.routes().lists(host, port)
    }

    async fn ask(&self, host: &Host, port: u16) -> bool {
        let Some(decision) = self.decision_on(host, port) else {
            return false;
        };
        let mut decision = decision.lock().await;
        if let Decision::Awaited(answer) = &mut *decision {
            *decision = Decision::Made(answer.await == Ok(true));
        }
        matches!(*decision, Decision::Made(true))
    }

    /// The first connection to a host puts the question, and all share the answer.
    fn decision_on(&self, host: &Host, port: u16) -> Option<Arc<tokio::sync::Mutex<Decision>>> {
        let asker = lock(&self.asker).as_ref()?.upgrade()?;
        let mut decisions = lock(&self.decisions);
        if !decisions.contains_key(host) && decisions.len() < MOST_ASKED {
            let (answer, awaited) = oneshot::channel();
            decisions.insert(host.clone(), Arc::new(Decision::Awaited(awaited).into()));
            let host = host.to_string();
            asker(Question { host, port, answer });
        }
        decisions.get(host).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_lead_to_a_private_address_only_if_that_is_listed() {
        let gate = Gate::default();
        let allow = ["a.test".into(), "10.0.0.5:443".into()];
        gate.set_routes(Routes::new(&allow, &[], None).unwrap().into());
        let admits = |address: &str| gate.admits_resolved(address.parse().unwrap());
        assert!(
            admits("203.0.113.7:443") && admits("10.0.0.5:443") && admits("[::ffff:10.0.0.5]:443")
        );
        assert!(!admits("10.0.0.5:22") && !admits("10.0.0.6:443") && !admits("169.254.169.254:80"));
    }
}
