//! Fits a stream of text into a budget, in bounded memory.
//!
//! There are three roles:
//!
//! - A [`Cleaner`] takes out what only a terminal needs: colours, and all but the last frame of a
//!   progress bar.
//! - A [`Summarizer`] cleans a stream as it passes, and retains what a summary could use: the start,
//!   the end, and the likeliest failures from between them.
//! - A [`Summary`] is what it chooses of that once the stream has ended, with a marker for each gap.
//!   For an agent, a run gets less room than data: see [`Purpose`] and [`RunBudgets`].
//!
//! ```
//! use aioson_summary::{Context, Settings, Status, Summarizer};
//!
//! let mut summarizer = Summarizer::new(Settings::new(400));
//! for number in 1..=1000 {
//!     let verdict = if number == 500 { "not ok" } else { "ok" };
//!     summarizer.push(format!("{verdict} {number}\n").as_bytes());
//! }
//! summarizer.finish();
//! let summary = summarizer.into_summary(Context {
//!     label: &|| "npm test".into(),
//!     ..Context::new(Status::Failed)
//! });
//!
//! assert!(summary.text.len() <= 400);
//! assert!(summary.text.contains("not ok 500\n"));
//! assert!(summary.text.contains(" bytes omitted (npm test) ...]"));
//! ```

mod backspace;
mod binary;
mod choice;
mod clean;
mod controls;
mod cursor;
mod ends;
mod failures;
mod progress;
mod purpose;
mod redraw;
mod render;
mod retained;
mod retainer;
mod rows;
mod run_budgets;
mod settings;
mod store;
mod summarizer;

pub use clean::Cleaner;
pub use failures::first_failure;
pub use purpose::{Program, Purpose};
pub use render::{LastLines, Summary, label, shorten};
pub use run_budgets::RunBudgets;
pub use settings::{Context, Settings, Status, Style};
pub use summarizer::{Summarizer, summarize};
