//! Listing on several threads, in search order and in bounded memory.
//!
//! The tree is a queue of segments in search order. Workers fill segments with batches, one for each
//! slice of time, and the caller empties the front one. A segment with too many unread batches is
//! parked. Work is split just ahead of where a worker stands, so that what is found early is soon
//! read.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use web_time::Instant;

use crate::meter::SolutionPace;
use crate::piece::Piece;
use crate::progress::Gauge;
use crate::walk::{Step, Visitor};
use crate::walker::{Walker, Walking, with_threads};
use crate::{Meter, Problem, Reason, Run};

const SLICE: Duration = Duration::from_millis(1);
const SOLUTIONS_PER_BATCH: usize = 4096;
const BATCHES_PER_SEGMENT: usize = 8;
const BATCHES_PER_WORKER: usize = 24;
/// The size of a solution is unknown, but a slice is too short to write much more than this.
const BATCH_BYTES: usize = 8 << 20;

struct Collector<S> {
    batch: Vec<S>,
    unobserved: (),
}

impl<P: Problem> Visitor<P> for Collector<P::Solution> {
    type Observer = ();

    #[inline]
    fn observer(&mut self) -> &mut () {
        &mut self.unobserved
    }

    #[inline]
    fn enter(&mut self, problem: &mut P, _: usize, _: bool, is_slow: &mut bool) -> Step {
        if problem.is_hopeless() {
            return Step::Skip;
        } else if problem.is_solution() {
            self.batch.push(problem.solution());
            if self.batch.len() >= SOLUTIONS_PER_BATCH {
                return Step::Yield;
            }
            // A solution may cost far more than a node, in time and so in memory.
            *is_slow = self.batch.len().is_power_of_two();
        }
        Step::Descend
    }
}

/// A walker that collects solutions.
trait Lister<S>: Walker {
    /// Hands over those found since the last call.
    fn batch(&mut self) -> Vec<S>;
}

impl<P: Problem> Lister<P::Solution> for Walking<'_, P, Collector<P::Solution>> {
    fn batch(&mut self) -> Vec<P::Solution> {
        std::mem::take(&mut self.visitor.batch)
    }
}

struct Segment<S> {
    id: u64,
    batches: VecDeque<Vec<S>>,
    /// What has not been walked; none once the segment is finished.
    rest: Option<Piece>,
    taken: bool,
}

struct Queue<S> {
    segments: VecDeque<Segment<S>>,
    next_id: u64,
    unread: usize,
    most_unread: usize,
    idle: usize,
    closed: bool,
}

impl<S> Queue<S> {
    fn insert(&mut self, at: usize, piece: Piece) {
        self.next_id += 1;
        let batches = VecDeque::new();
        self.segments
            .insert(at, Segment { id: self.next_id, batches, rest: Some(piece), taken: false });
    }

    /// The front segment is exempt from the total, so the reader always gets its next batch.
    fn has_room(&self, at: usize) -> bool {
        self.segments[at].batches.len() < BATCHES_PER_SEGMENT
            && (at == 0 || self.unread < self.most_unread)
    }

    fn first_available(&self) -> Option<usize> {
        (0..self.segments.len()).find(|&at| {
            !self.segments[at].taken && self.segments[at].rest.is_some() && self.has_room(at)
        })
    }
}

pub(crate) struct Listing<'a, S> {
    run: &'a Run,
    queue: Mutex<Queue<S>>,
    room: Condvar,
    filled: Condvar,
}

impl<'a, S: Send> Listing<'a, S> {
    /// Hands each solution to `reader`, on the calling thread, until it breaks.
    pub(crate) fn run<P: Problem<Solution = S> + Clone + Send>(
        problem: &mut P,
        pieces: Vec<Piece>,
        workers: usize,
        run: &'a Run,
        reader: &mut dyn FnMut(S) -> ControlFlow<()>,
    ) -> Result<(), Reason> {
        let (gauge, listing) = (Gauge::new(run, &pieces), Self::new(run, pieces));
        let collector = || Collector { batch: Vec::new(), unobserved: () };
        let follow = |clone: &mut P, _| {
            let _closing = Closing(&listing);
            listing.work(&mut Walking::new(clone, collector()), false);
        };
        let mut ended = Ok(());
        with_threads(&follow, &mut |hire| {
            let lister = &mut Walking::new(&mut *problem, collector()).hiring(hire);
            ended = listing.lead(lister, workers, gauge.as_ref(), reader);
        });
        ended
    }

    fn new(run: &'a Run, pieces: Vec<Piece>) -> Self {
        let mut queue = Queue {
            segments: VecDeque::new(),
            next_id: 0,
            unread: 0,
            most_unread: BATCHES_PER_WORKER,
            idle: 0,
            closed: false,
        };
        pieces.into_iter().for_each(|piece| queue.insert(queue.segments.len(), piece));
        Self { run, queue: Mutex::new(queue), room: Condvar::new(), filled: Condvar::new() }
    }

    /// The calling thread's part: the first slice, and then the reading.
    fn lead(
        &self,
        lister: &mut dyn Lister<S>,
        workers: usize,
        gauge: Option<&Gauge>,
        reader: &mut dyn FnMut(S) -> ControlFlow<()>,
    ) -> Result<(), Reason> {
        let _closing = Closing(self);
        // A short search, or an early answer, never pays for threads.
        let mut hired = false;
        self.work(lister, true);
        let (mut listed, mut pace) = (0, SolutionPace::new());
        while let Some(batch) = self.next_batch(hired)? {
            listed += batch.len() as u64;
            if !hired && batch.is_empty() {
                let affordable = (self.run.memory_limit() / 2 / BATCH_BYTES).max(workers);
                self.queue.lock().most_unread = affordable.min(workers * BATCHES_PER_WORKER);
                for seat in 0..workers {
                    match lister.hire(seat) {
                        Ok(()) => hired = true,
                        Err(_) if hired => break,
                        Err(error) => return Err(Reason::failed(error)),
                    }
                }
            }
            for solution in batch {
                if pace.is_due() {
                    self.check_reader()?;
                }
                if reader(solution).is_break() {
                    return Ok(());
                }
            }
            if let Some(gauge) = gauge.filter(|gauge| gauge.claim()) {
                let queue = self.queue.lock();
                let left: Vec<_> = queue.segments.iter().flat_map(|s| s.rest.clone()).collect();
                drop(queue);
                gauge.update(lister.tree(), &left, listed.into());
            }
        }
        self.run.confirm()
    }

    /// A slow reader must not outlast a time limit or a cancellation.
    fn check_reader(&self) -> Result<(), Reason> {
        match self.run.check() {
            Err(Reason::NodeLimit) => Ok(()),
            checked => checked,
        }
    }

    /// The next batch in order; an empty one if it is not ready yet, and none at the end.
    fn next_batch(&self, wait: bool) -> Result<Option<Vec<S>>, Reason> {
        let mut queue = self.queue.lock();
        while let Some(front) = queue.segments.front_mut() {
            if let Some(batch) = front.batches.pop_front() {
                queue.unread -= 1;
                self.room.notify_one();
                return self.check_reader().map(|()| Some(batch));
            }
            if front.rest.is_none() {
                queue.segments.pop_front();
                self.room.notify_one();
                continue;
            }
            self.run.check()?;
            if !wait || self.filled.wait_for(&mut queue, 20 * SLICE).timed_out() {
                return Ok(Some(Vec::new()));
            }
        }
        Ok(None)
    }

    fn take(&self, wait: bool) -> Option<(u64, Piece)> {
        let mut queue = self.queue.lock();
        while !queue.closed && self.run.reason().is_none() {
            if let Some(at) = queue.first_available() {
                let segment = &mut queue.segments[at];
                segment.taken = true;
                return segment.rest.clone().map(|piece| (segment.id, piece));
            }
            if !wait {
                break;
            }
            queue.idle += 1;
            self.room.wait(&mut queue);
            queue.idle -= 1;
        }
        None
    }

    /// Fills segments until the listing is closed, or for one slice only.
    fn work(&self, lister: &mut dyn Lister<S>, one_slice: bool) {
        let mut meter = Meter::new(self.run);
        while let Some((id, piece)) = self.take(!one_slice) {
            if !lister.start(&piece, self.run) {
                return;
            }
            loop {
                let slice = SLICE.max(Duration::from_nanos(20 * lister.depth() as u64));
                meter.allow(Some(Instant::now() + slice), u64::MAX);
                let done = lister.advance(&mut meter);
                meter.book();
                let batch = lister.batch();
                if self.run.is_abandoned()
                    || !self.deliver(id, batch, (!done).then_some(lister), one_slice)
                {
                    break;
                }
            }
            lister.finish();
            if one_slice {
                break;
            }
        }
    }

    /// Files a slice's batch, and says whether to stay with the segment.
    fn deliver(&self, id: u64, batch: Vec<S>, walk: Option<&mut dyn Walker>, leave: bool) -> bool {
        let mut queue = self.queue.lock();
        let Some(at) = queue.segments.iter().position(|segment| segment.id == id) else {
            return false;
        };
        if at == 0 && (walk.is_none() || !batch.is_empty()) {
            self.filled.notify_one();
        }
        if !batch.is_empty() {
            queue.unread += 1;
            queue.segments[at].batches.push_back(batch);
        }
        let before = queue.segments[at].rest.take();
        let (Some(walk), Some(before)) = (walk, before) else {
            if queue.segments[at].batches.is_empty() {
                queue.segments.remove(at);
                self.room.notify_one();
            }
            return false;
        };

        let available = queue.first_available();
        if available.is_none() && queue.unread < queue.most_unread {
            // The slice stayed under the node where the two paths part, so that node is worth a
            // few slices, and what follows it is soon needed.
            let now = walk.remainder().map(|now| now.path).unwrap_or_default();
            let shared = before.path.iter().zip(&now).take_while(|(a, b)| a == b).count();
            let idle = queue.idle > 0;
            let tail = walk.split_after(shared).or_else(|| idle.then(|| walk.split()).flatten());
            if let Some(tail) = tail {
                queue.insert(at + 1, tail);
                self.room.notify_one();
            }
        }
        let overtaken = queue.idle == 0 && available.is_some_and(|other| other < at);
        let over = queue.closed || self.run.reason().is_some();
        let stay = !(leave || over || overtaken) && queue.has_room(at);
        queue.segments[at].rest = walk.remainder();
        queue.segments[at].taken = stay;
        stay
    }
}

/// When the reader or a worker leaves, by a panic too, nobody may wait for it.
struct Closing<'a, S>(&'a Listing<'a, S>);

impl<S> Drop for Closing<'_, S> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.run.stop_handle().fail("a worker panicked");
        }
        self.0.queue.lock().closed = true;
        self.0.room.notify_all();
        self.0.filled.notify_all();
    }
}
