//! What a line was read as. It keeps what decides which programs run, and how each text is quoted.

use std::ops::Range;

pub struct Script<'a> {
    pub list: List<'a>,
    /// The here-documents, which come later in the line than their redirections.
    pub documents: Vec<Document<'a>>,
    /// The simple commands that are in no substitution and no function's body, in order.
    pub own_commands: Vec<Written<'a>>,
    /// Each `$(…)` and pair of backquotes that is in no function's body, here-document or backquotes.
    pub substitutions: Vec<&'a str>,
    /// The names of the functions that it defines.
    pub functions: Vec<&'a str>,
    /// Why a shell may read the line in another way.
    pub doubt: Option<String>,
    /// The same, if that may move the end of a quote or of a here-document.
    pub quoting_doubt: Option<String>,
}

/// A simple command and its parts, as they stand in the line.
pub struct Written<'a> {
    pub text: &'a str,
    pub assignments: Vec<&'a str>,
    pub words: Vec<&'a str>,
    pub is_nested: bool,
}

pub type List<'a> = Vec<Chain<'a>>;

/// Pipelines joined by `&&` and `||`.
pub struct Chain<'a> {
    pub pipelines: Vec<Pipeline<'a>>,
    pub starts_line: bool,
    pub is_background: bool,
}

pub struct Pipeline<'a> {
    /// Whether a `||` comes anywhere before it in its chain.
    pub follows_or: bool,
    pub commands: Vec<CommandNode<'a>>,
}

pub enum CommandNode<'a> {
    Simple(Vec<Token<'a>>),
    Compound(Compound<'a>, Vec<Redirection<'a>>),
}

pub enum Token<'a> {
    Assignment(Assignment<'a>),
    Word(Word<'a>),
    Redirection(Redirection<'a>),
}

pub enum Compound<'a> {
    /// `( … )` or `{ …; }`.
    Group(List<'a>),
    /// The conditions and branches of an `if`, or the branches of a `case` with its words.
    Choice(Vec<Word<'a>>, Vec<List<'a>>),
    /// `while` or `until`: the condition, and the body.
    While(List<'a>, List<'a>),
    For {
        name: &'a str,
        /// `None` stands for the script's arguments.
        values: Option<Vec<Word<'a>>>,
        body: List<'a>,
    },
    /// `for ((start; test; step))`.
    Count(Sum<'a>, List<'a>),
    /// `(( … ))`.
    Sum(Sum<'a>),
    /// `[[ … ]]`.
    Condition(Vec<Operand<'a>>),
}

pub struct Sum<'a> {
    pub text: &'a str,
    pub effects: Vec<Effect<'a>>,
}

/// A word in `[[ … ]]`, by what bash takes it for.
pub enum Operand<'a> {
    Text(Word<'a>),
    /// Beside `-eq` and its kin.
    Sum(Word<'a>),
    /// After `-v`.
    Name(Word<'a>),
}

impl<'a> Operand<'a> {
    pub fn word(&self) -> &Word<'a> {
        let (Self::Text(word) | Self::Sum(word) | Self::Name(word)) = self;
        word
    }
}

pub struct Assignment<'a> {
    pub name: &'a str,
    /// Whether it is `name=value`, and not `name+=value` or `name=(values)`.
    pub is_whole: bool,
    pub raw: &'a str,
    pub value: Word<'a>,
}

pub struct Redirection<'a> {
    /// As patterns see it: `2>&1`, `> file`, `<<EOF`.
    pub text: String,
    pub target: Target<'a>,
}

impl Redirection<'_> {
    /// Whether it only moves output about or throws it away, as `2>&1` and `>/dev/null` do.
    pub fn is_harmless(&self) -> bool {
        match &self.target {
            Target::Descriptor => true,
            Target::Read(file) | Target::Written(file) => {
                file.literal().is_some_and(|path| path == "/dev/null")
            }
            Target::HereString(_) | Target::Document(_) => false,
        }
    }
}

pub enum Target<'a> {
    /// The `1` of `2>&1`, or the `-` of `>&-`.
    Descriptor,
    Read(Word<'a>),
    Written(Word<'a>),
    HereString(Word<'a>),
    /// A place in [`Script::documents`].
    Document(usize),
}

#[derive(Default)]
pub struct Document<'a> {
    /// As written after `<<`, with its quotes.
    pub delimiter: &'a str,
    pub is_quoted: bool,
    pub body: &'a str,
    pub effects: Vec<Effect<'a>>,
}

#[derive(Default)]
pub struct Word<'a> {
    pub raw: &'a str,
    pub pieces: Vec<Piece<'a>>,
    /// What expanding it does, at any depth.
    pub effects: Vec<Effect<'a>>,
}

pub enum Piece<'a> {
    Bare(&'a str),
    /// Without its quotes or its backslash.
    Quoted(&'a str, Quotes),
    Expansion {
        raw: &'a str,
        value: Value<'a>,
        /// Whether it can become several words, as `$a` and `"$@"` can.
        splits: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quotes {
    Backslash,
    Single,
    /// Also the text of an unquoted here-document, which expands in the same way.
    Double,
    /// `$'…'`.
    Dollar,
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Variable(&'a str),
    /// `$((…))`, with its text.
    Sum(&'a str),
    /// `$?`, `$#`, `$$` or `${#name}`.
    Number,
    /// `$!`, which is a number or nothing.
    LastJob,
    /// `"$@"` or `"${name[@]}"`.
    Several,
    Unknown,
}

pub enum Effect<'a> {
    Runs(List<'a>),
    /// The values of an array.
    Lists(Vec<Word<'a>>),
    /// Arithmetic, in which bash evaluates a variable's contents.
    Computes(&'a str),
    /// `${name:=default}`.
    Sets(&'a str),
    /// Text that may hold commands, and was not read. It comes with a doubt.
    Unread(&'a str),
}

/// What makes bare text into file names or several words.
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

impl Word<'_> {
    /// Without its quotes. Expansions stay as they are written.
    pub fn unquoted(&self) -> String {
        let texts = self.pieces.iter().map(|piece| match piece {
            Piece::Bare(text) | Piece::Quoted(text, _) | Piece::Expansion { raw: text, .. } => {
                *text
            }
        });
        texts.collect()
    }

    /// Its value, if the shell does nothing to it but remove quotes.
    pub fn literal(&self) -> Option<String> {
        let is_literal = |piece: &Piece| match piece {
            Piece::Bare(text) => !text.starts_with('~'),
            Piece::Quoted(..) => true,
            Piece::Expansion { .. } => false,
        };
        (self.pieces.iter().all(is_literal) && !self.has_wildcard()).then(|| self.unquoted())
    }

    pub fn has_wildcard(&self) -> bool {
        let has_one =
            |piece: &Piece| matches!(piece, Piece::Bare(text) if text.contains(WILDCARDS));
        self.raw != "[" && self.pieces.iter().any(has_one)
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.bytes().all(is_name_byte)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The longest start of `text` whose bytes pass. All bytes beyond ASCII must get the same answer.
pub fn start_of(text: &str, passes: impl Fn(u8) -> bool) -> &str {
    let length = text.bytes().position(|byte| !passes(byte));
    &text[..length.unwrap_or(text.len())]
}

/// Where `part`, which is a slice of `whole`, lies in it.
pub fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
