//! This computer's addresses on the networks that it is in now.

use std::net::{IpAddr, Ipv4Addr};

/// How the interfaces of containers, virtual machines and VPNs begin their names.
const VIRTUAL: [&str; 20] = [
    "docker",
    "br-",
    "virbr",
    "lxc",
    "lxd",
    "cni",
    "podman",
    "veth",
    "vbox",
    "virtualbox",
    "vmnet",
    "vmware",
    "bridge",
    "tun",
    "utun",
    "tap",
    "wg",
    "zt",
    "tailscale",
    "zerotier",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnAddress {
    pub ip: Ipv4Addr,
    /// Whether it is unlikely to lead to the room.
    pub is_doubtful: bool,
}

/// The likeliest to be the room's comes first. Each interface has its name, its address, and whether it is connected.
fn ranked(interfaces: impl Iterator<Item = (String, IpAddr, bool)>) -> Vec<OwnAddress> {
    let address = |(name, ip, is_up): (String, IpAddr, bool)| {
        let IpAddr::V4(ip) = ip else { return None };
        let is_virtual = VIRTUAL.iter().any(|own| name.to_lowercase().starts_with(own));
        (!ip.is_loopback()).then_some(OwnAddress { ip, is_doubtful: is_virtual || !is_up || ip.is_link_local() })
    };
    let mut all: Vec<_> = interfaces.filter_map(address).collect();
    all.sort_by_key(|own| (own.is_doubtful, own.ip.octets()[..2] != [192, 168], !own.ip.is_private()));
    all
}

pub fn own_addresses() -> Vec<OwnAddress> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    ranked(interfaces.map(|own| (own.name.clone(), own.ip(), own.is_oper_up())))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rooms_network_comes_before_a_virtual_bridge() {
        let interfaces = [
            ("lo", "127.0.0.1", true),
            ("virbr0", "192.168.122.1", true),
            ("vEthernet (WSL)", "172.20.0.1", true),
            ("eth0", "192.168.0.9", false),
            ("wlan0", "fe80::1", true),
            ("wlan0", "10.0.0.5", true),
        ];
        let ranked = super::ranked(interfaces.into_iter().map(|(name, ip, up)| (name.into(), ip.parse().unwrap(), up)));
        let found: Vec<_> = ranked.iter().map(|own| (own.ip.octets()[0], own.is_doubtful)).collect();
        assert_eq!(found, [(10, false), (192, true), (192, true), (172, true)]);
    }
}
