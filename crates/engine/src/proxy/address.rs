//! Tells addresses on the internet from those of this machine and the networks around it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Each as its first address and the length of its prefix.
const NOT_PUBLIC_V4: [([u8; 4], u32); 11] = [
    ([0, 0, 0, 0], 8),        // Linux takes 0.0.0.0 for this machine
    ([10, 0, 0, 0], 8),       // private
    ([100, 64, 0, 0], 10),    // carriers' NAT, and VPNs
    ([127, 0, 0, 0], 8),      // loopback
    ([168, 63, 129, 16], 32), // Azure's services for its machines
    ([169, 254, 0, 0], 16),   // link-local, with the clouds' metadata services
    ([172, 16, 0, 0], 12),    // private
    ([192, 0, 0, 0], 24),     // protocol assignments
    ([192, 168, 0, 0], 16),   // private
    ([198, 18, 0, 0], 15),    // benchmarks
    ([224, 0, 0, 0], 3),      // multicast, reserved and broadcast
];

pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => wrapped_v4(address).map_or(is_public_v6(address), is_public_v4),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    !NOT_PUBLIC_V4.iter().any(|&(first, length)| {
        (address.to_bits() ^ u32::from_be_bytes(first)).leading_zeros() >= length
    })
}

/// Only `2000::/3` is given out. Teredo, in `2001::/32`, tunnels to any IPv4 address.
fn is_public_v6(address: Ipv6Addr) -> bool {
    matches!(address.segments(), [0x2000..=0x3fff, ..])
        && !matches!(address.segments(), [0x2001, 0, ..])
}

/// The IPv4 address that a connection would really reach.
fn wrapped_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        // Mapped, NAT64 and 6to4.
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => {
            Some(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all(addresses: &str, expected: bool) {
        for address in addresses.split_whitespace() {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }

    #[test]
    fn this_machine_and_its_networks_are_not_public() {
        assert_all(
            "0.0.0.0 127.0.0.1 127.255.255.254 10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255
             192.168.0.1 169.254.169.254 100.64.0.0 100.127.255.255 192.0.0.192 168.63.129.16
             198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd00:ec2::254 fec0::1 ff02::1",
            false,
        );
    }

    #[test]
    fn nor_are_they_inside_an_ipv6_address() {
        assert_all(
            "::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a9fe:a9fe 64:ff9b:1::a00:1
             2002:7f00:1:: 2002:c0a8:101::1 2001:0:1:2:3:4:5:6",
            false,
        );
    }

    #[test]
    fn their_neighbours_are() {
        assert_all(
            "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 126.0.0.1
             128.0.0.1 169.253.0.1 192.167.0.1 223.255.255.255 203.0.113.7 2001:db8::1
             ::ffff:203.0.113.7 64:ff9b::cb00:7107 2002:cb00:7107::1",
            true,
        );
    }
}
