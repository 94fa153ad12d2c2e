//! Starting and stopping the server.

use std::net::IpAddr;

use axum::{Router, extract::DefaultBodyLimit};
use spellwright_campaign::{Campaign, Fault, Link, Occasion, Result};
use tokio::runtime::Runtime;

use crate::{
    api,
    app::App,
    assets, guard, lab,
    network::{self, Network, PublicUrl},
    problem::Problem,
    sharing, table, transfer,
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
    let guarded = |routes: Router<App>| guard::around(routes.layer(DefaultBodyLimit::max(LARGEST_BODY)), app);
    let pages = Router::new().merge(assets::routes()).merge(table::routes()).merge(lab::routes());
    let pages = pages.merge(transfer::routes()).fallback(async || Problem::missing("there is nothing at this address"));
    // Outside the guard, so that another site can also read why it was refused.
    guarded(pages).merge(guarded(api::routes()).layer(api::cors())).with_state(app.clone())
}

impl Server {
    /// Listens on loopback.
    pub fn start(campaign: Campaign, options: Options) -> Result<Server> {
        let failed = |error: std::io::Error| Fault::Storage(format!("cannot start the server: {error}"));
        let runtime = Runtime::new().map_err(failed)?;
        let _inside = runtime.enter();
        let listener = network::listen_locally(options.port)?;
        let network = Network::new(listener.local_addr().map_err(failed)?.port(), &options);
        let app = App::new(campaign, network)?;
        network::serve(listener, router(&app), std::future::pending());
        runtime.spawn(app.clone().watch_the_file());
        runtime.spawn(app.clone().keep_backups());
        if options.lan {
            sharing::share(&app)?;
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
        Ok(format!("{}/enter/{}", self.app.network.reach().local, self.token(Link::Gm)?))
    }

    /// The GM's link and the invite, at each address that other devices can reach.
    pub fn shared_links(&self) -> Result<Vec<(String, String)>> {
        let (gm, invite) = (self.token(Link::Gm)?, self.token(Link::Invite)?);
        let links = |origin: &String| (format!("{origin}/enter/{gm}"), format!("{origin}/join/{invite}"));
        Ok(self.app.network.reach().shared.iter().map(links).collect())
    }

    /// Makes a backup, unless nothing has changed since the last. It is for just before the server is stopped.
    pub fn back_up(&self) {
        self.runtime.block_on(self.app.back_up_unasked(Occasion::Routine));
    }
}
