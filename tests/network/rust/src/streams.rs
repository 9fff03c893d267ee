//! TCP and Unix streams, through `std`.

use std::ffi::CStr;
use std::io::{IoSlice, IoSliceMut, Read, Write};
use std::mem::zeroed;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::thread;
use std::time::{Duration, Instant};

use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};

use crate::{MOMENT, connection, fails, flood};

checks!(
    addresses,
    ipv6_addresses,
    names,
    names_for_c,
    bulk,
    vectors_and_peeks,
    refused,
    in_use,
    reset,
    reset_during_a_write,
    half_close,
    shutdown_ends_an_accept,
    shutdown_ends_a_read,
    close_during_a_read,
    time_limits,
    non_blocking,
    a_peer_that_never_reads,
    options,
    is_no_file,
    pair,
    unix_paths,
);

fn meet_at(address: &str) {
    let listener = TcpListener::bind(address).unwrap();
    let address = listener.local_addr().unwrap();
    assert!(address.ip().is_loopback() && address.port() != 0);
    let client = thread::spawn(move || {
        thread::sleep(MOMENT);
        TcpStream::connect_timeout(&address, Duration::from_secs(60)).unwrap()
    });
    let (server, peer) = listener.accept().unwrap();
    let client = client.join().unwrap();
    assert_eq!((client.local_addr().unwrap(), client.peer_addr().unwrap()), (peer, address));
    assert_eq!((server.peer_addr().unwrap(), server.local_addr().unwrap()), (peer, address));
    fails(SockRef::from(&listener).peer_addr(), libc::ENOTCONN);
}

fn addresses(_: &Path) {
    meet_at("127.0.0.1:0");
}

fn ipv6_addresses(_: &Path) {
    // Where the system has no ::1, the error must be one that says so.
    match TcpListener::bind("[::1]:0").map_err(|error| error.raw_os_error()) {
        Err(Some(libc::EADDRNOTAVAIL | libc::EAFNOSUPPORT)) => {}
        _ => meet_at("[::1]:0"),
    }
}

fn names(_: &Path) {
    let found: Vec<_> = ("localhost", 81).to_socket_addrs().unwrap().collect();
    assert!(found.contains(&(Ipv4Addr::LOCALHOST, 81).into()), "{found:?}");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let over_ipv4 = ("localhost", port).to_socket_addrs().unwrap().find(SocketAddr::is_ipv4);
    TcpStream::connect(over_ipv4.unwrap()).unwrap();
}

fn names_for_c(_: &Path) {
    // Returns the first answer, and whether that has a canonical name.
    let look_up = |host: Option<&CStr>, service: &CStr, flags| {
        // SAFETY: zeros are empty hints, and the answer is read before it is freed.
        unsafe {
            let hints = libc::addrinfo { ai_flags: flags, ai_family: libc::AF_INET, ..zeroed() };
            let (host, mut list) = (host.map_or(null(), CStr::as_ptr), null_mut());
            match libc::getaddrinfo(host, service.as_ptr(), &hints, &mut list) {
                0 => {
                    let address = *(*list).ai_addr.cast::<libc::sockaddr_in>();
                    let ip = Ipv4Addr::from(address.sin_addr.s_addr.to_ne_bytes());
                    let named = !(*list).ai_canonname.is_null();
                    libc::freeaddrinfo(list);
                    Ok((ip, u16::from_be(address.sin_port), named))
                }
                failure => Err(failure),
            }
        }
    };
    let (localhost, ip) = (Some(c"localhost"), Ipv4Addr::LOCALHOST);
    assert_eq!(look_up(localhost, c"81", libc::AI_CANONNAME), Ok((ip, 81, true)));
    assert_eq!(look_up(None, c"82", 0), Ok((ip, 82, false)));
    assert_eq!(look_up(None, c"83", libc::AI_PASSIVE), Ok((Ipv4Addr::UNSPECIFIED, 83, false)));
    assert_eq!(look_up(localhost, c"84", libc::AI_NUMERICHOST), Err(libc::EAI_NONAME));
    assert_eq!(look_up(None, c"no-such-service", 0), Err(libc::EAI_SERVICE));
}

fn bulk(_: &Path) {
    let ((mut client, mut server), sent) = (connection(), flood());
    let mut received = Vec::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            // A write that blocks takes everything.
            assert_eq!(client.write(&sent).unwrap(), sent.len());
            client.shutdown(Shutdown::Write).unwrap();
        });
        server.read_to_end(&mut received).unwrap();
    });
    assert!(received == sent);
}

fn vectors_and_peeks(_: &Path) {
    let (mut client, mut server) = connection();
    let parts = [IoSlice::new(b"ab"), IoSlice::new(b""), IoSlice::new(b"cde")];
    assert_eq!(client.write_vectored(&parts).unwrap(), 5);
    let (mut first, mut second) = ([0; 3], [0; 9]);
    assert_eq!((server.peek(&mut first).unwrap(), &first), (3, b"abc"));
    let mut parts = [IoSliceMut::new(&mut first[..1]), IoSliceMut::new(&mut second)];
    assert_eq!(server.read_vectored(&mut parts).unwrap(), 5);
    assert_eq!(&second[..4], b"bcde");

    thread::scope(|scope| {
        scope.spawn(|| (client.write(b"x"), thread::sleep(MOMENT), client.write(b"yz")));
        // SAFETY: the buffer has that size.
        let all = unsafe {
            libc::recv(server.as_raw_fd(), first.as_mut_ptr().cast(), 3, libc::MSG_WAITALL)
        };
        assert_eq!((all, &first), (3, b"xyz"));
    });
}

/// An address that is ours for as long as the socket lives, and at which nobody listens.
pub fn deaf_address() -> (Socket, SocketAddr) {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into()).unwrap();
    let address = socket.local_addr().unwrap().as_socket().unwrap();
    (socket, address)
}

fn refused(_: &Path) {
    let (_socket, address) = deaf_address();
    fails(TcpStream::connect(address), libc::ECONNREFUSED);
    fails(TcpStream::connect_timeout(&address, Duration::from_secs(60)), libc::ECONNREFUSED);
}

fn in_use(_: &Path) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    fails(TcpListener::bind(listener.local_addr().unwrap()), libc::EADDRINUSE);
}

fn reset(_: &Path) {
    let (mut client, server) = connection();
    SockRef::from(&server).set_linger(Some(Duration::ZERO)).unwrap();
    assert_eq!(SockRef::from(&server).linger().unwrap(), Some(Duration::ZERO));
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), drop(server)));
        fails(client.read(&mut [0]), libc::ECONNRESET);
    });
    let again = client.write(b"x").unwrap_err().raw_os_error();
    assert!(matches!(again, Some(libc::EPIPE | libc::ECONNRESET)), "{again:?}");
}

fn reset_during_a_write(_: &Path) {
    let ((mut client, mut server), bytes) = (connection(), flood());
    thread::scope(|scope| {
        // Closing with input unread resets the connection.
        scope.spawn(move || (server.read(&mut [0]), thread::sleep(MOMENT)));
        fails((0..100).try_for_each(|_| client.write_all(&bytes)), libc::ECONNRESET);
    });
}

fn shutdown_ends_an_accept(_: &Path) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    thread::scope(|scope| {
        let shut = || SockRef::from(&listener).shutdown(Shutdown::Both).unwrap();
        scope.spawn(move || (thread::sleep(MOMENT), shut()));
        fails(listener.accept(), libc::EINVAL);
    });
}

fn half_close(_: &Path) {
    let (mut client, mut server) = connection();
    client.shutdown(Shutdown::Write).unwrap();
    fails(client.write(b"x"), libc::EPIPE);
    assert_eq!(server.read(&mut [0]).unwrap(), 0);
    server.write_all(b"still").unwrap();
    drop(server);
    assert_eq!(std::io::read_to_string(client).unwrap(), "still");
}

fn shutdown_ends_a_read(_: &Path) {
    let (client, _server) = connection();
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), client.shutdown(Shutdown::Read).unwrap()));
        assert_eq!((&client).read(&mut [0]).unwrap(), 0);
    });
}

fn close_during_a_read(_: &Path) {
    let (client, mut server) = connection();
    let mut twin = client.try_clone().unwrap();
    let reader = thread::spawn(move || twin.read(&mut [0]).unwrap());
    thread::sleep(MOMENT);
    drop(client);
    server.write_all(b"x").unwrap();
    assert_eq!(reader.join().unwrap(), 1);
    // The last descriptor has gone with the thread.
    assert_eq!(server.read(&mut [0]).unwrap(), 0);
}

fn time_limits(_: &Path) {
    let (mut client, _server) = connection();
    assert_eq!(client.read_timeout().unwrap(), None);
    client.set_read_timeout(Some(2 * MOMENT)).unwrap();
    assert_eq!(client.read_timeout().unwrap(), Some(2 * MOMENT));
    let start = Instant::now();
    fails(client.read(&mut [0]), libc::EAGAIN);
    assert!(start.elapsed() >= MOMENT);
}

fn non_blocking(_: &Path) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    fails(listener.accept(), libc::EAGAIN);
    let (mut client, mut server) = connection();
    client.set_nonblocking(true).unwrap();
    fails(client.read(&mut [0]), libc::EAGAIN);
    client.set_nonblocking(false).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), server.write(b"x")));
        assert_eq!(client.read(&mut [0]).unwrap(), 1);
    });
}

fn a_peer_that_never_reads(_: &Path) {
    let ((mut client, _server), bytes) = (connection(), flood());
    client.set_write_timeout(Some(MOMENT)).unwrap();
    let failure = (0..100).find_map(|_| client.write(&bytes).err());
    assert_eq!(failure.unwrap().raw_os_error(), Some(libc::EAGAIN));
}

fn options(_: &Path) {
    let (client, _server) = connection();
    assert!(!client.nodelay().unwrap());
    client.set_nodelay(true).unwrap();
    client.set_ttl(33).unwrap();
    assert_eq!((client.nodelay().unwrap(), client.ttl().unwrap()), (true, 33));
    assert!(client.take_error().unwrap().is_none());

    let socket = SockRef::from(&client);
    socket.set_tcp_keepalive(&TcpKeepalive::new()).unwrap();
    // Crates set these because they believe that they are on Linux.
    socket.set_tcp_user_timeout(Some(Duration::from_secs(90))).unwrap();
    socket.set_tcp_quickack(true).unwrap();
    assert_eq!(socket.tcp_user_timeout().unwrap(), Some(Duration::from_secs(90)));
    socket.set_reuse_address(true).unwrap();
    socket.set_recv_buffer_size(50_000).unwrap();
    assert!(socket.keepalive().unwrap() && socket.reuse_address().unwrap());
    assert!(socket.recv_buffer_size().unwrap() >= 50_000);
    assert_eq!((socket.r#type().unwrap(), socket.domain().unwrap()), (Type::STREAM, Domain::IPV4));
    // SAFETY: the value has that size.
    let unknown = unsafe {
        libc::setsockopt(client.as_raw_fd(), libc::IPPROTO_TCP, 9999, [0].as_ptr().cast(), 4)
    };
    assert_eq!(
        (unknown, std::io::Error::last_os_error().raw_os_error()),
        (-1, Some(libc::ENOPROTOOPT))
    );
}

fn is_no_file(_: &Path) {
    let mut file = std::fs::File::from(OwnedFd::from(connection().0));
    assert!(file.metadata().unwrap().file_type().is_socket());
    fails(std::io::Seek::rewind(&mut file), libc::ESPIPE);
    let pipe = TcpStream::from(OwnedFd::from(std::io::pipe().unwrap().0));
    fails(pipe.local_addr(), libc::ENOTSOCK);
}

fn pair(_: &Path) {
    let (mut left, mut right) = UnixStream::pair().unwrap();
    assert!(left.local_addr().unwrap().is_unnamed() && left.peer_addr().unwrap().is_unnamed());
    left.write_all(b"there").unwrap();
    left.shutdown(Shutdown::Write).unwrap();
    assert_eq!(std::io::copy(&mut right.try_clone().unwrap(), &mut right).unwrap(), 5);
    drop(right);
    assert_eq!(std::io::read_to_string(left).unwrap(), "there");
}

fn unix_paths(directory: &Path) {
    let path = directory.join("s");
    fails(UnixStream::connect(&path), libc::ENOENT);
    let listener = UnixListener::bind(&path).unwrap();
    assert_eq!(listener.local_addr().unwrap().as_pathname(), Some(&*path));
    fails(UnixListener::bind(&path), libc::EADDRINUSE);
    let mut client = UnixStream::connect(&path).unwrap();
    let (server, peer) = listener.accept().unwrap();
    assert!(peer.is_unnamed());
    assert_eq!(client.peer_addr().unwrap().as_pathname(), Some(&*path));
    client.write_all(b"by path").unwrap();
    drop(client);
    assert_eq!(std::io::read_to_string(server).unwrap(), "by path");
    drop(listener);
    fails(UnixStream::connect(&path), libc::ECONNREFUSED);
}
