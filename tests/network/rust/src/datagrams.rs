//! UDP and Unix datagrams.

use std::io::IoSlice;
use std::mem::MaybeUninit;
use std::net::{Shutdown, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::Path;
use std::thread;

use socket2::{MaybeUninitSlice, SockRef};

use crate::{MOMENT, fails};

checks!(
    senders,
    sizes,
    messages,
    unreachable,
    options,
    shutdown_ends_a_receive,
    pair,
    linux_filter,
    linux_full_queue
);

fn two() -> (UdpSocket, UdpSocket) {
    (UdpSocket::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap())
}

fn senders(_: &Path) {
    let ((sender, receiver), mut bytes) = (two(), [0; 8]);
    thread::scope(|scope| {
        scope.spawn(|| {
            (thread::sleep(MOMENT), sender.send_to(b"one", receiver.local_addr().unwrap()))
        });
        assert_eq!(receiver.peek_from(&mut bytes).unwrap(), (3, sender.local_addr().unwrap()));
    });
    assert_eq!(receiver.recv_from(&mut bytes).unwrap(), (3, sender.local_addr().unwrap()));
    assert_eq!(&bytes[..3], b"one");
    receiver.set_nonblocking(true).unwrap();
    fails(receiver.recv(&mut bytes), libc::EAGAIN);
}

fn sizes(_: &Path) {
    let ((sender, receiver), mut bytes) = (two(), [0; 4]);
    sender.connect(receiver.local_addr().unwrap()).unwrap();
    for datagram in [&b""[..], b"too long", b"next"] {
        assert_eq!(sender.send(datagram).unwrap(), datagram.len());
        let size = receiver.recv(&mut bytes).unwrap();
        assert_eq!(&bytes[..size], &datagram[..datagram.len().min(4)]);
    }
    fails(sender.send(&vec![0; 70_000]), libc::EMSGSIZE);
}

fn messages(_: &Path) {
    let (sender, receiver) = two();
    let (parts, to) = ([IoSlice::new(b"ab"), IoSlice::new(b"cde")], receiver.local_addr().unwrap());
    assert_eq!(SockRef::from(&sender).send_to_vectored(&parts, &to.into()).unwrap(), 5);
    let (mut first, mut second) = ([MaybeUninit::new(0); 1], [MaybeUninit::new(0); 3]);
    let mut parts = [MaybeUninitSlice::new(&mut first), MaybeUninitSlice::new(&mut second)];
    let (size, flags, from) = SockRef::from(&receiver).recv_from_vectored(&mut parts).unwrap();
    assert_eq!((size, flags.is_truncated(), from.as_socket()), (4, true, sender.local_addr().ok()));
    // SAFETY: the bytes began as zeros.
    assert_eq!(&second.map(|byte| unsafe { byte.assume_init() }), b"bcd");
}

fn unreachable(_: &Path) {
    // A socket that is connected elsewhere keeps its port, and takes nothing from the sender.
    let (sender, deaf) = two();
    deaf.connect(deaf.local_addr().unwrap()).unwrap();
    sender.connect(deaf.local_addr().unwrap()).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), sender.send(b"anyone?")));
        fails(sender.recv(&mut [0]), libc::ECONNREFUSED);
    });
}

fn options(_: &Path) {
    let socket = two().0;
    socket.set_broadcast(true).unwrap();
    socket.set_multicast_ttl_v4(3).unwrap();
    socket.set_multicast_loop_v4(false).unwrap();
    assert!(socket.broadcast().unwrap() && !socket.multicast_loop_v4().unwrap());
    assert_eq!(socket.multicast_ttl_v4().unwrap(), 3);
}

fn shutdown_ends_a_receive(_: &Path) {
    let socket = two().0;
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), SockRef::from(&socket).shutdown(Shutdown::Both)));
        assert_eq!(socket.recv(&mut [0]).unwrap(), 0);
    });
}

/// This option's length counts instructions, not bytes.
fn linux_filter(_: &Path) {
    const ACCEPT_ALL: u64 = 0xffff_ffff_0000_0006;
    let (socket, mut program, mut read) = (two().0, [ACCEPT_ALL; 200], [0u64; 200]);
    let filter = libc::sock_fprog { len: 200, filter: program.as_mut_ptr().cast() };
    let (fd, option, mut length) = (socket.as_raw_fd(), libc::SO_ATTACH_FILTER, 200);
    // SAFETY: each buffer has the size that the option takes from its length.
    unsafe {
        let attached =
            libc::setsockopt(fd, libc::SOL_SOCKET, option, (&raw const filter).cast(), 16);
        assert_eq!(attached, 0);
        // qemu passes on only options that it knows.
        if libc::getsockopt(fd, libc::SOL_SOCKET, option, read.as_mut_ptr().cast(), &mut length)
            == 0
            && length == 200
        {
            assert_eq!(read, program);
        }
    }
}

fn pair(_: &Path) {
    let ((left, right), mut bytes) = (UnixDatagram::pair().unwrap(), [0; 8]);
    assert_eq!((left.send(b"a").unwrap(), left.send(b"bc").unwrap()), (1, 2));
    assert_eq!((right.recv(&mut bytes).unwrap(), right.recv(&mut bytes).unwrap()), (1, 2));
}

/// The sender must wait for a queue that is not its own. The name is in Linux's abstract space.
fn linux_full_queue(directory: &Path) {
    const COUNT: u32 = 1500;
    let address = SocketAddr::from_abstract_name(directory.as_os_str().as_encoded_bytes()).unwrap();
    let receiver = UnixDatagram::bind_addr(&address).unwrap();
    assert_eq!(receiver.local_addr().unwrap().as_abstract_name(), address.as_abstract_name());
    thread::scope(|scope| {
        scope.spawn(|| {
            let sender = UnixDatagram::unbound().unwrap();
            for n in 0..COUNT {
                sender.send_to_addr(&n.to_le_bytes(), &address).unwrap();
            }
        });
        thread::sleep(MOMENT);
        for n in 0..COUNT {
            let mut bytes = [0; 4];
            assert!(receiver.recv_from(&mut bytes).unwrap().1.is_unnamed());
            assert_eq!(u32::from_le_bytes(bytes), n);
        }
    });
}
