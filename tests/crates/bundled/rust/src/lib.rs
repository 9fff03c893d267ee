//! Small uses of crates that bundle C or grow their stack. Each gives a line of text that is the
//! same on every machine.

mod codecs;
mod languages;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Case = fn() -> Result<String>;

const CASES: [(&str, Case); 8] = [
    ("lcms2", codecs::colours),
    ("lua", languages::lua),
    ("lua_errors", languages::lua_errors),
    ("sqlparser", languages::deep_sql),
    ("tree_sitter", languages::syntax_tree),
    ("webp", codecs::webp),
    ("zstd", codecs::zstd),
    ("zstd_dictionary", codecs::zstd_dictionary),
];

/// Lists the cases.
#[rustgo::export]
pub fn cases() -> Vec<String> {
    CASES.iter().map(|case| case.0.to_owned()).collect()
}

/// Runs a case.
#[rustgo::export]
pub fn run(name: &str) -> std::result::Result<String, String> {
    let case = CASES.iter().find(|case| case.0 == name).ok_or("no such case")?;
    Ok(case.1().map_err(|error| error.to_string())?.escape_debug().to_string())
}

/// Stands for a long output: its length, and its FNV-1a hash.
fn digest(bytes: impl AsRef<[u8]>) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    let bytes = bytes.as_ref();
    format!("{} bytes, {:016x}", bytes.len(), bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}

/// Seeded records of JSON.
fn records(count: u64) -> Vec<String> {
    let record = |id: u64| {
        let noise = id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let city = ["Köln", "東京", "Lagos", "Lima"][noise as usize % 4];
        format!(
            r#"{{"id": {id}, "city": "{city}", "scores": [{noise}, -{}.5e3, null]}}"#,
            noise % 97
        )
    };
    (0..count).map(record).collect()
}
