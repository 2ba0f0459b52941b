//! Monitoring, error tracking, analytics and feature flags.

use super::{Family, Rule};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Monitoring", rules: &[
    Rule::prefixed("grafana-service-account", &["glsa_"], alnum!(12), &["*{a32}_{h8}"]),
    Rule::prefixed("grafana-cloud", &["glc_"], base64!(24), &["*eyJ{b120}=="]),
    Rule::marked("grafana-api-key", "", &["eyJrIjoi"], base64!(24), &["*{b90}=="]),
    Rule::prefixed("sentry-user", &["sntryu_", "sntrya_", "sntryi_"], hex!(8), &["*{h64}"]),
    Rule::prefixed("sentry-organization", &["sntrys_"], base64!(12), &["*eyJ{b120}=_{b43}"]),
    Rule::prefixed("new-relic-user", &["NRAK-"], alnum!(12), &["*{B27}"]),
    Rule::prefixed("new-relic-service", &["NRAA-", "NRII-", "NRIQ-", "NRRA-"], url!(16), &["*{u32}"]),
    Rule::marked("new-relic-license", "(?:eu01xx[0-9a-f]{26}|[0-9a-f]{32})[0-9a-fF]{4}", &["NRAL"],
        r"\b", &["{h32}FFFF*", "eu01xx{h26}FFFF*"]),
    Rule::prefixed("dynatrace", &["dt0c01.", "dt0s01.", "dt0s02.", "dt0s08.", "dt0s16."],
        dotted!(12), &["*{B24}.{B64}"]),
    Rule::prefixed("datadog", &["ddapp_", "ddpat_"], r"\w{16,}", &["*{a34}"]),
    Rule::prefixed("honeycomb", &["hcaik_", "hcbik_", "hcxik_", "hcamk_", "hcxmk_"],
        r"[a-z0-9]{26}:?\w{8,}", &["*{l58}", "*{l26}:{l32}"]),
    Rule::prefixed("axiom", &["xaat-", "xapt-"], url!(12), &["*{U}"]),
    Rule::prefixed("posthog", &["phx_", "pha_", "phr_"], alnum!(24), &["*{a47}"]),
    Rule::prefixed("logfire", &["pylf_v1_", "pylf_v2_"], url!(12), &["*us_{a44}"]),
    Rule::prefixed("elastic-cloud", &["essu_"], base64!(24), &["*{b90}=="]),
    Rule::prefixed("rootly", &["rootly_"], hex!(16), &["*{h64}"]),
] };
