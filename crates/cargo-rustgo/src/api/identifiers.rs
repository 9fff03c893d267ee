//! Go's rules and customs for names.

use std::collections::HashMap;

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::go::code::{CONTEXT, IO, Import, MATH, PREDECLARED, RT, STRCONV, TIME, UNSAFE};

/// The initialisms that staticcheck knows by default.
const INITIALISMS: &str = "ACL AMQP API ASCII CPU CSS DB DNS EOF GID GUID HTML HTTP HTTPS ID IP JSON QPS RAM RPC RTP \
                           SIP SLA SMTP SQL SSH TCP TLS TS TTL UDP UI UID URI URL UTF8 UUID VM XML XMPP XSRF XSS";

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go goto if import \
                        interface map package range return select struct switch type var";

/// The packages that any wrapper may use. Others matter only where a type brings them.
const PACKAGES: [Import; 7] = [CONTEXT, IO, MATH, STRCONV, TIME, UNSAFE, RT];

/// Starts the names that generated code keeps for itself.
pub const PREFIX: &str = "rustgo";

fn listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

pub fn is_keyword(name: &str) -> bool {
    listed(KEYWORDS, name)
}

/// Whether generated code may need `name` to mean what it does in an empty package.
pub fn is_needed(name: &str) -> bool {
    // Like the other packages, `any` matters only where a type brings it.
    PREDECLARED.contains(&name) && name != "any"
        || PACKAGES.iter().any(|package| package.name == name)
}

/// Whether `name` is made of letters, digits and underscores, as Go defines them.
pub fn is_identifier(name: &str) -> bool {
    // Rust's "alphabetic" also covers marks, symbols and letter numbers, which Go does not allow.
    let is_letter =
        |c: char| c == '_' || c.general_category_group() == GeneralCategoryGroup::Letter;
    name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || c.is_ascii_digit())
}

/// Splits `snake_case`, `SCREAMING_CASE` and `CamelCase` alike. Digits stay with the word before.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split('_').filter(|part| !part.is_empty()) {
        let chars: Vec<char> = part.chars().collect();
        let shouted = !chars.iter().any(|c| c.is_lowercase());
        let mut word = String::new();
        for (index, &c) in chars.iter().enumerate() {
            if index > 0 && c.is_uppercase() && !shouted {
                let next_is_lower = chars.get(index + 1).is_some_and(|next| next.is_lowercase());
                if !chars[index - 1].is_uppercase() || next_is_lower {
                    words.push(std::mem::take(&mut word));
                }
            }
            word.push(c);
        }
        words.push(word);
    }
    words
}

pub fn capitalise(word: &str) -> String {
    let mut chars = word.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

fn pascal_word(word: &str) -> String {
    let upper = word.to_uppercase();
    match upper.strip_suffix('S') {
        _ if listed(INITIALISMS, &upper) => upper,
        Some(one) if listed(INITIALISMS, one) => format!("{one}s"),
        _ => capitalise(word),
    }
}

/// Turns `user_id` into `UserID`. Capitals that Rust has are kept.
pub fn pascal(name: &str) -> String {
    words(name).iter().map(|word| pascal_word(word)).collect()
}

/// Turns `MAX_USER_ID` into `MaxUserID`.
pub fn pascal_constant(name: &str) -> String {
    if name.chars().any(char::is_lowercase) { pascal(name) } else { pascal(&name.to_lowercase()) }
}

/// Turns `user_id` or `UserID` into `userID`.
pub fn camel(name: &str) -> String {
    let words = words(name);
    let rest = words.iter().skip(1).map(|word| pascal_word(word));
    words.first().map(|word| word.to_lowercase()).into_iter().chain(rest).collect()
}

/// The names in one Go scope, each with a description of what has it.
#[derive(Default)]
pub struct Scope {
    owners: HashMap<String, String>,
    /// The last number that was added to each stem.
    suffixes: HashMap<String, usize>,
}

impl Scope {
    pub fn has(&self, name: &str) -> bool {
        self.owners.contains_key(name)
    }

    /// Takes `name`, or returns what already has it.
    pub fn claim(&mut self, name: &str, owner: &str) -> Result<(), String> {
        if let Some(other) = self.owners.get(name) {
            return Err(other.clone());
        }
        self.owners.insert(name.into(), owner.into());
        Ok(())
    }

    /// Takes and returns `stem`, with a number after it if need be.
    pub fn fresh(&mut self, stem: &str) -> String {
        let mut name = stem.to_owned();
        while self.claim(&name, "generated code").is_err() {
            let suffix = self.suffixes.entry(stem.into()).or_insert(1);
            *suffix += 1;
            name = format!("{stem}{suffix}");
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_follow_gos_customs() {
        for (rust, go) in [
            ("user_id", "UserID"),
            ("type_ids", "TypeIDs"),
            ("https_url", "HTTPSURL"),
            ("to_utf8", "ToUTF8"),
            ("HttpServer", "HTTPServer"),
            ("UserIds", "UserIDs"),
            ("XMLParser", "XMLParser"),
            ("RGB", "RGB"),
            ("x25519", "X25519"),
            ("Sha256Sum", "Sha256Sum"),
            ("_private_", "Private"),
            ("größe", "Größe"),
            ("as", "As"),
        ] {
            assert_eq!(pascal(rust), go);
        }
        assert_eq!(pascal_constant("MAX_USER_ID"), "MaxUserID");
        assert_eq!(camel("url_path_id"), "urlPathID");
        assert_eq!(camel("HTTPServer"), "httpServer");
    }

    #[test]
    fn identifiers_are_gos() {
        assert!(["a", "_b9", "Größe", "名前"].into_iter().all(is_identifier));
        assert!(
            !["", "9a", "a b", "a.b", "a\u{345}", "Ⅻ", "नाम", "Ⓐ", "a²", "x()\n"]
                .into_iter()
                .any(is_identifier)
        );
    }
}
