//! Compression, images and colour.

use lcms2::{InfoType, Intent, Locale, PixelFormat, Profile, Transform};

use crate::{Result, digest, records};

pub fn zstd() -> Result<String> {
    let text = records(5000).concat();
    let mut digests = Vec::new();
    for level in [-3, 3, 19] {
        let packed = zstd::encode_all(text.as_bytes(), level)?;
        assert_eq!(zstd::decode_all(&packed[..])?, text.as_bytes());
        digests.push(digest(packed));
    }
    let damaged = zstd::decode_all(&b"not a frame"[..]).unwrap_err();
    Ok(format!("{digests:?} {damaged}"))
}

/// Training sorts, and reads the processor's clock.
pub fn zstd_dictionary() -> Result<String> {
    let samples = records(2000);
    let dictionary = zstd::dict::from_samples(&samples, 4096)?;
    let packed =
        zstd::bulk::Compressor::with_dictionary(3, &dictionary)?.compress(samples[7].as_bytes())?;
    Ok(format!("{}; {}", digest(dictionary), digest(packed)))
}

fn picture(side: usize) -> Vec<[u8; 3]> {
    let pixel = |(x, y): (usize, usize)| [x * 2, x ^ y, x * y / 16].map(|value| value as u8);
    (0..side * side).map(|at| pixel((at % side, at / side))).collect()
}

pub fn webp() -> Result<String> {
    let pixels = picture(128).concat();
    let encoder = webp::Encoder::from_rgb(&pixels, 128, 128);
    let mut threaded = webp::WebPConfig::new().map_err(|()| "no configuration")?;
    threaded.thread_level = 1;
    let lossy = encoder.encode_advanced(&threaded).map_err(|error| format!("{error:?}"))?;
    let lossless = encoder.encode_lossless();
    let decode = |bytes| webp::Decoder::new(bytes).decode().ok_or("cannot decode");
    assert_eq!(*decode(&lossless)?, pixels);
    Ok(format!("{}; {}", digest(&*lossy), digest(&*decode(&lossy)?)))
}

pub fn colours() -> Result<String> {
    let srgb = Profile::new_icc(&Profile::new_srgb().icc()?)?;
    let (format, intent) = (PixelFormat::RGB_8, Intent::RelativeColorimetric);
    let transform =
        Transform::new(&srgb, format, &Profile::new_xyz(), PixelFormat::XYZ_DBL, intent)?;
    let mut xyz = [[0f64; 3]; 2];
    transform.transform_pixels(&[[255u8, 128, 0], [10, 20, 200]], &mut xyz);
    Ok(format!("{:?} {xyz:.4?}", srgb.info(InfoType::Description, Locale::none())))
}
