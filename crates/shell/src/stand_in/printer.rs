//! What is printed of one stream. A command that ends soon is printed once, whole or summarized. One that
//! runs on is printed in pieces, and if it then fails, a summary of it all comes last.

use std::fs::File;
use std::io::{self, Seek, Write};

use aioson_engine::spec::Truncation;
use aioson_summary::{Context, Settings, Status, Summarizer};

use crate::logs;

/// Some of a stream's text, masked and within its budget.
pub struct Piece {
    pub text: String,
    /// Set if it is a summary.
    pub truncation: Option<Truncation>,
}

pub struct Printer {
    target: File,
    /// Whether a summary replaces what came before it. See `ClientLimits`.
    starts_over: bool,
    settings: Settings,
    /// Of the pieces so far, if there were any.
    shown: Option<Summarizer>,
    /// The last that a piece had.
    truncation: Option<Truncation>,
}

impl Printer {
    pub fn new(target: File, settings: Settings, reads_start_of_file: bool) -> Self {
        let is_new_file = || {
            target
                .metadata()
                .is_ok_and(|it| it.is_file() && it.len() == 0)
        };
        Self {
            starts_over: reads_start_of_file && is_new_file(),
            target,
            settings,
            shown: None,
            truncation: None,
        }
    }

    pub fn show(&mut self, piece: Piece) -> io::Result<()> {
        if piece.text.is_empty() {
            return Ok(());
        }
        self.remember(&piece.text);
        self.print(piece)
    }

    /// At the shell's exit. The engine has no summary of the `whole` while something can still write.
    pub fn conclude(&mut self, last: Piece, whole: Option<Piece>, failed: bool) -> io::Result<()> {
        if self.shown.is_none() {
            return self.print(whole.unwrap_or(last));
        }
        let summary = match whole {
            Some(whole) => whole.truncation.is_some().then_some(whole),
            None => self.summary_of_pieces(&last, failed),
        };
        match summary {
            Some(summary) if self.starts_over => {
                self.target.set_len(0)?;
                self.target.rewind()?;
                self.print(summary)
            }
            Some(summary) if failed => {
                let title = "\n[The command has ended. A summary of all its output:]\n";
                self.target.write_all(title.as_bytes())?;
                self.print(summary)
            }
            _ => self.print(last),
        }
    }

    fn remember(&mut self, text: &str) {
        // The pieces' lines are not the log's.
        let settings = Settings {
            line_numbers: false,
            ..self.settings
        };
        let shown = self.shown.get_or_insert_with(|| Summarizer::new(settings));
        shown.push(text.as_bytes());
    }

    /// `None` if they are short enough to need none.
    fn summary_of_pieces(&mut self, last: &Piece, failed: bool) -> Option<Piece> {
        self.remember(&last.text);
        let mut shown = self.shown.take()?;
        shown.finish();
        let summary = shown.into_summary(Context {
            label: &|| "of what was shown".into(),
            ..Context::new(if failed {
                Status::Failed
            } else {
                Status::Succeeded
            })
        });
        (summary.omitted > 0).then(|| Piece {
            text: summary.text,
            truncation: last.truncation.clone().or(self.truncation.take()),
        })
    }

    fn print(&mut self, Piece { text, truncation }: Piece) -> io::Result<()> {
        let text = logs::with_note(text, truncation.as_ref());
        if let Some(truncation) = truncation {
            if self.truncation.is_none() {
                logs::prune(&truncation);
            }
            self.truncation = Some(truncation);
        }
        self.target.write_all(text.as_bytes())
    }
}
