//! The limit on exported `impl` blocks holds for each type, whatever its namesakes have.

#![allow(dead_code)]

/// Repeats the items, twice as often for each `x`.
macro_rules! double {
    (; $($items:tt)*) => { $($items)* };
    (x $($more:ident)*; $($items:tt)*) => { double! { $($more)*; $($items)* $($items)* } };
}

pub struct Crowded;
double! { x x x x x x; #[rustgo::export] impl Crowded {} } #[rustgo::export] impl Crowded {} //~ `Crowded` has more than 64 exported `impl` blocks: merge

// Its blocks are 64 ranks apart.
pub struct Spread;
#[rustgo::export]
impl Spread {}
macro_rules! namesakes {
    () => {};
    (x $($more:ident)*) => {
        double! { $($more)*; const _: () = { struct Spread; #[rustgo::export] impl Spread {} }; }
        namesakes! { $($more)* }
    };
}
namesakes! { x x x x x x }
#[rustgo::export]
impl Spread {}

// The ranks start again among its 64 blocks, as they do at any point in an editor.
double! { x x x x x x x; const _: () = { struct Full; #[rustgo::export] impl Full {} }; }
double! { x x x x x x; const _: () = { struct Full; #[rustgo::export] impl Full {} }; }
double! { x x x x x; const _: () = { struct Full; #[rustgo::export] impl Full {} }; }
pub struct Full;
double! { x x x x x x; #[rustgo::export] impl Full {} }

#[rustgo::export]
pub fn both_are_objects(_: &Spread, _: &Full) {}
