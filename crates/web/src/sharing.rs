//! Sharing the table on the local network, and ending that.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Mutex,
};

use axum::{
    body::Body,
    extract::{Request, State},
    http::{StatusCode, header::CONTENT_TYPE},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use spellwright_kit::{Result, refuse};
use tokio::sync::watch;

use crate::{
    access::header,
    adapters,
    app::{App, locked},
    network,
    problem::Problem,
    server,
};

pub(crate) struct Sharing {
    /// The address to share on, in place of this computer's own.
    chosen: Option<IpAddr>,
    /// Likeliest first.
    doors: Mutex<Vec<Door>>,
}

/// An address that is listened on. Dropping it closes it, and ends the screens that came in by it.
struct Door {
    address: SocketAddr,
    _open: watch::Sender<()>,
}

impl Sharing {
    pub(crate) fn on(chosen: Option<IpAddr>) -> Sharing {
        Sharing { chosen, doors: Mutex::default() }
    }

    pub(crate) fn addresses(&self) -> Vec<SocketAddr> {
        locked(&self.doors).iter().map(|door| door.address).collect()
    }

    pub(crate) fn stop(&self) {
        locked(&self.doors).clear();
    }
}

/// Listens on the local network. Asking again follows the computer to a new network, and leaves the old.
pub(crate) fn share(app: &App) -> Result<()> {
    let sharing = &app.network.sharing;
    let addresses = sharing.chosen.map_or_else(adapters::local_addresses, |address| vec![address]);
    let mut doors = locked(&sharing.doors);
    let mut reachable = Vec::new();
    let mut cause = "this computer is on no local network; join the players' Wi-Fi".to_owned();
    for address in addresses.into_iter().map(|address| SocketAddr::new(address, app.network.port)) {
        let already = doors.extract_if(.., |door| door.address == address).next();
        match already.map_or_else(|| Door::open(address, app), Ok) {
            Ok(door) => reachable.push(door),
            Err(error) => cause = format!("cannot listen on {address} ({error})"),
        }
    }
    if reachable.is_empty() {
        refuse!("the table cannot be shared: {cause}, or start it with this computer's address as --lan-address");
    }
    *doors = reachable;
    Ok(())
}

impl Door {
    fn open(address: SocketAddr, app: &App) -> std::io::Result<Door> {
        let (open, door) = watch::channel(());
        // The server always listens on loopback.
        if address.ip() != Ipv4Addr::LOCALHOST {
            let router = server::router(app).layer(middleware::from_fn_with_state(door.clone(), while_open));
            network::serve(network::listen(address)?, router, closed(door));
        }
        Ok(Door { address, _open: open })
    }
}

/// Nothing is ever sent, so the only news is that the door has been dropped.
async fn closed(mut door: watch::Receiver<()>) {
    door.changed().await.ok();
}

/// A tap in hand is still answered, but a screen that is waiting for changes gets no more.
async fn while_open(State(door): State<watch::Receiver<()>>, request: Request, next: Next) -> Response {
    let is_watching = request.method().is_safe();
    let response = tokio::select! {
        response = next.run(request) => response,
        () = closed(door.clone()), if is_watching => {
            return Problem::new(StatusCode::SERVICE_UNAVAILABLE, "the GM has stopped sharing the table").into_response();
        }
    };
    if header(response.headers(), CONTENT_TYPE) != Some("text/event-stream") {
        return response;
    }
    response.map(|events| Body::from_stream(events.into_data_stream().take_until(closed(door))))
}
