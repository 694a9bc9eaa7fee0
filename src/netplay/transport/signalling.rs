//! The server inside the host through which WebRTC peers find each other.

use crate::netplay::{Invite, NetError, Secret};
use futures::future::{AbortHandle, abortable};
use matchbox_signaling::SignalingServer;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

/// A running server for one room. Dropping it frees the port.
pub struct Signalling {
    /// The way in for others.
    pub invite: Invite,
    /// The way in for the host, which the server takes to be whoever comes first.
    pub back_door: Invite,
    stop: AbortHandle,
    thread: Option<JoinHandle<()>>,
}

impl Signalling {
    pub fn start(listen: &str, secret: Secret) -> Result<Self, NetError> {
        Self::serve(listen, secret).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => NetError::PortTaken(listen.to_owned()),
            io::ErrorKind::InvalidInput => NetError::BadAddress(listen.to_owned()),
            _ => NetError::CannotListen(listen.to_owned(), error.to_string()),
        })
    }

    fn serve(listen: &str, secret: Secret) -> io::Result<Self> {
        let wanted = listen.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
        let wanted = wanted.ok_or(io::ErrorKind::AddrNotAvailable)?;
        let host_secret = Secret::random();
        let (for_guests, for_host) = (secret.to_string(), host_secret.to_string());
        let open = Arc::new(AtomicBool::new(false));
        let (opener, closer) = (Arc::clone(&open), Arc::clone(&open));
        let mut server = SignalingServer::client_server_builder(wanted)
            .on_host_connected(move |_| opener.store(true, Ordering::SeqCst))
            .on_host_disconnected(move |_| closer.store(false, Ordering::SeqCst))
            .on_connection_request(move |request| match request.path {
                // Any answer but a refusal makes a guest who is too early try again.
                Some(path) if path == for_guests && !open.load(Ordering::SeqCst) => {
                    Err(Default::default())
                }
                path => Ok(path.is_some_and(|path| path == for_guests || path == for_host)),
            })
            .build();
        let bound = server.bind().map_err(|error| match error {
            matchbox_signaling::Error::Bind(cause) => cause,
            other => io::Error::other(other.to_string()),
        })?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (serving, stop) = abortable(server.serve());
        let thread = std::thread::spawn(move || drop(runtime.block_on(serving)));
        let (public, private) = match bound.ip() {
            IpAddr::V4(any) if any.is_unspecified() => {
                let own = Ipv4Addr::LOCALHOST.into();
                (outward_address(IpAddr::is_ipv4).unwrap_or(own), own)
            }
            IpAddr::V6(any) if any.is_unspecified() => {
                let own = Ipv6Addr::LOCALHOST.into();
                (outward_address(IpAddr::is_ipv6).unwrap_or(own), own)
            }
            given => (given, given),
        };
        let door = |ip, secret| Invite::new(SocketAddr::new(ip, bound.port()), secret);
        let (invite, back_door) = (door(public, secret), door(private, host_secret));
        Ok(Self { invite, back_door, stop, thread: Some(thread) })
    }
}

/// The first of this machine's addresses, of one family, that another machine could use.
fn outward_address(family: fn(&IpAddr) -> bool) -> Option<IpAddr> {
    let mut interfaces = if_addrs::get_if_addrs().ok()?;
    interfaces.retain(|it| family(&it.ip()) && !it.is_loopback() && !it.is_link_local());
    interfaces.iter().min_by_key(|it| !it.is_oper_up()).map(if_addrs::Interface::ip)
}

impl Drop for Signalling {
    fn drop(&mut self) {
        self.stop.abort();
        self.thread.take().map(JoinHandle::join);
    }
}
