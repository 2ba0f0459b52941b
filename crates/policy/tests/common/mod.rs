use aioson_policy::{Command, Policy, Refusal, Syntax};

pub fn policy(whitelist: &[&str], blacklist: &[&str]) -> Policy {
    let owned = |list: &[&str]| list.iter().map(|pattern| pattern.to_string()).collect();
    Policy {
        shell_whitelist: owned(whitelist),
        shell_blacklist: owned(blacklist),
    }
}

pub fn refusal(policy: &Policy, line: &str, syntax: Syntax) -> Option<Refusal> {
    policy
        .refusal(Command::Line(line, syntax), &|| false)
        .expect("nothing cancels it")
}
