//! Where the camera stood, from how it shows the rectangle of the cushions' noses.
//!
//! Four corners fix the homography from the noses' plane to the picture. Divide its first two rows by the focal length,
//! and its first two columns are the table's axes as the camera sees them. Only the true focal length leaves those
//! square and equal, and with it the third column gives the camera's place. From straight above every focal length
//! does, so there the height must be given.

use glam::{DMat3, DVec2, DVec3};

use crate::sim::math::least_squares::Unknown;
use crate::sim::math::minimiser::minimise;
use crate::sim::math::{Interval, exp, log, spaced};

/// The focal lengths tried, in half diagonals of the picture: from wider than an action camera to a long telephoto.
const FOCAL_LENGTHS: [f64; 2] = [0.3, 30.0];
const SCAN_STEPS: usize = 400;
/// The standard error of a taped height, m.
const HEIGHT_SIGMA: f64 = 0.02;

/// The projective map that takes four points to four others.
pub fn homography(from: [DVec2; 4], to: [DVec2; 4]) -> DMat3 {
    let from_basis = |points: [DVec2; 4]| {
        let [a, b, c, d] = points.map(|point| point.extend(1.0));
        let three = DMat3::from_cols(a, b, c);
        three * DMat3::from_diagonal(three.inverse() * d)
    };
    from_basis(to) * from_basis(from).inverse()
}

/// Where the camera would be if it had a given focal length.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub focal_length: f64,
    /// The camera's position, with z from the noses' plane, m.
    pub eye: DVec3,
    /// How far the table's axes are from square, and from equal, as shares of their length.
    pub skew: DVec2,
}

impl Pose {
    fn at(picture_from_table: DMat3, focal_length: f64) -> Self {
        let unscale = DVec3::new(1.0 / focal_length, 1.0 / focal_length, 1.0);
        let DMat3 { x_axis: along, y_axis: across, z_axis: centre } =
            DMat3::from_diagonal(unscale) * picture_from_table;
        let up = along.cross(across) / (along.length() * across.length()).sqrt();
        let eye = -(DMat3::from_cols(along, across, up).inverse() * centre);
        let skew = DVec2::new(2.0 * along.dot(across), along.length_squared() - across.length_squared());
        Self {
            focal_length,
            // In a mirrored picture the camera comes out under the table.
            eye: eye.with_z(eye.z.abs()),
            skew: skew / (along.length_squared() + across.length_squared()),
        }
    }
}

/// The measurements that a pose is fitted to.
pub struct PoseProblem {
    pub picture_from_table: DMat3,
    /// The skew that a pixel's error in one corner makes.
    pub skew_sigma: f64,
    /// The camera's taped height above the noses' plane, m.
    pub height: Option<f64>,
}

impl PoseProblem {
    /// A pose's two skews and its error in height, in standard errors.
    fn residuals(&self, pose: &Pose) -> DVec3 {
        let in_height = self.height.map_or(0.0, |height| (pose.eye.z - height) / HEIGHT_SIGMA);
        (pose.skew / self.skew_sigma).extend(in_height)
    }

    fn scan(&self) -> impl Iterator<Item = Pose> {
        let [shortest, longest] = FOCAL_LENGTHS.map(log);
        spaced(shortest, longest, SCAN_STEPS).map(|logarithm| Pose::at(self.picture_from_table, exp(logarithm)))
    }

    fn cost(&self, pose: &Pose) -> f64 {
        self.residuals(pose).length_squared()
    }

    pub fn best_pose(&self) -> Pose {
        const ROUNDS: usize = 10;
        let rough = self.scan().min_by(|a, b| self.cost(a).total_cmp(&self.cost(b))).expect("the scan has steps");
        let [shortest, longest] = FOCAL_LENGTHS;
        let unknown = Unknown { bounds: Interval::new(shortest, longest), step: 1e-6 };
        let mut point = [rough.focal_length];
        minimise(&mut point, &[unknown], ROUNDS, |point: &[f64], out: &mut Vec<f64>| {
            out.extend(self.residuals(&Pose::at(self.picture_from_table, point[0])).to_array());
        });
        Pose::at(self.picture_from_table, point[0])
    }

    /// The poses that fit within one standard error of the best.
    pub fn rivals(&self, best: &Pose) -> impl Iterator<Item = Pose> {
        let limit = self.cost(best) + 1.0;
        self.scan().filter(move |pose| self.cost(pose) <= limit)
    }
}
