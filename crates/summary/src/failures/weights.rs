//! Every number that decides what a failure's summary keeps.
//!
//! A line has the best score that any rule gives it, and lines are kept from the best down. So only
//! the order matters: the last tally, each distinct cause, its values and frames, the end of the
//! output, the names of further victims, and last the frames of libraries.

use super::severity::Severity;

/// Below this a line is left out, even if there is room.
pub const WORTH_KEEPING: f32 = 0.7;

/// The true start only has to show what ran.
pub const START: Reserve = Reserve {
    percent: 3,
    least: 100,
    most: 600,
};
/// The true end is kept whatever it holds, since a tool's last words may have no sign.
pub const END: Reserve = Reserve {
    percent: 8,
    least: 200,
    most: 1200,
};

/// The score of the first line to tell of a cause.
pub fn of(severity: Severity) -> f32 {
    match severity {
        Severity::Crash | Severity::Victim => 10.0,
        Severity::Error | Severity::Tally => 9.0,
        // Passing tests log in this form too.
        Severity::Diagnostic => 7.0,
        Severity::Mention => 3.0,
        Severity::Warning => 2.0,
    }
}

/// It says how much is broken, so nothing may outbid it.
pub const LAST_TALLY: f32 = 100.0;
/// A line with no sign but that it breaks a routine.
pub const ODD_ONE_OUT: f32 = 2.5;
/// However alike they are, each failed test and each faulty place is worth its one line.
pub const FURTHER_VICTIM: f32 = 2.2;

/// A template that occurs more often than this is routine.
pub const ROUTINE_REPEATS: u8 = 24;
/// One that occurs no more often than this is rare.
pub const RARE_REPEATS: u8 = 2;
/// A rare line breaks a routine if, of so many lines to each side,
pub const ODD_REACH: usize = 8;
/// at most so many are rare, itself included.
pub const ODD_COMPANY: usize = 4;

/// What is left of that beside a plain failure, if there are `count` such lines. Dozens are headings.
pub fn odd_among(count: usize) -> f32 {
    1.0 / (1.0 + 0.08 * count as f32)
}

/// What is left of a score when its cause was told `times` before: too little for its context.
pub fn told_before(times: u32) -> f32 {
    1.0 / (1.0 + 3.0 * times as f32)
}

/// What is left when `causes` others of its family came first. A cascade gives way to a second bug.
pub fn family_told_before(causes: u32) -> f32 {
    1.0 / (1.0 + 0.3 * causes as f32)
}

/// The same for causes that only start alike and are as long, like `no mirror one`, `no mirror two`.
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

/// The same for an error that names no test or step. Builds and passing tests log many in passing.
pub fn earliness_of_error(distance: usize) -> f32 {
    earliness(distance).powf(1.5)
}

/// Within so many bytes of the end, a line needs no sign.
pub const END_REACH: usize = 12_000;

/// That does not hold if a test passes within so many lines, since it is what that test logged.
pub const AMID_PASSES: usize = 4;

/// The score of any line that is `distance` bytes before the last failure, or else before the end.
pub fn near_the_end(distance: usize) -> f32 {
    const AT_THE_END: f32 = 6.0;
    const HALFWAY: f32 = 2500.0;
    AT_THE_END / (1.0 + distance as f32 / HALFWAY)
}

/// What is left of that after the last failure, where a run only cleans up.
pub const AFTERMATH: f32 = 0.3;

/// And for one of many failures that are alike, whose cause matters more.
pub const COMMON_FAILURE: f32 = 0.5;

/// What the code that a traceback quotes has of its frame's score.
pub const CODE_OF_FRAME: f32 = 0.95;

/// With room to spare, a gap of so many bytes is less of a bother filled than marked.
pub const SMALL_GAP: u64 = 200;

// The rest are shares of a failure's score, for the lines around it.

/// A frame that the reader cannot change.
pub const LIBRARY_PLACE: f32 = 0.3;
/// Routine lines and warnings that happen to be near. The nearest shows how far the run had got.
pub const ROUTINE: Fading = Fading {
    first: 0.15,
    factor: 0.5,
};
/// The most for an error that was told before, so that a cascade does not ride on its neighbours.
pub const RETOLD: f32 = 0.3;
/// So many lines next to a failure belong to it, whatever they look like.
pub const ADJACENT: usize = 2;

pub mod after {
    use super::Fading;

    /// In lines. Enough for a long difference, or a second stack.
    pub const REACH: usize = 60;
    /// A victim within so many lines is part of this report. A later one starts the next.
    pub const SAME_REPORT: usize = 4;
    /// More routine lines in a row than this end the report.
    pub const ROUTINE_RUN: usize = 6;
    /// Applies to every share, so that of two equal lines the nearer wins.
    pub const NEARNESS: Fading = Fading {
        first: 1.0,
        factor: 0.99,
    };

    /// Of the share of the piece before it.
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
    /// The adjacent lines are usually the message.
    pub const MESSAGE: f32 = 0.75;
    pub const POINTED_AT: f32 = 0.6;
    pub const OTHER: f32 = 0.5;
    /// The reader can open the file.
    pub const SOURCE_EXCERPT: f32 = 0.35;
}

pub mod before {
    use super::Fading;

    /// In lines.
    pub const REACH: usize = 14;
    /// A heading is looked for further back, since a test's own output may lie between.
    pub const HEADING_REACH: usize = 100;

    /// It names the test.
    pub const HEADING: f32 = 0.8;
    /// It may be another test's.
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
    /// What the program was doing.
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
