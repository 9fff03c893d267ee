//! `poll`, `epoll`, `eventfd` and pipes, through libc.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::thread;

use libc::{EPOLL_CTL_ADD, EPOLL_CTL_DEL, EPOLL_CTL_MOD, EPOLLET, EPOLLIN, EPOLLOUT, c_int};

use crate::{MOMENT, connection, fails, flood};

checks!(
    poll,
    select_with_a_huge_bound,
    counters,
    pipes,
    levels,
    edges,
    room,
    one_shot,
    closing,
    mistakes,
    nesting,
    fairness,
    duplicates,
    nesting_with_a_socket,
    many_waiters,
    a_wait_hears_of_every_kind,
    linux_edges_are_exact,
);

const FOR_EVER: c_int = -1;

fn checked(result: c_int) -> io::Result<c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

fn own(fd: c_int) -> File {
    // SAFETY: each caller passes a new descriptor.
    unsafe { File::from_raw_fd(checked(fd).unwrap()) }
}

fn counter(start: u32, flags: c_int) -> File {
    // SAFETY: it takes no pointer.
    own(unsafe { libc::eventfd(start, flags) })
}

fn add(mut counter: &File, amount: u64) -> io::Result<()> {
    counter.write_all(&amount.to_ne_bytes())
}

fn take(mut counter: &File) -> io::Result<u64> {
    let mut bytes = [0; 8];
    counter.read_exact(&mut bytes).map(|()| u64::from_ne_bytes(bytes))
}

fn polled<const N: usize>(wanted: [(RawFd, i16); N], limit: c_int) -> [i16; N] {
    let mut requests = wanted.map(|(fd, events)| libc::pollfd { fd, events, revents: -1 });
    // SAFETY: there are that many.
    let count = checked(unsafe { libc::poll(requests.as_mut_ptr(), N as _, limit) }).unwrap();
    assert_eq!(count as usize, requests.iter().filter(|request| request.revents != 0).count());
    requests.map(|request| request.revents)
}

/// Old C passes the limit on descriptors, with sets of the usual size.
fn select_with_a_huge_bound(_: &Path) {
    let (ready, none) = (counter(1, 0), std::ptr::null_mut());
    // SAFETY: zeros are an empty set, and this process has fewer descriptors than one holds.
    unsafe {
        let mut set: libc::fd_set = std::mem::zeroed();
        libc::FD_SET(ready.as_raw_fd(), &mut set);
        assert_eq!(libc::select(c_int::MAX, &mut set, none, none, std::ptr::null_mut()), 1);
        assert!(libc::FD_ISSET(ready.as_raw_fd(), &set));
    }
}

struct Epoll(File);

impl Epoll {
    fn new() -> Self {
        // SAFETY: it takes no pointer.
        Self(own(unsafe { libc::epoll_create1(libc::EPOLL_CLOEXEC) }))
    }

    fn control(
        &self,
        op: c_int,
        target: &impl AsRawFd,
        events: c_int,
        data: u64,
    ) -> io::Result<c_int> {
        let mut event = libc::epoll_event { events: events as u32, u64: data };
        // SAFETY: the event outlives the call.
        checked(unsafe { libc::epoll_ctl(self.0.as_raw_fd(), op, target.as_raw_fd(), &mut event) })
    }

    fn add(&self, target: &impl AsRawFd, events: c_int, data: u64) {
        self.control(EPOLL_CTL_ADD, target, events, data).unwrap();
    }

    /// Returns the data and events of at most two descriptors.
    fn wait(&self, limit: c_int) -> Vec<(u64, c_int)> {
        let mut events = [libc::epoll_event { events: 0, u64: 0 }; 2];
        // SAFETY: there is room for that many.
        let count = unsafe { libc::epoll_wait(self.0.as_raw_fd(), events.as_mut_ptr(), 2, limit) };
        let found = &events[..checked(count).unwrap() as usize];
        found.iter().map(|event| (event.u64, event.events as c_int)).collect()
    }
}

fn poll(directory: &Path) {
    use libc::{POLLIN, POLLNVAL, POLLOUT, POLLRDNORM};
    let ((mut client, server), idle) = (connection(), counter(0, 0));
    let (socket, idle) = (server.as_raw_fd(), idle.as_raw_fd());
    assert_eq!(polled([(socket, POLLIN), (idle, POLLIN), (-1, POLLIN)], 5), [0; 3]);
    assert_eq!(polled([(socket, POLLIN | POLLOUT)], FOR_EVER), [POLLOUT]);
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), client.write(b"x")));
        assert_eq!(polled([(idle, POLLIN), (socket, POLLRDNORM)], FOR_EVER), [0, POLLRDNORM]);
    });
    let file = File::create(directory.join("file")).unwrap();
    assert_eq!(polled([(file.as_raw_fd(), POLLIN), (900_000, 0)], FOR_EVER), [POLLIN, POLLNVAL]);
    assert_eq!(polled([], 1), []);
}

fn counters(_: &Path) {
    let sum = counter(2, libc::EFD_NONBLOCK);
    add(&sum, 3).unwrap();
    assert_eq!(take(&sum).unwrap(), 5);
    fails(take(&sum), libc::EAGAIN);
    fails(add(&sum, u64::MAX), libc::EINVAL);
    add(&sum, u64::MAX - 1).unwrap();
    fails(add(&sum, 1), libc::EAGAIN);
    fails((&sum).read(&mut [0; 7]), libc::EINVAL);

    let semaphore = counter(0, libc::EFD_SEMAPHORE);
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), add(&semaphore, 2)));
        assert_eq!((take(&semaphore).unwrap(), take(&semaphore).unwrap()), (1, 1));
    });
}

fn pipes(_: &Path) {
    use libc::{POLLERR, POLLHUP, POLLIN, POLLOUT};
    let pipe = || {
        let mut ends = [0; 2];
        // SAFETY: there is room for two.
        checked(unsafe { libc::pipe2(ends.as_mut_ptr(), libc::O_NONBLOCK) }).unwrap();
        ends.map(own)
    };
    let [mut reader, mut writer] = pipe();
    let both = [(reader.as_raw_fd(), POLLIN), (writer.as_raw_fd(), POLLOUT)];
    fails(reader.read(&mut [0]), libc::EAGAIN);
    assert_eq!(polled(both, 0), [0, POLLOUT]);
    let held = writer.write(&flood()).unwrap();
    fails(writer.write(b"x"), libc::EAGAIN);
    assert_eq!(polled(both, 0), [POLLIN, 0]);
    drop(writer);
    assert_eq!(polled([both[0]], 0), [POLLIN | POLLHUP]);
    assert_eq!(reader.read_to_end(&mut Vec::new()).unwrap(), held);

    let [reader, mut writer] = pipe();
    drop(reader);
    assert_eq!(polled([(writer.as_raw_fd(), 0)], FOR_EVER), [POLLERR]);
    fails(writer.write(b"x"), libc::EPIPE);
}

fn levels(_: &Path) {
    let (epoll, (mut client, mut server)) = (Epoll::new(), connection());
    epoll.add(&server, EPOLLIN, u64::MAX - 1);
    assert_eq!(epoll.wait(1), []);
    client.write_all(b"x").unwrap();
    assert_eq!([epoll.wait(FOR_EVER), epoll.wait(0)], [[(u64::MAX - 1, EPOLLIN)]; 2]);
    server.read_exact(&mut [0]).unwrap();
    assert_eq!(epoll.wait(0), []);
    // Our own end of sending is not the peer's.
    server.shutdown(Shutdown::Write).unwrap();
    epoll.control(EPOLL_CTL_MOD, &server, EPOLLIN | libc::EPOLLRDHUP, 2).unwrap();
    assert_eq!(epoll.wait(1), []);

    let (client, server) = connection();
    epoll.add(&server, 0, 2);
    client.shutdown(Shutdown::Write).unwrap();
    epoll.control(EPOLL_CTL_MOD, &server, libc::EPOLLRDHUP, 2).unwrap();
    assert_eq!(epoll.wait(FOR_EVER), [(2, libc::EPOLLRDHUP)]);
}

fn edges(_: &Path) {
    // mio's waker adds to its counter again and again, and never reads it.
    let (epoll, waker) = (Epoll::new(), counter(0, 0));
    epoll.add(&waker, EPOLLIN | EPOLLET, 1);
    for _ in 0..3 {
        add(&waker, 1).unwrap();
        assert_eq!((epoll.wait(FOR_EVER), epoll.wait(0)), (vec![(1, EPOLLIN)], vec![]));
    }
    // Tokio takes a short read for the end of the input, and waits without having seen EAGAIN.
    let (mut client, mut server) = connection();
    epoll.add(&server, EPOLLIN | EPOLLET, 2);
    for _ in 0..20 {
        client.write_all(b"x").unwrap();
        assert_eq!(epoll.wait(FOR_EVER), [(2, EPOLLIN)]);
        assert_eq!(server.read(&mut [0; 9]).unwrap(), 1);
    }
    // An edge may be told more than once, but not for ever.
    client.write_all(b"x").unwrap();
    assert_eq!(epoll.wait(FOR_EVER), [(2, EPOLLIN)]);
    assert!((0..10).any(|_| epoll.wait(5).is_empty()));
}

fn room(_: &Path) {
    let (client, server) = connection();
    send_at_edges(&Epoll::new(), client, server);
}

fn send_at_edges(epoll: &Epoll, mut client: TcpStream, server: TcpStream) {
    let bytes = flood();
    client.set_nonblocking(true).unwrap();
    epoll.add(&client, EPOLLOUT | EPOLLET, 1);
    let reader = thread::spawn(move || io::copy(&mut &server, &mut io::sink()).unwrap());
    let mut left = &bytes[..];
    while !left.is_empty() {
        assert_eq!(epoll.wait(FOR_EVER), [(1, EPOLLOUT)]);
        left = &left[client.write(left).unwrap_or(0)..];
    }
    client.shutdown(Shutdown::Write).unwrap();
    assert_eq!(reader.join().unwrap(), bytes.len() as u64);
}

fn one_shot(_: &Path) {
    let (epoll, ready) = (Epoll::new(), counter(1, 0));
    epoll.add(&ready, EPOLLIN | libc::EPOLLONESHOT, 1);
    assert_eq!(epoll.wait(0), [(1, EPOLLIN)]);
    add(&ready, 1).unwrap();
    assert_eq!(epoll.wait(0), []);
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), epoll.control(EPOLL_CTL_MOD, &ready, EPOLLIN, 2)));
        assert_eq!(epoll.wait(FOR_EVER), [(2, EPOLLIN)]);
    });
}

fn closing(_: &Path) {
    let (epoll, ready) = (Epoll::new(), counter(1, 0));
    epoll.add(&ready, EPOLLIN, 1);
    let twin = ready.try_clone().unwrap();
    drop(ready);
    assert_eq!(epoll.wait(0), [(1, EPOLLIN)]);
    drop(twin);
    assert_eq!(epoll.wait(0), []);

    // An epoll does not keep a socket open.
    let (mut client, server) = connection();
    epoll.add(&server, EPOLLIN, 2);
    assert_eq!(epoll.wait(1), []);
    drop(server);
    assert_eq!(client.read(&mut [0]).unwrap(), 0);
}

fn mistakes(directory: &Path) {
    let (epoll, ready) = (Epoll::new(), counter(1, 0));
    fails(epoll.control(EPOLL_CTL_MOD, &ready, EPOLLIN, 0), libc::ENOENT);
    epoll.add(&ready, EPOLLIN, 0);
    fails(epoll.control(EPOLL_CTL_ADD, &ready, EPOLLIN, 0), libc::EEXIST);
    epoll.control(EPOLL_CTL_DEL, &ready, 0, 0).unwrap();
    assert_eq!(epoll.wait(0), []);
    fails(epoll.control(EPOLL_CTL_DEL, &ready, 0, 0), libc::ENOENT);
    fails(epoll.control(EPOLL_CTL_ADD, &epoll.0, EPOLLIN, 0), libc::EINVAL);
    fails(epoll.control(EPOLL_CTL_ADD, &-1, EPOLLIN, 0), libc::EBADF);
    let file = File::create(directory.join("file")).unwrap();
    fails(epoll.control(EPOLL_CTL_ADD, &file, EPOLLIN, 0), libc::EPERM);
}

fn nesting(_: &Path) {
    let (outer, inner, event) = (Epoll::new(), Epoll::new(), counter(0, 0));
    inner.add(&event, EPOLLIN, 1);
    outer.add(&inner.0, EPOLLIN, 2);
    fails(inner.control(EPOLL_CTL_ADD, &outer.0, EPOLLIN, 0), libc::ELOOP);
    assert_eq!(outer.wait(1), []);
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), add(&event, 1)));
        assert_eq!(outer.wait(FOR_EVER), [(2, EPOLLIN)]);
    });
    assert_eq!(inner.wait(0), [(1, EPOLLIN)]);
}

fn fairness(_: &Path) {
    let (epoll, counters) = (Epoll::new(), [0; 6].map(|_| counter(1, 0)));
    (0..).zip(&counters).for_each(|(data, counter)| epoll.add(counter, EPOLLIN, data));
    let mut seen: Vec<_> = (0..3).flat_map(|_| epoll.wait(0)).map(|(data, _)| data).collect();
    seen.sort();
    assert_eq!(seen, [0, 1, 2, 3, 4, 5]);

    // Nor do counters keep sockets waiting, or the other way round.
    let connections = [0; 3].map(|_| connection());
    (6..).zip(&connections).for_each(|(data, (client, _))| epoll.add(client, EPOLLOUT, data));
    let seen: BTreeSet<_> = (0..8).flat_map(|_| epoll.wait(0)).map(|(data, _)| data).collect();
    assert_eq!(seen, (0..9).collect());
}

/// The second of two duplicates has watchers even on Linux, as every socket does elsewhere.
fn duplicates(_: &Path) {
    let (epoll, (mut client, mut server)) = (Epoll::new(), connection());
    let mut twin = client.try_clone().unwrap();
    epoll.add(&client, 0, 0);
    epoll.add(&twin, EPOLLIN | EPOLLET, 2);
    for _ in 0..20 {
        server.write_all(b"x").unwrap();
        assert_eq!(epoll.wait(FOR_EVER), [(2, EPOLLIN)]);
        assert_eq!(twin.read(&mut [0; 9]).unwrap(), 1);
    }
    epoll.control(EPOLL_CTL_DEL, &twin, 0, 0).unwrap();
    server.write_all(b"x").unwrap();
    assert_eq!(epoll.wait(1), []);
    client.read_exact(&mut [0]).unwrap();
    send_at_edges(&epoll, twin, server);
}

/// Sockets go on working in an epoll, though there is no descriptor for one of the system's.
#[rustgo::export]
pub fn wait_with_no_descriptor_left() {
    let (epoll, (mut client, server)) = (Epoll::new(), connection());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let _caller = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let mut hogs: Vec<_> = std::iter::from_fn(|| TcpListener::bind("127.0.0.1:0").ok()).collect();
    fails(listener.accept(), libc::EMFILE);
    fails(TcpStream::connect(listener.local_addr().unwrap()), libc::EMFILE);
    epoll.add(&server, EPOLLIN, 1);
    assert_eq!(epoll.wait(1), []);
    client.write_all(b"x").unwrap();
    assert_eq!(epoll.wait(FOR_EVER), [(1, EPOLLIN)]);
    hogs.pop();
    listener.accept().unwrap();
}

fn nesting_with_a_socket(_: &Path) {
    let (outer, inner, (mut client, mut server)) = (Epoll::new(), Epoll::new(), connection());
    inner.add(&server, EPOLLIN, 1);
    thread::scope(|scope| {
        // The inner one has a waiter of its own by the time that it joins the outer.
        let waiter = scope.spawn(|| inner.wait(FOR_EVER));
        thread::sleep(MOMENT);
        outer.add(&inner.0, EPOLLIN | EPOLLET, 2);
        assert_eq!(outer.wait(1), []);
        scope.spawn(|| (thread::sleep(MOMENT), client.write(b"x")));
        assert_eq!(outer.wait(FOR_EVER), [(2, EPOLLIN)]);
        assert_eq!(waiter.join().unwrap(), [(1, EPOLLIN)]);
    });
    server.read_exact(&mut [0]).unwrap();
    let request = [(inner.0.as_raw_fd(), libc::POLLIN)];
    assert_eq!(polled(request, 1), [0]);
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), client.write(b"x")));
        assert_eq!(polled(request, FOR_EVER), [libc::POLLIN]);
    });
}

/// Each waiter leaves with one event, so another must always take its place.
fn many_waiters(_: &Path) {
    let (epoll, (mut client, server)) = (Epoll::new(), connection());
    let once = EPOLLIN | libc::EPOLLONESHOT;
    epoll.add(&server, once, 1);
    thread::scope(|scope| {
        for _ in 0..5 {
            scope.spawn(|| {
                assert_eq!(epoll.wait(FOR_EVER), [(1, EPOLLIN)]);
                (&server).read_exact(&mut [0]).unwrap();
                epoll.control(EPOLL_CTL_MOD, &server, once, 1).unwrap();
            });
        }
        for _ in 0..5 {
            thread::sleep(MOMENT / 5);
            client.write_all(b"x").unwrap();
        }
    });
    // So must one take that of a waiter whose time is up.
    thread::scope(|scope| {
        let brief = scope.spawn(|| epoll.wait(5));
        let patient = scope.spawn(|| (thread::sleep(MOMENT / 10), epoll.wait(FOR_EVER)).1);
        assert_eq!(brief.join().unwrap(), []);
        client.write_all(b"x").unwrap();
        assert_eq!(patient.join().unwrap(), [(1, EPOLLIN)]);
    });
}

fn a_wait_hears_of_every_kind(_: &Path) {
    let (epoll, event, (client, _server)) = (Epoll::new(), counter(0, 0), connection());
    epoll.add(&event, EPOLLIN | EPOLLET, 1);
    thread::scope(|scope| {
        scope.spawn(|| (thread::sleep(MOMENT), epoll.add(&client, EPOLLOUT, 2)));
        assert_eq!(epoll.wait(FOR_EVER), [(2, EPOLLOUT)]);
    });
    epoll.control(EPOLL_CTL_MOD, &client, EPOLLIN, 2).unwrap();
    // A wake may come at any point of a wait's beginning.
    let answer = counter(0, 0);
    thread::scope(|scope| {
        scope.spawn(|| (0..300).for_each(|_| drop((add(&event, 1), take(&answer)))));
        for _ in 0..300 {
            assert_eq!(epoll.wait(FOR_EVER), [(1, EPOLLIN)]);
            take(&event).unwrap();
            add(&answer, 1).unwrap();
        }
    });
}

fn linux_edges_are_exact(_: &Path) {
    let (epoll, (mut left, right)) = (Epoll::new(), UnixStream::pair().unwrap());
    epoll.add(&right, EPOLLIN | EPOLLET, 1);
    for _ in 0..20 {
        left.write_all(b"x").unwrap();
        assert_eq!((epoll.wait(0), epoll.wait(0)), (vec![(1, EPOLLIN)], vec![]));
    }
}
