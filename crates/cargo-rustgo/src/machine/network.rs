//! Links Go's side of the network only into the packages that need it.

use std::collections::BTreeSet;

use super::image::Image;
use crate::go::MODULE;
use crate::output::File;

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

/// The file that imports what any image needs into `package`, if there is anything.
pub fn imports(package: &str, images: Vec<Packages>) -> Option<File> {
    let needed: Packages = images.into_iter().flatten().collect();
    let lines: String = needed.iter().map(|path| format!("\t_ \"{MODULE}/{path}\"\n")).collect();
    let text = format!(
        "package {package}

// The Rust code can reach the network.
// If these are missing, {MODULE} is too old for this package: update it with go get.
import (
{lines})
"
    );
    (!needed.is_empty()).then(|| File { name: "rustgo_network.go".to_owned(), text })
}
