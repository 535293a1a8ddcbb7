//! The times at which to sample a run.

use super::Run;
use crate::error::{Error, ErrorKind, Result};

pub fn check_rate(rate: f64) -> Result<()> {
    if rate > 0.0 && rate.is_finite() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Invalid, format!("{rate} is not a rate; give samples a second, above zero")))
}

impl Run {
    /// Times from zero, so many a second, and then the end.
    ///
    /// # Errors
    /// If the rate is not above zero, or the balls would have over 50 million states at those times.
    pub fn times(&self, rate: f64) -> Result<impl Iterator<Item = f64> + use<>> {
        /// The limit on an export's rows, so that a mistaken rate is refused and does not fill the memory.
        const MAX_STATES: f64 = 50e6;
        self.sample_times(rate, MAX_STATES).map_err(|error| error.at("rate"))
    }

    /// Times from zero, `rate` a second, and then the end. A row for each ball at each may make at most `max_rows`.
    pub(crate) fn sample_times(&self, rate: f64, max_rows: f64) -> Result<impl Iterator<Item = f64> + Clone + use<>> {
        check_rate(rate)?;
        let end = self.duration;
        let rows = ((end * rate).ceil() + 1.0) * self.bodies.len().max(1) as f64;
        if rows > max_rows {
            let limit = max_rows / 1e6;
            let message = format!("{rate} Hz would make {rows:.3e} rows, over the limit of {limit} million; lower it");
            return Err(Error::limit(message));
        }
        Ok((0_u64..).map(move |index| index as f64 / rate).take_while(move |&t| t < end).chain([end]))
    }
}
