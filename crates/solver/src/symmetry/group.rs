//! A small group of permutations of numbered points, with every element written out.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;

#[derive(Clone, Debug)]
pub struct Element {
    pub name: Arc<str>,
    /// The image of each point.
    pub to: Arc<[u32]>,
}

impl Element {
    pub fn new(name: &str, to: impl IntoIterator<Item = u32>) -> Self {
        Self { name: name.into(), to: to.into_iter().collect() }
    }

    #[inline]
    pub fn of(&self, point: u32) -> u32 {
        self.to[point as usize]
    }

    /// This, and then `next`.
    pub fn then(&self, next: &Self) -> Arc<[u32]> {
        self.to.iter().map(|&point| next.of(point)).collect()
    }

    fn is_identity(&self) -> bool {
        self.to.iter().zip(0..).all(|(&image, point)| image == point)
    }
}

/// The elements other than the identity. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Group(Vec<Element>);

impl Group {
    /// The elements must be closed under composition. Of those that act alike, the first is kept.
    pub fn new(elements: impl IntoIterator<Item = Element>) -> Self {
        let mut kept = Vec::<Element>::new();
        for element in elements {
            if !element.is_identity() && kept.iter().all(|own| own.to != element.to) {
                kept.push(element);
            }
        }
        Self(kept)
    }

    /// The same for elements that differ, and are not the identity.
    pub fn of_distinct(elements: impl IntoIterator<Item = Element>) -> Self {
        Self(elements.into_iter().collect())
    }

    /// All the products of some elements; `None` if they are more than `most`.
    pub fn generated(generators: &[Element], most: usize) -> Option<Self> {
        let mut all: IndexMap<_, _> =
            generators.iter().map(|own| (own.to.clone(), own.name.clone())).collect();
        let (product, mut done) = (Arc::<str>::from("product of those"), 0);
        while let Some((to, name)) = all.get_index(done) {
            let element = Element { name: name.clone(), to: to.clone() };
            for generator in generators {
                all.entry(element.then(generator)).or_insert_with(|| product.clone());
            }
            (all.len() <= most).then_some(())?;
            done += 1;
        }
        let elements = all.into_iter().map(|(to, name)| Element { name, to });
        Some(Self(elements.filter(|element| !element.is_identity()).collect()))
    }

    pub fn elements(&self) -> &[Element] {
        &self.0
    }

    pub fn order(&self) -> u64 {
        self.0.len() as u64 + 1
    }

    /// The elements that keep something as it is.
    pub fn subgroup(&self, keeps: impl Fn(&Element) -> bool) -> Self {
        Self(self.0.iter().filter(|element| keeps(element)).cloned().collect())
    }

    /// Whether no element takes a point to a lower one.
    pub fn is_least(&self, point: u32) -> bool {
        self.0.iter().all(|element| element.of(point) >= point)
    }

    /// One element of each conjugacy class, with the size of the class. Conjugates fix equally many
    /// solutions.
    pub fn classes(&self) -> Vec<(&Element, u64)> {
        // An element is known by what it does to a base: points that only the identity fixes all of.
        let (mut base, mut rest) = (Vec::new(), self.clone());
        while let Some(first) = rest.0.first() {
            let moved = (0..).find(|&point| first.of(point) != point).unwrap_or(0);
            rest = rest.subgroup(|element| element.of(moved) == moved);
            base.push(moved);
        }
        let sources = |by: &Element| -> Vec<u32> {
            let source = |&point: &u32| by.to.iter().position(|&image| image == point);
            base.iter().filter_map(source).map(|source| source as u32).collect()
        };
        let sources: Vec<_> = self.0.iter().map(sources).collect();
        let (mut seen, mut classes) = (HashSet::<Vec<u32>>::default(), Vec::new());
        for element in &self.0 {
            let before = seen.len();
            if seen.insert(base.iter().map(|&point| element.of(point)).collect()) {
                for (by, sources) in self.0.iter().zip(&sources) {
                    seen.insert(sources.iter().map(|&source| by.of(element.of(source))).collect());
                }
                classes.push((element, (seen.len() - before) as u64));
            }
        }
        classes
    }
}

/// The cycles of a permutation, each from its least point.
pub fn orbits(to: &[u32]) -> impl Iterator<Item = Vec<u32>> {
    let mut is_seen = vec![false; to.len()];
    (0..to.len() as u32).filter_map(move |first| {
        let (mut orbit, mut point) = (Vec::new(), first);
        while !std::mem::replace(&mut is_seen[point as usize], true) {
            orbit.push(point);
            point = to[point as usize];
        }
        (!orbit.is_empty()).then_some(orbit)
    })
}
