//! Platforms that host applications and data.

use super::format::{Family, Format};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Hosting and databases", rules: &[
    Format::prefixed("vercel", &["vcp_", "vci_", "vca_", "vcr_", "vck_"], url!(20), &["*{a56}"]),
    Format::prefixed("vercel-blob", &["vercel_blob_rw_"], alnum!(12), &["*{a16}_{a30}"]),
    Format::prefixed("netlify", &["nfp_", "nfc_", "nfo_", "nfu_", "nfb_"], alnum!(20), &["*{a36}"]),
    Format::prefixed("heroku", &["HRKU-"], url!(12), &["*AA{u58}", "*{U}"]),
    Format::prefixed("fly-access", &["fo1_"], url!(32), &["*{u43}"]),
    Format::prefixed("fly-macaroon", &["fm1r_", "fm1a_", "fm2_"], base64!(40), &["*{b600}=="]),
    Format::prefixed("render", &["rnd_"], alnum!(24), &["*{a28}"]),
    Format::prefixed("deno-deploy", &["ddp_", "ddo_"], alnum!(24), &["*{a36}"]),
    Format::prefixed("scalingo", &["tk-us-"], url!(16), &["*{u48}"]),
    Format::prefixed("supabase-access", &["sbp_", "sbp_v0_", "sbp_oauth_"], alnum!(12), &["*{h40}"]),
    Format::prefixed("supabase-secret", &["sb_secret_"], url!(8), &["*{u22}_{u8}"]),
    Format::prefixed("planetscale-token", &["pscale_tkn_", "pscale_oauth_"], dotted!(8), &["*{u43}"]),
    Format::prefixed("planetscale-password", &["pscale_pw_"], dotted!(8), &["*{u43}"]),
    Format::prefixed("neon-api", &["napi_"], word!(40), &["*{l64}"]),
    Format::prefixed("neon-password", &["npg_"], alnum!(12), &["*{a12}"]),
    Format::prefixed("aiven-password", &["AVNS_"], url!(12), &["*{u19}"]),
    Format::prefixed("databricks", &["dapi", "dose"], r"[0-9a-f]{24}\w*(?:-\d+)?", &["*{h32}", "*{h32}-2"]),
    Format::prefixed("mongodb-atlas", &["mdb_sa_sk_"], url!(12), &["*{u40}"]),
    Format::prefixed("cockroachdb", &["CCDB1_"], alnum!(12), &["*{a22}_{a40}"]),
    Format::prefixed("datastax-astra", &["AstraCS:"], r"\w{12,}(?::\w+)?", &["*{A24}:{h64}"]),
    Format::prefixed("xata", &["xau_"], alnum!(24), &["*{a33}"]),
    Format::prefixed("dbt-cloud", &["dbtc_", "dbtu_"], url!(24), &["*{u50}"]),
    Format::prefixed("trigger-dev", &["tr_dev_", "tr_prod_", "tr_stg_", "tr_pat_"], alnum!(16), &["*{a20}"]),
    Format::prefixed("inngest", &["signkey-prod-", "signkey-test-", "signkey-branch-"], hex!(12), &["*{h64}"]),
    Format::prefixed("mapbox-secret", &["sk.eyJ", "tk.eyJ"], dotted!(16), &["*{u80}.{u22}"]).keeping(3),
    Format::prefixed("contentful", &["CFPAT-"], url!(12), &["*{u43}"]),
    Format::prefixed("confluent", &["cflt"], base64!(56), &["*{b60}"]),
    Format::prefixed("clickhouse-cloud", &["4b1d"], r"[[:alnum:]]{38}\b", &["*{a38}"]),
    Format::prefixed("settlemint", &["sm_pat_", "sm_aat_", "sm_sat_"], alnum!(16), &["*{a16}"]),
    Format::prefixed("zuplo", &["zpka_"], alnum!(20), &["*{h32}_{h8}"]),
    Format::prefixed("fauna", &["fnA"], r"[A-H][\w-]{6}A[AC][\w-]{28,}", &["*D{u6}AC{u28}"]),
] };
