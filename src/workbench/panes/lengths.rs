//! Places and lengths in the user's choice of unit.

use egui::Ui;
use glam::DVec2;

use super::{number_box, widgets};
use crate::lab::measure::Measure;
use crate::output::figure::plot::Figure;
use crate::sim::math::{brief, fixed};
use crate::sim::model::Params;
use crate::workbench::state::{Action, LengthUnit};

/// Turns a quantity into the number that is shown for it, and back.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The quantity that is shown as zero.
    origin: f64,
    /// How much of it is shown as one.
    size: f64,
    symbol: &'static str,
}

impl LengthUnit {
    /// For a coordinate: 0 is x, 1 is y. Metres are from the table's centre, as in files. The others are from the head
    /// rail and the right rail, as a player measures.
    pub fn along(self, axis: usize, params: &Params) -> Scale {
        let corner = -params.half_size()[axis];
        match self {
            Self::Metres => Scale::plain("m"),
            Self::Centimetres => Scale { origin: corner, size: 0.01, symbol: "cm" },
            Self::Inches => Scale { origin: corner, size: 0.0254, symbol: "in" },
            Self::Diamonds => Scale { origin: corner, size: params.diamond_spacing()[axis], symbol: "◆" },
        }
    }

    /// For a distance in any direction.
    pub fn of_distances(self, params: &Params) -> Scale {
        self.along(0, params).of_differences()
    }

    /// For an input. Nobody sizes a ball or a table in diamonds.
    pub fn of_an_input(self, unit: &'static str, params: &Params) -> Scale {
        if unit == "m" && self != Self::Diamonds { self.of_distances(params) } else { Scale::plain(unit) }
    }

    /// For how far two paths are apart.
    pub fn of_misses(self, params: &Params) -> Scale {
        if self == Self::Metres { Self::Centimetres } else { self }.of_distances(params)
    }

    /// For a ball's height.
    pub fn of_gaps(self, params: &Params) -> Scale {
        self.of_an_input("m", params).of_small_differences()
    }

    /// "1.204, -0.310 m".
    pub fn place(self, place: DVec2, params: &Params) -> String {
        let [x, y] = [0, 1].map(|axis| self.along(axis, params));
        let decimals = match self {
            Self::Metres => 3,
            Self::Centimetres => 1,
            Self::Inches | Self::Diamonds => 2,
        };
        format!("{}, {}{}", fixed(x.shown(place.x), decimals), fixed(y.shown(place.y), decimals), x.suffix())
    }

    /// What a place is counted from.
    pub fn origin(self) -> &'static str {
        if self == Self::Metres { "from the centre" } else { "from the corner" }
    }

    pub fn of_measure(self, measure: &Measure, params: &Params) -> Scale {
        match measure.aspect.axis() {
            Some(axis) => self.along(axis, params),
            None if measure.unit() == "m" => self.of_distances(params),
            None => Scale::plain(measure.unit()),
        }
    }

    /// The list to choose it from, with what it is counted from.
    pub fn choose(self, ui: &mut Ui, name: &str, actions: &mut Vec<Action>) {
        let units = Self::ALL.iter().map(|&unit| (unit.to_string(), unit));
        actions.extend(widgets::choose(ui, name, self.name(), units).map(Action::Unit));
        ui.weak(if self == Self::Metres { "from the centre" } else { "from head, right rail" })
            .on_hover_text("The head rail is at the left of the picture, and the right rail at the bottom.");
    }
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

    fn suffix(self) -> String {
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

    /// A box to type in or drag. `step` is the quantity for each point dragged. Returns a new quantity.
    pub fn edit(self, ui: &mut Ui, name: &str, quantity: f64, step: f64) -> Option<f64> {
        let before = self.shown(quantity);
        let mut number = before;
        widgets::named(&ui.add(number_box::of(&mut number, self.symbol, step / self.size)), name);
        (number != before && number.is_finite()).then(|| self.quantity(number))
    }
}
