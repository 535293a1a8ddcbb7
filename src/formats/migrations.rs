//! Migrations, which read what an earlier release stored. Each migration names its file in `tests/frozen/`.

/// Where release 1 kept its one unsaved scene, in the window's saved state (`window-state-1.json`).
pub const RELEASE_1_UNSAVED_SCENE: &str = "unsaved-scene";

/// The keys of the constants that release 1 had (`scene-1.json`).
const RELEASE_1_CONSTANTS: &str = "\
    cushion.model cushion.mathavan.restitution cushion.mathavan.friction cushion.mathavan.cloth_friction \
    cushion.mathavan.restitution_fall cushion.stronge.restitution cushion.stronge.friction \
    cushion.stronge.omega_ratio cushion.stronge.restitution_fall cushion.han.restitution cushion.han.friction \
    cushion.damped.restitution cushion.damped.factor cushion.damped.factor_fall cushion.damped.factor_floor \
    cushion.damped.keep_along cushion.damped.keep_roll cushion.nose_height cushion.spring_back \
    cushion.twist_friction cloth.slide_friction cloth.roll_friction cloth.roll_friction_rise cloth.spin_decay \
    cloth.spin_decay_relief cloth.restitution ball.radius ball.mass ball.restitution ball.friction_floor \
    ball.friction_excess ball.friction_decay cue.mass cue.restitution cue.end_mass cue.miscue_limit cue.top_speed \
    table.edge table.length table.width pocket.corner.mouth pocket.corner.jaw_deg pocket.corner.shelf \
    pocket.side.mouth pocket.side.jaw_deg pocket.side.shelf pocket.point_radius curve.gain curve.reference_speed \
    curve.floor_speed curve.power curve.max_rate solver fixed.rate fixed.iterations fixed.drag airborne gravity";

/// Whether a scene's file lists every constant, as each that we save does. Later releases have more constants than
/// release 1, so only its keys are asked for.
pub fn lists_every_constant(has_key: impl Fn(&str) -> bool) -> bool {
    RELEASE_1_CONSTANTS.split(' ').all(has_key)
}

/// The constants that came after release 2, and that a built-in preset sets. A scene that lists all the others was saved
/// before them (`measured-scene-1.json`). It takes their defaults, which alter no result, and not its preset's values.
pub const LATER_CONSTANTS: [&str; 2] = ["pocket.drop", "cushion.compliant.damping_limit"];

/// The preset that a calibration by release 1 started from, and so whose sizes were taped (`calibrated-preset-1.json`).
/// Such a file has no `fitted`, and says this only in its note.
pub fn start_of_calibration(note: &str) -> Option<&str> {
    note.strip_prefix("Calibrated from ")?.split_once(". Shots used").map(|(start, _)| start)
}

/// The scenes of a recovery folder of version 1 that hold the user's constants, the latest first (`recovery-1` and
/// `recovery-1-set`). It has no tables: each unsaved scene has its own, and the set has its current shot's.
pub fn holders_of_tables<'a, S>(
    scenes: impl DoubleEndedIterator<Item = &'a S>,
    current_shot: Option<&'a S>,
    is_set_shown: bool,
) -> Vec<&'a S> {
    let mut holders: Vec<&S> = scenes.rev().collect();
    let place = if is_set_shown { 0 } else { holders.len() };
    holders.splice(place..place, current_shot);
    holders
}
