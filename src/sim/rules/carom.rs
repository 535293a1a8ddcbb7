//! The games without pockets.

use super::stroke::Stroke;
use super::verdict::Verdict;
use crate::sim::model::Regime;

impl Stroke<'_> {
    /// When the cue ball first touches a second one of the balls that count.
    fn second_ball(&self, counts: impl Fn(usize) -> bool) -> Option<f64> {
        let mut hits = self.hits().filter(|(ball, _)| counts(*ball));
        let (first, _) = hits.next()?;
        hits.find(|(ball, _)| *ball != first).map(|(_, t)| t)
    }

    pub(super) fn is_red(&self, ball: usize) -> bool {
        self.worth(ball) == 1
    }

    fn carom_foul(&self, penalty: usize) -> Option<Verdict> {
        if self.is_red(self.cue) {
            return Some(Verdict::foul(penalty, "a red was struck"));
        }
        if let Some(ball) = self.pushed() {
            return Some(Verdict::foul(
                penalty,
                format!("the stroke was played into {}, which it touched", self.id(ball)),
            ));
        }
        if let Some(reason) = self.double_hit() {
            return Some(Verdict::foul(penalty, reason));
        }
        let gone = self.jumped().or(self.potted().next())?;
        Some(Verdict::foul(penalty, format!("{} left the table", self.id(gone))))
    }
}

pub(super) fn three_cushion(stroke: &Stroke<'_>) -> Verdict {
    /// Touches of one cushion closer together than this are one touch to the eye, s.
    const BLUR: f64 = 0.02;
    if let Some(foul) = stroke.carom_foul(0) {
        return foul;
    }
    let Some(second) = stroke.second_ball(|_| true) else {
        return Verdict::missed(if stroke.hits().next().is_some() {
            "the second ball was not hit"
        } else {
            "no ball was hit"
        });
    };
    let before_second = stroke.run.events.iter().take_while(|event| event.t < second);
    let rails = before_second.filter(|event| event.involves(stroke.cue) && stroke.drives_to_a_rail(event));
    let mut last_part = None;
    let mut last_time = f64::NEG_INFINITY;
    let mut cushions = 0;
    for event in rails.filter(|event| event.regime != Some(Regime::Held)) {
        if event.part != last_part || event.t - last_time > BLUR {
            cushions += 1;
        }
        last_part = event.part;
        last_time = event.t;
    }
    match cushions {
        0 => Verdict::missed("no cushion before the second ball"),
        1 => Verdict::missed("only one cushion before the second ball"),
        2 => Verdict::missed("only two cushions before the second ball"),
        count => Verdict::scored(1, second, format!("both balls, after {count} cushions")),
    }
}

pub(super) fn sagu(stroke: &Stroke<'_>) -> Verdict {
    if let Some(foul) = stroke.carom_foul(1) {
        foul
    } else if stroke.hits().any(|(ball, _)| !stroke.is_red(ball)) {
        Verdict::foul(1, "the opponent's ball was hit")
    } else if stroke.hits().next().is_none() {
        Verdict::foul(1, "no ball was hit")
    } else {
        stroke
            .second_ball(|ball| stroke.is_red(ball))
            .map_or_else(|| Verdict::missed("only one red was hit"), |t| Verdict::scored(1, t, "both reds"))
    }
}
