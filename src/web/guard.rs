//! What every request must pass, and every answer carry.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use governor::{DefaultKeyedRateLimiter, Quota};

use super::hall::Hall;
use super::reply::{Failure, Reply};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    // An address holds its token, so it must go to no other site and into no cache.
    (header::REFERRER_POLICY, "same-origin"),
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

pub async fn guard(
    State(hall): State<Arc<Hall>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(&hall, peer, &request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// A foreign `Host` is how another site's name would be pointed at this server, and a foreign `Origin` how its page
/// would post here.
fn admit(hall: &Hall, peer: SocketAddr, request: &Request) -> Reply<()> {
    let header = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    if !header(header::HOST).is_some_and(|host| hall.address.is_own_host(host)) {
        let message =
            "the table does not answer to this name; use the address that it printed, or start it with --public-url";
        return Err(Failure::new(StatusCode::FORBIDDEN, message));
    }
    if header(header::ORIGIN).is_some_and(|origin| !hall.address.is_own_origin(origin)) {
        return Err(Failure::forbidden("the table takes no requests from other sites' pages"));
    }
    let token = request.uri().path().strip_prefix("/t/").and_then(|rest| rest.split('/').next());
    let allowed = match token.filter(|token| hall.seat_of(token).is_some()) {
        Some(token) => hall.rates.seated.check_key(&token.to_owned()).is_ok(),
        None => hall.rates.strangers.check_key(&peer.ip()).is_ok(),
    };
    if allowed { Ok(()) } else { Err(Failure::busy()) }
}
