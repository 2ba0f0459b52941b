//! Monitoring, error tracking, analytics and feature flags.

use super::format::{Family, Format};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Monitoring", rules: &[
    Format::prefixed("grafana-service-account", &["glsa_"], alnum!(12), &["*{a32}_{h8}"]),
    Format::prefixed("grafana-cloud", &["glc_"], base64!(24), &["*eyJ{b120}=="]),
    Format::marked("grafana-api-key", "", &["eyJrIjoi"], base64!(24), &["*{b90}=="]),
    Format::prefixed("sentry-user", &["sntryu_", "sntrya_", "sntryi_"], hex!(8), &["*{h64}"]),
    Format::prefixed("sentry-organization", &["sntrys_"], base64!(12), &["*eyJ{b120}=_{b43}"]),
    Format::prefixed("new-relic-user", &["NRAK-"], alnum!(12), &["*{B27}"]),
    Format::prefixed("new-relic-service", &["NRAA-", "NRII-", "NRIQ-", "NRRA-"], url!(16), &["*{u32}"]),
    Format::marked("new-relic-license", "(?:eu01xx[0-9a-f]{26}|[0-9a-f]{32})[0-9a-fF]{4}", &["NRAL"],
        r"\b", &["{h32}FFFF*", "eu01xx{h26}FFFF*"]),
    Format::prefixed("dynatrace", &["dt0c01.", "dt0s01.", "dt0s02.", "dt0s08.", "dt0s16."],
        dotted!(12), &["*{B24}.{B64}"]),
    Format::prefixed("datadog", &["ddapp_", "ddpat_"], r"\w{16,}", &["*{a34}"]),
    Format::prefixed("honeycomb", &["hcaik_", "hcbik_", "hcxik_", "hcamk_", "hcxmk_"],
        r"[a-z0-9]{26}:?\w{8,}", &["*{l58}", "*{l26}:{l32}"]),
    Format::prefixed("axiom", &["xaat-", "xapt-"], url!(12), &["*{U}"]),
    Format::prefixed("posthog", &["phx_", "pha_", "phr_"], alnum!(24), &["*{a47}"]),
    Format::prefixed("logfire", &["pylf_v1_", "pylf_v2_"], url!(12), &["*us_{a44}"]),
    Format::prefixed("elastic-cloud", &["essu_"], base64!(24), &["*{b90}=="]),
    Format::prefixed("rootly", &["rootly_"], hex!(16), &["*{h64}"]),
    Format::prefixed("ubidots", &["BBFF-"], alnum!(24), &["*{a30}"]),
] };
