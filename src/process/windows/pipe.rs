//! The host's ends of the command's stdio. They are named pipes, since anonymous ones can only block.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use windows_sys::Win32::Foundation::{GENERIC_READ, GENERIC_WRITE};
use windows_sys::Win32::Storage::FileSystem::{FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES};

use crate::unique::unique_name;

const CAPACITY: usize = 64 * 1024;
/// What is already written arrives at the runtime's next turn, so this need only outlast one.
const QUIET: Duration = Duration::from_millis(15);

/// One of the command's output streams.
pub struct Pipe(NamedPipeServer);

impl Pipe {
    /// Also returns the command's end.
    pub(super) async fn open() -> io::Result<(Self, File)> {
        let (ours, theirs) = connect(
            ServerOptions::new().access_outbound(false),
            GENERIC_WRITE | FILE_READ_ATTRIBUTES,
        )
        .await?;
        Ok((Self(ours), theirs))
    }

    /// Waits for output and appends it to `chunk`. False at the end of the stream. Safe to cancel.
    pub async fn read(&mut self, chunk: &mut Vec<u8>) -> bool {
        self.0.read_buf(chunk).await.is_ok_and(|count| count > 0)
    }

    /// Never resolves: Windows tells of a closed pipe only once it has been read to its end.
    pub async fn abandoned(&self) {
        std::future::pending().await
    }

    /// What has been written and not yet read, without waiting for more.
    pub async fn read_waiting(&mut self) -> Vec<u8> {
        let mut chunk = Vec::with_capacity(2 * CAPACITY);
        while chunk.len() < 2 * CAPACITY && timeout(QUIET, self.read(&mut chunk)).await == Ok(true)
        {
        }
        chunk
    }
}

/// Writes `input` in the background, and returns that task and the command's end.
pub(super) async fn feed(input: Vec<u8>) -> io::Result<(JoinHandle<()>, File)> {
    let (mut ours, theirs) = connect(
        ServerOptions::new().access_inbound(false),
        GENERIC_READ | FILE_WRITE_ATTRIBUTES,
    )
    .await?;
    let feeding = tokio::spawn(async move {
        for piece in input.chunks(CAPACITY) {
            // A command is free not to read its input.
            if ours.write_all(piece).await.is_err() {
                return;
            }
        }
    });
    Ok((feeding, theirs))
}

/// The pipe has one instance, so if anyone else connected first, opening our end fails.
async fn connect(
    options: &mut ServerOptions,
    their_access: u32,
) -> io::Result<(NamedPipeServer, File)> {
    let name = format!(r"\\.\pipe\aioson-sandbox-{}", unique_name());
    options
        .first_pipe_instance(true)
        .max_instances(1)
        .in_buffer_size(CAPACITY as u32)
        .out_buffer_size(CAPACITY as u32);
    let ours = options.create(&name)?;
    let theirs = OpenOptions::new().access_mode(their_access).open(&name)?;
    ours.connect().await?;
    Ok((ours, theirs))
}
