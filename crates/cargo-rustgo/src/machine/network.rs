//! Links Go's side of the network only into the packages that need it.

use std::collections::BTreeSet;

use super::image::Image;
use crate::go::code::{Code, go};
use crate::go::source::Source;

/// The OS layer's ways into the network, and the Go packages that serve them and all that follows.
const WAYS_IN: [(&str, &str); 3] = [
    ("socket", "rt/network"),
    ("socketpair", "rt/network"),
    ("getaddrinfo", "rt/network/resolver"),
];

/// Those of the packages that an image needs.
pub type Packages = BTreeSet<&'static str>;

/// What `image` needs.
pub fn needed(image: &Image) -> Packages {
    WAYS_IN.iter().filter(|way| image.symbols.contains_key(way.0)).map(|way| way.1).collect()
}

/// The file that imports what any image needs, if there is anything.
pub fn imports(images: Vec<Packages>) -> Option<Source> {
    let needed: Packages = images.into_iter().flatten().collect();
    let imports: Code = needed.iter().map(|path| Code::link(path)).collect();
    let body = imports + go!("// The Rust code can reach the network.\n");
    (!needed.is_empty()).then(|| Source::new("rustgo_network.go", body))
}
