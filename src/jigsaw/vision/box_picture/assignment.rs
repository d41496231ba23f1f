//! The linear assignment problem, by the Hungarian method with shortest augmenting paths.

use crate::Stop;
use crate::core::meter::Meter;

/// Assigns a distinct column to each row of the row-major matrix `gains`, so as to maximise the
/// sum, and returns each row's column. The values must be finite, and there must be no more rows
/// than `columns`.
pub(super) fn solve(gains: &[f32], columns: usize, meter: &mut Meter) -> Result<Vec<usize>, Stop> {
    // The dual variables are prices on the columns. Invariant: each assigned row has a column for
    // which `gain - price` is greatest.
    let mut prices = vec![0.0; columns];
    let mut holders: Vec<Option<usize>> = vec![None; columns];
    let mut held: Vec<usize> = Vec::new();
    for start in 0..gains.len() / columns {
        let cost =
            |row: usize, column: usize| prices[column] - f64::from(gains[row * columns + column]);
        // Dijkstra's algorithm over the columns finds the shortest augmenting path to a free one.
        let mut distances: Vec<f64> = (0..columns).map(|column| cost(start, column)).collect();
        let mut reached_from = vec![start; columns];
        let mut open: Vec<_> = (0..columns).collect();
        let mut closed = Vec::new();
        let mut column = loop {
            meter.poll(2 * columns)?;
            // Ties go to a free column, since that ends the search.
            let key = |place: usize| (distances[open[place]], holders[open[place]].is_some());
            let nearest = (1..open.len()).fold(0, |a, b| if key(b) < key(a) { b } else { a });
            let nearest = open.swap_remove(nearest);
            let Some(row) = holders[nearest] else { break nearest };
            closed.push(nearest);
            let to_row = distances[nearest] - cost(row, nearest);
            for &column in &open {
                if to_row + cost(row, column) < distances[column] {
                    distances[column] = to_row + cost(row, column);
                    reached_from[column] = row;
                }
            }
        };
        closed.into_iter().for_each(|other| prices[other] += distances[column] - distances[other]);
        held.push(column);
        // Augment: each row on the path takes the column that was reached from it.
        loop {
            let row = reached_from[column];
            holders[column] = Some(row);
            column = std::mem::replace(&mut held[row], column);
            if row == start {
                break;
            }
        }
    }
    Ok(held)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::core::random::Random;

    fn brute_force(gains: &[f32], columns: usize, taken: u32) -> f32 {
        let Some((row, rest)) = gains.split_at_checked(columns) else { return 0.0 };
        let free = (0..columns).filter(|column| taken >> column & 1 == 0);
        let total = |column: usize| row[column] + brute_force(rest, columns, taken | 1 << column);
        free.map(total).fold(f32::MIN, f32::max)
    }

    #[test]
    fn finds_the_best_of_all_assignments() {
        let mut random = Random::new(1);
        for _ in 0..300 {
            let columns = 1 + random.below(6);
            let cells = columns * (1 + random.below(columns));
            let gains: Vec<_> = (0..cells).map(|_| random.below(9) as f32 - 4.0).collect();
            let held = solve(&gains, columns, &mut Meter::start(&Limits::new())).unwrap();
            assert!((0..held.len()).all(|row| !held[..row].contains(&held[row])));
            let total: f32 = gains.chunks(columns).zip(held).map(|(row, at)| row[at]).sum();
            assert_eq!(total, brute_force(&gains, columns, 0));
        }
    }
}
