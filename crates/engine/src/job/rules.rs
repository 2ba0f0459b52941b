//! A job's rules of redaction. Most calls have the same as the call before, and share them.

use std::sync::{Arc, Mutex, MutexGuard};

use aioson_redact::{Patterns, RedactOptions, Rules, secrets_in_dotenv};

use super::environment;
use super::plan::Plan;
use crate::lock::lock;
use crate::workers;

const MOST_REMEMBERED: usize = 4;
/// More secrets take long enough that the job would be slow to hear an order to stop.
const MOST_BUILT_IN_PLACE: usize = 100;

/// The most recently built are last.
static REMEMBERED: Mutex<Vec<(Arc<Sources>, Arc<Rules>)>> = Mutex::new(Vec::new());

/// All that rules are made from.
struct Sources {
    options: RedactOptions,
    /// What a session's earlier output has shown to be secrets.
    learned: Vec<String>,
    variables: Vec<(String, String)>,
    env_files: Vec<String>,
}

impl Sources {
    fn of(plan: &Plan) -> Self {
        let variables = environment::in_reach(plan);
        Self {
            options: plan.request.options.redact.clone(),
            learned: learned(plan).to_vec(),
            variables: variables
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            env_files: plan.env_files.clone(),
        }
    }

    /// Whether [`Self::of`] would give the same, without its copying.
    fn are_those_of(&self, plan: &Plan) -> bool {
        let variables = self
            .variables
            .iter()
            .map(|(name, value)| (&**name, &**value));
        self.options == plan.request.options.redact
            && self.learned == learned(plan)
            && self.env_files == plan.env_files
            && variables.eq(environment::in_reach(plan))
    }

    fn build(&self, patterns: Patterns) -> Rules {
        let in_files: Vec<_> = self
            .env_files
            .iter()
            .flat_map(|text| secrets_in_dotenv(text))
            .collect();
        let variables = self
            .variables
            .iter()
            .chain(&in_files)
            .map(|(name, value)| (name.as_str(), value.as_str()));
        let mut options = self.options.clone();
        options.secrets.extend_from_slice(&self.learned);
        Rules::with_variables(&options, patterns, variables)
    }
}

fn learned(plan: &Plan) -> &[String] {
    plan.snapshot().map_or(&[], |snapshot| &snapshot.learned)
}

/// `patterns` are the plan's own, compiled.
pub async fn of(plan: &Plan, patterns: Patterns) -> Arc<Rules> {
    if let Some((_, rules)) = remembered()
        .iter()
        .find(|(sources, _)| sources.are_those_of(plan))
    {
        return Arc::clone(rules);
    }

    let sources = Arc::new(Sources::of(plan));
    let rules = Arc::new(build(&sources, patterns).await);
    let mut remembered = remembered();
    remembered.push((sources, Arc::clone(&rules)));
    let forgotten = (remembered.len() > MOST_REMEMBERED).then(|| remembered.remove(0));
    // Freeing many secrets takes a while, and other jobs want the lock.
    drop(remembered);
    drop(forgotten);
    rules
}

/// A secret that a shell exports comes too late for its job's own rules, as in `. ./keys; echo $KEY`.
/// So the text that the job has not handed over yet gets a second pass.
pub fn note_exported(plan: &Plan, secrets: &[(String, String)]) {
    if secrets.is_empty() {
        return;
    }
    let options = RedactOptions {
        allow: plan.request.options.redact.allow.clone(),
        ..RedactOptions::default()
    };
    let variables = secrets
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    let _ = plan.exported.set(Arc::new(Rules::with_variables(
        &options,
        Patterns::default(),
        variables,
    )));
}

async fn build(sources: &Arc<Sources>, patterns: Patterns) -> Rules {
    let lines_in_files: usize = sources
        .env_files
        .iter()
        .map(|text| text.lines().count())
        .sum();
    if sources.options.secrets.len() + sources.learned.len() + lines_in_files > MOST_BUILT_IN_PLACE
    {
        let (sources, patterns) = (Arc::clone(sources), patterns.clone());
        if let Ok(rules) = workers::elsewhere(move || sources.build(patterns)).await {
            return rules;
        }
    }
    sources.build(patterns)
}

fn remembered() -> MutexGuard<'static, Vec<(Arc<Sources>, Arc<Rules>)>> {
    lock(&REMEMBERED)
}
