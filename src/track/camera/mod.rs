//! Between a video's pixels and the table, from the four corners of the cushions' noses.

mod lens;
mod pose;
#[cfg(test)]
mod tests;

use glam::{DMat3, DVec2, DVec3};

use super::{Sample, Track};
use crate::error::{Error, Result};
use crate::sim::math::brief;
use crate::sim::model::{InputRange, Preset, Scene, Taped};
pub use lens::Lens;
pub use pose::homography;
use pose::{Pose, PoseProblem};

/// The signs of the corners, in the order in which they are given.
pub const CORNERS: [DVec2; 4] = [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::new(-1.0, 1.0)];
/// The heights above the cloth that a camera may have, m.
pub const HEIGHTS: InputRange = InputRange::new([0.3, 50.0], [1.0, 4.0]);
const PICTURE_SIDES: InputRange = InputRange::new([16.0, 100_000.0], [480.0, 4096.0]);
/// No lens, crop or careless click leaves the table's axes this far from square and equal.
const MAX_SKEW: f64 = 0.15;

/// All that a person gives to set up a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraSetup {
    /// Width and height, in pixels.
    pub image_size: DVec2,
    /// Where the cushions' noses meet, in pixels from the top left, in the order of [`CORNERS`].
    pub corners: [DVec2; 4],
    pub table: Taped,
    /// The camera's height above the cloth, m. It is needed only from straight above.
    pub height: Option<f64>,
    pub lens: Lens,
}

/// A fixed camera over a table, which turns a video's pixels into metres. Give it to
/// [`Reading::camera`](crate::Reading::camera) to read tracks that are in pixels.
///
/// ```
/// use cushionlab::{Camera, Preset};
///
/// let corners = [[426.0, 416.0], [1225.0, 1040.0], [1669.0, 672.0], [838.0, 289.0]];
/// let camera = Camera::from_corners(corners, [1920.0, 1080.0], &Preset::open("carom")?, None)?;
/// let [x, y] = camera.to_table(camera.to_pixel([0.5, -0.25]));
/// assert!((x - 0.5).hypot(y + 0.25) < 1e-9);
/// # Ok::<(), cushionlab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    setup: CameraSetup,
    /// The homography from the noses' plane to an ideal picture, in half diagonals from its centre.
    picture_from_table: DMat3,
    table_from_picture: DMat3,
    /// The camera's position in the table's frame, m.
    eye: DVec3,
}

impl CameraSetup {
    fn half_diagonal(&self) -> f64 {
        0.5 * self.image_size.length()
    }

    fn ideal(&self, pixel: DVec2) -> DVec2 {
        self.lens.undistort((pixel - 0.5 * self.image_size) / self.half_diagonal())
    }

    /// The pixels from each corner to the next.
    fn sides(&self) -> [DVec2; 4] {
        std::array::from_fn(|corner| self.corners[(corner + 1) % 4] - self.corners[corner])
    }

    /// The sine of the turn at each corner. It is negative where they go anticlockwise on the screen.
    fn turns(&self) -> [f64; 4] {
        let sides = self.sides().map(DVec2::normalize_or_zero);
        std::array::from_fn(|side| sides[side].perp_dot(sides[(side + 1) % 4]))
    }

    fn check(&self) -> Result<()> {
        for side in self.image_size.to_array() {
            PICTURE_SIDES.check(side, "pixels").map_err(|message| Error::invalid("image size", message))?;
        }
        if let Some(height) = self.height {
            HEIGHTS.check(height, "m").map_err(|message| Error::invalid("camera height", message))?;
        }
        self.table.check()?;
        self.lens.check()?;
        self.check_corners().map_err(|message| Error::invalid("corners", message))
    }

    fn check_corners(&self) -> Result<(), String> {
        /// Three corners whose turn has a smaller sine are in line. It is two degrees.
        const MIN_TURN_SINE: f64 = 0.035;
        /// Two corners that are fewer pixels apart are in one place.
        const MIN_SIDE_PIXELS: f64 = 10.0;
        /// A corner that is out of view can be found from its rails, up to this share of the picture beyond its edge.
        const MAX_OVERHANG: f64 = 0.2;
        let is_near =
            |corner: &DVec2| (*corner / self.image_size - 0.5).abs().cmple(DVec2::splat(0.5 + MAX_OVERHANG)).all();
        let turns = self.turns();
        if let Some(corner) = self.corners.iter().find(|corner| !is_near(corner)) {
            let [x, y, width, height] =
                [corner.x, corner.y, self.image_size.x, self.image_size.y].map(|value| brief(value, 6));
            Err(format!(
                "({x}, {y}) is far outside a picture of {width} by {height}; correct it, or the picture's size"
            ))
        } else if turns.iter().any(|turn| turn.abs() < MIN_TURN_SINE)
            || self.sides().iter().any(|side| side.length() < MIN_SIDE_PIXELS)
        {
            Err("three of them are in line, or two in one place; give the four places where the cushions' noses meet"
                .into())
        } else if turns.iter().any(|turn| turn * turns[0] < 0.0) {
            Err("they are crossed; give them in order round the table, starting along a long rail".into())
        } else {
            Ok(())
        }
    }

    /// A corner's position on the table, m. `signs` is one of [`CORNERS`].
    fn table_corner(&self, signs: DVec2) -> DVec2 {
        signs * (0.5 * DVec2::new(self.table.length, self.table.width))
    }

    fn pose_problem(&self) -> PoseProblem {
        let shortest_side = self.sides().map(DVec2::length).into_iter().fold(f64::INFINITY, f64::min);
        PoseProblem {
            picture_from_table: homography(
                CORNERS.map(|signs| self.table_corner(signs)),
                self.corners.map(|corner| self.ideal(corner)),
            ),
            skew_sigma: 1.0 / shortest_side,
            height: self.height.map(|height| height - self.table.nose_height),
        }
    }

    /// The focal length in half diagonals of the picture, if some camera would show the table at these corners.
    pub fn focal_length(&self) -> Option<f64> {
        self.check().ok()?;
        let pose = self.pose_problem().best_pose();
        (pose.skew.length() < MAX_SKEW).then_some(pose.focal_length)
    }

    /// Refuses corners that no camera would show this table at.
    fn check_pose(&self, pose: &Pose) -> Result<()> {
        /// From beside a long rail, corners in the wrong order also fit, but only a lens this many times longer.
        const FOCAL_LENGTH_RATIO: f64 = 3.0;
        /// A pose with less skew fits well, and is not merely possible.
        const GOOD_SKEW: f64 = 0.2 * MAX_SKEW;
        let [a, b, c, d] = self.corners;
        let turned = Self { corners: [b, c, d, a], ..*self }.pose_problem().best_pose();
        let fits = |pose: &Pose| pose.skew.length() < MAX_SKEW;
        let is_far_off = self.height.is_none() && pose.focal_length > FOCAL_LENGTH_RATIO * turned.focal_length;
        let turned_fits_well = turned.skew.length() < GOOD_SKEW;
        let sees_from_the_side = turned.eye.y.abs() > turned.eye.x.abs();
        let only_turned_fits = !fits(pose) && fits(&turned);
        let turned_is_likelier = is_far_off && turned_fits_well && sees_from_the_side;
        let message = if only_turned_fits || turned_is_likelier {
            "the first two seem to be the ends of a short rail; start along a long one".into()
        } else if fits(pose) {
            return Ok(());
        } else {
            let [length, width] = [self.table.length, self.table.width].map(|side| brief(side, 4));
            format!("no camera shows a {length} by {width} m table so; check them, the picture's size and the table's")
        };
        Err(Error::invalid("corners", message))
    }

    /// Refuses a view that leaves the camera's height, and so the balls' positions, ambiguous.
    fn check_height(&self, pose_problem: &PoseProblem, best: &Pose) -> Result<()> {
        /// Poses that fit equally well must agree on a ball's position to within this, m.
        const POSITION_TOLERANCE: f64 = 0.002;
        let drop = self.table.nose_height - self.table.ball_radius;
        let parallax = |pose: &Pose, signs: DVec2| (self.table_corner(signs) - pose.eye.truncate()) * drop / pose.eye.z;
        let differs = |rival: Pose| {
            CORNERS.iter().any(|&signs| parallax(&rival, signs).distance(parallax(best, signs)) > POSITION_TOLERANCE)
        };
        if self.height.is_none() && pose_problem.rivals(best).any(differs) {
            let message = "from straight above, the corners cannot tell it; measure it from the cloth to the lens";
            return Err(Error::invalid("camera height", message).with_option(", and give --camera-height in metres"));
        }
        Ok(())
    }
}

impl Camera {
    /// Works out the camera from the four pixels where the cushions' noses meet, counted from the top left. They are in
    /// the order (-x, -y), (+x, -y), (+x, +y), (-x, +y), so the first two are the ends of a long rail.
    ///
    /// `height` is from the cloth up to the lens, m. It is needed only for a view from straight above.
    ///
    /// # Errors
    /// If no camera would show the table so, or the height is needed and not given.
    pub fn from_corners(
        corners: [[f64; 2]; 4],
        image_size: [f64; 2],
        table: &Preset,
        height: Option<f64>,
    ) -> Result<Self> {
        Self::new(CameraSetup {
            image_size: image_size.into(),
            corners: corners.map(DVec2::from),
            table: Scene::new(table.clone()).taped(),
            height,
            lens: Lens::default(),
        })
    }

    /// Where a ball on the cloth is, if its centre shows at a pixel.
    pub fn to_table(&self, pixel: [f64; 2]) -> [f64; 2] {
        self.place_of(pixel.into()).into()
    }

    /// The pixel at which the centre of a ball on the cloth shows.
    pub fn to_pixel(&self, position: [f64; 2]) -> [f64; 2] {
        self.pixel_of(DVec2::from(position).extend(self.setup.table.ball_radius)).into()
    }

    pub(crate) fn new(setup: CameraSetup) -> Result<Self> {
        setup.check()?;
        let pose_problem = setup.pose_problem();
        let pose = pose_problem.best_pose();
        setup.check_pose(&pose)?;
        setup.check_height(&pose_problem, &pose)?;
        Ok(Self::posed(setup, &pose_problem, &pose))
    }

    fn posed(setup: CameraSetup, pose_problem: &PoseProblem, pose: &Pose) -> Self {
        Self {
            setup,
            picture_from_table: pose_problem.picture_from_table,
            table_from_picture: pose_problem.picture_from_table.inverse(),
            eye: pose.eye + setup.table.nose_height * DVec3::Z,
        }
    }

    /// The first of some clips' cameras, if they all stood in one place.
    pub(crate) fn shared_by(mut cameras: impl Iterator<Item = Self>) -> Option<Self> {
        /// Corners that are found in two clips from one place agree to this share of the picture's diagonal.
        const TOLERANCE: f64 = 0.005;
        let first = cameras.next()?;
        let CameraSetup { image_size, corners, .. } = first.setup;
        let is_near = |(ours, theirs): (&DVec2, DVec2)| ours.distance(theirs) < TOLERANCE * image_size.length();
        let agrees =
            |other: Self| other.setup.image_size == image_size && corners.iter().zip(other.setup.corners).all(is_near);
        cameras.all(agrees).then_some(first)
    }

    /// A camera with these corners and another lens.
    pub(crate) fn with_lens(&self, lens: Lens) -> Self {
        let setup = CameraSetup { lens, ..self.setup };
        let pose_problem = setup.pose_problem();
        Self::posed(setup, &pose_problem, &pose_problem.best_pose())
    }

    pub(crate) fn setup(&self) -> &CameraSetup {
        &self.setup
    }

    /// The camera's position in the table's frame, m.
    pub(crate) fn eye(&self) -> DVec3 {
        self.eye
    }

    /// Whether the corners go clockwise, so that the tracks come out as in a mirror.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.setup.turns()[0] > 0.0
    }

    /// Where the ray from the eye through a point reaches a height.
    pub(crate) fn along_the_ray(&self, point: DVec3, height: f64) -> DVec2 {
        self.eye.lerp(point, (self.eye.z - height) / (self.eye.z - point.z)).truncate()
    }

    /// The centre of a ball on the cloth that shows at a pixel.
    pub(crate) fn place_of(&self, pixel: DVec2) -> DVec2 {
        let Taped { nose_height, ball_radius, .. } = self.setup.table;
        let level_with_the_noses = project(self.table_from_picture, self.setup.ideal(pixel));
        self.along_the_ray(level_with_the_noses.extend(nose_height), ball_radius)
    }

    pub(crate) fn pixel_of(&self, point: DVec3) -> DVec2 {
        let ideal = project(self.picture_from_table, self.along_the_ray(point, self.setup.table.nose_height));
        0.5 * self.setup.image_size + self.setup.lens.distort(ideal) * self.setup.half_diagonal()
    }

    /// How much later than its frame a pixel is exposed, s.
    pub(crate) fn delay(&self, pixel: DVec2) -> f64 {
        self.setup.lens.delay((pixel / self.setup.image_size).clamp(DVec2::ZERO, DVec2::ONE))
    }

    /// A sample on the table, from a frame's time and a pixel.
    pub(crate) fn read(&self, filmed: &Sample) -> Sample {
        Sample::new(filmed.t + self.delay(filmed.position), self.place_of(filmed.position))
    }

    /// The inverse of [`Self::read`].
    pub(crate) fn film(&self, sample: &Sample) -> Sample {
        let pixel = self.pixel_of(sample.position.extend(self.setup.table.ball_radius));
        Sample::new(sample.t - self.delay(pixel), pixel)
    }
}

pub fn project(homography: DMat3, point: DVec2) -> DVec2 {
    let image = homography * point.extend(1.0);
    image.truncate() / image.z
}

/// Turns samples that were read through one camera into what another makes of the same pixels.
#[derive(Clone, Copy, Debug)]
pub struct Reprojection {
    pub from: Camera,
    pub to: Camera,
}

impl Reprojection {
    pub fn of_sample(&self, sample: &Sample) -> Sample {
        self.to.read(&self.from.film(sample))
    }

    pub fn of_track(&self, track: &Track) -> Track {
        let mut track = track.clone();
        for ball_track in &mut track.balls {
            ball_track.samples = ball_track.samples.iter().map(|sample| self.of_sample(sample)).collect();
            ball_track.samples.sort_by(|a, b| a.t.total_cmp(&b.t));
        }
        track
    }
}
