//! The ids under which a result counts its masks.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleId {
    SecretKey,
    UrlCredentials,
    BearerToken,
    BasicCredentials,
    AuthorizationHeader,
    Cookie,
    CommandArgument,
    EncodedSecret,
    PrivateKey,
    KnownValue,
    Pattern,
    /// A provider's format, with the id that it has in `tokens`.
    Token(&'static str),
}

impl RuleId {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::SecretKey => "secret-key",
            Self::UrlCredentials => "url-credentials",
            Self::BearerToken => "bearer-token",
            Self::BasicCredentials => "basic-credentials",
            Self::AuthorizationHeader => "authorization-header",
            Self::Cookie => "cookie",
            Self::CommandArgument => "command-argument",
            Self::EncodedSecret => "encoded-secret",
            Self::PrivateKey => "private-key",
            Self::KnownValue => "known-value",
            Self::Pattern => "pattern",
            Self::Token(id) => id,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RuleId::{self, *};

    /// The compiler sees to it that a new id gets a place in this order.
    fn next(id: &RuleId) -> Option<RuleId> {
        match id {
            SecretKey => Some(UrlCredentials),
            UrlCredentials => Some(BearerToken),
            BearerToken => Some(BasicCredentials),
            BasicCredentials => Some(AuthorizationHeader),
            AuthorizationHeader => Some(Cookie),
            Cookie => Some(CommandArgument),
            CommandArgument => Some(EncodedSecret),
            EncodedSecret => Some(PrivateKey),
            PrivateKey => Some(KnownValue),
            KnownValue => Some(Pattern),
            Pattern | Token(_) => None,
        }
    }

    #[test]
    fn the_docs_list_exactly_the_ids_that_are_not_tokens() {
        let page = include_str!("../../../docs/redaction.md");
        let rows = page.lines().skip_while(|line| !line.starts_with("| Id |"));
        let listed: Vec<_> = rows
            .take_while(|line| line.starts_with('|'))
            .filter_map(|row| row.split('`').nth(1))
            .collect();
        let ids = std::iter::successors(Some(SecretKey), next).map(RuleId::as_str);
        assert_eq!(listed, ids.collect::<Vec<_>>());
    }
}
