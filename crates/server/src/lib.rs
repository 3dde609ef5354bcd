//! The web table over HTTP: links, limits and events. All that is served comes from the pages' one route.

mod address;
mod connections;
mod door;
mod guard;
mod listener;
mod network;
mod news;
mod routes;
mod server;

use std::sync::Arc;

use rollbook_app::{App, Seat};
use rollbook_engine::{ErrorKind, Result, limits};

pub use rollbook_pages::SharedAddress;

use self::address::Address;
use self::door::{Door, failed};
pub use self::routes::TICKETS;
use self::server::Server;

pub const USUAL_PORT: u16 = 7654;

pub struct Options {
    /// It takes the first that is free. 0 stands for any.
    pub ports: Vec<u16>,
    /// Opens the table to the room's network.
    pub lan: bool,
    /// The address that a TLS proxy serves the table at.
    pub public_url: Option<String>,
    /// Revokes every link first.
    pub new_links: bool,
    /// It starts even if the campaign cannot be opened, so that the Campaigns page can offer its backups.
    pub despite_damage: bool,
}

/// The links to announce, once the table is listening.
pub struct Links {
    /// The table's, on this computer or behind its proxy.
    pub address: String,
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
    Address::new(0, options.lan, options.public_url.as_deref())?;
    match app.open_table() {
        Err(fault) if options.despite_damage && fault.kind() == ErrorKind::BadInput && fault.mends().is_empty() => {
            note(fault.cause());
        }
        opened => opened?,
    }
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime =
        runtime.enable_all().max_blocking_threads(16).thread_stack_size(limits::STACK_BYTES).build().map_err(failed)?;
    let served = runtime.block_on(async {
        let (orders, heard) = tokio::sync::mpsc::channel(1);
        let door = Door::open(options.lan, &options.ports, heard).await?;
        let address = Address::new(door.port()?, options.lan, options.public_url.as_deref())?;
        if options.new_links {
            app.revoke_every_link()?;
        }
        app.sign_table(&address.own())?;
        let (room, shared) = (connections::room(), address.shared());
        let link = |base: &str, seat| app.token_of(seat).map(|token| format!("{base}/t/{}", token.unwrap_or_default()));
        let (game_master, invitation) =
            (link(&address.own(), Seat::GameMaster)?, link(&shared.best, Seat::Invitation)?);
        announce(Links { address: address.own(), game_master, invitation, shared })?;
        let server = Arc::new(Server::new(app, address, orders, room));
        tokio::spawn(news::watch_the_file(server.clone(), note));
        connections::accept_all(door, server, room).await
    });
    // Long odds are not waited for.
    runtime.shutdown_timeout(std::time::Duration::from_secs(2));
    served
}
