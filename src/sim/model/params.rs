//! The constants of a table, as typed fields. `rows` describes each one.

use glam::DVec2;
use serde::Serialize;

use super::named_enum;

named_enum! {
    /// The law that acts when one ball meets one cushion.
    CushionModel {
        Mathavan = "mathavan",
        Stronge = "stronge",
        Han = "han",
        Damped = "damped",
        Compliant = "compliant",
    }
}

impl CushionModel {
    pub fn title(self) -> &'static str {
        match self {
            Self::Mathavan => "Mathavan",
            Self::Stronge => "Stronge",
            Self::Han => "Han",
            Self::Damped => "Damped",
            Self::Compliant => "Compliant",
        }
    }

    /// What tells the model from the others, as a clause that follows its name.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Mathavan => {
                "has a rigid cushion, with friction at the cushion and at the cloth all through the impact"
            }
            Self::Stronge => "lets the cushion grip and spring back sideways, and leaves the cloth out of the impact",
            Self::Han => "gives the ball one instant impulse, under which it either grips or slides",
            Self::Damped => "is a game's rule of thumb, which scales the ball's speed and roll and has no friction",
            Self::Compliant => "follows soft rubber as it is pressed in and dragged, and is nearest to real tables",
        }
    }

    /// The model that this one is compared with unless the user picks another.
    pub fn rival(self) -> Self {
        match self {
            Self::Mathavan => Self::Stronge,
            Self::Stronge | Self::Han | Self::Damped | Self::Compliant => Self::Mathavan,
        }
    }

    /// Whether the model works by impulses at the nose, and not by a rule of thumb.
    pub fn is_physical(self) -> bool {
        match self {
            Self::Mathavan | Self::Stronge | Self::Han | Self::Compliant => true,
            Self::Damped => false,
        }
    }

    /// Whether the model's contact is one fixed point, which leaves out the effects of the cushion's deformation.
    pub fn touches_at_a_point(self) -> bool {
        match self {
            Self::Mathavan | Self::Stronge | Self::Han => true,
            Self::Damped | Self::Compliant => false,
        }
    }
}

named_enum! {
    Solver {
        Event = "event",
        Fixed = "fixed",
    }
}

named_enum! {
    /// What bounds the table's rectangle.
    Edge {
        Cushions = "cushions",
        Pockets = "pockets",
        Open = "open",
    }
}

/// Declares a group of constants with their defaults.
macro_rules! constants {
    ($($name:ident { $($field:ident: $type:ty = $default:expr,)+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
        pub struct $name {
            $(pub $field: $type,)+
        }

        impl $name {
            pub const DEFAULT: Self = Self { $($field: $default,)+ };
        }
    )+};
}

// The defaults are what a stored file means by a key that it leaves out, so they never change. A new constant
// defaults to the value that alters no result.
constants! {
    Params {
        solver: Solver = Solver::Event,
        airborne: bool = true,
        gravity: f64 = 9.81,
        cushion: CushionParams = CushionParams::DEFAULT,
        cloth: ClothParams = ClothParams::DEFAULT,
        ball: BallParams = BallParams::DEFAULT,
        cue: CueParams = CueParams::DEFAULT,
        table: TableParams = TableParams::DEFAULT,
        pocket: PocketParams = PocketParams::DEFAULT,
        curve: CurveParams = CurveParams::DEFAULT,
        fixed: FixedParams = FixedParams::DEFAULT,
    }
    CushionParams {
        model: CushionModel = CushionModel::Mathavan,
        nose_height: f64 = 0.0363,
        spring_back: f64 = 0.0,
        twist_friction: f64 = 0.0,
        mathavan: MathavanParams = MathavanParams::DEFAULT,
        stronge: StrongeParams = StrongeParams::DEFAULT,
        han: HanParams = HanParams::DEFAULT,
        damped: DampedParams = DampedParams::DEFAULT,
        compliant: CompliantParams = CompliantParams::DEFAULT,
    }
    MathavanParams {
        restitution: f64 = 0.86,
        friction: f64 = 0.2,
        cloth_friction: f64 = 0.2,
        restitution_fall: f64 = 0.0,
    }
    StrongeParams {
        restitution: f64 = 0.85,
        friction: f64 = 0.2,
        omega_ratio: f64 = 1.8,
        restitution_fall: f64 = 0.0,
    }
    HanParams {
        restitution: f64 = 0.85,
        friction: f64 = 0.2,
    }
    DampedParams {
        restitution: f64 = 0.8,
        factor: f64 = 0.9,
        factor_fall: f64 = 0.03,
        factor_floor: f64 = 0.65,
        keep_along: f64 = 0.95,
        keep_roll: f64 = 0.7,
    }
    CompliantParams {
        damping: f64 = 0.301,
        damping_power: f64 = 0.15,
        damping_limit: f64 = 2.0,
        friction: f64 = 0.2,
        along_stiffness: f64 = 0.8,
        down_stiffness: f64 = 0.65,
        coupling: f64 = 0.17,
        shear_damping: f64 = 0.06,
        cloth_friction: f64 = 0.2,
        contact_time: f64 = 0.008,
    }
    ClothParams {
        slide_friction: f64 = 0.2,
        roll_friction: f64 = 0.01,
        roll_friction_rise: f64 = 0.0,
        spin_decay: f64 = 10.0,
        spin_decay_relief: f64 = 0.0,
        spin_creep: f64 = 0.0,
        spin_slip: f64 = 0.0,
        restitution: f64 = 0.6,
    }
    BallParams {
        radius: f64 = 0.028575,
        mass: f64 = 0.17,
        restitution: f64 = 0.94,
        friction_floor: f64 = 0.009951,
        friction_excess: f64 = 0.108,
        friction_decay: f64 = 1.088,
    }
    CueParams {
        mass: f64 = 0.54,
        restitution: f64 = 0.73,
        end_mass: f64 = 0.0057,
        contact_time: f64 = 0.0,
        length: f64 = 1.45,
        miscue_limit: f64 = 0.5,
        top_speed: f64 = 10.0,
    }
    TableParams {
        edge: Edge = Edge::Pockets,
        length: f64 = 2.54,
        width: f64 = 1.27,
    }
    PocketParams {
        corner: MouthParams = MouthParams::DEFAULT,
        side: MouthParams = MouthParams { mouth: 0.1302, jaw_deg: 104.0, shelf: 0.008, lead_radius: 0.0 },
        point_radius: f64 = 0.0,
        side_rounding: f64 = 1.0,
        drop: bool = false,
        back_restitution: f64 = 0.3,
    }
    MouthParams {
        mouth: f64 = 0.1175,
        jaw_deg: f64 = 142.0,
        shelf: f64 = 0.041,
        lead_radius: f64 = 0.0,
    }
    CurveParams {
        gain: f64 = 0.07,
        reference_speed: f64 = 1.0,
        floor_speed: f64 = 0.25,
        power: f64 = 2.0,
        max_rate: f64 = 0.6,
    }
    FixedParams {
        rate: f64 = 240.0,
        iterations: f64 = 256.0,
        drag: f64 = 0.0,
    }
}

impl PocketParams {
    /// The radius of a side pocket's points, m.
    pub fn side_point_radius(&self) -> f64 {
        self.point_radius * self.side_rounding
    }
}

impl Params {
    /// Whether the slate ends at the pockets' gates, so that a ball falls there and is not simply taken.
    pub(crate) fn has_drop(&self) -> bool {
        self.pocket.drop && self.airborne && self.table.edge == Edge::Pockets
    }

    /// Half the length and half the width between the cushion lines, m.
    pub fn half_size(&self) -> DVec2 {
        DVec2::new(self.table.length, self.table.width) / 2.0
    }

    /// How far from the table's centre a plain ball's centre can go, along x and along y, m.
    pub fn room(&self) -> DVec2 {
        self.half_size() - self.ball.radius
    }

    /// A copy of these constants under another cushion model.
    pub fn with_model(&self, model: CushionModel) -> Self {
        Self { cushion: CushionParams { model, ..self.cushion }, ..*self }
    }
}
