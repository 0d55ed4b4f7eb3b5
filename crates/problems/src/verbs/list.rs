//! Listing.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;

use super::count::INSPECTION;
use super::refuse_unused;
use crate::family::methods::BACKTRACK;
use crate::family::{Listing, Reader, Solver};
use crate::{Error, Instance, Job, Method, Style};

/// What was listed, in brief.
#[derive(Default)]
struct Digest {
    solutions: u64,
    hash: DefaultHasher,
}

impl Digest {
    fn add(&mut self, solution: &[i64]) {
        self.solutions += 1;
        solution.hash(&mut self.hash);
    }
}

impl Instance {
    /// Hands each solution to `reader`, in the family's order, until it breaks.
    pub fn list(
        &self,
        job: &Job,
        mut reader: impl FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        refuse_unused(job, "list", true)?;
        self.refuse_factor("list")?;
        match job.method {
            Method::Verify => self.list_verified(job, &mut reader),
            _ => self.list_once(job, &mut reader).map(drop),
        }
    }

    /// Lists the first `most` solutions as UTF-8 in the [line style](Style::Line), which can
    /// be faster than printing each. `reader` gets whole lines and their number, until it breaks.
    pub fn list_lines(
        &self,
        job: &Job,
        most: u64,
        mut reader: impl FnMut(&[u8], u64) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        refuse_unused(job, "list", true)?;
        if most == 0 {
            return Ok(());
        }
        let is_usual = job.method == Method::Auto
            && job.method_id.is_none()
            && job.shard.is_none()
            && !self.is_hopeless();
        if is_usual && let Some(writer) = self.exact_solver().and_then(Solver::line_writer) {
            job.note("method", writer.name());
            return Ok(writer.write_lines(job, most, &mut reader)?);
        }
        let mut printer = self.printer(Some(Style::Line), false)?;
        let (mut line, mut left) = (Vec::new(), most);
        self.list(job, |solution| {
            line.clear();
            printer.print(solution, &mut line);
            left -= 1;
            reader(&line, 1)?;
            if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }

    /// Returns the name of the method that ran.
    pub(super) fn list_once(&self, job: &Job, reader: Reader) -> Result<&'static str, Error> {
        let fast = if job.is_plain() {
            None
        } else if self.is_hopeless() {
            job.note("method", INSPECTION);
            return Ok(INSPECTION);
        } else {
            self.fast_listing(job)?.filter(|fast| job.shard.is_none() || fast.can_shard())
        };
        let listing: Box<dyn Listing> = match fast {
            Some(fast) => fast,
            None => self.plain(job)?,
        };
        let name = listing.name();
        self.refuse_other(job, (name, job.revision(1)))?;
        job.note("method", name);
        listing.list(job, reader)?;
        Ok(name)
    }

    /// Compares the listing with the plain search's or, where it is the plain search's, its length
    /// with the fastest count.
    pub(super) fn list_verified(&self, job: &Job, reader: Reader) -> Result<(), Error> {
        let (mut first, mut whole) = (Digest::default(), true);
        let name = self.list_once(job, &mut |solution| {
            first.add(solution);
            let flow = reader(solution);
            whole = flow.is_continue();
            flow
        })?;
        let listed = first.solutions;

        if name == BACKTRACK {
            if whole
                && job.shard.is_none()
                && let Some(counting) = self.fast_counting(job)?
            {
                let (other, _) = counting.method();
                job.note("verified by", other);
                let count = counting.count(job, None)?;
                if count != listed {
                    return Err(Error::Mismatch(format!(
                        "{name} lists {listed}, {other} counts {count}"
                    )));
                }
            }
            return Ok(());
        }
        if job.shard.is_some() {
            let why = "two methods cut their work differently, so a shard cannot be verified";
            return Err(backtrail::InputError::new(why).into());
        }

        job.note("verified by", BACKTRACK);
        let mut plain = Digest::default();
        self.plain(job)?.list(job, &mut |solution| {
            plain.add(solution);
            let enough = !whole && plain.solutions == listed;
            if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if (listed, first.hash.finish()) != (plain.solutions, plain.hash.finish()) {
            let theirs = plain.solutions;
            let message = format!("{name} lists {listed} solutions, {BACKTRACK} another {theirs}");
            return Err(Error::Mismatch(message));
        }
        Ok(())
    }
}
