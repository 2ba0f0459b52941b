//! A Job Object, and the few calls on processes that std lacks.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE,
    QueryFullProcessImageNameW, WaitForSingleObject,
};

// The documented way, a snapshot of every thread on the system, takes tens of milliseconds.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// How many processes the first request for a list has room for.
const USUAL_ROOM: usize = 1024;

/// Dropping it ends every process in it, unless they were let go.
pub struct JobObject(OwnedHandle);

impl JobObject {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both pointers may be null, and the handle that comes back is ours alone.
        let job = Self(unsafe { owned(CreateJobObjectW(null(), null())) }?);
        // The second flag keeps a crash from waiting on a dialog that nobody will see.
        job.set_limits(
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
        )?;
        Ok(job)
    }

    /// Takes in a process that was created suspended, and lets it run.
    pub fn adopt(&self, process: &Child) -> io::Result<()> {
        // SAFETY: both handles are open for as long as their owners are borrowed.
        check(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle())
        })?;
        // SAFETY: as above.
        match unsafe { NtResumeProcess(process.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!(
                "resuming it failed with status {status:#x}"
            ))),
        }
    }

    /// Lets the processes outlive this handle, and so the host.
    pub fn let_go(&self) -> io::Result<()> {
        self.set_limits(0)
    }

    /// Begins to end every process.
    pub fn terminate(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        check(unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) })
    }

    /// The processes in the job now.
    pub fn members(&self) -> Vec<Member> {
        let (assigned, mut ids) = self.process_ids(USUAL_ROOM);
        if assigned > ids.len() {
            // More may start before the second request.
            (_, ids) = self.process_ids(assigned + USUAL_ROOM);
        }
        ids.into_iter().map(|id| Member::open(id as u32)).collect()
    }

    /// How many processes there are, and the ids of as many as `room` holds.
    fn process_ids(&self, room: usize) -> (usize, Vec<usize>) {
        // `JOBOBJECT_BASIC_PROCESS_ID_LIST` is two counts, and then the ids.
        const HEADER: usize = size_of::<[u32; 2]>() / size_of::<usize>();
        let mut list = vec![0usize; HEADER + room];
        // SAFETY: the buffer has the size that is given, and is aligned for the counts and the ids. A list
        // that is too long is an error, but still fills it.
        let [assigned, listed] = unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicProcessIdList,
                list.as_mut_ptr().cast(),
                (list.len() * size_of::<usize>()) as u32,
                null_mut(),
            );
            list.as_ptr().cast::<[u32; 2]>().read()
        };
        let ids = list.into_iter().skip(HEADER).take(listed as usize);
        (assigned as usize, ids.collect())
    }

    fn set_limits(&self, flags: u32) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let (buffer, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: the buffer has that size and the layout that this class reads.
        check(unsafe {
            SetInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                buffer,
                size,
            )
        })
    }
}

pub struct Member {
    pub pid: u32,
    /// `None` if it may not be opened, or has just gone.
    handle: Option<OwnedHandle>,
}

impl Member {
    fn open(pid: u32) -> Self {
        // SAFETY: it takes only numbers, and the handle that comes back is ours alone.
        let handle = unsafe {
            owned(OpenProcess(
                PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE,
                0,
                pid,
            ))
        };
        Self {
            pid,
            handle: handle.ok(),
        }
    }

    /// A process leaves its job a moment before it has ended and let go of its files.
    pub fn has_ended(&self) -> bool {
        // SAFETY: the handle is open.
        self.handle
            .as_ref()
            .is_none_or(|handle| unsafe { WaitForSingleObject(handle.as_raw_handle(), 0) } == 0)
    }

    /// The hidden console's host joins the job too, and leaves with its last client.
    pub fn is_console_host(&self) -> bool {
        self.program()
            .is_some_and(|path| path.to_lowercase().ends_with(r"\conhost.exe"))
    }

    /// The memory that it has committed, and shares with no other.
    pub fn committed_bytes(&self) -> u64 {
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        if let Some(handle) = &self.handle {
            let size = size_of_val(&counters) as u32;
            // SAFETY: the handle is open, and the buffer has that size. A failure leaves it at zero.
            unsafe { K32GetProcessMemoryInfo(handle.as_raw_handle(), &mut counters, size) };
        }
        counters.PagefileUsage as u64
    }

    /// The path of its program.
    pub fn program(&self) -> Option<String> {
        let mut path = [0; 1024];
        let mut length = path.len() as u32;
        // SAFETY: the handle is open, and `length` is the buffer's.
        check(unsafe {
            QueryFullProcessImageNameW(
                self.handle.as_ref()?.as_raw_handle(),
                0,
                path.as_mut_ptr(),
                &mut length,
            )
        })
        .ok()?;
        Some(String::from_utf16_lossy(&path[..length as usize]))
    }
}

/// # Safety
/// `handle` is null, or open and owned by nothing else.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
