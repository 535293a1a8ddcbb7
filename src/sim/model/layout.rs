//! Carries a layout over to another table.

use super::{Preset, Scene};

impl Scene {
    /// Takes over a preset, keeping the layout in proportion if the table's size changes.
    pub(crate) fn move_to_table(&mut self, preset: Preset) {
        let scale = preset.params.room() / self.params.room();
        let growth = preset.params.ball.radius / self.params.ball.radius;
        let places: Vec<_> = self.balls.iter().map(|ball| ball.place).collect();
        self.adopt(preset);
        for ball in self.balls.iter_mut() {
            ball.place *= scale;
        }
        if self.validate().is_err() {
            // A rack has to grow with the balls, not with the table.
            for (ball, place) in self.balls.iter_mut().zip(places) {
                ball.place = place * growth;
            }
        }
    }
}
