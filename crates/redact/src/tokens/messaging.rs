//! Chat, e-mail, telephony and social networks.

use super::format::{Family, Format};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Chat and e-mail", rules: &[
    Format::prefixed("slack-bot", &["xoxb-"], url!(8), &["*{d12}-{d13}-{a24}"]),
    Format::prefixed("slack-user", &["xoxp-"], url!(8), &["*{d12}-{d12}-{d13}-{h32}"]),
    Format::prefixed("slack-app", &["xapp-"], r"\d-[\w-]{8,}", &["*1-A{B10}-{d13}-{h64}"]),
    Format::prefixed("slack-rotating", &["xoxe-", "xoxe.xoxb-", "xoxe.xoxp-"], url!(12), &["*1-{a146}"]),
    Format::prefixed("slack-session", &["xoxc-", "xoxd-"],
        base64!(12), &["*{d12}-{h64}", "*{a30}%2B{a40}%2F{a9}%3D"]),
    Format::prefixed("slack-legacy", &["xoxa-", "xoxr-", "xoxs-", "xoxo-"], url!(12), &["*2-{d12}-{h32}"]),
    Format::prefixed("slack-workflow", &["xwfp-"], url!(12), &["*{d12}-{h32}"]),
    Format::marked("discord-bot", "", &["MT", "Mj", "Mz", "ND", "NT", "Nj", "Nz", "OD", "OT"],
        r"[[:alnum:]]{22,26}\.[\w-]{6}\.[\w-]{8,}", &["*{a24}.G{u5}.{u38}", "*{a22}.{u6}.{u27}"]),
    Format::marked("telegram-bot", r"(?:bot)?\d{6,}", &[":AA", "%3AAA"],
        url!(24), &["{d10}*{u33}", "bot{d10}*{u33}"]),
    Format::prefixed("twilio-api-key", &["SK0", "SK1", "SK2", "SK3", "SK4", "SK5", "SK6", "SK7", "SK8", "SK9", "SKa", "SKb", "SKc", "SKd", "SKe", "SKf"],
        hex!(27), &["*{h31}"]).keeping(2),
    Format::prefixed("sendgrid", &["SG."], r"[\w-]{22}(?:\.[\w-]+)+", &["*{u22}.{u43}"]),
    Format::prefixed("mailgun", &["key-"], r"[0-9a-f]{32}\b", &["*{h32}"]),
    Format::unmarked("mailgun-private", r"[0-9a-f]{32}-[0-9a-f]{8}-[0-9a-f]{8}\b", &["*{h32}-{h8}-{h8}"]),
    Format::marked("mailchimp", "[0-9a-f]{32}", &["-us1", "-us2", "-us3", "-us4", "-us5", "-us6", "-us7", "-us8", "-us9"],
        r"\d?\b", &["{h32}*", "{h32}*4"]),
    Format::prefixed("brevo", &["xkeysib-", "xsmtpsib-"], url!(12), &["*{h64}-{a16}"]),
    Format::prefixed("resend", &["re_"], r"[[:alnum:]]{8}_[[:alnum:]]{20,}\b", &["*{a8}_{a24}"]),
    Format::prefixed("mailersend", &["mlsn."], hex!(12), &["*{h64}"]),
    Format::prefixed("onesignal", &["os_v2_app_", "os_v2_org_"], alnum!(12), &["*{l103}"]),
    Format::prefixed("meta-access", &["EAA"], "[[:alnum:]]{8,12}B[AO-Z][[:alnum:]]{90,}|[CM][[:alnum:]]{100,}|[[:alnum:]]{160,}", &["*{a10}BO{a180}", "*{a180}"]),
    Format::prefixed("instagram", &["IGQVJ", "IGQWR"], url!(80), &["*{u170}"]),
    Format::prefixed("pinterest", &["pina_", "pinr_"], alnum!(20), &["*{B88}"]),
] };
