//! Places and lengths in the user's choice of unit.

use egui::Ui;
use glam::DVec2;

use super::scale::Scale;
use super::{number_box, widgets};
use crate::lab::measure::Measure;
use crate::sim::math::fixed;
use crate::sim::model::Params;
use crate::workbench::state::{Action, LengthUnit};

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
    /// A box to type in or drag. `step` is the quantity for each point dragged. Returns a new quantity.
    pub fn edit(self, ui: &mut Ui, name: &str, quantity: f64, step: f64) -> Option<f64> {
        let before = self.shown(quantity);
        let mut number = before;
        widgets::named(&ui.add(number_box::of(&mut number, self.symbol, step / self.size)), name);
        (number != before && number.is_finite()).then(|| self.quantity(number))
    }
}
