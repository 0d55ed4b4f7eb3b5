//! One thread's problem, visitor and walk, with their types erased.
//!
//! The search loop is compiled for each problem. What happens between its slices is compiled once,
//! and reaches the loop through [`Walker`].

use std::io;

use crate::piece::Piece;
use crate::tree::{Erased, Tree};
use crate::walk::{Visitor, Walk};
use crate::{Meter, Problem, Run};

/// The methods of a [`Walk`]. Those after `start` do nothing unless one is under way.
pub(crate) trait Walker {
    /// `false` means that the run has been halted.
    fn start(&mut self, piece: &Piece, run: &Run) -> bool;
    fn advance(&mut self, meter: &mut Meter) -> bool;
    fn depth(&self) -> usize;
    fn remainder(&self) -> Option<Piece>;
    fn split(&mut self) -> Option<Piece>;
    fn split_after(&mut self, depth: usize) -> Option<Piece>;
    fn unwind(&mut self, see: &mut dyn FnMut(&mut dyn Tree));

    /// The problem, between walks.
    fn tree(&mut self) -> &mut dyn Tree;

    /// Between walks: starts a thread for this seat, with a clone of the problem.
    fn hire(&mut self, seat: usize) -> io::Result<()>;

    fn finish(&mut self) {
        self.unwind(&mut |_| ());
    }
}

type Hire<'a, P> = &'a mut dyn FnMut(&P, usize) -> io::Result<()>;

/// The [`Walker`] of a problem and a visitor.
pub(crate) struct Walking<'a, P: Problem, V> {
    tree: Erased<'a, P>,
    pub(crate) visitor: V,
    walk: Option<Walk<P>>,
    hire: Option<Hire<'a, P>>,
}

impl<'a, P: Problem, V> Walking<'a, P, V> {
    pub(crate) fn new(problem: &'a mut P, visitor: V) -> Self {
        Self { tree: Erased::new(problem), visitor, walk: None, hire: None }
    }

    pub(crate) fn hiring(self, hire: Hire<'a, P>) -> Self {
        Self { hire: Some(hire), ..self }
    }
}

impl<P: Problem, V: Visitor<P>> Walker for Walking<'_, P, V> {
    fn start(&mut self, piece: &Piece, run: &Run) -> bool {
        let replay = &mut |problem: &mut P, depth| self.visitor.replay(problem, depth);
        self.walk = Walk::start_with(self.tree.problem, piece, run, replay).ok();
        self.walk.is_some()
    }

    fn advance(&mut self, meter: &mut Meter) -> bool {
        let Some(walk) = &mut self.walk else { return true };
        walk.advance(self.tree.problem, &mut self.visitor, meter)
    }

    fn depth(&self) -> usize {
        self.walk.as_ref().map_or(0, Walk::depth)
    }

    fn remainder(&self) -> Option<Piece> {
        self.walk.as_ref().map(Walk::remainder)
    }

    fn split(&mut self) -> Option<Piece> {
        self.walk.as_mut()?.split()
    }

    fn split_after(&mut self, depth: usize) -> Option<Piece> {
        self.walk.as_mut()?.split_after(depth)
    }

    fn unwind(&mut self, see: &mut dyn FnMut(&mut dyn Tree)) {
        if let Some(walk) = self.walk.take() {
            walk.unwind(self.tree.problem, |problem| see(&mut Erased::new(problem)));
        }
    }

    fn tree(&mut self) -> &mut dyn Tree {
        &mut self.tree
    }

    fn hire(&mut self, seat: usize) -> io::Result<()> {
        self.hire.as_mut().ok_or(io::ErrorKind::Unsupported)?(self.tree.problem, seat)
    }
}

type Spawn<'a, 'env> = &'a mut dyn FnMut(Box<dyn FnOnce() + Send + 'env>) -> io::Result<()>;

/// Has `lead` work on the calling thread. Each thread that it hires runs `follow` on a clone of the
/// problem, and has ended when this returns.
pub(crate) fn with_threads<P: Problem + Clone + Send>(
    follow: &(dyn Fn(&mut P, usize) + Sync),
    lead: &mut dyn FnMut(Hire<P>),
) {
    scope(&mut |spawn| {
        lead(&mut |root, seat| {
            let clone = root.clone();
            // It moves to the thread's own stack, where it shares no cache line with another clone.
            spawn(Box::new(move || follow(&mut std::hint::black_box(clone), seat)))
        });
    });
}

fn scope<'env>(body: &mut dyn FnMut(Spawn<'_, 'env>)) {
    std::thread::scope(|scope| {
        body(&mut |work| std::thread::Builder::new().spawn_scoped(scope, work).map(drop));
    });
}
