//! Which of this computer's addresses the players' phones can reach.

use std::net::{IpAddr, Ipv4Addr};

/// How the adapters of containers, virtual machines and VPNs are named, at the start or anywhere.
const VIRTUAL_PREFIXES: &str = "docker br- veth cni podman flannel cali lxc lxd incus virbr vnet vnic vmnet vboxnet \
    mpqemu waydroid dummy tun tap utun ppp ipsec wg zt feth ham nordlynx proton cscotun gpd";
const VIRTUAL_WORDS: &str = "virtualbox vmware vpn wireguard wintun tailscale zerotier hamachi cloudflarewarp";
/// Hyper-V names every switch `vEthernet (…)`, and one that is not among these may carry the real network.
const INNER_SWITCHES: [&str; 4] = ["wsl", "default switch", "docker", "nat)"];

struct Adapter {
    name: String,
    address: Ipv4Addr,
    is_up: bool,
}

impl Adapter {
    fn is_virtual(&self) -> bool {
        let name = self.name.to_lowercase();
        match name.strip_prefix("vethernet (") {
            Some(switch) => INNER_SWITCHES.iter().any(|inner| switch.starts_with(inner)),
            None => {
                VIRTUAL_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
                    || VIRTUAL_WORDS.split(' ').any(|word| name.contains(word))
            }
        }
    }
}

/// The likeliest first.
pub(crate) fn local_addresses() -> Vec<IpAddr> {
    let adapters = if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter_map(|interface| {
        let IpAddr::V4(address) = interface.ip() else { return None };
        Some(Adapter { is_up: interface.is_oper_up(), name: interface.name, address })
    });
    choose(adapters)
}

fn choose(adapters: impl Iterator<Item = Adapter>) -> Vec<IpAddr> {
    let usable = adapters.filter(|adapter| adapter.is_up && adapter.address.is_private() && !adapter.is_virtual());
    let mut addresses: Vec<Ipv4Addr> = usable.map(|adapter| adapter.address).collect();
    // A network's first address is its router's, so one that we hold is of a network that this computer made up.
    // Among the rest, homes' come before offices'.
    addresses.sort_by_key(|address| {
        let [first, .., last] = address.octets();
        (last == 1, [192, 10, 172].iter().position(|range| *range == first))
    });
    addresses.into_iter().map(IpAddr::V4).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(adapters: &[(&str, &str, bool)]) -> Vec<String> {
        let adapters = adapters.iter().map(|&(name, address, is_up)| Adapter {
            name: name.into(),
            address: address.parse().unwrap(),
            is_up,
        });
        choose(adapters).iter().map(IpAddr::to_string).collect()
    }

    #[test]
    fn an_adapter_that_is_down_or_virtual_is_passed_over() {
        let linux = [
            ("lo", "127.0.0.1", true),
            ("enp3s0", "192.168.0.7", false),
            ("virbr0", "192.168.122.1", true),
            ("wg0", "192.168.9.4", true),
            ("docker0", "172.17.0.1", true),
            ("wlp2s0", "172.20.10.3", true),
        ];
        assert_eq!(chosen(&linux), ["172.20.10.3"]);
        assert!(chosen(&linux[..5]).is_empty());
        let windows = [
            ("vEthernet (WSL (Hyper-V firewall))", "172.28.0.1", true),
            ("VMware Network Adapter VMnet8", "192.168.80.1", true),
            ("vEthernet (External)", "10.0.0.23", true),
        ];
        assert_eq!(chosen(&windows), ["10.0.0.23"]);
    }

    #[test]
    fn a_network_that_this_computer_made_comes_last_whatever_its_name() {
        let mac = [("bridge100", "192.168.64.1", true), ("en0", "10.0.0.23", true), ("en5", "192.168.1.9", true)];
        assert_eq!(chosen(&mac), ["192.168.1.9", "10.0.0.23", "192.168.64.1"]);
    }
}
