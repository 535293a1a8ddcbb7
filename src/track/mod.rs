//! Measured motion: what it shows by itself, the stroke and the constants that explain it, and what comes next.

pub mod alarms;
pub mod calibrate;
pub mod contacts;
pub mod control;
pub mod fit;
pub mod movement;
pub mod opening;
pub mod predict;
pub mod residuals;
pub mod speeds;
pub mod table;
