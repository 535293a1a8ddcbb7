//! Carries a layout over to another table.

use super::{Preset, Rack, Scene};

impl Scene {
    /// Takes over a preset, keeping the layout in proportion if the table's size changes. It does not check the result.
    pub(crate) fn move_to_table(&mut self, preset: Preset) {
        let scale = preset.params.room() / self.params.room();
        let growth = preset.params.ball.radius / self.params.ball.radius;
        let places: Vec<_> = self.balls.iter().map(|ball| ball.place).collect();
        let is_as_racked = |rack: &Rack| {
            rack.balls(&self.params).is_ok_and(|racked| racked.iter().all(|ball| self.balls.contains(ball)))
        };
        let untouched_rack = self.rack.filter(is_as_racked);
        self.adopt(preset);
        for ball in self.balls.iter_mut() {
            ball.place *= scale;
        }
        let is_racked_again = untouched_rack.is_none_or(|rack| self.set_up_rack(rack).is_ok());
        if !is_racked_again || self.validate().is_err() {
            // Balls that touch have to spread with the size of the balls, not with that of the table.
            for (ball, place) in self.balls.iter_mut().zip(places) {
                ball.place = place * growth;
            }
        }
    }
}
