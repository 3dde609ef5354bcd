//! What every request must pass, and every answer carry.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;

use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::response::Response;
use governor::{DefaultKeyedRateLimiter, Quota};
use rollbook_app::Seat;
use rollbook_engine::ErrorKind;
use rollbook_pages::Failure;

use crate::server::{Client, Server};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    form-action 'self'; base-uri 'self'; frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    // A link's address holds its token, so it must go into no request's headers and no cache.
    (header::REFERRER_POLICY, "strict-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // Tells nginx to pass events on as they come.
    (HeaderName::from_static("x-accel-buffering"), "no"),
];

/// Requests a second: for each link, and for each address that shows none.
pub struct Rates {
    seated: DefaultKeyedRateLimiter<String>,
    strangers: DefaultKeyedRateLimiter<std::net::IpAddr>,
}

impl Default for Rates {
    fn default() -> Self {
        let quota = |rate: u32, burst: u32| {
            let [rate, burst] = [rate, burst].map(|count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN));
            Quota::per_second(rate).allow_burst(burst)
        };
        Self {
            seated: DefaultKeyedRateLimiter::keyed(quota(100, 400)),
            strangers: DefaultKeyedRateLimiter::keyed(quota(40, 200)),
        }
    }
}

pub fn busy() -> Failure {
    Failure::new(429, ErrorKind::Limit, "too much is being asked at once; try again in a moment")
}

pub fn with_headers(mut response: Response) -> Response {
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// A foreign `Host` is how another site's name would be pointed at this server, and a foreign `Origin` how its page
/// would post here.
pub fn admit(
    server: Arc<Server>,
    peer: SocketAddr,
    headers: &HeaderMap,
    (token, path): (Option<&str>, &str),
) -> Result<Client, Failure> {
    let header = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    if !header(header::HOST).is_some_and(|host| server.address.is_own_host(host)) {
        let message =
            "the table does not answer to this name; use the address that it printed, or start it with --public-url";
        return Err(Failure::forbidden(message));
    }
    if header(header::ORIGIN).is_some_and(|origin| !server.address.is_own_origin(origin)) {
        return Err(Failure::forbidden("the table takes no requests from other sites' pages"));
    }
    let seat = token.map(|token| server.app.admit(token)).transpose()?.flatten();
    let own_token = token.unwrap_or_default().to_owned();
    match seat {
        Some(_) => server.rates.seated.check_key(&own_token).map_err(|_| busy())?,
        // A page has many of these, which cost nothing, and behind a proxy all phones share one address.
        None if token.is_none() && path.starts_with("/assets/") => {}
        None => server.rates.strangers.check_key(&peer.ip()).map_err(|_| busy())?,
    }
    if token.is_some() && seat.is_none() {
        // The same for a link that never was and for one that is revoked.
        let message = "this link is not, or is no longer, a seat at the table; ask the game master for a new one";
        return Err(Failure::new(401, ErrorKind::Forbidden, message));
    }
    let (seat, campaign) = seat.map_or((Seat::Visitor, None), |own| (own.seat, own.campaign));
    Ok(Client { server, token: own_token, seat, campaign })
}
