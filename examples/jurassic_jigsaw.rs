//! Advent of Code 2020, day 20, on generated tiles: an edge type of your own, with mirror images.
//!
//! Tiles of 10x10 pixels may be turned and turned over, and neighbours share their border line. The
//! answer is the product of the ids in the four corners.

use std::error::Error;
use std::time::Instant;

use gridplay::jigsaw::{self, Puzzle};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const TILES: usize = 12;
const PIXELS: u32 = 10;

/// The pixels along one side of a tile, read clockwise.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Line(u16);

impl Line {
    fn reversed(&self) -> Self {
        Self(self.0.reverse_bits() >> (u16::BITS - PIXELS))
    }
}

struct Tile {
    id: u64,
    /// Clockwise from the top.
    lines: [Line; 4],
}

fn corner_product(tiles: &[Tile]) -> Result<u64, Box<dyn Error>> {
    // A neighbour reads the same line the other way round, and so does the back of the tile.
    let lines = tiles.iter().map(|tile| tile.lines);
    let puzzle = Puzzle::builder().build_with_mirrors(
        lines,
        |line| Some(line.reversed()),
        Line::reversed,
    )?;
    let layout = jigsaw::solve(&puzzle).solved().ok_or("the tiles make no picture")?;
    let corners = [(0, 0), (TILES - 1, 0), (0, TILES - 1), (TILES - 1, TILES - 1)];
    Ok(corners
        .into_iter()
        .filter_map(|cell| layout.get(cell))
        .map(|laid| tiles[laid.piece()].id)
        .product())
}

/// Shuffled tiles in which no line repeats, and the product of their corners.
fn generate(seed: u64) -> (Vec<Tile>, u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut lines: Vec<_> =
        (0..1 << PIXELS).map(Line).filter(|line| line.0 < line.reversed().0).collect();
    lines.sort_by_cached_key(|_| random.next_u32());
    let (across, down) = lines.split_at(TILES * (TILES + 1));
    let cut = |index: usize| {
        let (top, left) = (index, index + index / TILES);
        let mut lines =
            [across[top], down[left + 1], across[top + TILES].reversed(), down[left].reversed()];
        if random.next_u32() % 2 == 1 {
            lines.swap(1, 3);
            lines = lines.map(|line| line.reversed());
        }
        lines.rotate_right(random.next_u32() as usize % 4);
        Tile { id: 1000 + u64::from(random.next_u32() % 3000), lines }
    };
    let mut tiles: Vec<_> = (0..TILES * TILES).map(cut).collect();
    let corners = [0, TILES - 1, TILES * (TILES - 1), TILES * TILES - 1];
    let product = corners.map(|index| tiles[index].id).iter().product();
    tiles.sort_by_key(|tile| tile.id);
    (tiles, product)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (tiles, expected) = generate(2020);
    let started = Instant::now();
    let product = corner_product(&tiles)?;
    println!("The corners multiply to {product}, found in {:.2?}.", started.elapsed());
    assert_eq!(product, expected);
    Ok(())
}

#[test]
fn finds_the_corners_of_any_picture() {
    for (tiles, expected) in (0..20).map(generate) {
        assert_eq!(corner_product(&tiles).unwrap(), expected);
    }
}
