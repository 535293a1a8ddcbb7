//! How a quantity is shown in the user's unit.

use super::number_box;
use crate::output::figure::plot::Figure;
use crate::sim::math::brief;

/// Turns a quantity into the number that is shown for it, and back.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The quantity that is shown as zero.
    pub origin: f64,
    /// How much of it is shown as one.
    pub size: f64,
    pub symbol: &'static str,
}

impl Scale {
    pub fn plain(symbol: &'static str) -> Self {
        Self { origin: 0.0, size: 1.0, symbol }
    }

    /// For a difference between two such quantities.
    pub fn of_differences(self) -> Self {
        Self { origin: 0.0, ..self }
    }

    /// For a small difference.
    pub fn of_small_differences(self) -> Self {
        if self.symbol == "m" { Self { origin: 0.0, size: 1e-3, symbol: "mm" } } else { self.of_differences() }
    }

    pub fn symbol(self) -> &'static str {
        self.symbol
    }

    pub fn shown(self, quantity: f64) -> f64 {
        (quantity - self.origin) / self.size
    }

    pub fn quantity(self, shown: f64) -> f64 {
        self.origin + shown * self.size
    }

    pub fn suffix(self) -> String {
        number_box::suffix(self.symbol)
    }

    pub fn text(self, quantity: f64, digits: usize) -> String {
        brief(self.shown(quantity), digits) + &self.suffix()
    }

    /// A figure of distances in centimetres, in this unit.
    pub fn convert(self, figure: &Figure) -> Figure {
        let mut figure = Figure { y_label: self.symbol.into(), ..figure.clone() };
        for [_, distance] in figure.series.iter_mut().flat_map(|series| &mut series.points) {
            *distance = self.shown(*distance / 100.0);
        }
        figure
    }
}
