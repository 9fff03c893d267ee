//! Exports under conditions, and exports that a macro repeats.

#[cfg_attr(panic = "unwind", rustgo::export)]
pub struct Gated {
    #[cfg_attr(panic = "unwind", rustgo::export(name = "Kept"))]
    #[cfg_attr(panic = "abort", rustgo::export(name = "Lost"))]
    pub field: u8,
}

#[cfg_attr(panic = "unwind", rustgo::export)]
pub enum Gate {
    #[cfg_attr(true, cfg_attr(not(false), doc = "Nested.", rustgo::export(name = "Ajar")))]
    Open(#[cfg_attr(true, rustgo::export(name = "Width"))] u8),
}

#[cfg_attr(panic = "unwind", rustgo::export)]
impl Gated {
    #[cfg_attr(panic = "unwind", inline, rustgo::export(name = "Plus"))]
    #[cfg_attr(true, rustgo::export(brief))]
    fn private(&self, #[cfg(false)] _: std::fs::File, #[cfg(true)] more: u8) -> u8 {
        self.field + more
    }

    #[cfg_attr(false, rustgo::export(name = "Lost"))]
    pub fn unmarked(&self) -> u8 {
        self.field
    }

    #[cfg_attr(true, cfg(false))]
    pub fn absent(&self) {}
}

#[rustgo::export]
pub fn gated_arguments<#[cfg(false)] T>(
    #[cfg(false)] value: T,
    #[cfg(true)]
    #[cfg(not(false))]
    value: u8,
    #[cfg_attr(true, cfg(panic = "abort"))] _: u8,
) -> u8 {
    value
}

macro_rules! twins {
    ($($module:ident $name:literal $number:literal),*) => {$(
        pub mod $module {
            const NUMBER: u8 = $number;

            pub struct Twin;

            #[rustgo::export(name = $name)]
            impl Twin {
                pub fn make() -> Self {
                    Self
                }

                pub fn number(&self) -> u8 {
                    NUMBER
                }
            }
        }
    )*};
}

twins!(castor "Castor" 1, pollux "Pollux" 2);
