//! The ways that friction can act in a contact.

use super::named_enum;

named_enum! {
    /// How friction behaved during a contact.
    Regime {
        /// The surfaces slid throughout.
        Slip = "slip",
        /// The slip was brought to a stop.
        Stick = "stick",
        GrossSlip = "gross_slip",
        InitialStick = "initial_stick",
        SlipStickSlip = "slip_stick_slip",
        /// One of several contacts resolved together.
        Cluster = "cluster",
        /// Too slow to bounce: the start of a lasting contact.
        Held = "held",
    }
}

impl Regime {
    /// What the two surfaces did, with no word of either model's own.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Slip | Self::GrossSlip => "slides throughout",
            Self::Stick => "slides, then grips",
            Self::InitialStick => "grips, then slides",
            Self::SlipStickSlip => "slides, grips, slides",
            Self::Cluster => "one of several at once",
            Self::Held => "too slow to bounce",
        }
    }
}
