use std::net::IpAddr;

use axum::http::Uri;
use rollbook_engine::wording::quoted;
use rollbook_engine::{Result, refuse};

/// The names that the table answers to.
pub struct Address {
    /// Where the game master opens it.
    pub own: String,
    /// Where players do.
    pub shared: String,
    /// Each as a browser sends it in `Origin`.
    origins: Vec<String>,
}

/// A browser leaves the scheme's own port out of both `Origin` and `Host`.
fn origin(scheme: &str, host: &str, port: Option<u16>) -> String {
    let port = port.filter(|&port| port != if scheme == "https" { 443 } else { 80 });
    format!("{scheme}://{}{}", host.to_ascii_lowercase(), port.map_or(String::new(), |port| format!(":{port}")))
}

impl Address {
    pub fn new(port: u16, lan: bool, public_url: Option<&str>) -> Result<Self> {
        let mut origins = ["127.0.0.1", "localhost"].map(|host| origin("http", host, Some(port))).to_vec();
        let mut on_lan: Vec<IpAddr> = if lan {
            if_addrs::get_if_addrs().unwrap_or_default().iter().map(|own| own.ip()).collect()
        } else {
            vec![]
        };
        on_lan.retain(|own| own.is_ipv4() && !own.is_loopback());
        // A home network is likelier to be the room's than a container's or a VPN's is.
        on_lan.sort_by_key(|own| !own.to_string().starts_with("192.168."));
        origins.extend(on_lan.iter().map(|own| origin("http", &own.to_string(), Some(port))));
        let public = public_url.map(public_origin).transpose()?;
        let own = public.clone().unwrap_or_else(|| origins[0].clone());
        let shared = public.clone().or_else(|| origins.get(2).cloned()).unwrap_or_else(|| own.clone());
        origins.extend(public);
        Ok(Self { own, shared, origins })
    }

    pub fn is_own_origin(&self, origin: &str) -> bool {
        self.origins.iter().any(|own| own.eq_ignore_ascii_case(origin))
    }

    pub fn is_own_host(&self, host: &str) -> bool {
        self.origins.iter().any(|own| own.split_once("://").is_some_and(|(_, own)| own.eq_ignore_ascii_case(host)))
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
