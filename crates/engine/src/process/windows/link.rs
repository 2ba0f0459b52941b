//! The host's hold on a Job Object and on the thread that watches it.

use std::io;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use aioson_protocol::limits::Limits;
use aioson_protocol::{Deadline, Exit, Order, Report};
use tokio::sync::{Mutex, mpsc};

use super::job_object::JobObject;
use super::watcher::{News, Watcher};

const SMALL_STACK: usize = 256 * 1024;

/// Dropping it stops the tree.
pub struct Link {
    job: Arc<JobObject>,
    news: Sender<News>,
    reports: Mutex<mpsc::UnboundedReceiver<Report>>,
}

impl Link {
    pub(super) fn open(
        job: JobObject,
        mut shell: Child,
        (news, inbox): (Sender<News>, Receiver<News>),
        (deadline, limits): (Deadline, Limits),
        open_streams: usize,
    ) -> io::Result<Self> {
        let job = Arc::new(job);
        let (reporter, reports) = mpsc::unbounded_channel();
        let watcher = Watcher::new(Arc::clone(&job), reporter, deadline, limits, open_streams);
        let link = Self {
            job,
            news: news.clone(),
            reports: Mutex::new(reports),
        };
        let thread = || std::thread::Builder::new().stack_size(SMALL_STACK);
        thread().spawn(move || watcher.run(&inbox))?;
        thread().spawn(move || {
            let code = shell.wait().ok().and_then(|status| status.code());
            let code = code.map(|code| code.cast_unsigned().into());
            let _ = news.send(News::ShellExited(Exit { code, signal: None }));
        })?;
        Ok(link)
    }

    /// `None` once the watcher has ended. Safe to cancel.
    pub async fn next_report(&self) -> Option<Report> {
        self.reports.lock().await.recv().await
    }

    pub fn order(&self, order: Order) {
        let _ = self.news.send(News::Order(order));
    }

    /// No command can suspend a thread of ours.
    pub fn wake(&self) {}

    pub fn kill_all(&self) {
        let _ = self.job.terminate();
    }

    /// The system collects the processes itself.
    pub async fn clear_away(&self) {}
}

impl Drop for Link {
    fn drop(&mut self) {
        self.order(Order::Stop);
    }
}
