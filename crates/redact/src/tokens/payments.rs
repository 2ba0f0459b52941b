//! Payments, banking, shops and shipping.

use super::{Family, Rule};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Payments and commerce", rules: &[
    Rule::prefixed("stripe-secret", &["sk_live_", "sk_test_", "sk_prod_"], alnum!(8), &["*{a99}", "*{a24}"]),
    Rule::prefixed("stripe-restricted", &["rk_live_", "rk_test_", "rk_prod_"], alnum!(8), &["*{a99}"]),
    Rule::prefixed("stripe-organization", &["sk_org_live_", "sk_org_test_"], alnum!(8), &["*{a99}"]),
    Rule::prefixed("webhook-signing", &["whsec_"], base64!(12), &["*{a32}", "*{b43}="]),
    Rule::prefixed("square-access", &["sq0atp-"], url!(8), &["*{u22}"]),
    Rule::prefixed("square-secret", &["sq0csp-", "sq0csb-"], url!(8), &["*{u43}"]),
    Rule::prefixed("square-oauth", &["EAAA"], r"[\w-]{59}(?:\w\b|-\B)", &["*{u60}"]),
    Rule::prefixed("braintree", &["access_token$production$", "access_token$sandbox$"],
        r"[\w$]{12,}", &["*{l16}${h32}"]),
    Rule::prefixed("paypal-access", &["A21AA"], url!(60), &["*{u92}"]),
    Rule::prefixed("plaid", &["access-production-", "access-development-", "access-sandbox-"],
        r"[0-9a-f]{8}-[\w-]{4,}", &["*{U}"]),
    Rule::prefixed("paddle", &["pdl_live_apikey_", "pdl_sdbx_apikey_", "pdl_ntfset_"],
        alnum!(12), &["*{l26}_{a22}_{a3}"]),
    Rule::prefixed("polar", &["polar_oat_", "polar_pat_", "polar_at_", "polar_rt_"], url!(16), &["*{a43}"]),
    Rule::prefixed("flutterwave", &["FLWSECK-", "FLWSECK_TEST-"], url!(8), &["*{h32}-X"]),
    Rule::prefixed("mercado-pago", &["APP_USR-", "TEST-"], r"\d{10,}-\d{6}-[\w-]{8,}", &["*{d16}-{d6}-{h32}-{d9}"]),
    Rule::prefixed("checkout-com", &["sk_sbox_"], alnum!(12), &["*{l27}"]),
    Rule::prefixed("xendit", &["xnd_production_", "xnd_development_"], alnum!(12), &["*{a64}"]),
    Rule::prefixed("midtrans", &["Mid-server-"], url!(12), &["*{u24}"]),
    Rule::prefixed("asaas", &["$aact_"], base64!(16), &["*prod_{b120}=="]),
    Rule::prefixed("ramp", &["ramp_sec_"], alnum!(12), &["*{a48}"]),
    Rule::prefixed("shopify-admin", &["shpat_"], alnum!(8), &["*{h32}"]),
    Rule::prefixed("shopify-app", &["shpca_", "shppa_", "shpua_", "shptka_"], alnum!(8), &["*{h32}"]),
    Rule::prefixed("shopify-secret", &["shpss_"], alnum!(8), &["*{h32}"]),
    Rule::prefixed("woocommerce", &["cs_"], r"[0-9a-f]{40}\b", &["*{h40}"]),
    Rule::prefixed("shippo", &["shippo_live_", "shippo_test_"], hex!(8), &["*{h40}"]),
    Rule::prefixed("easypost", &["EZAK", "EZTK"], r"[[:alnum:]]{54}\b", &["*{a54}"]),
    Rule::prefixed("duffel", &["duffel_live_", "duffel_test_"], url!(12), &["*{u43}"]),
] };
