//! The camera against a pinhole that is built forwards, from where it stands and looks.

use super::*;
use crate::sim::math::heading;
use crate::sim::math::random::Random;

const CAROM: Taped = Taped { length: 2.84, width: 1.42, nose_height: 0.039, ball_radius: 0.03075 };
const SIZE: DVec2 = DVec2::new(1920.0, 1080.0);

struct Pinhole {
    eye: DVec3,
    looks_at: DVec3,
    focal_length: f64,
    roll_deg: f64,
}

impl Pinhole {
    fn at(eye: [f64; 3], focal_length: f64) -> Self {
        Self { eye: eye.into(), looks_at: DVec3::ZERO, focal_length, roll_deg: 0.0 }
    }

    fn pixel(&self, point: DVec3) -> DVec2 {
        let ahead = (self.looks_at - self.eye).normalize();
        let right = ahead.cross(DVec3::Z).normalize_or(DVec3::X);
        let ray = point - self.eye;
        let seen = DVec2::new(ray.dot(right), ray.dot(ahead.cross(right))) / ray.dot(ahead);
        0.5 * SIZE + self.focal_length * heading(self.roll_deg).rotate(seen)
    }

    fn setup(&self) -> CameraSetup {
        let corner = |signs: DVec2| self.pixel((signs * DVec2::new(1.42, 0.71)).extend(CAROM.nose_height));
        CameraSetup {
            image_size: SIZE,
            corners: CORNERS.map(corner),
            table: CAROM,
            height: None,
            lens: Lens::default(),
        }
    }

    /// The worst error in a ball's place, m.
    fn error_of(&self, camera: &Camera) -> f64 {
        let places =
            CORNERS.iter().flat_map(|signs| [0.0, 0.5, 1.0].map(|share| *signs * DVec2::new(1.38, 0.67) * share));
        places
            .map(|place| camera.place_of(self.pixel(place.extend(CAROM.ball_radius))).distance(place))
            .fold(0.0, f64::max)
    }
}

fn refusal(setup: CameraSetup) -> String {
    Camera::new(setup).unwrap_err().to_string()
}

#[test]
fn any_slanting_view_gives_back_the_balls_and_the_camera() {
    let mut random = Random::new(1, 0);
    for _ in 0..200 {
        let distance = random.between(2.6, 6.0);
        let eye = (distance * heading(random.between(0.0, 360.0))).extend(random.between(1.2, 3.0));
        let looks_at = DVec3::new(random.between(-0.2, 0.2), random.between(-0.2, 0.2), 0.0);
        let pinhole = Pinhole { eye, looks_at, focal_length: 380.0 * distance, roll_deg: random.between(-5.0, 5.0) };
        let camera = Camera::new(pinhole.setup()).unwrap_or_else(|error| panic!("{eye}: {error}"));
        // Both sides are exact, so only the search for the focal length separates them.
        assert!(pinhole.error_of(&camera) < 1e-6 && camera.eye().distance(eye) < 1e-3, "{eye}");
        assert!(!camera.is_mirrored());
    }
}

#[test]
fn from_straight_above_the_height_is_asked_for_and_then_used() {
    let pinhole = Pinhole::at([0.0, 0.0, 2.2], 1300.0);
    assert!(refusal(pinhole.setup()).contains("camera height"));
    let camera = Camera::new(CameraSetup { height: Some(2.2), ..pinhole.setup() }).unwrap();
    assert!(pinhole.error_of(&camera) < 1e-6);
}

#[test]
fn corners_that_cannot_be_a_table_are_refused_by_name() {
    for pinhole in [Pinhole::at([-3.3, 0.0, 2.0], 1700.0), Pinhole::at([0.0, -2.5, 1.8], 1300.0)] {
        let setup = pinhole.setup();
        let [a, b, c, d] = setup.corners;
        let with = |corners| refusal(CameraSetup { corners, ..setup });
        assert!(with([a, c, b, d]).contains("crossed"));
        assert!(with([a, a.midpoint(c), c, d]).contains("in line"));
        assert!(with([a, a, c, d]).contains("one place"));
        assert!(with([b, c, d, a]).contains("short rail"));
        assert!(with([a, b, c, DVec2::NAN]).contains("outside"));
        assert!(Camera::new(CameraSetup { corners: [d, c, b, a], ..setup }).unwrap().is_mirrored());
    }
}

#[test]
fn a_lens_is_undone_and_filming_is_the_inverse_of_reading() {
    let pinhole = Pinhole::at([2.3, -2.0, 1.8], 1300.0);
    let lens = Lens { distortion: -0.1, shutter_x: 0.0, shutter_y: 0.02 };
    // The division model, solved for the bent radius by iteration.
    let bent = |pixel: DVec2| {
        let ideal = (pixel - 0.5 * SIZE) / (0.5 * SIZE.length());
        0.5 * SIZE + 0.5 * SIZE.length() * (0..60).fold(ideal, |seen, _| ideal * (1.0 - 0.1 * seen.length_squared()))
    };
    let camera =
        Camera::new(CameraSetup { corners: pinhole.setup().corners.map(bent), lens, ..pinhole.setup() }).unwrap();
    let place = DVec2::new(0.2, -0.6);
    let filmed = Sample::new(1.0, bent(pinhole.pixel(place.extend(CAROM.ball_radius))));
    let read = camera.read(&filmed);
    assert!(read.position.distance(place) < 1e-6);
    assert!((read.t - 1.0 - 0.02 * filmed.position.y / 1080.0).abs() < 1e-12);
    let again = camera.film(&read);
    assert!(again.position.distance(filmed.position) < 1e-6 && (again.t - 1.0).abs() < 1e-9);
}
