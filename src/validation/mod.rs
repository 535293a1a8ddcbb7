//! Recreates the papers' figures from the engine's laws, and scores them against the published points.

mod breaks;
mod check;
mod compliant;
mod mathavan;
mod pockets;
mod stronge;
mod throw;

pub use check::Check;

pub fn checks() -> Vec<Check> {
    let mut checks = mathavan::checks();
    checks.extend(throw::checks());
    checks.extend(stronge::checks());
    checks.extend(compliant::checks());
    checks.extend(pockets::checks());
    checks.push(breaks::check());
    checks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_figure_passes_and_the_known_disagreements_are_flagged() {
        let checks = checks();
        assert!(
            checks.iter().all(|check| check.passed),
            "{:#?}",
            checks.iter().filter(|check| !check.passed).map(Check::summary).collect::<Vec<_>>()
        );
        let flagged: Vec<_> =
            checks.iter().filter(|check| check.known_disagreement.is_some()).map(|check| check.name.as_str()).collect();
        assert_eq!(flagged, ["mathavan-7", "mathavan-9a", "mathavan-10b", "breaks"]);
    }
}
