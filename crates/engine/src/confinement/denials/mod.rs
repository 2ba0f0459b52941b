//! Finds what a command was denied. The proxy knows what it refused. For all else the kernel does not
//! tell, so the command's error messages are read, and one counts only if the rules explain it.

mod complaints;
mod connections;
mod evidence;
mod files;

pub use self::evidence::Evidence;

use super::setup::Setup;
use crate::spec::{Both, Denial};

const MOST_INFERRED: usize = 20;

pub fn add_inferred(
    mut denials: Vec<Denial>,
    setup: &Setup,
    output: &Both<String>,
    evidence: &Evidence,
) -> Vec<Denial> {
    let most = denials.len() + MOST_INFERRED;
    let mut inferred = Vec::new();
    for text in [&output.stderr, &output.stdout] {
        inferred.extend(files::infer(&setup.paths, text, evidence));
        inferred.extend(connections::infer(setup, text, evidence));
    }
    for denial in inferred {
        if denials.len() < most && !denials.contains(&denial) {
            denials.push(denial);
        }
    }
    denials
}
