//! Snooker. A ball's id starts with its colour. After a red, the colour hit first is taken as the one nominated.

use super::judged_shot::JudgedShot;
use super::verdict::Verdict;
use crate::sim::model::GameState;

/// The balls' colours in order of value, from one.
const COLOURS: [&str; 7] = ["red", "yellow", "green", "brown", "blue", "pink", "black"];
const MIN_PENALTY: usize = 4;

/// The points for a colour's name. Zero for the cue ball, or any that is not snooker's.
fn colour_value(id: &str) -> usize {
    COLOURS
        .iter()
        .position(|colour| id.get(..colour.len()).is_some_and(|start| start.eq_ignore_ascii_case(colour)))
        .map_or(0, |index| index + 1)
}

impl JudgedShot<'_> {
    /// A ball's points at snooker, by its colour.
    pub fn snooker_value(&self, ball: usize) -> usize {
        colour_value(self.scene.colour_name(ball))
    }

    /// The balls that count as hit first. Playing away from a touching ball counts as hitting it, if it is on.
    fn first_balls(&self, is_legal: impl Fn(usize) -> bool, nominates: bool) -> Vec<usize> {
        let when = self.hits().next().map(|(_, t)| t);
        let hit: Vec<usize> = self.hits().take_while(|(_, t)| Some(*t) == when).map(|(ball, _)| ball).collect();
        let is_nominated = nominates && hit.iter().any(|&ball| is_legal(ball));
        match self.touching().find(|&ball| is_legal(ball)) {
            Some(touching) if !is_nominated && self.pushed_ball().is_none() => vec![touching],
            _ => hit,
        }
    }
}

pub(super) fn judge(shot: &JudgedShot<'_>, game: &GameState) -> Verdict {
    let value = |ball: usize| if ball == shot.cue { 0 } else { shot.snooker_value(ball) };
    let lowest = || shot.object_balls().map(value).filter(|value| *value > 0).min();
    // `None` stands for any colour.
    let on = game.on.as_deref().map_or_else(lowest, |name| Some(colour_value(name)).filter(|value| *value > 0));
    let is_legal = |ball: usize| on.map_or(value(ball) > 1, |on| value(ball) == on);
    let together = shot.first_balls(is_legal, on.is_none());
    // When balls are hit at one instant, the highest in value that is not on counts.
    let first = together.iter().copied().max_by_key(|&ball| (!is_legal(ball), value(ball)));
    // With no colour nominated, a foul costs the most.
    let on = on.or(first.filter(|ball| is_legal(*ball)).map(value)).unwrap_or(COLOURS.len());
    let wrong_pots = shot.potted().filter(|ball| value(*ball) != on);

    let wrong_stroke = if let Some(ball) = shot.pushed_ball() {
        Some(format!("a push stroke: the touching {} was moved", shot.id(ball)))
    } else {
        let jump_shot = || shot.jumped_over().map(|ball| format!("a jump shot over {}", shot.id(ball)));
        shot.double_hit().or_else(jump_shot)
    };
    let wrong_hit = match first {
        None => Some("no ball was hit".to_owned()),
        Some(ball) if !is_legal(ball) => Some(format!("{} was hit first", shot.id(ball))),
        Some(_) if together.iter().any(|&ball| value(ball) != on) => Some("two colours were hit at once".to_owned()),
        Some(_) => None,
    };
    let wrong_end = match (wrong_pots.clone().next(), shot.off_table().next()) {
        (Some(ball), _) if ball == shot.cue => Some("the cue ball was potted".to_owned()),
        (Some(ball), _) => Some(format!("{} was potted, but was not on", shot.id(ball))),
        (None, gone) => gone.map(|ball| format!("{} left the table", shot.id(ball))),
    };
    if let Some(reason) = wrong_stroke.or(wrong_hit).or(wrong_end) {
        let concerned = first.into_iter().chain(wrong_pots).chain(shot.off_table());
        return Verdict::foul(concerned.map(value).fold(on.max(MIN_PENALTY), usize::max), reason);
    }
    match shot.potted().count() {
        0 => Verdict::missed("no ball was potted"),
        count => Verdict::scored(on * count, shot.last_pot_time(), format!("potted {}", shot.list_ids(shot.potted()))),
    }
}
