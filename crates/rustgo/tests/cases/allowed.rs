//! What an export allows itself is allowed in the code that is generated for it, and no more.

#[deprecated]
pub struct Old;

#[rustgo::export]
#[allow(deprecated)]
impl Old {}

#[rustgo::export]
#[expect(deprecated)]
pub fn expects(_: &Old) {}

#[rustgo::export]
#[allow(warnings)]
pub fn allows_all(_: &Old) {}

#[rustgo::export]
pub fn is_warned(_: &Old) {} //~ use of deprecated
