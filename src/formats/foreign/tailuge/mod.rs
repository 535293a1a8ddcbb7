//! tailuge/billiards: its laws in our terms, on its own enlarged table. `docs/import.md` gives the translation.

pub mod link;
pub mod worker;
pub mod write;

use glam::{DVec2, DVec3};

use super::stroke;
use super::tree::JsonNode;
use crate::error::Result;
use crate::formats::native::builtin;
use crate::formats::{Document, Notes, Overrides};
use crate::sim::math::heading;
use crate::sim::model::{Ball, CushionModel, Edge, Game, GameState, MAX_BALLS, Scene};
use crate::sim::physics::Twist;
use crate::text::excerpt;
use crate::track::opening::resolve_small_overlaps;

const RADIUS: f64 = 0.03275;
const GRAVITY: f64 = 9.8;
/// tailuge's `mu` on any table with pockets, whatever value it is given.
const POOL_MU: f64 = 0.007;
const CONSTANT_KEYS: [&str; 12] =
    ["mu", "muS", "rho", "m", "R", "ee", "μs", "μw", "stronge_omega_ratio", "stronge_e_n", "stronge_μ", "tableSize"];

/// How far a ball's centre goes from the middle of tailuge's usual table, in radii.
fn reach(is_carom: bool) -> DVec2 {
    if is_carom { DVec2::new(45.18, 22.09) } else { DVec2::new(43.0, 21.0) }
}

/// An empty table with tailuge's constants: those given, or else its usual ones.
pub fn table(is_carom: bool, given: Option<&JsonNode<'_>>) -> Result<Scene> {
    let constant = |key, default| given.map_or(Ok(default), |node| node.number_or(key, default));
    let mut scene = Scene::new(builtin::preset(if is_carom { "carom" } else { "pool-9ft" })?);
    let params = &mut scene.params;
    let radius = constant("R", RADIUS)?;
    let scale = radius / params.ball.radius;
    let reach = reach(is_carom) * constant("tableSize", 10.0)? / 10.0;
    [params.table.length, params.table.width] = (2.0 * radius * (reach + 1.0)).to_array();
    params.gravity = GRAVITY;
    params.airborne = false;
    params.ball.radius = radius;
    params.ball.mass = constant("m", 0.23)?;
    params.ball.restitution = 0.925;
    params.ball.friction_floor = 0.01;
    params.cushion.nose_height = 1.4 * radius;
    params.pocket.corner.mouth *= scale;
    params.pocket.side.mouth *= scale;
    // tailuge's `mu` slows a rolling ball at mu g/√2, and resists vertical spin with a torque of 2/3 mu m g rho.
    let mu = if is_carom { constant("mu", 0.0055)? } else { POOL_MU };
    params.cloth.roll_friction = mu / std::f64::consts::SQRT_2;
    params.cloth.spin_decay = 5.0 / 3.0 * mu * GRAVITY * constant("rho", 0.045)? / (radius * radius);
    params.cloth.slide_friction = constant("muS", 0.126)?;
    let mathavan = &mut params.cushion.mathavan;
    let stronge = &mut params.cushion.stronge;
    mathavan.restitution = constant("ee", 0.85)?;
    mathavan.cloth_friction = constant("μs", 0.2)?;
    mathavan.friction = constant("μw", 0.2)?;
    stronge.restitution = constant("stronge_e_n", 0.77)?;
    stronge.friction = constant("stronge_μ", 0.25)?;
    stronge.omega_ratio = constant("stronge_omega_ratio", 1.76)?;
    Ok(scene)
}

/// The parts of a shot that a worker's input and a link both hold.
struct ShotSetup<'a> {
    /// tailuge's name for the game.
    rule: String,
    model: CushionModel,
    constants: Option<JsonNode<'a>>,
    /// The balls' positions. A ball's number is its index in this list.
    places: Vec<DVec2>,
    /// The number of the ball that is struck, and the stroke.
    stroke: Option<(usize, JsonNode<'a>)>,
}

impl ShotSetup<'_> {
    fn scene(self, overrides: &Overrides, notes: &mut Notes) -> Result<Document> {
        let game = game_of(&self.rule);
        let is_carom = matches!(game, Some(Game::ThreeCushion | Game::Sagu));
        let mut scene = table(is_carom, self.constants.as_ref())?;
        scene.name = format!("tailuge {}", excerpt(&self.rule));
        scene.params.cushion.model = self.model;
        if self.model == CushionModel::Stronge {
            scene.params.cushion.nose_height = scene.params.ball.radius;
        }
        scene.params.validate()?;
        let balls = self.places.iter().enumerate().map(|(number, &place)| Ball::resting(number.to_string(), place));
        scene.balls = balls.collect();
        if scene.balls.len() <= MAX_BALLS {
            leave_out_potted_balls(&mut scene, notes);
            resolve_overlaps(&mut scene, notes);
        }
        scene.validate()?;
        scene.game = game.map(|rules| game_state(rules, &scene));
        if let Some((number, stroke)) = &self.stroke {
            match scene.ball_index(&number.to_string()) {
                Ok(ball) => strike(&mut scene, ball, stroke)?,
                Err(_) => notes.add(format!("ball {number} is not on the table, so the stroke is left out")),
            }
        }
        self.note_differences(&scene, notes)?;
        Ok(Document::Scene(overrides.applied_to(scene)?.into()))
    }

    fn note_differences(&self, scene: &Scene, notes: &mut Notes) -> Result<()> {
        if scene.game.is_none() {
            notes.add(format!("the game \"{}\" is not one of ours, so no rules are set", excerpt(&self.rule)));
        }
        if self.model == CushionModel::Han {
            notes.add("tailuge's Han cushion is not ours, so rebounds will differ");
        }
        if scene.params.table.edge == Edge::Pockets {
            notes.add("tailuge's jaws have their own shape and law, so a ball that touches one will differ");
            let given = self.constants.as_ref().map_or(Ok(POOL_MU), |node| node.number_or("mu", POOL_MU))?;
            if given != POOL_MU {
                notes.add(format!(
                    "mu is {given}, but on a table with pockets tailuge uses {POOL_MU}, and so does this"
                ));
            }
        }
        notes.add(
            "tailuge ends each slide early, at a slip of 0.05 m/s, so its balls roll off up to 14 mm/s faster or slower",
        );
        Ok(())
    }
}

fn game_of(rule: &str) -> Option<Game> {
    Game::ALL.iter().copied().find(|game| game.name().replace('-', "") == rule)
}

/// A new game, with the balls' colours. In pool a ball's number is the one on it; elsewhere it stands for a colour.
fn game_state(rules: Game, scene: &Scene) -> GameState {
    let first_colours: &[&str] = match rules {
        Game::ThreeCushion | Game::Sagu => &["white", "yellow"],
        Game::Snooker => &["white", "yellow", "green", "brown", "blue", "pink", "black"],
        _ => return GameState::new(rules),
    };
    let coloured = |id: &str| {
        let colour = id.parse().ok().and_then(|number: usize| first_colours.get(number)).unwrap_or(&"red");
        (id.to_owned(), (*colour).to_owned())
    };
    GameState { colours: scene.ball_ids().map(coloured).collect(), ..GameState::new(rules) }
}

/// Removes potted balls, which tailuge keeps in its list, at their places in the pockets.
fn leave_out_potted_balls(scene: &mut Scene, notes: &mut Notes) {
    let boundary = scene.boundary();
    let body = crate::sim::model::Body::new(&scene.params, None);
    let is_potted = |ball: &Ball| {
        let is_by_a_pocket =
            boundary.pockets.iter().any(|pocket| pocket.gate.centre.distance(ball.place) < pocket.width);
        is_by_a_pocket && boundary.intrusion(ball.place.extend(body.radius), &body) == f64::INFINITY
    };
    for ball in scene.balls.extract_if(.., |ball| is_potted(ball)) {
        notes.count("balls left out, as potted before the shot", || format!("ball {}", ball.id));
    }
}

fn resolve_overlaps(scene: &mut Scene, notes: &mut Notes) {
    if scene.validate().is_ok() {
        return;
    }
    let before = scene.balls.clone();
    resolve_small_overlaps(scene);
    for (ball, _) in scene.balls.iter().zip(before).filter(|(ball, before)| ball.place != before.place) {
        notes.count("balls a little inside a cushion or a neighbour, read as touching", || format!("ball {}", ball.id));
    }
}

fn strike(scene: &mut Scene, ball: usize, shot: &JsonNode<'_>) -> Result<()> {
    // The tip's offset: x is to the left, and y is up.
    let offset = shot.find("offset").map_or(Ok(DVec2::ZERO), |node| node.point())?;
    let forward = heading(shot.number_at("angle")?.to_degrees()).extend(0.0);
    let left = DVec3::Z.cross(forward);
    let [cos, sin] = heading(shot.number_or("elevation", 0.0)?.to_degrees()).to_array();
    let speed = shot.number_at("power")? * (1.0 - offset.length_squared() / 4.0);
    let axis = offset.y * left - offset.x * (sin * forward + cos * DVec3::Z);
    let motion = Twist { velocity: speed * cos * forward, surface: 2.5 * speed / cos.max(0.5) * axis };
    if sin == 0.0 {
        stroke::set_moving(scene, ball, &motion);
    } else {
        stroke::strike(scene, ball, &motion);
    }
    Ok(())
}
