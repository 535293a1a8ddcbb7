//! The contact laws against tables from independent integrators, which `tests/data/README.md` describes.

use std::collections::BTreeMap;

use glam::DVec3;

use super::breach;
use crate::formats::native::builtin;
use crate::lab::measure::impact;
use crate::sim::engine::simulate;
use crate::sim::math::{atan2, heading, sincos};
use crate::sim::model::{BallState, Body, CushionModel, Params, Scene};
use crate::sim::physics::{Rebound, Twist, ball_ball};

#[derive(Debug)]
struct ReferenceRow(BTreeMap<String, String>);

impl ReferenceRow {
    fn number(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }

    fn params(&self, model: CushionModel) -> Params {
        let mut params = Params::DEFAULT;
        params.ball.radius = self.number("radius_m");
        params.cushion.model = model;
        params.cushion.nose_height = params.ball.radius * (1.0 + sincos(self.number("theta_rad")).0);
        params
    }

    /// The impact, and its worst error over the approach speed.
    fn impact(&self, params: &Params) -> (Twist, Rebound, f64) {
        let vector = |name: &str| DVec3::from(["x", "y", "z"].map(|axis| self.number(&name.replace('*', axis))));
        let velocity = [self.number("vx_m_s"), self.number("vy_m_s")];
        let radius = params.ball.radius;
        let before = impact::approach(velocity, vector("w*_rad_s").into(), radius).unwrap();
        let out = impact::rebound(params, &before);
        let errors = [out.after.velocity - vector("out_v*_m_s"), out.after.surface - radius * vector("out_w*_rad_s")];
        let impulse = out.normal_impulse - self.number("normal_impulse_N_s") / self.number("mass_kg");
        assert!(errors[0].is_finite() && errors[1].is_finite() && !out.exhausted, "{self:?}");
        (before, out, errors[0].abs().max(errors[1].abs()).max_element().max(impulse.abs()) / velocity[1])
    }
}

fn table(name: &str, count: usize) -> Vec<ReferenceRow> {
    let mut reader = csv::Reader::from_path(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let rows: Vec<_> = reader.deserialize().map(|row| ReferenceRow(row.unwrap())).collect();
    assert_eq!(rows.len(), count);
    rows
}

#[test]
fn mathavan_is_within_1e_4_of_the_converged_solution_and_accounts_for_its_energy() {
    let mut worst = [0.0_f64; 2];
    for row in table("mathavan.csv", 150).iter().chain(&table("mathavan-more.csv", 1500)) {
        let mut params = row.params(CushionModel::Mathavan);
        let law = &mut params.cushion.mathavan;
        [law.restitution, law.friction, law.cloth_friction] = ["e", "mu_w", "mu_s"].map(|column| row.number(column));
        let (before, out, error) = row.impact(&params);
        let imbalance = (before.energy() - out.after.energy() - out.loss).abs() / before.energy();
        assert!(error < 1e-4 && imbalance < 1e-4, "{error:e}, {imbalance:e} on {row:?}");
        worst = [worst[0].max(error), worst[1].max(imbalance)];
    }
    println!("worst error {:e}, worst imbalance {:e}", worst[0], worst[1]);
}

#[test]
fn stronge_is_within_1e_6_of_direct_integration_in_the_same_regime() {
    for row in table("stronge.csv", 150) {
        let mut params = row.params(CushionModel::Stronge);
        let law = &mut params.cushion.stronge;
        [law.restitution, law.friction, law.omega_ratio] = ["e_n", "mu", "omega_ratio"].map(|name| row.number(name));
        let (before, out, error) = row.impact(&params);
        assert!(error < 1e-6, "{error:e} on {row:?}");
        assert_eq!(out.regime.unwrap().name(), row.0["regime"]);
        assert!((before.energy() - out.after.energy() - out.loss).abs() < 1e-12 * before.energy());
    }
}

#[test]
fn throw_matches_alciatores_formula() {
    for row in table("throw.csv", 60) {
        let mut params = Params::DEFAULT;
        params.ball.radius = row.number("radius_m");
        params.ball.restitution = 1.0;
        let body = Body::new(&params, None);
        let normal = heading(90.0 + row.number("cut_deg")).extend(0.0);
        let spin = DVec3::new(row.number("wx_rad_s"), 0.0, row.number("wz_rad_s"));
        let cue = BallState { velocity: row.number("speed_m_s") * DVec3::Y, spin, ..BallState::default() };
        let balls = [&cue, &BallState::default()];
        let bodies = [&body; 2];
        let away = ball_ball::collide(balls, bodies, normal, &params).apply(balls, bodies, normal)[1].velocity;
        let throw = atan2(away.cross(normal).z, away.dot(normal)).to_degrees();
        // The table has ten digits.
        assert!((throw - row.number("throw_deg")).abs() < 1e-8, "{throw} on {row:?}");
    }
}

#[test]
fn every_built_in_scene_balances_its_energy_under_every_model() {
    for name in builtin::scene_names() {
        for model in CushionModel::NAMES {
            let mut scene = Scene::open(name).unwrap();
            scene.set("cushion.model", *model).unwrap();
            assert_eq!(breach(&scene, &simulate(&scene)), None, "{name} under {model}");
        }
    }
}

/// The share of its speed with which a rolling ball, hit square, leaves the cushion.
fn square_rebound(mut params: Params, model: CushionModel) -> f64 {
    params.cushion.model = model;
    -impact::rebound(&params, &Twist { velocity: DVec3::Y, surface: -DVec3::X }).after.velocity.y
}

#[test]
fn each_preset_returns_a_square_rolling_ball_equally_fast_under_each_model_that_can() {
    for name in builtin::preset_names() {
        let params = builtin::preset(name).unwrap().params;
        if params.cushion.model == CushionModel::Compliant {
            // A measured table has each model fitted to its own data.
            continue;
        }
        let wanted = square_rebound(params, CushionModel::Mathavan);
        let compliant = square_rebound(params, CushionModel::Compliant);
        assert!((compliant - wanted).abs() < 1e-3, "{name}: compliant returns {compliant}, Mathavan {wanted}");
        for (model, restitution) in [
            (CushionModel::Stronge, params.cushion.stronge.restitution),
            (CushionModel::Han, params.cushion.han.restitution),
        ] {
            let found = square_rebound(params, model);
            if name == "mathavan-2010" {
                assert!((wanted - 0.910658).abs() < 1e-5, "{wanted}");
                assert!(restitution == 1.0 && found < wanted - 0.05, "{model} returns {found}");
            } else {
                // Restitutions are given to three decimals.
                assert!((found - wanted).abs() < 1e-3, "{name}: {model} returns {found}, Mathavan {wanted}");
            }
        }
    }
}
