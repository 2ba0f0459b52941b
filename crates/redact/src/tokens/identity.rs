//! Secret managers and identity providers.

use super::format::{Family, Format};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Secret managers and identity", rules: &[
    Format::prefixed("vault-service", &["hvs."], dotted!(19), &["*{u95}", "*{a24}"]),
    Format::prefixed("vault-batch", &["hvb."], dotted!(19), &["*{u140}"]),
    Format::prefixed("vault-recovery", &["hvr."], dotted!(19), &["*{u24}"]),
    Format::prefixed("1password-service-account", &["ops_"], r"eyJ[\w+/=-]{16,}", &["*eyJ{b600}=="]),
    Format::prefixed("1password-secret-key", &["A3-"],
        "[A-Z0-9]{6}-[A-Z0-9]{6}(?:-?[A-Z0-9]{5}){4,}", &["*{B6}-{B6}-{B5}-{B5}-{B5}-{B5}"]),
    Format::prefixed("doppler-personal", &["dp.pt.", "dp.ct."], dotted!(12), &["*{a43}"]),
    Format::prefixed("doppler-service", &["dp.st.", "dp.sa.", "dp.said.", "dp.scim.", "dp.audit."],
        dotted!(12), &["*{a43}", "*dev.{a43}"]),
    Format::prefixed("ory", &["ory_pat_", "ory_wak_", "ory_at_", "ory_rt_", "ory_st_", "ory_ac_"],
        dotted!(16), &["*{a32}", "*{u43}.{u43}"]),
    Format::prefixed("stytch", &["secret-live-", "secret-test-"], r"[\w-]{35,}=", &["*{u35}="]),
    Format::prefixed("adobe-client-secret", &["p8e-"], url!(28), &["*{u32}"]),
    Format::marked("salesforce-access", "00D[[:alnum:]]{12,15}", &["!AQ"],
        dotted!(24), &["00D{a12}*{a30}.{u62}"]),
    Format::prefixed("salesforce-refresh", &["5Aep861"], dotted!(16), &["*{a30}.{u48}"]),
    Format::prefixed("dotenv-vault", &["dotenv://:key_"], hex!(12), &["*{h64}"]),
    Format::prefixed("vault-legacy", &["s."], r"[[:alnum:]]{24}\b", &["*{a24}"]),
    Format::prefixed("onfido", &["api_live.", "api_live_us.", "api_live_ca.", "api_sandbox."], dotted!(16), &["*{u11}.{u32}"]),
    Format::prefixed("unkey", &["unkey_"], alnum!(20), &["*{a24}"]),
] };
