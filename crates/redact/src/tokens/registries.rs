//! Registries of packages and images.

use super::format::{Family, Format};

#[rustfmt::skip]
pub const FAMILY: Family = Family { name: "Package registries", rules: &[
    Format::prefixed("npm", &["npm_"], alnum!(20), &["*{a36}"]),
    Format::prefixed("pypi", &["pypi-"], r"Ag[\w-]{16,}", &["*AgEI{u170}"]),
    Format::prefixed("rubygems", &["rubygems_"], hex!(12), &["*{h48}"]),
    Format::prefixed("nuget", &["oy2"], r"[a-z0-9]{43}\b", &["*{l43}"]),
    Format::prefixed("docker-personal", &["dckr_pat_"], url!(8), &["*{u27}"]),
    Format::prefixed("docker-organization", &["dckr_oat_"], url!(8), &["*{u32}"]),
    Format::prefixed("docker-swarm", &["SWMTKN-1-", "SWMKEY-1-"], base64!(12), &["*{l50}-{l25}"]),
    Format::prefixed("clojars", &["CLOJARS_"], hex!(12), &["*{h60}"]),
    Format::prefixed("jsr", &["jsrp_", "jsrw_", "jsrd_"], alnum!(16), &["*{a36}"]),
    Format::prefixed("artifactory-key", &["AKCp"], r"[[:alnum:]]{60,69}\b", &["*{a69}"]),
    Format::prefixed("artifactory-reference", &["cmVmdGtu"], base64!(16), &["*{a56}"]),
    Format::prefixed("packagist", &["packagist_ort_", "packagist_out_", "packagist_uut_"],
        hex!(12), &["*{h68}"]),
    Format::prefixed("open-vsx", &["ovsxat_", "ovsxp_"], url!(12), &["*{U}"]),
    Format::prefixed("prefix-dev", &["pfx_", "pfx-"], alnum!(28), &["*{a36}"]),
    Format::prefixed("crates-io", &["cio"], r"[[:alnum:]]{32}\b", &["*{a32}"]),
    Format::prefixed("crates-io-publishing", &["cio_tp_"], alnum!(16), &["*{a32}"]),
    Format::prefixed("cloudsmith", &["csa_"], hex!(30), &["*{h30}{a6}"]),
] };
