//! State spaces, beside the crate `pathfinding`. Both sides have the same successors.

mod hanoi;
mod knight;
mod pancakes;
mod reach;
mod roads;
mod rush_hour;
mod sums;
mod terrain;
mod tiles;

super::rivals! {
    rush_hour: "Rush Hour",
    reach: "Adding, doubling and tripling",
    hanoi: "Hanoi with four pegs",
    knight: "A knight on an endless board",
    pancakes: "Nine pancakes",
    tiles: "The 15-puzzle",
    terrain: "A grid with tolls",
    roads: "A grid with fine tolls",
    sums: "Counting sums of primes",
}
