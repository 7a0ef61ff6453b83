//! Web addresses, and the client with which fairmark asks a server.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};
use url::{Host, Url};

/// A scheme, a host and a port, with no `/` after them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(String);

impl Origin {
    /// The origin of a web address, and its path.
    pub fn split(address: &str) -> Option<(Origin, String)> {
        let url = Url::parse(address.trim()).ok()?;
        let origin = Origin(url.origin().ascii_serialization());
        ["http", "https"]
            .contains(&url.scheme())
            .then(|| (origin, url.path().to_owned()))
    }

    pub fn of(address: &str) -> Option<Origin> {
        Some(Origin::split(address)?.0)
    }

    pub fn has_tls(&self) -> bool {
        self.0.starts_with("https:")
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether nobody on the way can read what is sent to this address.
pub fn is_private(address: &str) -> bool {
    Origin::of(address).is_some_and(|origin| origin.has_tls() || is_loopback(address))
}

fn is_loopback(address: &str) -> bool {
    match Url::parse(address).as_ref().map(Url::host) {
        Ok(Some(Host::Domain(name))) => name == "localhost",
        Ok(Some(Host::Ipv4(number))) => number.is_loopback(),
        Ok(Some(Host::Ipv6(number))) => number.is_loopback(),
        _ => false,
    }
}

/// Any text as one part of a path.
pub fn segment(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// A client for this address. It trusts the system's certificates, and follows no redirect, so that
/// a credential goes nowhere else.
pub fn agent(address: &str, timeout: Duration) -> Agent {
    #[allow(
        deprecated,
        reason = "the other provider takes minutes more to compile"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    let mut config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(Duration::from_secs(15)))
        .timeout_global(Some(timeout));
    if is_loopback(address) {
        config = config.proxy(None);
    }
    config.build().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_address_have_one_origin() {
        let plain = Origin::of("https://cs.example.edu");
        assert_eq!(Origin::of(" HTTPS://CS.example.edu:443/a/b?c\r\n"), plain);
        assert_ne!(Origin::of("http://cs.example.edu"), plain);
        assert_eq!(Origin::of("cs.example.edu:8080"), None);
    }

    #[test]
    fn only_tls_and_loopback_are_private() {
        assert!(is_private("https://a.example") && is_private("http://[::1]:80/x"));
        assert!(!is_private("http://a.example") && !is_private("http://localhost.example"));
    }
}
