//! A message as bytes: its length, then its fields in postcard's format.

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;

type Length = u32;

pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let body = postcard::to_stdvec(message).map_err(io::Error::other)?;
    let length = Length::try_from(body.len()).map_err(io::Error::other)?;
    Ok([&length.to_le_bytes()[..], &body].concat())
}

/// Takes the first message out of `received`. `None` until all of it is there.
pub fn take<T: DeserializeOwned>(received: &mut Vec<u8>) -> Option<io::Result<T>> {
    let (length, rest) = received.split_first_chunk()?;
    let body = rest.get(..Length::from_le_bytes(*length) as usize)?;
    let message = postcard::from_bytes(body).map_err(|_| io::Error::other(crate::MISMATCH));
    received.drain(..size_of::<Length>() + body.len());
    Some(message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Order, Report};

    #[test]
    fn a_message_is_taken_only_when_whole() {
        let mut received = Vec::new();
        for byte in encode(&Report::NotStarted("why".into())).unwrap() {
            assert!(take::<Report>(&mut received).is_none());
            received.push(byte);
        }
        assert!(
            matches!(take(&mut received), Some(Ok(Report::NotStarted(reason))) if reason == "why")
        );
        assert!(received.is_empty());
    }

    #[test]
    fn a_message_of_another_kind_is_an_error() {
        assert!(
            take::<Order>(&mut encode(&Report::Done).unwrap())
                .unwrap()
                .is_err()
        );
    }
}
