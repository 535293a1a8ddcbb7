//! `impact`: one ball against one cushion.

use serde_json::json;

use super::Settings;
use super::output::{self, Output, Status};
use crate::analysis::impact;
use crate::error::{Error, Result};
use crate::math::degrees_of;
use crate::model::Body;
use crate::physics::Twist;

#[derive(clap::Args)]
pub struct Impact {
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

impl Impact {
    pub fn execute(self, output: Output) -> Result<Status> {
        let params = self.settings.table("pool-9ft")?.params;
        let body = Body::new(&params, None);
        params.check_cushion(&body)?;
        let before =
            impact::approach(numbers("--velocity", &self.velocity)?, numbers("--spin", &self.spin)?, body.radius)?;
        let rebound = impact::rebound(&params, &before);
        let [normal, tangential, loss] =
            [rebound.normal_impulse, rebound.tangential_impulse, rebound.loss].map(|value| value * body.mass);
        let report = json!({
            "model": params.cushion.model,
            "velocity": rebound.after.velocity,
            "spin": rebound.after.surface / body.radius,
            "normal_impulse": normal,
            "tangential_impulse": tangential,
            "loss": loss,
            "regime": rebound.regime,
        });
        output.show(&report, || {
            let row = |name: &str, twist: &Twist| {
                let angle = degrees_of(twist.velocity.truncate()).abs();
                [
                    name.to_owned(),
                    format!("{:.5}", twist.velocity),
                    format!("{:.3}", twist.surface / body.radius),
                    format!("{angle:.2}"),
                ]
            };
            let header = ["", "velocity, m/s", "spin, rad/s", "angle from the cushion, °"].map(String::from);
            let mut lines = output::table([header, row("in", &before), row("out", &rebound.after)]);
            let regime = rebound.regime.map_or_else(String::new, |regime| format!(" ({regime})"));
            let model = params.cushion.model.title();
            lines.push(format!(
                "\n{model}{regime}: impulse {normal:.5} N s normal, {tangential:.5} tangential; {loss:.5} J lost"
            ));
            lines
        })?;
        if rebound.exhausted {
            output::message("alarm: the impact did not finish within its budget");
        }
        Ok(Status::of(!rebound.exhausted))
    }
}
