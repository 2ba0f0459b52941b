//! Tools for planning, design, documents and customers.

use super::{Family, Rule};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Work tools", rules: &[
    Rule::prefixed("atlassian", &["ATATT3"], base64!(12), &["*{u177}={H8}"]),
    Rule::prefixed("atlassian-oauth", &["ATOA"], r"[\w-]{60,}[0-9A-F]{8}\b", &["*{u64}{H8}"]),
    Rule::prefixed("linear", &["lin_api_", "lin_oauth_", "lin_wh_"], alnum!(8), &["*{a40}"]),
    Rule::prefixed("notion", &["ntn_"], alnum!(16), &["*{d11}{a35}"]),
    Rule::prefixed("notion-legacy", &["secret_"], r"[[:alnum:]]{43}\b", &["*{a43}"]),
    Rule::prefixed("figma", &["figd_", "figu_", "figr_"], url!(20), &["*{u40}"]),
    Rule::prefixed("postman-api", &["PMAK-"], url!(12), &["*{h24}-{h34}"]),
    Rule::prefixed("postman-collection", &["PMAT-"], alnum!(12), &["*{B26}"]),
    Rule::prefixed("hubspot", &["pat-na1-", "pat-na2-", "pat-na3-", "pat-eu1-", "pat-ap1-"],
        url!(12), &["*{U}"]),
    Rule::prefixed("dropbox", &["sl.u.", "sl.A", "sl.B"], url!(100), &["*{u135}"]).keeping(3),
    Rule::prefixed("frame-io", &["fio-u-"], url!(16), &["*{u64}"]),
    Rule::prefixed("typeform", &["tfp_"], alnum!(24), &["*{a44}_{a14}"]),
    Rule::prefixed("readme", &["rdme_"], alnum!(16), &["*{l70}"]),
    Rule::prefixed("gitbook", &["gb_api_"], alnum!(16), &["*{a40}"]),
    Rule::marked("intercom", "", &["dG9rO"], base64!(40), &["*{b54}="]),
    Rule::prefixed("trello", &["ATTA"], r"[0-9a-f]{32}\w*", &["*{h64}{H8}"]),
    Rule::prefixed("youtrack", &["perm:", "perm-"],
        r"[\w+/=]{4,}\.[\w+/=]{4,}\.[[:alnum:]]{20,}", &["*{b7}=.{b7}=.{a30}"]),
    Rule::prefixed("adafruit", &["aio_"], r"[[:alnum:]]{28}\b", &["*{a28}"]),
    Rule::prefixed("wakatime", &["waka_"], r"[0-9a-f]{8}-[\w-]{4,}", &["*{U}"]),
    Rule::prefixed("intra-42", &["s-s4t2ud-", "s-s4t2af-"], hex!(12), &["*{h64}"]),
    Rule::prefixed("riot-games", &["RGAPI-"], url!(12), &["*{U}"]),
    Rule::marked("maxmind", "[[:alnum:]]{6}_[[:alnum:]]{29}", &["_mmk"], r"\b", &["{a6}_{a29}*"]),
    Rule::prefixed("airtable", &["pat"], r"[[:alnum:]]{14}\.[0-9a-f]{16}\w*", &["*{a14}.{h64}"]),
    Rule::prefixed("canva", &["cnvca"], url!(40), &["*{u51}"]),
] };
