//! Tools for planning, design, documents and customers.

use super::format::{Family, Format};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Work tools", rules: &[
    Format::prefixed("atlassian", &["ATATT3"], base64!(12), &["*{u177}={H8}"]),
    Format::prefixed("atlassian-oauth", &["ATOA"], r"[\w-]{60,}[0-9A-F]{8}\b", &["*{u64}{H8}"]),
    Format::prefixed("linear", &["lin_api_", "lin_oauth_", "lin_wh_"], alnum!(8), &["*{a40}"]),
    Format::prefixed("notion", &["ntn_"], alnum!(16), &["*{d11}{a35}"]),
    Format::prefixed("notion-legacy", &["secret_"], r"[[:alnum:]]{43}\b", &["*{a43}"]),
    Format::prefixed("figma", &["figd_", "figu_", "figr_"], url!(20), &["*{u40}"]),
    Format::prefixed("postman-api", &["PMAK-"], url!(12), &["*{h24}-{h34}"]),
    Format::prefixed("postman-collection", &["PMAT-"], alnum!(12), &["*{B26}"]),
    Format::prefixed("hubspot", &["pat-na1-", "pat-na2-", "pat-na3-", "pat-eu1-", "pat-ap1-"],
        url!(12), &["*{U}"]),
    Format::prefixed("dropbox", &["sl.u.", "sl.A", "sl.B"], url!(100), &["*{u135}"]).keeping(3),
    Format::prefixed("frame-io", &["fio-u-"], url!(16), &["*{u64}"]),
    Format::prefixed("typeform", &["tfp_"], alnum!(24), &["*{a44}_{a14}"]),
    Format::prefixed("readme", &["rdme_"], alnum!(16), &["*{l70}"]),
    Format::prefixed("gitbook", &["gb_api_"], alnum!(16), &["*{a40}"]),
    Format::marked("intercom", "", &["dG9rO"], base64!(40), &["*{b54}="]),
    Format::prefixed("trello", &["ATTA"], r"[0-9a-f]{32}\w*", &["*{h64}{H8}"]),
    Format::prefixed("youtrack", &["perm:", "perm-"],
        r"[\w+/=]{4,}\.[\w+/=]{4,}\.[[:alnum:]]{20,}", &["*{b7}=.{b7}=.{a30}"]),
    Format::prefixed("adafruit", &["aio_"], r"[[:alnum:]]{28}\b", &["*{a28}"]),
    Format::prefixed("wakatime", &["waka_"], r"[0-9a-f]{8}-[\w-]{4,}", &["*{U}"]),
    Format::prefixed("intra-42", &["s-s4t2ud-", "s-s4t2af-"], hex!(12), &["*{h64}"]),
    Format::prefixed("riot-games", &["RGAPI-"], url!(12), &["*{U}"]),
    Format::marked("maxmind", "[[:alnum:]]{6}_[[:alnum:]]{29}", &["_mmk"], r"\b", &["{a6}_{a29}*"]),
    Format::prefixed("airtable", &["pat"], r"[[:alnum:]]{14}\.[0-9a-f]{16}\w*", &["*{a14}.{h64}"]),
    Format::prefixed("canva", &["cnvca"], url!(40), &["*{u51}"]),
    Format::prefixed("clickup", &["pk_"], r"\d{2,12}_[A-Z0-9]{20}\w*", &["*{d8}_{B32}"]),
] };
