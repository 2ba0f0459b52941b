//! The host's ends of the command's stdio. They are named pipes, since anonymous ones can only block.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::sync::mpsc::Sender;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use tokio::time::timeout;
use windows_sys::Win32::Foundation::{GENERIC_READ, GENERIC_WRITE};
use windows_sys::Win32::Storage::FileSystem::{FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES};

use super::watcher::News;
use crate::unique::unique_name;

const CAPACITY: usize = 64 * 1024;
/// What is already written arrives at the runtime's next turn, so this need only outlast one.
const QUIET: Duration = Duration::from_millis(15);

/// One of the command's output streams.
pub struct OutputPipe {
    pipe: NamedPipeServer,
    /// Windows tells of a closed pipe only once it has been read to its end, so we pass that on.
    watcher: Option<Sender<News>>,
}

impl OutputPipe {
    /// Also returns the command's end.
    pub(super) async fn open(watcher: Sender<News>) -> io::Result<(Self, File)> {
        let access = GENERIC_WRITE | FILE_READ_ATTRIBUTES;
        let (pipe, theirs) = connect(ServerOptions::new().access_outbound(false), access).await?;
        Ok((
            Self {
                pipe,
                watcher: Some(watcher),
            },
            theirs,
        ))
    }

    /// Waits for output and appends it to `chunk`. False at the end of the stream. Safe to cancel.
    pub async fn read(&mut self, chunk: &mut Vec<u8>) -> bool {
        let is_open = self.pipe.read_buf(chunk).await.is_ok_and(|count| count > 0);
        if let Some(watcher) = self.watcher.take_if(|_| !is_open) {
            let _ = watcher.send(News::StreamClosed);
        }
        is_open
    }

    /// Appends what has been written and not yet read, without waiting for more.
    pub async fn read_waiting(&mut self, chunk: &mut Vec<u8>) {
        chunk.reserve(2 * CAPACITY);
        while chunk.len() < 2 * CAPACITY && timeout(QUIET, self.read(chunk)).await == Ok(true) {}
    }
}

/// The command's stdin. Dropping it ends the input.
pub struct InputPipe(NamedPipeServer);

impl InputPipe {
    /// Also returns the command's end.
    pub(super) async fn open() -> io::Result<(Self, File)> {
        let access = GENERIC_READ | FILE_WRITE_ATTRIBUTES;
        let (ours, theirs) = connect(ServerOptions::new().access_inbound(false), access).await?;
        Ok((Self(ours), theirs))
    }

    /// Only a terminal does.
    pub fn gathers_lines(&self) -> bool {
        false
    }

    pub async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        // The runtime would copy all of a larger write.
        for piece in bytes.chunks(CAPACITY) {
            self.0.write_all(piece).await?;
        }
        Ok(())
    }
}

/// The pipe has one instance, so if anyone else connected first, opening our end fails.
async fn connect(
    options: &mut ServerOptions,
    their_access: u32,
) -> io::Result<(NamedPipeServer, File)> {
    let name = format!(r"\\.\pipe\aioson-sandbox-{}", unique_name()?);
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
