//! Where the server listens, and the names that it answers to.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    str::FromStr,
};

use axum::{
    Router,
    http::{Uri, uri::Authority},
    serve::ListenerExt,
};
use spellwright_kit::{Refusal, Result, refuse};
use tokio::net::{TcpListener, TcpSocket};

use crate::{Options, sharing::Sharing};

const USUAL_PORT: u16 = 7735;
/// After a restart, every screen connects again at once.
const BACKLOG: u32 = 1024;

/// Where a reverse proxy offers the table: a scheme and a host, with no path.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// As a browser writes it in `Origin`.
    origin: String,
    host: String,
}

impl FromStr for PublicUrl {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<PublicUrl> {
        let uri: Uri = text.trim().to_lowercase().parse().unwrap_or_default();
        let (Some(scheme @ ("http" | "https")), Some(host)) = (uri.scheme_str(), uri.host()) else {
            refuse!("write the whole address, like https://table.example.org");
        };
        if uri.path() != "/" || uri.query().is_some() {
            refuse!("the table needs a host name of its own, with no path, like https://table.example.org");
        }
        let port = uri.port_u16().filter(|port| *port != if scheme == "http" { 80 } else { 443 });
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        Ok(PublicUrl { origin: format!("{scheme}://{host}{port}"), host: host.into() })
    }
}

pub(crate) struct Network {
    pub(crate) port: u16,
    public: Option<PublicUrl>,
    pub(crate) sharing: Sharing,
}

/// Where the table can be reached just now.
pub(crate) struct Reach {
    /// On this computer.
    pub(crate) local: String,
    /// From other devices, likeliest first.
    pub(crate) shared: Vec<String>,
    pub(crate) is_on_local_network: bool,
}

impl Network {
    pub(crate) fn new(port: u16, options: &Options) -> Network {
        Network { port, public: options.public_url.clone(), sharing: Sharing::on(options.lan_address) }
    }

    pub(crate) fn reach(&self) -> Reach {
        let public = self.public.iter().map(|public| public.origin.clone());
        let addresses = self.sharing.addresses();
        Reach {
            local: format!("http://{}:{}", Ipv4Addr::LOCALHOST, self.port),
            shared: public.chain(addresses.iter().map(|address| format!("http://{address}"))).collect(),
            is_on_local_network: !addresses.is_empty(),
        }
    }

    pub(crate) fn is_behind_a_proxy(&self) -> bool {
        self.public.is_some()
    }

    /// Another site can point its own name at this computer, but cannot pose as a bare address.
    pub(crate) fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.to_lowercase().parse::<Authority>() else { return false };
        let name = authority.host();
        name == "localhost"
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || self.public.as_ref().is_some_and(|public| public.host == name)
    }

    pub(crate) fn is_own_origin(&self, origin: &str, host: &str) -> bool {
        origin.strip_prefix("http://").is_some_and(|rest| rest.eq_ignore_ascii_case(host))
            || self.public.as_ref().is_some_and(|public| public.origin == origin)
    }

    /// Whether a request for this host came through the proxy, over HTTPS.
    pub(crate) fn is_secure(&self, host: &str) -> bool {
        self.public.as_ref().is_some_and(|public| public.origin.strip_prefix("https://") == Some(host))
    }
}

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let two servers share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub(crate) fn listen_locally(port: Option<u16>) -> Result<TcpListener> {
    let on = |port: u16| listen((Ipv4Addr::LOCALHOST, port).into());
    // The next ports come before any free one, so that a second campaign keeps its address too.
    let listener = match port {
        Some(port) => on(port),
        None => (USUAL_PORT..USUAL_PORT + 10).find_map(|port| on(port).ok()).map_or_else(|| on(0), Ok),
    };
    listener.map_err(|error| {
        let cause = if error.kind() == ErrorKind::AddrInUse { "it is in use".into() } else { error.to_string() };
        Refusal::new(format!("cannot listen on port {}: {cause}; pick another with --port", port.unwrap_or(USUAL_PORT)))
    })
}

/// Serves until `closed`, and then lets the requests in hand finish.
pub(crate) fn serve(listener: TcpListener, router: Router, closed: impl Future<Output = ()> + Send + 'static) {
    // Small events must not wait to be batched. Should the option fail, they are only slower.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let service = router.into_make_service_with_connect_info::<SocketAddr>();
    tokio::spawn(axum::serve(listener, service).with_graceful_shutdown(closed).into_future());
}
