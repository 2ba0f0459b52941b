//! The encoding in which `cmd.exe` and many other console programs write to a pipe.

use std::sync::LazyLock;

use aioson_text::decode::Legacy;
use windows_sys::Win32::Globalization::{CP_UTF8, GetOEMCP};

/// The system's OEM code page, which each command's new console starts with. `None` if that is UTF-8.
pub fn console_encoding() -> Option<Legacy> {
    static ENCODING: LazyLock<Option<Legacy>> = LazyLock::new(|| {
        // SAFETY: it takes nothing, and returns a number.
        match unsafe { GetOEMCP() } {
            CP_UTF8 => None,
            932 => Legacy::for_label("shift_jis"),
            936 => Legacy::for_label("gbk"),
            949 => Legacy::for_label("euc-kr"),
            950 => Legacy::for_label("big5"),
            code_page => Legacy::for_label(&format!("cp{code_page}")),
        }
    });
    ENCODING.clone()
}
