//! A picture, a mask, or any other value for each pixel.
//!
//! A position counts from the top left edge, so the first pixel's centre is (0.5, 0.5). One outside reads the border.

use std::ops::{Index, IndexMut};

use glam::{DVec2, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T> {
    pub width: usize,
    pub height: usize,
    /// Row by row, from the top.
    pub cells: Vec<T>,
}

/// Red, green and blue.
pub type Picture = Grid<[u8; 3]>;
/// A column and a row.
pub type Cell = [usize; 2];

pub fn centre_of([x, y]: Cell) -> DVec2 {
    DVec2::new(x as f64 + 0.5, y as f64 + 0.5)
}

/// A pixel's colour, with each channel from 0 to 255.
#[inline]
pub fn colour(pixel: [u8; 3]) -> Vec3 {
    Vec3::from_array(pixel.map(f32::from))
}

/// The median of each channel. There must be at least one colour.
pub fn median_colour(colours: impl Iterator<Item = [u8; 3]>) -> [u8; 3] {
    let mut colours: Vec<[u8; 3]> = colours.collect();
    let middle = colours.len() / 2;
    [0, 1, 2].map(|channel| colours.select_nth_unstable_by_key(middle, |colour| colour[channel]).1[channel])
}

impl<T: Copy> Grid<T> {
    pub fn filled(width: usize, height: usize, value: T) -> Self {
        Self { width, height, cells: vec![value; width * height] }
    }

    pub fn from_fn(width: usize, height: usize, value: impl FnMut(Cell) -> T) -> Self {
        Self { width, height, cells: cells_of(width, height).map(value).collect() }
    }

    /// A grid of this one's size.
    pub fn like<U: Copy>(&self, value: impl FnMut(Cell) -> U) -> Grid<U> {
        Grid::from_fn(self.width, self.height, value)
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    pub fn row(&self, y: usize) -> &[T] {
        &self.cells[y * self.width..][..self.width]
    }

    pub fn every_cell(&self) -> impl Iterator<Item = Cell> + use<T> {
        cells_of(self.width, self.height)
    }

    #[inline]
    pub fn cell_at(&self, position: DVec2) -> Cell {
        [(position.x as usize).min(self.width - 1), (position.y as usize).min(self.height - 1)]
    }

    /// The value of the pixel that holds a position.
    #[inline]
    pub fn at(&self, position: DVec2) -> T {
        self[self.cell_at(position)]
    }

    /// The four cells that share a side with one. At the border, some are that cell itself.
    fn neighbours(&self, [x, y]: Cell) -> [Cell; 4] {
        let [right, below] = [(x + 1).min(self.width - 1), (y + 1).min(self.height - 1)];
        [[x.saturating_sub(1), y], [right, y], [x, y.saturating_sub(1)], [x, below]]
    }
}

fn cells_of(width: usize, height: usize) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

impl Picture {
    /// The colour at a position, blended from the four nearest pixels.
    #[inline]
    pub fn colour_at(&self, position: DVec2) -> Vec3 {
        let from_centre = (position - 0.5).max(DVec2::ZERO);
        let [left, top] = self.cell_at(from_centre);
        let [right, bottom] = self.cell_at(from_centre + 1.0);
        let share = (from_centre - DVec2::new(left as f64, top as f64)).as_vec2();
        let along = |row: usize| colour(self[[left, row]]).lerp(colour(self[[right, row]]), share.x);
        along(top).lerp(along(bottom), share.y)
    }
}

impl Grid<bool> {
    /// The cells of each connected region.
    pub fn regions(mut self) -> Vec<Vec<Cell>> {
        let mut regions = Vec::new();
        for index in 0..self.cells.len() {
            if !std::mem::take(&mut self.cells[index]) {
                continue;
            }
            let mut region = vec![[index % self.width, index / self.width]];
            let mut visited = 0;
            while let Some(&cell) = region.get(visited) {
                visited += 1;
                region.extend(self.neighbours(cell).into_iter().filter(|&next| std::mem::take(&mut self[next])));
            }
            regions.push(region);
        }
        regions
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, [x, y]: Cell) -> &T {
        &self.cells[y * self.width + x]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, [x, y]: Cell) -> &mut T {
        &mut self.cells[y * self.width + x]
    }
}
