/// Strings of bits in which no two ones are neighbours.
pub(crate) struct Sparse {
    length: usize,
    bits: Vec<u8>,
}

impl Sparse {
    pub(crate) fn new(length: usize) -> Self {
        Self { length, bits: Vec::new() }
    }
}

impl backtrail::Problem for Sparse {
    type Move = u8;
    type Moves = std::ops::Range<u8>;
    type Solution = Vec<u8>;

    fn moves(&mut self) -> Self::Moves {
        if self.is_solution() { 0..0 } else { 0..2 }
    }

    fn make(&mut self, bit: u8) -> bool {
        let fits = bit == 0 || self.bits.last() != Some(&1);
        if fits {
            self.bits.push(bit);
        }
        fits
    }

    fn undo(&mut self, _: u8) {
        self.bits.pop();
    }

    fn is_solution(&self) -> bool {
        self.bits.len() == self.length
    }

    fn solution(&self) -> Vec<u8> {
        self.bits.clone()
    }
}

impl backtrail::Explain for Sparse {
    fn describe(&self, bit: u8) -> String {
        format!("bit {} = {bit}", self.bits.len())
    }

    fn refusal(&self, _: u8) -> String {
        "next to another 1".into()
    }
}

impl backtrail_view::Depict for Sparse {}
