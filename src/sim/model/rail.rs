//! The four rails, and places in diamonds.
//!
//! The head rail is at -x. Left and right are as seen from it. Diamonds count from the head rail along the table, 0 to
//! 8, and from the right rail across it, 0 to 4. They are read opposite the ball, at the cushions' noses.

use glam::DVec2;

use super::{Edge, Params, named_enum};

const DIAMONDS: DVec2 = DVec2::new(8.0, 4.0);

named_enum! {
    Rail {
        Head = "head rail",
        Foot = "foot rail",
        Left = "left rail",
        Right = "right rail",
    }
}

impl Rail {
    /// The direction from the table's centre towards the rail.
    pub fn outward(self) -> DVec2 {
        match self {
            Self::Head => DVec2::NEG_X,
            Self::Foot => DVec2::X,
            Self::Left => DVec2::Y,
            Self::Right => DVec2::NEG_Y,
        }
    }

    /// The axis that the rail runs along: 0 for x, 1 for y.
    pub fn axis(self) -> usize {
        match self {
            Self::Left | Self::Right => 0,
            Self::Head | Self::Foot => 1,
        }
    }

    /// The rail's length in diamonds.
    pub fn diamonds(self) -> f64 {
        DIAMONDS[self.axis()]
    }

    /// How far inside the rail's nose a place is, m.
    pub fn clearance(self, place: DVec2, params: &Params) -> f64 {
        self.outward().abs().dot(params.half_size()) - self.outward().dot(place)
    }

    pub fn nearest(place: DVec2, params: &Params) -> Self {
        let nearer = |a: &Self, b: &Self| a.clearance(place, params).total_cmp(&b.clearance(place, params));
        Self::ALL.iter().copied().min_by(nearer).expect("there are four")
    }

    /// The point opposite `place` that is `inset` inside the rail's nose.
    pub fn beside(self, place: DVec2, inset: f64, params: &Params) -> DVec2 {
        place + self.outward() * (self.clearance(place, params) - inset)
    }
}

impl Params {
    /// The distance from one diamond to the next, along x and along y, m.
    pub fn diamond_spacing(&self) -> DVec2 {
        2.0 * self.half_size() / DIAMONDS
    }

    pub fn in_diamonds(&self, place: DVec2) -> DVec2 {
        (place + self.half_size()) / self.diamond_spacing()
    }

    pub fn at_diamonds(&self, diamonds: DVec2) -> DVec2 {
        diamonds * self.diamond_spacing() - self.half_size()
    }

    /// A place on a rail as a player says it: "left rail, diamond 5.20".
    pub fn describe_rail_place(&self, place: DVec2) -> String {
        let rail = Rail::nearest(place, self);
        format!("{rail}, diamond {:.2}", self.in_diamonds(place)[rail.axis()])
    }
}

/// The names of a table's pockets, in the order of their numbers.
const POCKET_NAMES: [&str; 6] = [
    "foot left corner",
    "left side pocket",
    "head left corner",
    "head right corner",
    "right side pocket",
    "foot right corner",
];

impl Params {
    /// A pocket as a player says it, such as "left side pocket". A scene's own gates go by their numbers.
    pub fn pocket_name(&self, number: usize) -> String {
        match POCKET_NAMES.get(number) {
            Some(name) if self.table.edge == Edge::Pockets => (*name).into(),
            _ => format!("gate numbered {number}"),
        }
    }
}
