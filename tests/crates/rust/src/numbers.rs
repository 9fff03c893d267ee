//! Big numbers, hashes, random numbers and dates.

use anyhow::{Result, ensure};
use chrono::{DateTime, Local, Months, Utc};
use num_bigint::BigUint;
use rand::{Rng, SeedableRng, rngs::StdRng, seq::SliceRandom};
use sha2::{Digest, Sha512};
use uuid::Uuid;

use crate::{digest, prose, register};

register!(num_bigint, sha2, rand, uuid, chrono);

fn num_bigint() -> Result<String> {
    let factorial: BigUint = (1..=3000u32).product();
    let prime = (BigUint::from(1u8) << 521) - 1u8;
    let power = BigUint::from(3u8).modpow(&(&factorial % &prime), &prime);
    Ok(digest(format!("{} {} {power}", &factorial / &prime, factorial.sqrt())))
}

fn sha2() -> Result<String> {
    Ok(format!("{:.32x}", Sha512::digest(prose(10_000))))
}

fn rand() -> Result<String> {
    ensure!(rand::rng().random::<u128>() != StdRng::from_os_rng().random::<u128>());
    let mut numbers: Vec<u8> = (0..12).collect();
    numbers.shuffle(&mut StdRng::seed_from_u64(1));
    Ok(format!("{numbers:?}"))
}

fn uuid() -> Result<String> {
    let ids = [Uuid::new_v4(), Uuid::new_v4(), Uuid::now_v7(), Uuid::now_v7()];
    ensure!(ids[0] != ids[1] && ids[2] < ids[3]);
    Ok(format!("versions {:?}", ids.map(|id| id.get_version_num())))
}

fn chrono() -> Result<String> {
    let (earlier, later) = (Utc::now(), Local::now());
    ensure!((later.to_utc() - earlier).num_hours() == 0);
    let leap = DateTime::parse_from_rfc3339("2024-02-29T23:30:00-08:00")?;
    ensure!(leap.with_timezone(&Local) == leap);
    Ok((leap + Months::new(12)).to_utc().format("%A %e %B %Y, %T, week %V").to_string())
}
