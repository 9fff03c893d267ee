//! Sockets. Go takes each call as it is, with Linux's structs and numbers.
//!
//! The generator links Go's side only into a package whose image has `socket`, `socketpair` or
//! `getaddrinfo`. So nothing else in the OS layer may call those, lest they be inlined.

use core::ffi::{c_int, c_void};

use libc::{msghdr, sockaddr, socklen_t};

use crate::errno;
use crate::service::{Service, words};

#[unsafe(no_mangle)]
unsafe extern "C" fn socket(family: c_int, kind: c_int, protocol: c_int) -> c_int {
    errno::int(Service::Socket.call(words![family, kind, protocol]))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn socketpair(
    family: c_int,
    kind: c_int,
    protocol: c_int,
    ends: *mut [c_int; 2],
) -> c_int {
    errno::int(Service::SocketPair.call(words![family, kind, protocol, ends]))
}

/// Defines functions whose arguments, after a descriptor, are their service's.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) = $service:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(fd: c_int, $($argument: $type),*) -> isize {
            errno::long(Service::$service.call(words![fd, $($argument),*]))
        }
    )*};
}

forward! {
    bind(address: *const sockaddr, length: socklen_t) = Bind;
    connect(address: *const sockaddr, length: socklen_t) = Connect;
    listen(backlog: c_int) = Listen;
    accept(peer: *mut sockaddr, length: *mut socklen_t) = Accept;
    accept4(peer: *mut sockaddr, length: *mut socklen_t, flags: c_int) = Accept;
    shutdown(how: c_int) = Shutdown;
    getsockname(address: *mut sockaddr, length: *mut socklen_t) = LocalAddress;
    getpeername(address: *mut sockaddr, length: *mut socklen_t) = PeerAddress;
    getsockopt(level: c_int, name: c_int, value: *mut c_void, length: *mut socklen_t) = GetOption;
    setsockopt(level: c_int, name: c_int, value: *const c_void, length: socklen_t) = SetOption;
    send(bytes: *const u8, size: usize, flags: c_int) = Send;
    sendto(bytes: *const u8, size: usize, flags: c_int, to: *const sockaddr, length: socklen_t) = Send;
    sendmsg(message: *const msghdr, flags: c_int) = SendMessage;
    recv(bytes: *mut u8, size: usize, flags: c_int) = Receive;
    recvfrom(bytes: *mut u8, size: usize, flags: c_int, from: *mut sockaddr, length: *mut socklen_t) = Receive;
    recvmsg(message: *mut msghdr, flags: c_int) = ReceiveMessage;
}
