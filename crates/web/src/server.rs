//! Starting and stopping the server.

use std::{
    net::{IpAddr, Ipv4Addr},
    path::Path,
    time::Duration,
};

use axum::{Router, extract::DefaultBodyLimit};
use spellwright_campaign::{Campaign, Fault, Link, Result};
use tokio::runtime::Runtime;

use crate::{
    api,
    app::App,
    assets, guard, lab,
    network::{self, Network, PublicUrl},
    table, transfer,
};

/// Room for the longest note, however it is encoded. Routes that take files set their own limit.
const LARGEST_BODY: usize = 256 * 1024;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` is the usual port, or a free one if that is taken. 0 is any free port.
    pub port: Option<u16>,
    /// Shares the table on the local network from the start.
    pub lan: bool,
    /// The address to share on, in place of this computer's private ones.
    pub lan_address: Option<IpAddr>,
    /// Where a reverse proxy offers the table.
    pub public_url: Option<PublicUrl>,
}

/// A running table. Dropping it stops it.
pub struct Server {
    runtime: Runtime,
    app: App,
}

pub(crate) fn router(app: &App) -> Router {
    let routes = Router::new().merge(assets::routes()).merge(table::routes()).merge(api::routes());
    let routes = routes.merge(lab::routes()).merge(transfer::routes()).layer(DefaultBodyLimit::max(LARGEST_BODY));
    guard::around(routes, app).with_state(app.clone())
}

impl Server {
    /// Listens on loopback. `open` gives a connection to the campaign at `path`, and is called a few times.
    pub fn start<E: From<Fault>>(
        path: &Path,
        open: impl Fn() -> Result<Campaign, E>,
        options: Options,
    ) -> Result<Server, E> {
        let failed = |error: std::io::Error| Fault::Storage(format!("cannot start the server: {error}"));
        let runtime = Runtime::new().map_err(failed)?;
        let _inside = runtime.enter();
        let listener = network::listen_locally(options.port).map_err(Fault::from)?;
        let network = Network::new(listener.local_addr().map_err(failed)?.port(), &options);
        let app = App::new(path, open, network)?;
        network::serve(listener, &app);
        runtime.spawn(app.clone().watch_the_file());
        if options.lan {
            network::share(&app).map_err(Fault::from)?;
        }
        Ok(Server { runtime, app })
    }

    pub fn port(&self) -> u16 {
        self.app.network.port
    }

    fn token(&self, link: Link) -> Result<String> {
        let token = self.runtime.block_on(self.app.write(move |campaign| campaign.link(link)));
        token.map_err(|problem| Fault::Storage(problem.refusal.message))
    }

    /// The GM's link on this computer.
    pub fn gm_link(&self) -> Result<String> {
        Ok(format!("http://{}:{}/enter/{}", Ipv4Addr::LOCALHOST, self.port(), self.token(Link::Gm)?))
    }

    /// The GM's link and the invite, at each address that other devices can reach.
    pub fn shared_links(&self) -> Result<Vec<(String, String)>> {
        let (gm, invite) = (self.token(Link::Gm)?, self.token(Link::Invite)?);
        let links = |origin: &String| (format!("{origin}/enter/{gm}"), format!("{origin}/join/{invite}"));
        Ok(self.app.network.shared_origins().iter().map(links).collect())
    }

    /// Serves until Ctrl-C. Whatever was acknowledged is already on disk.
    pub fn wait(self) {
        if self.runtime.block_on(tokio::signal::ctrl_c()).is_err() {
            self.runtime.block_on(std::future::pending::<()>());
        }
        self.runtime.shutdown_timeout(Duration::from_secs(1));
    }
}
