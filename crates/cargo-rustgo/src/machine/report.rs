//! Puts the plan into words for `explain`.

use std::collections::{BTreeMap, BTreeSet};

use super::analysis::Analysis;
use super::image::Image;
use super::owners::Owners;
use super::plan::{DIRECT_LIMIT, Plan, Way};
use super::source_map::{SourceMap, crate_of};
use super::{Build, ExportReport, Report, needs};

/// Describes one image.
pub fn report(
    build: &Build,
    image: &Image,
    plans: &[Plan],
    analysis: &mut Analysis,
    sources: &SourceMap,
    owners: &Owners,
) -> Report {
    let mut sizes = BTreeMap::<String, u64>::new();
    for function in &image.functions {
        let name = crate_of(&function.name).map(str::to_owned);
        let name = name.or_else(|| sources.crate_at(function.range.start, &function.name));
        let name = name.unwrap_or_else(|| owners.maker(function.range.start).to_owned());
        *sizes.entry(name.replace('-', "_")).or_default() +=
            function.range.end - function.range.start;
    }
    let mut crates: Vec<_> = sizes.into_iter().collect();
    crates.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
    let exports = plans.iter().filter(|plan| !plan.entry.internal);
    Report {
        arch: build.arch,
        level: build.level,
        text_size: image.text.len() as u64,
        data_size: (image.data.len() + image.aligned.len()) as u64 + image.bss_size,
        exports: exports.map(|plan| export(image, plan, analysis)).collect(),
        crates,
        needs: needs::list(image, owners),
        c_compilers: BTreeSet::new(),
    }
}

fn export(image: &Image, plan: &Plan, analysis: &mut Analysis) -> ExportReport {
    let name = |&address: &u64| {
        if address == plan.shim { plan.entry.name.clone() } else { image.name_at(address) }
    };
    let mut chain = Vec::new();
    let (way, mut reason) = match (&plan.way, &plan.facts.depth) {
        (Way::Blocking, _) => ("blocking", "it has the `blocking` attribute".to_owned()),
        (Way::Inline, _) => {
            ("direct", "it needs no stack, so its code is placed in the stub".to_owned())
        }
        _ if plan.always_attempts() => ("direct", "its code is placed in the stub".to_owned()),
        (Way::Direct { .. }, _) => ("direct", "its stack use is proved".to_owned()),
        (Way::Switched, Ok(_)) if plan.loops => ("switched", "it needs a stack".to_owned()),
        (Way::Switched, Ok(_)) => {
            ("switched", format!("it may need more than {} KiB of stack", DIRECT_LIMIT >> 10))
        }
        (Way::Switched, Err(obstacle)) => {
            chain = obstacle.chain.iter().rev().map(name).collect();
            ("switched", format!("{} {}", name(&obstacle.chain[0]), obstacle.cause))
        }
    };
    if plan.loops {
        reason += "; it may loop, so it gives way when Go asks";
    }
    if plan.attempt.is_some() && !plan.always_attempts() {
        reason += "; its short paths run in the stub";
    }
    ExportReport {
        name: plan.entry.name.clone(),
        way: way.to_owned(),
        reason,
        chain,
        stack_bound: if matches!(plan.way, Way::Inline) { Some(0) } else { plan.bound },
        code_size: analysis.code_size(plan.shim),
    }
}
