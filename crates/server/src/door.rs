//! The port that the table listens on, which the game master can open to the room or close for good.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use rollbook_engine::{Error, ErrorKind, Result};
use rollbook_pages::Steering;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};

pub type Order = (Steering, oneshot::Sender<Result<()>>);

pub struct Door {
    listener: TcpListener,
    orders: mpsc::Receiver<Order>,
}

pub fn failed(cause: io::Error) -> Error {
    Error::new(ErrorKind::System, format!("the table could not be served: {cause}"))
}

async fn bind(lan: bool, port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((if lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }, port)).await
}

impl Door {
    /// On the first of these ports that is free.
    pub async fn open(lan: bool, ports: &[u16], orders: mpsc::Receiver<Order>) -> Result<Self> {
        let mut cause = io::ErrorKind::InvalidInput.into();
        for &port in ports {
            match bind(lan, port).await {
                Ok(listener) => return Ok(Self { listener, orders }),
                Err(latest) => cause = latest,
            }
        }
        Err(failed(cause).with_hint("choose another port with `--port N`"))
    }

    pub fn port(&self) -> Result<u16> {
        self.listener.local_addr().map(|address| address.port()).map_err(failed)
    }

    /// Gives the next connection with the door as it is then, or nothing once it is closed.
    pub async fn next(mut self) -> Result<Option<(Self, io::Result<(TcpStream, SocketAddr)>)>> {
        loop {
            let (steering, done) = tokio::select! {
                accepted = self.listener.accept() => return Ok(Some((self, accepted))),
                Some(order) = self.orders.recv() => order,
            };
            let port = self.port()?;
            // The port must be free before it can be bound anew. Connections that are open stay so.
            drop(self.listener);
            if steering == Steering::Stop {
                let _ = done.send(Ok(()));
                return Ok(None);
            }
            let (listener, outcome) = match bind(true, port).await {
                Ok(listener) => (listener, Ok(())),
                Err(cause) => (bind(false, port).await.map_err(failed)?, Err(failed(cause))),
            };
            self.listener = listener;
            let _ = done.send(outcome);
        }
    }
}
