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
    pub fn in_words(self) -> String {
        self.name().replace('_', " ")
    }
}
