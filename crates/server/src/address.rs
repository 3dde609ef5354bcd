use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::Uri;
use rollbook_engine::wording::quoted;
use rollbook_engine::{Result, refuse};
use rollbook_pages::{Reach, SharedAddress};

use crate::network::{OwnAddress, own_addresses};

/// The names that the table answers to. Those on the room's network are looked up each time, since it may change.
pub struct Address {
    port: u16,
    pub lan: AtomicBool,
    /// As a browser sends it in `Origin`.
    public: Option<String>,
}

/// A browser leaves the scheme's own port out of both `Origin` and `Host`.
fn origin(scheme: &str, host: &str, port: Option<u16>) -> String {
    let port = port.filter(|&port| port != if scheme == "https" { 443 } else { 80 });
    format!("{scheme}://{}{}", host.to_ascii_lowercase(), port.map_or(String::new(), |port| format!(":{port}")))
}

impl Address {
    pub fn new(port: u16, lan: bool, public_url: Option<&str>) -> Result<Self> {
        Ok(Self { port, lan: lan.into(), public: public_url.map(public_origin).transpose()? })
    }

    fn at(&self, host: impl ToString) -> String {
        origin("http", &host.to_string(), Some(self.port))
    }

    fn on_lan(&self) -> Vec<OwnAddress> {
        if self.lan.load(Ordering::Relaxed) { own_addresses() } else { vec![] }
    }

    pub fn is_behind_proxy(&self) -> bool {
        self.public.is_some()
    }

    /// Where the game master opens it.
    pub fn own(&self) -> String {
        self.public.clone().unwrap_or_else(|| self.at("127.0.0.1"))
    }

    /// Where players do.
    pub fn shared(&self) -> SharedAddress {
        let on_lan = self.on_lan();
        let mut all = self.public.iter().cloned().chain(on_lan.iter().map(|own| self.at(own.ip)));
        let reach = match (&self.public, on_lan.first()) {
            (None, _) if !self.lan.load(Ordering::Relaxed) => Reach::ThisComputer,
            (None, None) => Reach::NoNetwork,
            (None, Some(first)) if first.is_doubtful => Reach::Doubtful,
            _ => Reach::Players,
        };
        SharedAddress { best: all.next().unwrap_or_else(|| self.own()), others: all.collect(), reach }
    }

    fn has_origin(&self, is_meant: impl Fn(&str) -> bool) -> bool {
        let mut fixed = ["127.0.0.1", "localhost"].into_iter().map(|host| self.at(host)).chain(self.public.clone());
        fixed.any(|own| is_meant(&own)) || self.on_lan().iter().any(|own| is_meant(&self.at(own.ip)))
    }

    pub fn is_own_origin(&self, origin: &str) -> bool {
        self.has_origin(|own| own.eq_ignore_ascii_case(origin))
    }

    pub fn is_own_host(&self, host: &str) -> bool {
        self.has_origin(|own| own.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(host)))
    }
}

fn public_origin(url: &str) -> Result<String> {
    let parsed = url.parse::<Uri>().ok().filter(|url| url.path() == "/" && url.query().is_none());
    match parsed.as_ref().and_then(|url| Some((url.scheme_str()?, url.host()?, url.port_u16()))) {
        Some((scheme @ ("http" | "https"), host, port)) => Ok(origin(scheme, host, port)),
        _ => refuse!(
            BadInput,
            "{} cannot be the table's address; give a scheme and a host with no path, as in https://table.example.org",
            quoted(url)
        ),
    }
}
