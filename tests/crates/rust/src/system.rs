//! Crates that use threads, timers and files.

use std::io::Write;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result};

use crate::register;

register!(anyhow, crossbeam_channel, tokio, tempfile_and_walkdir);

fn anyhow() -> Result<String> {
    let error = fs::read("no/such/file").context("reading").context("starting").unwrap_err();
    Ok(format!("{error:#}"))
}

fn crossbeam_channel() -> Result<String> {
    let (sender, receiver) = crossbeam_channel::bounded(2);
    let producer = thread::spawn(move || (0..1000u64).try_for_each(|n| sender.send(n)));
    let sum: u64 = receiver.iter().sum();
    let silent = crossbeam_channel::never::<()>();
    let first = crossbeam_channel::select! {
        recv(silent) -> _ => "a message",
        recv(crossbeam_channel::after(Duration::from_millis(2))) -> _ => "the timer",
    };
    Ok(format!("{:?}, {sum}, {first}", producer.join().ok()))
}

fn tokio() -> Result<String> {
    let directory = tempfile::tempdir()?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(3).enable_time().build()?;
    let tasks = (0..20).map(|n| {
        let path = directory.path().join(n.to_string());
        runtime.spawn(async move {
            tokio::time::sleep(Duration::from_millis(n % 3)).await;
            tokio::fs::write(&path, (n * n).to_string()).await?;
            tokio::fs::read_to_string(&path).await
        })
    });
    let squares = tasks.collect::<Vec<_>>().into_iter().map(|task| Ok(runtime.block_on(task)??));
    Ok(squares.collect::<Result<Vec<_>>>()?.join(" "))
}

fn tempfile_and_walkdir() -> Result<String> {
    let directory = tempfile::tempdir()?;
    let root = directory.path().to_owned();
    fs::create_dir_all(root.join("a/b"))?;
    for (name, keep_old) in [("a/b/c", false), ("a/d", true)] {
        let mut file = tempfile::NamedTempFile::new_in(&root)?;
        file.write_all(name.as_bytes())?;
        if keep_old {
            file.persist_noclobber(root.join(name))?
        } else {
            file.persist(root.join(name))?
        };
    }
    tempfile::tempfile_in(&root)?.write_all(b"nameless")?;

    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(&root).min_depth(1).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        let size = if entry.file_type().is_file() { entry.metadata()?.len() } else { 0 };
        found.push(format!("{} {size}", entry.path().strip_prefix(&root)?.display()));
    }
    directory.close()?;
    Ok(format!("{}; left behind: {}", found.join(", "), root.exists()))
}
