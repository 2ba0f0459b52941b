//! Reads the escape sequences with which a program draws over its earlier output.

#[derive(Clone, Copy, PartialEq)]
pub enum Move {
    Up(isize),
    Down(isize),
    /// To the first column.
    ToStart,
    /// To some later column.
    Right,
    EraseLine,
    /// From the cursor to the end of its line.
    EraseRight,
    /// That, and all the lines below.
    EraseBelow,
}

impl Move {
    /// What a whole escape sequence does, unless it is a colour or the like.
    #[inline]
    pub fn of(sequence: &[u8]) -> Option<Self> {
        let (digits, command) = match sequence {
            [.., b'm'] => return None,
            [_, b'M'] => return Some(Self::Up(1)),
            [_, b'[', digits @ .., command] => (digits, command),
            _ => return None,
        };
        let number: u16 = match digits {
            [] => 0,
            _ => str::from_utf8(digits).ok()?.parse().ok()?,
        };
        let count = number.max(1) as isize;
        Some(match (command, number) {
            (b'A' | b'F', _) => Self::Up(count),
            (b'B' | b'E', _) => Self::Down(count),
            (b'G', 0 | 1) => Self::ToStart,
            (b'G' | b'C', _) => Self::Right,
            (b'K', 2) => Self::EraseLine,
            (b'K', 0) => Self::EraseRight,
            (b'J', 0) => Self::EraseBelow,
            _ => return None,
        })
    }
}
