//! Formats that belong to no provider, and URLs that are secrets in themselves.

use super::format::{Family, Format};

/// Signed, encrypted or cut off. A start of `{"u":` is left out: that is a public Mapbox token.
const JWT: &str =
    r"(?:[\w&&[^1]]|1[\w&&[^I]])[\w-]{12,}={0,2}\.\.?[\w-]{3,}(?:={0,2}\.[\w-]+)*={0,2}";

/// Each private member of a JSON Web Key, up to its value: in JSON, a string of JSON, Python, Node and YAML.
macro_rules! jwk_members {
    ($($name:literal)*) => {
        &[$(
            concat!('"', $name, r#"":""#),
            concat!('"', $name, r#"": ""#),
            concat!('"', $name, r#"\":\""#),
            concat!("'", $name, "': '"),
            concat!($name, ": '"),
            concat!($name, ": \""),
            concat!($name, ": "),
        )*]
    };
}

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Generic formats and webhooks", rules: &[
    Format::marked("jwt", "", &["eyJ"],
        JWT, &["{J}", "*h{u40}..{u16}.{u90}.{u22}", "*h{u40}.{u342}.{u16}.{u90}.{u22}"]),
    Format::marked("jwt-spaced", "", &["eyAi", "ewog", "ewoJ"],
        r"[\w-]{16,}\.e[wy][\w-]{8,}(?:\.[\w-]+)*", &["*{u40}.ey{u60}.{u43}"]),
    Format::prefixed("paseto", &["v1.local.", "v2.local.", "v3.local.", "v4.local.", "v1.public.", "v2.public.", "v3.public.", "v4.public."],
        dotted!(32), &["*{u120}", "*{u120}.{u30}"]),
    Format::prefixed("paserk", &["k2.local.", "k3.local.", "k4.local.", "k2.secret.", "k3.secret.", "k4.secret."],
        url!(24), &["*{u43}"]),
    Format::prefixed("age", &["AGE-SECRET-KEY-1", "AGE-SECRET-KEY-PQ-1"], alnum!(8), &["*{B58}"]),
    // The letter that hex lacks, near the start, tells these from a digest under a name of one letter.
    Format::prefixed("jwk-private", jwk_members!("d" "p" "q" "dp" "dq" "qi" "k"),
        r"[\w-]{0,21}[G-Zg-z_-][\w-]{21,}={0,2}", &["*{u43}", "*{u342}"]),
    Format::prefixed("django-secret-key", &["django-insecure-"], r"[!#-&(-+=@^\w-]{40,}", &["*{l20}(=!{l27}"]),
    Format::prefixed("bitcoin-extended-key", &["xprv", "yprv", "zprv", "tprv"],
        r"[1-9A-HJ-NP-Za-km-z]{107}\b", &["*{z107}"]),
    Format::prefixed("slack-webhook", &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"],
        r"[A-Z0-9]+/[A-Z0-9]+/[\w/]{4,}", &["*T{B8}/B{B10}/{a24}"]),
    Format::prefixed("discord-webhook", &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"],
        r"\d+/[\w-]{8,}", &["*{d19}/{u68}"]),
    Format::prefixed("teams-webhook", &["webhook.office.com/webhookb2/", "outlook.office.com/webhook/"],
        path!(36), &["*{U}@{U}/IncomingWebhook/{h32}/{U}/{u46}"]),
    Format::prefixed("zapier-webhook", &["hooks.zapier.com/hooks/catch/"],
        r"\d+/\w{5,}|\w{12,}", &["*{d8}/{d1}{l3}{d1}{l2}"]),
    Format::prefixed("make-webhook", &["hook.eu1.make.com/", "hook.eu2.make.com/", "hook.us1.make.com/", "hook.us2.make.com/"],
        alnum!(24), &["*{l32}"]),
    Format::prefixed("rpc-endpoint", &["infura.io/v3/", "infura.io/ws/v3/", "alchemy.com/v2/"], url!(20), &["*{h32}"]),
    Format::prefixed("google-chat-webhook", &["chat.googleapis.com/v1/spaces/"],
        r"[\w-]+/messages\?key=[\w-]+&token=[\w%=-]+", &["*{u11}/messages?key={u39}&token={u43}%3D"]),
    Format::prefixed("ifttt-webhook", &["with/key/", "maker.ifttt.com/use/"], url!(16), &["*{u22}"]),
    Format::prefixed("feishu-webhook", &["open-apis/bot/v2/hook/"], url!(16), &["*{U}"]),
    Format::prefixed("netlify-build-hook", &["api.netlify.com/build_hooks/"], hex!(12), &["*{h24}"]),
    Format::prefixed("vercel-deploy-hook", &["api.vercel.com/v1/integrations/deploy/"],
        r"prj_\w+/\w{6,}", &["*prj_{a28}/{a10}"]),
    Format::marked("labelled-token", "[a-z]{3,12}",
        &["_live_", "_prod_", "_production_", "_secret_", "_key_", "_apikey_", "_api_", "_token_", "_pat_", "_sk_", "_server_"],
        r"(?:[a-z0-9]*[A-Z][[:alnum:]]*[a-z]|[A-Z0-9]*[a-z][[:alnum:]]*[A-Z])[[:alnum:]]{20}\w*", &["acme*aB{a38}"]),
    Format::prefixed("password-hash", &["$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$8$", "$y$", "$apr1$", "$argon2id$", "$argon2i$"],
        r"(?:[\w./+=,]{1,32}\$){1,3}[\w./+]{21,}[\w/+]", &["*12${a53}", "*v=19$m=65536,t=3,p=4${b22}${b43}"]),
] };
