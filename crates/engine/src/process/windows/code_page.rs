//! The encoding in which `cmd.exe` and many other console programs write to a pipe.

use std::sync::LazyLock;

use aioson_text::decode::Legacy;
use windows_sys::Win32::Globalization::{CP_UTF8, GetOEMCP, MultiByteToWideChar};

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
            code_page => single_byte(code_page),
        }
    });
    ENCODING.clone()
}

fn single_byte(code_page: u32) -> Option<Legacy> {
    let upper_half: Vec<u8> = (128..=255).collect();
    let mut units = [0; 128];
    // SAFETY: both buffers have the length given.
    let count = unsafe {
        MultiByteToWideChar(
            code_page,
            0,
            upper_half.as_ptr(),
            128,
            units.as_mut_ptr(),
            128,
        )
    };
    (count == 128).then(|| Legacy::single_byte(String::from_utf16_lossy(&units).chars()))
}
