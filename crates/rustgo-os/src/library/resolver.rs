//! `getaddrinfo`, on Go's resolver.

use core::ffi::{CStr, c_char, c_int};
use core::mem::zeroed;
use core::ptr::null_mut;

use libc::{addrinfo, sockaddr_in, sockaddr_in6};

use crate::errno::{self, Errno};
use crate::library::heap;
use crate::service::{Service, words};

/// A name with more addresses gives only the first.
const MOST_ADDRESSES: usize = 64;

/// One link of an answer, in one block.
#[repr(C)]
struct Link {
    info: addrinfo,
    address: sockaddr_in6,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getaddrinfo(
    host: *const c_char,
    service: *const c_char,
    hints: Option<&addrinfo>,
    out: *mut *mut addrinfo,
) -> c_int {
    let hints = hints.copied().unwrap_or(zeroed());
    if host.is_null() && service.is_null() {
        return libc::EAI_NONAME;
    }
    let passive = hints.ai_flags & libc::AI_PASSIVE != 0;
    let implied = match (hints.ai_family, passive) {
        (libc::AF_UNSPEC | libc::AF_INET, true) => c"0.0.0.0",
        (libc::AF_UNSPEC | libc::AF_INET, false) => c"127.0.0.1",
        (libc::AF_INET6, true) => c"::",
        (libc::AF_INET6, false) => c"::1",
        _ => return libc::EAI_FAMILY,
    };
    let host = if host.is_null() { implied.as_ptr() } else { host };
    let service = if service.is_null() { c"".as_ptr() } else { service };

    let mut addresses: [sockaddr_in6; MOST_ADDRESSES] = zeroed();
    let room = size_of_val(&addresses);
    let question =
        words![addresses.as_mut_ptr(), room, host, service, hints.ai_family, hints.ai_flags];
    let count = match Service::Resolve.call(question) {
        Ok(size) => size / size_of::<sockaddr_in6>(),
        Err(Errno(libc::ENOENT)) => return libc::EAI_NONAME,
        Err(Errno(libc::ENXIO)) => return libc::EAI_SERVICE,
        Err(Errno(libc::EAGAIN)) => return libc::EAI_AGAIN,
        Err(Errno(other)) => {
            errno::fail::<c_int>(other);
            return libc::EAI_SYSTEM;
        }
    };

    let kinds = [(libc::SOCK_STREAM, libc::IPPROTO_TCP), (libc::SOCK_DGRAM, libc::IPPROTO_UDP)];
    let asked = [(hints.ai_socktype, hints.ai_protocol)];
    let kinds = if hints.ai_socktype == 0 { &kinds[..] } else { &asked[..] };
    *out = null_mut();
    for address in addresses.iter().take(count).rev() {
        for &(kind, protocol) in kinds.iter().rev() {
            *out = link(*address, kind, protocol, *out);
        }
    }
    // Go's resolver does not follow a name to its canonical one unless asked separately.
    if hints.ai_flags & libc::AI_CANONNAME != 0 {
        let name = CStr::from_ptr(host).to_bytes_with_nul();
        let copy = heap::must_allocate(name.len(), 1);
        copy.copy_from_nonoverlapping(name.as_ptr(), name.len());
        (**out).ai_canonname = copy.cast();
    }
    0
}

/// # Safety
///
/// `next` is null, or from this function.
unsafe fn link(
    address: sockaddr_in6,
    kind: c_int,
    protocol: c_int,
    next: *mut addrinfo,
) -> *mut addrinfo {
    let family = c_int::from(address.sin6_family);
    let size =
        if family == libc::AF_INET { size_of::<sockaddr_in>() } else { size_of_val(&address) };
    let info = addrinfo {
        ai_family: family,
        ai_socktype: kind,
        ai_protocol: protocol,
        ai_addrlen: size as libc::socklen_t,
        ai_next: next,
        ..zeroed()
    };
    let link = heap::boxed(Link { info, address });
    (*link).info.ai_addr = (&raw mut (*link).address).cast();
    link.cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn freeaddrinfo(mut list: *mut addrinfo) {
    while !list.is_null() {
        let Link { info, .. } = heap::unbox(list.cast());
        heap::free(info.ai_canonname.cast());
        list = info.ai_next;
    }
}

#[unsafe(no_mangle)]
extern "C" fn gai_strerror(code: c_int) -> *const c_char {
    match code {
        libc::EAI_NONAME => c"Name or service not known",
        libc::EAI_AGAIN => c"Temporary failure in name resolution",
        libc::EAI_FAMILY => c"ai_family not supported",
        libc::EAI_SERVICE => c"Servname not supported for ai_socktype",
        libc::EAI_SYSTEM => c"System error",
        _ => c"Unknown error",
    }
    .as_ptr()
}
