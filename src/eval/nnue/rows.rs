//! Rows of weights or sums, as wide as a network and aligned for the vector registers.

use bytemuck::Pod;

/// As many neurons as fit in the vector registers. A network's width is a multiple of this.
pub const TILE: usize = 128;

/// Processors fetch cache lines in aligned pairs, and this alignment wastes neither half.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(128))]
pub struct Tile<T>(pub [T; TILE]);

#[derive(Clone, Debug, PartialEq)]
pub struct Rows<T> {
    tiles: Vec<Tile<T>>,
    tiles_per_row: usize,
}

impl<T: Pod> Rows<T> {
    pub fn zeroed(count: usize, width: usize) -> Rows<T> {
        let tiles_per_row = width / TILE;
        Rows { tiles: vec![Tile([T::zeroed(); TILE]); count * tiles_per_row], tiles_per_row }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Tile<T>] {
        &self.tiles[row * self.tiles_per_row..][..self.tiles_per_row]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Tile<T>] {
        &mut self.tiles[row * self.tiles_per_row..][..self.tiles_per_row]
    }

    /// A row to read, and the one after it to write.
    #[inline(always)]
    pub fn row_and_next(&mut self, row: usize) -> (&[Tile<T>], &mut [Tile<T>]) {
        let both = &mut self.tiles[row * self.tiles_per_row..][..2 * self.tiles_per_row];
        let (first, second) = both.split_at_mut(self.tiles_per_row);
        (first, second)
    }

    #[inline(always)]
    pub fn tile(&self, row: usize, tile: usize) -> &Tile<T> {
        &self.tiles[row * self.tiles_per_row + tile]
    }

    pub fn values(&self, row: usize) -> impl Iterator<Item = &T> {
        self.row(row).iter().flat_map(|tile| &tile.0)
    }

    pub fn values_mut(&mut self, row: usize) -> impl Iterator<Item = &mut T> {
        self.row_mut(row).iter_mut().flat_map(|tile| &mut tile.0)
    }

    /// The tiles of every row in turn.
    pub fn tiles(&self) -> &[Tile<T>] {
        &self.tiles
    }

    pub fn tiles_mut(&mut self) -> &mut [Tile<T>] {
        &mut self.tiles
    }
}
