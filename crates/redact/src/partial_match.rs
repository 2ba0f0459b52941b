//! Finds where a pattern has begun to match a line that is still being written. The regex crate
//! cannot be asked that, so this follows the pattern's automaton itself, in linear time.

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;
use regex_automata::util::syntax;

pub struct PartialMatcher(NFA);

/// A match in progress: where it began, and how far the automaton has come.
#[derive(Clone, Copy)]
struct Attempt {
    start: usize,
    state: StateID,
}

impl PartialMatcher {
    pub fn new(source: &str, ignore_case: bool) -> Option<Self> {
        let syntax = syntax::Config::new()
            .utf8(false)
            .case_insensitive(ignore_case);
        let built = NFA::compiler()
            .syntax(syntax)
            .configure(NFA::config().utf8(false))
            .build(source);
        built.ok().map(Self)
    }

    /// The earliest position from which more text could complete or lengthen a match. For
    /// `pin \d+ \d+` and the line `my pin 12 `, that is the position of `pin`.
    pub fn earliest_start(&self, line: &[u8]) -> Option<usize> {
        let mut attempts = Vec::new();
        let mut last_visit = vec![usize::MAX; self.0.states().len()];
        for (position, &byte) in line.iter().enumerate() {
            attempts.push(Attempt {
                start: position,
                state: self.0.start_anchored(),
            });
            attempts = self.ready_for_a_byte(attempts, line, position, &mut last_visit);
            attempts = attempts
                .iter()
                .filter_map(|attempt| self.step(attempt, byte))
                .collect();
        }
        let waiting = self.ready_for_a_byte(attempts, line, line.len(), &mut last_visit);
        waiting.first().map(|attempt| attempt.start)
    }

    /// Takes every step that reads nothing. Of two attempts in one state, the earlier is kept.
    fn ready_for_a_byte(
        &self,
        mut pending: Vec<Attempt>,
        line: &[u8],
        position: usize,
        last_visit: &mut [usize],
    ) -> Vec<Attempt> {
        let mut ready = Vec::new();
        pending.reverse();
        while let Some(attempt) = pending.pop() {
            if std::mem::replace(&mut last_visit[attempt.state.as_usize()], position) == position {
                continue;
            }
            let to = |state: &StateID| Attempt {
                state: *state,
                ..attempt
            };
            match self.0.state(attempt.state) {
                State::Union { alternates } => pending.extend(alternates.iter().map(to)),
                State::BinaryUnion { alt1, alt2 } => pending.extend([alt1, alt2].map(to)),
                State::Capture { next, .. } => pending.push(to(next)),
                State::Look { look, next } => {
                    // At the end, the text to come decides.
                    if position == line.len()
                        || self.0.look_matcher().matches(*look, line, position)
                    {
                        pending.push(to(next));
                    }
                }
                State::ByteRange { .. } | State::Sparse(_) | State::Dense(_) => ready.push(attempt),
                State::Fail | State::Match { .. } => {}
            }
        }
        ready
    }

    fn step(&self, attempt: &Attempt, byte: u8) -> Option<Attempt> {
        let state = match self.0.state(attempt.state) {
            State::ByteRange { trans } => trans.matches_byte(byte).then_some(trans.next),
            State::Sparse(transitions) => transitions.matches_byte(byte),
            State::Dense(transitions) => transitions.matches_byte(byte),
            _ => None,
        }?;
        Some(Attempt { state, ..*attempt })
    }
}
