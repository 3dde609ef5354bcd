//! The web table over HTTP: links, limits and events. All that is served comes from the pages' one route.

mod address;
mod connections;
mod guard;
mod listener;
mod network;
mod news;
mod routes;
mod server;

use std::net::Ipv4Addr;
use std::sync::Arc;

use rollbook_app::{App, Seat};
use rollbook_engine::{Error, ErrorKind, Result, limits};

pub use rollbook_pages::SharedAddress;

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
    /// Who can open the invitation.
    pub shared: SharedAddress,
}

/// Serves until the program is stopped. Every entry is on disk before it is shown, so it may be stopped at any time.
/// `note` is given the news of the campaign's file.
pub fn serve(
    app: Arc<App>,
    options: &Options,
    announce: impl FnOnce(Links) -> Result<()>,
    note: fn(&str),
) -> Result<()> {
    Address::new(options.port, options.lan, options.public_url.as_deref())?;
    app.open_table()?;
    let failed =
        |cause: std::io::Error| Error::new(ErrorKind::System, format!("the table could not be served: {cause}"));
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime =
        runtime.enable_all().max_blocking_threads(16).thread_stack_size(limits::STACK_BYTES).build().map_err(failed)?;
    runtime.block_on(async {
        let host = if options.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let bound = tokio::net::TcpListener::bind((host, options.port)).await;
        let listener = bound.map_err(|cause| failed(cause).with_hint("choose another port with `--port N`"))?;
        let address =
            Address::new(listener.local_addr().map_err(failed)?.port(), options.lan, options.public_url.as_deref())?;
        if options.new_links {
            app.revoke_every_link()?;
        }
        app.sign_table(&address.own())?;
        let (room, shared) = (connections::room(), address.shared());
        let link = |base: &str, seat| app.token_of(seat).map(|token| format!("{base}/t/{}", token.unwrap_or_default()));
        let (game_master, invitation) =
            (link(&address.own(), Seat::GameMaster)?, link(&shared.best, Seat::Invitation)?);
        announce(Links { game_master, invitation, shared })?;
        let server = Arc::new(Server::new(app, address, room));
        tokio::spawn(news::watch_the_file(server.clone(), note));
        connections::accept_all(listener, server, room).await;
        Ok(())
    })
}
