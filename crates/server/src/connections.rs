//! Accepting connections, and closing those that only take up room.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::body::Body;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use rollbook_engine::Result;
use socket2::{SockRef, TcpKeepalive};
use tokio::net::TcpStream;
use tokio::task::JoinHandle;

use crate::door::Door;
use crate::routes;
use crate::server::Server;

/// How long a connection may be idle, or take over a request's head or a piece of its body.
pub const PATIENCE: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: u64 = 4_000;
/// Files that connections must leave for the campaign, its journal, its backups and the program itself.
const SPARE_FILES: u64 = 48;

/// How many connections the system's limit on open files leaves room for.
pub fn room() -> usize {
    let files = rlimit::increase_nofile_limit(MOST_CONNECTIONS + SPARE_FILES).unwrap_or(256);
    files.saturating_sub(SPARE_FILES).clamp(8, MOST_CONNECTIONS) as usize
}

/// One open connection.
pub struct Connection {
    pub peer: SocketAddr,
    holds: AtomicUsize,
}

/// While one lasts, its connection is being answered, and does not give way to a newer one.
pub struct Hold(Arc<Connection>);

impl Connection {
    pub fn hold(self: &Arc<Self>) -> Hold {
        self.holds.fetch_add(1, Ordering::Relaxed);
        Hold(self.clone())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.holds.fetch_sub(1, Ordering::Relaxed);
    }
}

async fn talk(stream: TcpStream, connection: Arc<Connection>, server: Arc<Server>) {
    // Events are small, and must not wait for more to fill a packet. A phone that has left the room never says so.
    let _ = stream.set_nodelay(true);
    let _ = SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(3 * PATIENCE));
    let answer = service_fn(|request: hyper::Request<_>| {
        let answered = routes::answer(server.clone(), connection.clone(), request.map(Body::new));
        async { Ok::<_, Infallible>(answered.await) }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    // A connection that fails concerns only its own client.
    let _ = http.serve_connection(TokioIo::new(stream), answer).await;
}

/// When there is no more room, the oldest connection that is not being answered makes way.
pub async fn accept_all(mut door: Door, server: Arc<Server>, room: usize) -> Result<()> {
    let mut open = BTreeMap::<u64, (Arc<Connection>, JoinHandle<()>)>::new();
    for number in 0.. {
        let Some((same, accepted)) = door.next().await? else { break };
        door = same;
        let Ok((stream, peer)) = accepted else {
            tokio::time::sleep(Duration::from_millis(20)).await;
            continue;
        };
        if open.len() >= room {
            open.retain(|_, (_, task)| !task.is_finished());
        }
        if open.len() >= room {
            let idle = open.iter().find(|(_, own)| own.0.holds.load(Ordering::Relaxed) == 0).map(|own| *own.0);
            let Some((_, task)) = idle.and_then(|idle| open.remove(&idle)) else { continue };
            task.abort();
            let _ = task.await;
        }
        let connection = Arc::new(Connection { peer, holds: AtomicUsize::new(0) });
        open.insert(number, (connection.clone(), tokio::spawn(talk(stream, connection, server.clone()))));
    }
    // Answers that are on their way get there, the one to the order to stop among them.
    tokio::time::sleep(Duration::from_millis(300)).await;
    Ok(())
}
