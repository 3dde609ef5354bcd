//! The web table. Pages are made on the server, and change a campaign only through the JSON API that bots use.

mod address;
mod commands;
mod files;
mod game_master;
mod guard;
mod hall;
mod hands;
mod live;
mod pages;
mod player;
mod reference;
mod reply;
mod routes;
mod seating;
mod start;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use axum::serve::ListenerExt;

use self::address::Address;
use self::hall::Hall;
use crate::store::Seat;
use crate::{Error, ErrorKind, Library, Result};

const USUAL_PORT: u16 = 7654;

#[derive(clap::Args)]
pub struct Serve {
    /// The port to listen on; 0 picks a free one [default: 7654]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open the table to the room's network, and print a QR code for the players
    #[arg(long)]
    lan: bool,
    /// The address that a TLS proxy serves the table at
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Revoke every link, the game master's too
    #[arg(long)]
    new_links: bool,
}

/// The links to announce, once the table is listening.
pub struct Links {
    pub game_master: String,
    pub invitation: String,
    /// Whether anything but this computer can reach it.
    pub is_shared: bool,
}

/// Serves until the program is stopped. Every entry is on disk before it is shown, so it may be stopped at any time.
pub fn serve(
    options: &Serve,
    library: Library,
    campaign: PathBuf,
    announce: impl FnOnce(Links) -> Result<()>,
) -> Result<()> {
    let failed =
        |cause: std::io::Error| Error::new(ErrorKind::System, format!("the table could not be served: {cause}"));
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().max_blocking_threads(16).build().map_err(failed)?;
    runtime.block_on(async {
        let host = if options.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let bound = tokio::net::TcpListener::bind((host, options.port.unwrap_or(USUAL_PORT))).await;
        let listener = bound.map_err(|cause| failed(cause).with_hint("choose another port with `--port N`"))?;
        let address =
            Address::new(listener.local_addr().map_err(failed)?.port(), options.lan, options.public_url.as_deref())?;
        let hall = Arc::new(Hall::new(library, campaign, address, options.new_links)?);
        let link = |base: &str, seat| format!("{base}/t/{}", hall.token_of(seat).unwrap_or_default());
        announce(Links {
            game_master: link(&hall.address.own, Seat::GameMaster),
            invitation: link(&hall.address.shared, Seat::Invitation),
            is_shared: options.lan || options.public_url.is_some(),
        })?;
        tokio::spawn(live::watch_the_file(hall.clone()));
        // Events are small, and must not wait for more to fill a packet.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, routes::router(hall).into_make_service_with_connect_info::<SocketAddr>())
            .await
            .map_err(failed)
    })
}
