//! Parsers, serde formats, compression and images.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use anyhow::{Result, ensure};
use image::{ImageFormat, Rgb, RgbImage, imageops};
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::{digest, prose, register};

register!(
    serde_json,
    toml,
    ciborium,
    csv,
    regex,
    pulldown_cmark,
    unicode_segmentation,
    flate2,
    image
);

#[derive(Serialize, Deserialize, PartialEq)]
struct Record {
    id: u64,
    weight: f64,
    text: String,
}

fn records() -> BTreeMap<String, Record> {
    let record = |id: u64| Record { id, weight: id as f64 / 8.0, text: prose(id as usize % 9) };
    (0..500).map(|id| (format!("key {id}"), record(id))).collect()
}

fn serde_json() -> Result<String> {
    let text = serde_json::to_string_pretty(&records())?;
    ensure!(serde_json::from_str::<BTreeMap<_, _>>(&text)? == records());
    let too_deep = serde_json::from_str::<serde_json::Value>(&"[".repeat(1000)).unwrap_err();
    Ok(format!("{}; {too_deep}", digest(text)))
}

fn toml() -> Result<String> {
    let text = toml::to_string(&records())?;
    ensure!(toml::from_str::<BTreeMap<_, _>>(&text)? == records());
    Ok(format!(
        "{}; {}",
        digest(text),
        toml::from_str::<toml::Table>("a = 1\na = 2").unwrap_err().message()
    ))
}

fn ciborium() -> Result<String> {
    let mut bytes = Vec::new();
    ciborium::into_writer(&records(), &mut bytes)?;
    ensure!(ciborium::from_reader::<BTreeMap<_, _>, _>(&bytes[..])? == records());
    Ok(digest(bytes))
}

fn csv() -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    records().values().try_for_each(|record| writer.serialize(record))?;
    let bytes = writer.into_inner()?;
    let read: Vec<Record> =
        csv::Reader::from_reader(&bytes[..]).deserialize().collect::<Result<_, _>>()?;
    ensure!(read.iter().eq(records().values()));
    Ok(digest(bytes))
}

fn regex() -> Result<String> {
    let text = prose(20_000);
    let dates =
        regex::Regex::new(r"(?<y>\d{4})-(?<m>\d\d)-(?<d>\d\d)")?.replace_all(&text, "$d/$m/$y");
    let words = regex::Regex::new(r"(?i)fox|GRÖßE|\p{Han}+")?.find_iter(&text).count();
    Ok(format!("{}; {words} matches", digest(&*dates)))
}

fn pulldown_cmark() -> Result<String> {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&prose(20_000)));
    Ok(digest(html))
}

fn unicode_segmentation() -> Result<String> {
    let text = prose(5000);
    Ok(format!(
        "{} graphemes, {} words",
        text.graphemes(true).count(),
        text.unicode_words().count()
    ))
}

fn flate2() -> Result<String> {
    let (text, mut packed, mut unpacked) = (prose(50_000), Vec::new(), String::new());
    flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::default())
        .read_to_end(&mut packed)?;
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut unpacked)?;
    ensure!(unpacked == text);
    Ok(digest(packed))
}

fn image() -> Result<String> {
    let drawn = RgbImage::from_fn(200, 120, |x, y| Rgb([x as u8, (2 * y) as u8, (x ^ y) as u8]));
    let small = imageops::resize(&drawn, 77, 50, imageops::FilterType::CatmullRom);
    let (mut png, mut jpeg) = (Vec::new(), Vec::new());
    small.write_to(&mut Cursor::new(&mut png), ImageFormat::Png)?;
    small.write_to(&mut Cursor::new(&mut jpeg), ImageFormat::Jpeg)?;
    ensure!(image::load_from_memory_with_format(&png, ImageFormat::Png)?.into_rgb8() == small);
    // The decoder's rounding depends on the processor's vector instructions.
    let lossy = image::load_from_memory_with_format(&jpeg, ImageFormat::Jpeg)?.into_rgb8();
    let error: usize =
        lossy.iter().zip(small.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    ensure!(error < 8 * small.len());
    Ok(format!("{}; {}", digest(png), digest(jpeg)))
}
