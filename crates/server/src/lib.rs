//! The web table over HTTP: links, limits and events. All that is served comes from the pages' one route.

mod address;
mod guard;
mod listener;
mod news;
mod routes;
mod server;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::serve::ListenerExt;
use rollbook_app::{App, Seat};
use rollbook_engine::{Error, ErrorKind, Result};

use self::address::Address;
use self::server::Server;

pub const USUAL_PORT: u16 = 7654;

pub struct Options {
    /// 0 picks a free one.
    pub port: u16,
    /// Opens the table to the room's network.
    pub lan: bool,
    /// The address that a TLS proxy serves the table at.
    pub public_url: Option<String>,
    /// Revokes every link first.
    pub new_links: bool,
}

/// The links to announce, once the table is listening.
pub struct Links {
    pub game_master: String,
    pub invitation: String,
    /// Whether anything but this computer can reach it.
    pub is_shared: bool,
}

/// Serves until the program is stopped. Every entry is on disk before it is shown, so it may be stopped at any time.
pub fn serve(app: Arc<App>, options: &Options, announce: impl FnOnce(Links) -> Result<()>) -> Result<()> {
    let failed =
        |cause: std::io::Error| Error::new(ErrorKind::System, format!("the table could not be served: {cause}"));
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().max_blocking_threads(16).build().map_err(failed)?;
    runtime.block_on(async {
        let host = if options.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let bound = tokio::net::TcpListener::bind((host, options.port)).await;
        let listener = bound.map_err(|cause| failed(cause).with_hint("choose another port with `--port N`"))?;
        let address =
            Address::new(listener.local_addr().map_err(failed)?.port(), options.lan, options.public_url.as_deref())?;
        app.open_links(options.new_links)?;
        let server = Arc::new(Server::new(app, address));
        let link = |base: &str, seat| format!("{base}/t/{}", server.app.token_of(seat).unwrap_or_default());
        announce(Links {
            game_master: link(&server.address.own, Seat::GameMaster),
            invitation: link(&server.address.shared, Seat::Invitation),
            is_shared: options.lan || options.public_url.is_some(),
        })?;
        tokio::spawn(news::watch_the_file(server.clone()));
        // Events are small, and must not wait for more to fill a packet.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        let service = axum::Router::new().fallback(routes::answer).with_state(server);
        axum::serve(listener, service.into_make_service_with_connect_info::<SocketAddr>()).await.map_err(failed)
    })
}
