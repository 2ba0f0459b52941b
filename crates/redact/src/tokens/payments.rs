//! Payments, banking, shops and shipping.

use super::format::{Family, Format};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Payments and commerce", rules: &[
    Format::prefixed("stripe-secret", &["sk_live_", "sk_test_", "sk_prod_"], alnum!(8), &["*{a99}", "*{a24}"]),
    Format::prefixed("stripe-restricted", &["rk_live_", "rk_test_", "rk_prod_", "rkcs_test_"], alnum!(8), &["*{a99}"]),
    Format::prefixed("stripe-organization", &["sk_org_live_", "sk_org_test_"], alnum!(8), &["*{a99}"]),
    Format::prefixed("webhook-signing", &["whsec_"], base64!(12), &["*{a32}", "*{b43}="]),
    Format::prefixed("square-access", &["sq0atp-"], url!(8), &["*{u22}"]),
    Format::prefixed("square-secret", &["sq0csp-", "sq0csb-"], url!(8), &["*{u43}"]),
    Format::prefixed("square-oauth", &["EAAA"], r"[\w-]{59}(?:\w\b|-\B)", &["*{u60}"]),
    Format::prefixed("braintree", &["access_token$production$", "access_token$sandbox$"],
        r"[\w$]{12,}", &["*{l16}${h32}"]),
    Format::prefixed("paypal-access", &["A21AA"], url!(60), &["*{u92}"]),
    Format::prefixed("plaid", &["access-production-", "access-development-", "access-sandbox-"],
        r"[0-9a-f]{8}-[\w-]{4,}", &["*{U}"]),
    Format::prefixed("paddle", &["pdl_live_apikey_", "pdl_sdbx_apikey_", "pdl_ntfset_"],
        alnum!(12), &["*{l26}_{a22}_{a3}"]),
    Format::prefixed("polar", &["polar_oat_", "polar_pat_", "polar_at_", "polar_rt_"], url!(16), &["*{a43}"]),
    Format::prefixed("flutterwave", &["FLWSECK-", "FLWSECK_TEST-"], url!(8), &["*{h32}-X"]),
    Format::prefixed("mercado-pago", &["APP_USR-", "TEST-"], r"\d{10,}-\d{6}-[\w-]{8,}", &["*{d16}-{d6}-{h32}-{d9}"]),
    Format::prefixed("checkout-com", &["sk_sbox_"], alnum!(12), &["*{l27}"]),
    Format::prefixed("xendit", &["xnd_production_", "xnd_development_"], alnum!(12), &["*{a64}"]),
    Format::prefixed("midtrans", &["Mid-server-"], url!(12), &["*{u24}"]),
    Format::prefixed("asaas", &["$aact_"], base64!(16), &["*prod_{b120}=="]),
    Format::prefixed("ramp", &["ramp_sec_"], alnum!(12), &["*{a48}"]),
    Format::prefixed("shopify-admin", &["shpat_"], alnum!(8), &["*{h32}"]),
    Format::prefixed("shopify-app", &["shpca_", "shppa_", "shpua_", "shptka_"], alnum!(8), &["*{h32}"]),
    Format::prefixed("shopify-secret", &["shpss_"], alnum!(8), &["*{h32}"]),
    Format::prefixed("woocommerce", &["cs_"], r"[0-9a-f]{40}\b", &["*{h40}"]),
    Format::prefixed("shippo", &["shippo_live_", "shippo_test_"], hex!(8), &["*{h40}"]),
    Format::prefixed("easypost", &["EZAK", "EZTK"], r"[[:alnum:]]{54}\b", &["*{a54}"]),
    Format::prefixed("duffel", &["duffel_live_", "duffel_test_"], url!(12), &["*{u43}"]),
    Format::prefixed("covalent", &["ckey_", "cqt_"], word!(26), &["*{a28}"]),
] };
