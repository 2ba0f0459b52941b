//! Started by the addon, one for each running command. Windows needs none: a Job Object does its work there.

// Rust's own start-up reads `/proc/self/maps` and sets up a signal stack, and every command would pay for it.
#![cfg_attr(all(unix, not(test)), no_main)]

#[cfg(all(unix, not(test)))]
#[allow(
    unsafe_code,
    reason = "this is the program's only `main`, so the name cannot clash"
)]
#[unsafe(no_mangle)]
extern "C" fn main(argument_count: std::ffi::c_int) -> std::ffi::c_int {
    // Its one flag is `Support::FLAG`.
    let done = if argument_count > 1 {
        aioson_supervisor::print_support()
    } else {
        aioson_supervisor::supervise()
    };
    done.is_err().into()
}

#[cfg(not(unix))]
fn main() {}
