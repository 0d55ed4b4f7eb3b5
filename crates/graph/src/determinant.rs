//! The number of spanning trees, by Kirchhoff's theorem.
//!
//! The Laplacian is factored as L D Lᵀ, vertices of least degree first so that it stays sparse. That is
//! done modulo enough primes, and the Chinese remainder theorem puts the determinant together.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use backtrail::{Count, Reason, Reservation, Run};
use backtrail_solver::StopCheck;
use foldhash::fast::FixedState;
use num_bigint::BigUint;
use num_integer::Integer;

use super::order::cost::positions;

/// Each prime has more bits than this.
const PRIME_BITS: u64 = 61;
/// An entry of the factor: in the sets that find it, in its column, and in its row.
const ENTRY_BYTES: usize = 40;
/// So many products are worth a thread.
const THREAD_WORK: usize = 1 << 22;

/// Where the factor has entries. Vertices are numbered as they are eliminated.
struct Pattern {
    /// For each vertex, its later neighbours once for each edge, and its degree.
    edges: Vec<(Vec<u32>, u64)>,
    /// The rows of each column's entries, ascending, and where each column starts.
    rows: Vec<u32>,
    starts: Vec<usize>,
    /// For each row, the columns that have an entry in it, and where that is.
    columns: Vec<Vec<(u32, usize)>>,
    /// The determinant has no more bits.
    bits: u64,
    work: usize,
    _memory: Reservation,
}

/// The ways to choose a spanning tree in each component of a multigraph without loops.
pub fn spanning_forests(
    vertices: usize,
    edges: &[[u32; 2]],
    (run, threads): (&Run, usize),
) -> Result<Count, Reason> {
    let pattern = Pattern::new(vertices, edges, &mut StopCheck::new(run))?;
    let mut primes = (1 << PRIME_BITS..2 << PRIME_BITS).rev().filter(|&it| is_prime(it));
    let (mut value, mut modulus) = (BigUint::ZERO, BigUint::from(1u8));
    while modulus.bits() <= pattern.bits {
        let wanted = (pattern.bits + 1 - modulus.bits()).div_ceil(PRIME_BITS) as usize;
        let threads = if pattern.work > THREAD_WORK { threads.clamp(1, wanted) } else { 1 };
        let batch: Vec<_> = primes.by_ref().take(threads).collect();
        let residues = std::thread::scope(|scope| {
            let compute = |prime| pattern.determinant(prime, run);
            let spawn =
                |&prime| std::thread::Builder::new().spawn_scoped(scope, move || compute(prime));
            let others: Vec<_> = batch[1..].iter().map(spawn).collect();
            let join = |thread: std::io::Result<std::thread::ScopedJoinHandle<_>>| {
                thread.map_or(Ok(None), |it| {
                    it.join().unwrap_or_else(|it| std::panic::resume_unwind(it))
                })
            };
            [compute(batch[0])]
                .into_iter()
                .chain(others.into_iter().map(join))
                .collect::<Result<Vec<_>, _>>()
        })?;
        for (prime, residue) in batch.into_iter().zip(residues) {
            let Some(residue) = residue else { continue };
            let reduced = |number: &BigUint| (number % prime).iter_u64_digits().next().unwrap_or(0);
            let missing = residue + prime - reduced(&value);
            value += &modulus * times(missing, inverse(reduced(&modulus), prime), prime);
            modulus *= prime;
        }
        run.report_progress(modulus.bits() as f64 / pattern.bits as f64, Count::ZERO);
    }
    Ok(Count::from_words(&value.to_u64_digits()))
}

impl Pattern {
    fn new(vertices: usize, edges: &[[u32; 2]], stop: &mut StopCheck) -> Result<Self, Reason> {
        let mut memory = stop.run.reserve(200 * vertices + ENTRY_BYTES * edges.len())?;
        let mut neighbours = vec![HashSet::with_hasher(FixedState::default()); vertices];
        for (from, to) in edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            stop.tick(8)?;
            neighbours[from as usize].insert(to);
        }
        let mut heap: BinaryHeap<_> =
            neighbours.iter().map(HashSet::len).zip(0u32..).map(Reverse).collect();
        let (mut order, mut is_done) = (Vec::new(), vec![false; vertices]);
        let (mut rows, mut starts, mut work) = (Vec::<u32>::new(), vec![0], 0);
        while let Some(Reverse((degree, vertex))) = heap.pop() {
            if is_done[vertex as usize] || degree != neighbours[vertex as usize].len() {
                continue;
            }
            memory.resize(memory.bytes() + ENTRY_BYTES * degree)?;
            rows.extend(std::mem::take(&mut neighbours[vertex as usize]));
            let clique = &rows[rows.len() - degree..];
            for &next in clique {
                stop.tick(4 * degree)?;
                let theirs = &mut neighbours[next as usize];
                theirs.remove(&vertex);
                theirs.extend(clique.iter().filter(|&&other| other != next));
                heap.push(Reverse((theirs.len(), next)));
            }
            (is_done[vertex as usize], work) = (true, work + degree * degree / 2);
            order.push(vertex);
            starts.push(rows.len());
        }

        let (numbers, mut columns) = (positions(&order), vec![Vec::new(); vertices]);
        for (column, range) in (0..).zip(starts.windows(2).map(|pair| pair[0]..pair[1])) {
            stop.tick(8 * range.len())?;
            rows[range.clone()].iter_mut().for_each(|row| *row = numbers[*row as usize]);
            rows[range.clone()].sort_unstable();
            range.for_each(|at| columns[rows[at] as usize].push((column, at)));
        }
        let mut own = vec![(Vec::new(), 0u64); vertices];
        for [a, b] in edges.iter().map(|ends| ends.map(|end| numbers[end as usize])) {
            own[a.min(b) as usize].0.push(a.max(b));
            [a, b].into_iter().for_each(|end| own[end as usize].1 += 1);
        }
        // A forest picks an edge at each vertex but the roots, and leaves out all but so many edges.
        let pivots = || own.iter().zip(starts.windows(2)).filter(|(_, at)| at[0] < at[1]);
        let by_degrees = pivots().map(|((_, degree), _)| (*degree as f64).log2()).sum::<f64>();
        let by_edges = (edges.len() - pivots().count()) as f64 * (edges.len().max(1) as f64).log2();
        let bits = by_degrees.min(by_edges) as u64 + 2;
        Ok(Self { edges: own, rows, starts, columns, bits, work, _memory: memory })
    }

    /// The product of the pivots, less each component's last, which is 0. `None` if another is 0.
    fn determinant(&self, prime: u64, run: &Run) -> Result<Option<u64>, Reason> {
        let (mut stop, _memory) =
            (StopCheck::new(run), run.reserve(size_of::<u64>() * self.rows.len())?);
        let (mut entries, mut inverses) = (vec![0; self.rows.len()], vec![0; self.edges.len()]);
        let (mut dense, mut product) = (vec![0; self.edges.len()], 1);
        let minus = |a: u64, b: u64| a.wrapping_sub(b).min(a.wrapping_sub(b).wrapping_add(prime));
        for (column, (later, degree)) in self.edges.iter().enumerate() {
            dense[column] = *degree;
            later.iter().for_each(|&row| dense[row as usize] = minus(dense[row as usize], 1));
            for &(earlier, at) in &self.columns[column] {
                let range = at..self.starts[earlier as usize + 1];
                stop.tick(16 + range.len())?;
                // Shoup's product by a fixed factor, which needs no division.
                let factor = times(entries[at], inverses[earlier as usize], prime);
                let ratio = (u128::from(factor) << 64) / u128::from(prime);
                for (&row, &entry) in self.rows[range.clone()].iter().zip(&entries[range]) {
                    let quotient = ((u128::from(entry) * u128::from(ratio as u64)) >> 64) as u64;
                    let term =
                        entry.wrapping_mul(factor).wrapping_sub(quotient.wrapping_mul(prime));
                    dense[row as usize] = minus(dense[row as usize], minus(term, prime));
                }
            }
            let own = self.starts[column]..self.starts[column + 1];
            match dense[column] {
                _ if own.is_empty() => {}
                0 => return Ok(None),
                pivot => {
                    (product, inverses[column]) =
                        (times(product, pivot, prime), inverse(pivot, prime))
                }
            }
            own.for_each(|at| entries[at] = std::mem::take(&mut dense[self.rows[at] as usize]));
        }
        run.check().map(|()| Some(product))
    }
}

fn times(a: u64, b: u64, prime: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(prime)) as u64
}

fn inverse(number: u64, prime: u64) -> u64 {
    (number as i64).extended_gcd(&(prime as i64)).x.rem_euclid(prime as i64) as u64
}

/// Miller and Rabin's test, for numbers above 37. The first twelve primes as bases make it exact.
fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let twos = (number - 1).trailing_zeros();
    let passes = |base: u64| {
        let power = (twos..64).rev().fold(1, |power, bit| {
            times(
                times(power, power, number),
                if (number - 1) >> bit & 1 == 1 { base } else { 1 },
                number,
            )
        });
        let squares = std::iter::successors(Some(power), |&it| Some(times(it, it, number)));
        power == 1 || squares.take(twos as usize).any(|it| it == number - 1)
    };
    BASES.iter().all(|&base| !number.is_multiple_of(base)) && BASES.into_iter().all(passes)
}
