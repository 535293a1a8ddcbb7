//! `impact`: one ball against one cushion.

use glam::DVec3;
use serde_json::json;

use super::Settings;
use super::output::{self, Output, Status};
use crate::error::{Error, Result};
use crate::lab::measure::impact::approach;
use crate::sim::math::degrees_of;

#[derive(clap::Args)]
pub struct ImpactArgs {
    /// Along the cushion and into it, m/s
    #[arg(long, value_name = "VX,VY", allow_hyphen_values = true)]
    velocity: String,
    /// In the same frame, with z up, rad/s
    #[arg(long, value_name = "WX,WY,WZ", allow_hyphen_values = true, default_value = "0,0,0")]
    spin: String,
    #[command(flatten)]
    settings: Settings,
}

fn numbers<const N: usize>(option: &str, text: &str) -> Result<[f64; N]> {
    let parsed: Option<Vec<f64>> =
        text.split(',').map(|part| part.trim().parse().ok().filter(|number: &f64| number.is_finite())).collect();
    let wrong = || Error::invalid(option, format!("\"{text}\" is not {N} numbers with commas between them"));
    parsed.and_then(|numbers| numbers.try_into().ok()).ok_or_else(wrong)
}

impl ImpactArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let table = self.settings.inputs()?.empty_table()?;
        let velocity = numbers("--velocity", &self.velocity)?;
        let spin = numbers("--spin", &self.spin)?;
        let impact = table.cushion_impact(velocity, spin)?;
        let radius = table.params.ball.radius;
        let arriving = approach(velocity, spin, radius)?;
        let model = table.params.cushion.model;
        let report = json!({
            "model": model,
            "velocity": impact.velocity,
            "spin": impact.spin,
            "normal_impulse": impact.normal_impulse,
            "tangential_impulse": impact.tangential_impulse,
            "loss": impact.loss,
            "regime": impact.regime,
        });
        output.show(&report, || {
            let row = |name: &str, velocity: DVec3, spin: DVec3| {
                let angle = degrees_of(velocity.truncate()).abs();
                [name.to_owned(), format!("{velocity:.5}"), format!("{spin:.3}"), format!("{angle:.2}")]
            };
            let rows = [
                row("in", arriving.velocity, arriving.surface / radius),
                row("out", impact.velocity.into(), impact.spin.into()),
            ];
            let mut lines =
                output::headed_table(["", "velocity, m/s", "spin, rad/s", "angle from the cushion, °"], rows);
            let regime = impact.regime.map_or_else(String::new, |regime| format!(" ({regime})"));
            lines.push(format!(
                "\n{}{regime}: impulse {:.5} N s normal, {:.5} tangential; {:.5} J lost",
                model.title(),
                impact.normal_impulse,
                impact.tangential_impulse,
                impact.loss
            ));
            lines
        })?;
        Ok(Status::Fine)
    }
}
