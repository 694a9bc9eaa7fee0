//! A network inside one process, with no clock of its own. [`super::Weathered`] makes it slow.

use super::{Arrival, Channel, Link, Transport};
use crate::netplay::NetError;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// Links the first process plugged in, the host, to each later one.
#[derive(Clone, Default)]
pub struct Network(Rc<RefCell<Vec<Port>>>);

#[derive(Default)]
struct Port {
    /// Each arrival with the port that it is from.
    waiting: Vec<(usize, Arrival)>,
    cut: bool,
}

/// One process's end of a [`Network`]. Its link to another has the other's port as its number.
#[derive(Clone)]
pub struct Plug {
    network: Network,
    port: usize,
}

impl Network {
    pub fn plug(&self) -> Plug {
        let mut ports = self.0.borrow_mut();
        let port = ports.len();
        ports.push(Port::default());
        if port > 0 {
            ports[0].waiting.push((port, Arrival::Opened(Link(port as u32))));
            ports[port].waiting.push((0, Arrival::Opened(Link(0))));
        }
        Plug { network: self.clone(), port }
    }
}

impl Plug {
    /// Parts this process from all others, or joins it again. While it is cut off, unreliable
    /// packets are lost and reliable ones wait.
    pub fn cut(&self, cut: bool) {
        self.network.0.borrow_mut()[self.port].cut = cut;
    }
}

impl Transport for Plug {
    fn send(&mut self, link: Link, channel: Channel, packet: Vec<u8>) {
        assert!(packet.len() < 1 << 16, "WebRTC would lose a packet of {} bytes", packet.len());
        let (mut ports, to) = (self.network.0.borrow_mut(), link.0 as usize);
        if channel == Channel::Reliable || !(ports[self.port].cut || ports[to].cut) {
            let arrival = Arrival::Packet(Link(self.port as u32), channel, packet);
            ports[to].waiting.push((self.port, arrival));
        }
    }

    fn poll(&mut self, _: Duration) -> Result<Vec<Arrival>, NetError> {
        let mut ports = self.network.0.borrow_mut();
        let cut: Vec<bool> = ports.iter().map(|port| port.cut).collect();
        let through =
            ports[self.port].waiting.extract_if(.., |(from, _)| !cut[*from] && !cut[self.port]);
        Ok(through.map(|(_, arrival)| arrival).collect())
    }
}
