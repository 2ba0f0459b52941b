//! The scores by which the retained lines of a failed run compete for the budget. What is retained of
//! a long stream in the first place is decided in `sampler.rs`.
//!
//! A line has the best score that any rule gives it, and lines are kept from the best down. So only
//! the order matters: the last tally, each distinct cause, its values and frames, the end of the
//! output, the names of further failed tests, and last the frames of libraries.

use super::severity::Severity;

/// A line that scores less than this is left out, even if there is room.
pub const WORTH_KEEPING: f32 = 0.7;

/// The budget for the start of the output, which only has to show what ran.
pub const START: Reserve = Reserve {
    percent: 3,
    least: 100,
    most: 600,
};
/// The budget for the end of the output. It is kept whatever it holds, since a tool's last words may
/// have no sign.
pub const END: Reserve = Reserve {
    percent: 8,
    least: 200,
    most: 1200,
};

/// The budget for the start of a run that succeeded, where it says what it has found to do.
pub const START_OF_SUCCESS: Reserve = Reserve {
    percent: 20,
    least: 400,
    most: 600,
};
/// The budget for the end of a run that succeeded, where it says what it has made or installed.
pub const END_OF_SUCCESS: Reserve = Reserve {
    percent: 20,
    least: 400,
    most: 2000,
};
/// So many of its last counts of passes are kept. `cargo test` prints one for each binary.
pub const TALLIES_OF_SUCCESS: usize = 5;

/// The score of the first line to tell of a cause.
pub fn of(severity: Severity) -> f32 {
    match severity {
        Severity::Crash | Severity::FailedTest => 10.0,
        Severity::Error | Severity::Tally => 9.0,
        // Passing tests log in this form too.
        Severity::Diagnostic => 7.0,
        Severity::Mention => 3.0,
        Severity::Warning => 2.0,
    }
}

/// The score of the last count, such as `2 failed, 70 passed`. It says how much is broken, so it
/// beats every other line.
pub const LAST_TALLY: f32 = 100.0;
/// The score of a line that has no sign but is unlike those around it, as `o banco caiu` is among
/// passes.
pub const ODD_ONE_OUT: f32 = 2.5;
/// The least score of a line that names a failed test or a faulty place, however many are like it.
pub const FURTHER_FAILED_TEST: f32 = 2.2;

/// A template that occurs more often than this is routine.
pub const ROUTINE_REPEATS: u8 = 24;
/// A template that occurs no more often than this is rare.
pub const RARE_REPEATS: u8 = 2;
/// So many lines to each side of a rare line are looked at, to tell whether it is the odd one out.
pub const ODD_REACH: usize = 8;
/// A line is no odd one out if more than so many within [`ODD_REACH`] are rare, itself included.
pub const ODD_COMPANY: usize = 4;

/// What is left of [`ODD_ONE_OUT`] if `count` lines are odd and another line reports a failure in so
/// many words. Where there are dozens, they are usually headings.
pub fn odd_among(count: usize) -> f32 {
    1.0 / (1.0 + 0.08 * count as f32)
}

/// What is left of a failure's score when its cause was told `times` before. The second time a quarter
/// is left, which keeps the line and little around it.
pub fn told_before(times: u32) -> f32 {
    1.0 / (1.0 + 3.0 * times as f32)
}

/// What is left of a failure's score when so many `causes` with the same template came first. Thus the
/// tenth `Cannot find name 'x'` gives way to an error of another kind.
pub fn family_told_before(causes: u32) -> f32 {
    1.0 / (1.0 + 0.3 * causes as f32)
}

/// What is left of a failure's score after so many `causes` that only start alike and are as long, as
/// `no mirror one` and `no mirror two` are.
pub fn outline_told_before(causes: u32) -> f32 {
    1.0 / (1.0 + 0.05 * causes as f32)
}

/// What is left of a line whose very text is kept elsewhere. Many tools report a failure twice.
pub const DUPLICATE: Fading = Fading {
    first: 1.0,
    factor: 0.5,
};

/// What is left of a failure's score `distance` bytes before the end. A run that went on for long
/// afterwards probably did not fail of it.
pub fn earliness(distance: usize) -> f32 {
    const FLOOR: f32 = 0.55;
    const HALFWAY: f32 = 16_000.0;
    FLOOR + (1.0 - FLOOR) / (1.0 + distance as f32 / HALFWAY)
}

/// As [`earliness`], but steeper, for an error that names no test or step. Builds and passing tests
/// log many that do no harm.
pub fn earliness_of_error(distance: usize) -> f32 {
    earliness(distance).powf(1.5)
}

/// Within so many bytes of the end, a line gets the score [`near_the_end`] even if it has no sign.
pub const END_REACH: usize = 12_000;

/// A line gets no score for being near the end if a pass follows within so many lines. `seeding rows`
/// just before `ok 7` is only what that test logged.
pub const AMID_PASSES: usize = 4;

/// The score of any line that is `distance` bytes before the last failure, or else before the end.
pub fn near_the_end(distance: usize) -> f32 {
    const AT_THE_END: f32 = 6.0;
    const HALFWAY: f32 = 2500.0;
    AT_THE_END / (1.0 + distance as f32 / HALFWAY)
}

/// What is left of [`near_the_end`] after the last failure, where a run only cleans up.
pub const AFTERMATH: f32 = 0.3;

/// What is left of [`near_the_end`] for one of many failures that are alike. Their cause matters more.
pub const COMMON_FAILURE: f32 = 0.5;

/// What the code that a traceback quotes has of its frame's score.
pub const CODE_OF_FRAME: f32 = 0.95;

/// A gap of up to so many bytes is filled if there is room, since that reads better than a marker.
pub const SMALL_GAP: u64 = 200;

/// The share of a stack frame in a library, which the reader cannot change.
pub const LIBRARY_PLACE: f32 = 0.3;
/// The share of routine lines and warnings that happen to be near. The nearest shows how far the run had got.
pub const ROUTINE: Fading = Fading {
    first: 0.15,
    factor: 0.5,
};
/// The largest share for an error that was told before. Otherwise each of 100 equal errors would be
/// kept as the context of the one above it.
pub const RETOLD: f32 = 0.3;
/// So many lines next to a failure belong to it, whatever they look like.
pub const ADJACENT: usize = 2;

/// The shares of a failure's score for the lines that follow it.
pub mod after {
    use super::Fading;

    /// So many lines get a share, which is enough for a long difference or a second stack.
    pub const REACH: usize = 60;
    /// A failed test within so many lines is part of this report. A later one starts the next.
    pub const SAME_REPORT: usize = 4;
    /// More routine lines in a row than this end the report.
    pub const ROUTINE_RUN: usize = 6;
    /// Multiplies every share, so that of two equal lines the nearer wins.
    pub const NEARNESS: Fading = Fading {
        first: 1.0,
        factor: 0.99,
    };

    /// What a further piece of a long line has of the share of the piece before it.
    pub const REST_OF_LINE: Fading = Fading {
        first: 0.85,
        factor: 0.95,
    };
    /// What was expected and what came. A difference needs most of its lines.
    pub const VALUES: Fading = Fading {
        first: 0.85,
        factor: 0.96,
    };
    /// The first frame in the user's code is where to look, and each caller matters less.
    pub const OWN_PLACE: Fading = Fading {
        first: 0.82,
        factor: 0.85,
    };
    /// Library frames above the first own one. The code under test may be installed, and look like one.
    pub const TOP_FRAME: Fading = Fading {
        first: 0.6,
        factor: 0.88,
    };
    /// However deep the stack, its frames outrank those of libraries.
    pub const DEEP_PLACE: f32 = 0.4;
    /// A test that logs `path:line: text` is named only afterwards, by its verdict.
    pub const VERDICT: f32 = 0.9;
    /// The lines just below a failure are usually its message.
    pub const MESSAGE: f32 = 0.75;
    /// The line of code that a message is about, and the caret under it.
    pub const POINTED_AT: f32 = 0.6;
    /// Any line that has no other role.
    pub const OTHER: f32 = 0.5;
    /// Other quoted code matters little, since the reader can open the file.
    pub const SOURCE_EXCERPT: f32 = 0.35;
}

/// The shares of a failure's score for the lines that precede it.
pub mod before {
    use super::Fading;

    /// So many lines get a share.
    pub const REACH: usize = 14;
    /// A heading is looked for further back, since a test's own output may lie between.
    pub const HEADING_REACH: usize = 100;

    /// A heading such as `____ test_total ____` names the test.
    pub const HEADING: f32 = 0.8;
    /// A heading beyond [`REACH`] may be another test's.
    pub const FAR_HEADING: f32 = 0.6;
    /// A line that is indented less names the file or the suite.
    pub const ENCLOSING: f32 = 0.78;
    /// A traceback ends with its innermost frame.
    pub const OWN_PLACE: Fading = Fading {
        first: 0.76,
        factor: 0.8,
    };
    /// Some tools print the values first and the verdict last.
    pub const VALUES: Fading = Fading {
        first: 0.72,
        factor: 0.97,
    };
    /// Any other line may show what the program was doing.
    pub const OTHER: Fading = Fading {
        first: 0.55,
        factor: 0.88,
    };
}

/// A share that shrinks by `factor` with each line.
#[derive(Clone, Copy)]
pub struct Fading {
    first: f32,
    factor: f32,
}

impl Fading {
    pub fn at(self, step: usize) -> f32 {
        self.first * self.factor.powi(step as i32)
    }

    /// The share of this line, leaving that of the next.
    pub fn take(&mut self) -> f32 {
        let share = self.first;
        self.first *= self.factor;
        share
    }
}

/// A part of the budget that is set aside, with its bounds in bytes.
pub struct Reserve {
    percent: usize,
    least: usize,
    most: usize,
}

impl Reserve {
    /// A tiny budget gives no more than a fifth.
    pub fn of(&self, room: usize) -> usize {
        (room / 100 * self.percent)
            .clamp(self.least, self.most)
            .min(room / 5)
    }
}
