//! A cover under permutations of its options: the proof of a declared one, the solutions that one
//! fixes, and a count that they shorten.

use backtrail::{Count, InputError};
use backtrail_cover::choice;
use backtrail_cover::counter::MemoCounter;
use backtrail_cover::matrix::{Bounds, Matrix};
use backtrail_cover::sparse::Rule;
use backtrail_cp::expressions::builder::Model;
use backtrail_formats::read::quoted;
use backtrail_solver::Rows;
use backtrail_solver::symmetry::{Element, Group, Weighted, anchor, cases, orbits};
use foldhash::HashMap;

use super::Cover;
use crate::family::methods::{ORBITS, Tuned};
use crate::family::{Counting, DECLARED_CUT, Offered, Symmetries};
use crate::{Error, Instance, Job};

const MOST_CASES: usize = 16;
/// With fewer anchors than this, a sweep merges the states that a symmetry would spare it.
const ANCHORS_OF_A_SWEEP: usize = 4;

impl Cover {
    /// The items that are covered exactly once.
    pub(crate) fn exact_items(&self) -> Vec<u32> {
        self.matrix
            .primaries()
            .filter(|&it| self.matrix.bounds[it as usize] == Some(Bounds::ONCE))
            .collect()
    }

    pub(super) fn prove_symmetry(&self, element: &Element) -> Result<(), InputError> {
        let matrix = &self.matrix;
        let cost = |option: u32| self.costs.as_ref().map(|costs| costs.units[option as usize]);
        if let Some(option) =
            (0..element.to.len() as u32).find(|&it| cost(it) != cost(element.of(it)))
        {
            let name = quoted(&matrix.text(option));
            let why = format!("this is no symmetry: it maps {name} to an option of another cost");
            return Err(InputError::new(why));
        }
        let uses = matrix
            .options
            .transposed(matrix.items.len(), |option, cell| (cell.item, (option, cell.colour)));
        // An item's bounds and options, with its colours numbered as they first appear.
        let column = |item: u32, image: &dyn Fn(u32) -> u32| {
            let mut own: Vec<_> = uses.row(item).iter().map(|it| (image(it.0), it.1)).collect();
            own.sort_unstable();
            let mut colours = HashMap::from_iter([(0, 0)]);
            for (_, colour) in &mut own {
                let next = colours.len() as u32;
                *colour = *colours.entry(*colour).or_insert(next);
            }
            (matrix.bounds[item as usize].map(|bounds| (bounds.least, bounds.most)), own)
        };
        let mut items = 0..matrix.items.len() as u32;
        let known: foldhash::HashSet<_> =
            items.clone().map(|item| column(item, &|it| it)).collect();
        match items.find(|&item| !known.contains(&column(item, &|it| element.of(it)))) {
            Some(item) => Err(InputError::new(format!(
                "this is no symmetry: it maps the options of item {} to those of no item like it",
                quoted(matrix.name(item))
            ))),
            None => Ok(()),
        }
    }

    /// Whether some exact item shares each of its options with that option's image, which is another.
    fn lacks_fixed_option(&self, element: &Element) -> bool {
        let (matrix, mut is_met) = (&self.matrix, vec![false; self.matrix.items.len()]);
        for (option, row) in (0..).zip(matrix.options.iter()) {
            let image = Some(element.of(option))
                .filter(|&it| it != option)
                .map(|it| matrix.options.row(it));
            for cell in row {
                let is_met = &mut is_met[cell.item as usize];
                *is_met = *is_met || image.is_none_or(|image| !image.contains(cell));
            }
        }
        self.exact_items().into_iter().any(|item| !is_met[item as usize])
    }

    /// A fixed solution is made of whole orbits of options.
    pub(crate) fn fixed_solutions(&self, element: &Element, job: &Job) -> Offered<Count> {
        let (matrix, mut options) = (&self.matrix, Rows::default());
        if self.lacks_fixed_option(element) {
            return Ok(Some(Count::ZERO));
        }
        let (mut cells, mut are_sets) = (Vec::new(), true);
        for orbit in orbits(&element.to) {
            cells.clear();
            cells.extend(orbit.iter().flat_map(|&option| matrix.options.row(option)));
            cells.sort_unstable_by_key(|cell: &super::Use| cell.item);
            cells.dedup_by(|a, b| a == b && a.colour != 0);
            let most = |item: u32| matrix.bounds[item as usize].map_or(1, |bounds| bounds.most);
            let fits = cells
                .chunk_by(|a, b| a.item == b.item)
                .all(|own| own.len() <= most(own[0].item) as usize);
            if fits && orbit.iter().all(|&option| !matrix.options.row(option).is_empty()) {
                are_sets &= cells.is_sorted_by(|a, b| a.item < b.item);
                options.cells.extend(&cells);
                options.end_row();
            }
        }
        let folded = Self::new(matrix.with_options(options));
        let instance = match are_sets {
            _ if folded.obstacle.is_some() => return Ok(Some(Count::ZERO)),
            true => Some(Instance::new(folded)),
            false => as_model(&folded.matrix),
        };
        instance.map(|instance| instance.count(job).map_err(Error::into_stop)).transpose()
    }

    /// Orbital branching on some exact items.
    pub(crate) fn by_orbits(
        &self,
        symmetries: &Symmetries,
        items: &[u32],
        job: &Job,
    ) -> Offered<Box<dyn Counting + '_>> {
        let (options, group) = (self.matrix.options_by_item(), &symmetries.group);
        let anchors: Vec<_> = items.iter().map(|&item| options.row(item)).collect();
        let (cases, resources) = (cases(group, &anchors, MOST_CASES), job.resources());
        let Some(heaviest) = cases.last() else { return Ok(None) };
        let without =
            |left_out: &[u32]| self.matrix.without(|it| left_out.binary_search(&it).is_ok());
        let (root, order) = choice::best_root_and_order(&without(&heaviest.left_out), resources)?;
        let (rule, mut useful) = (
            root.sparse.rule(),
            anchors.iter().filter_map(|&own| anchor(group, [own].into_iter())),
        );
        if rule == Rule::Sweep && !job.names(ORBITS) && useful.nth(ANCHORS_OF_A_SWEEP - 1).is_none()
        {
            return Ok(None);
        }
        let counter = |left_out: Vec<u32>, memo| {
            choice::root_in_order(&without(&left_out), &order, rule, resources)
                .map(|root| MemoCounter::new(root, memo))
        };
        let weighted =
            Weighted::new(cases.into_iter().map(|it| (it.weight, it.left_out)), &job.run, counter)?;
        Ok(Some(Tuned::named(ORBITS, DECLARED_CUT, weighted)))
    }

    /// As [`Symmetric::confined`](crate::family::Symmetric::confined), by one of some exact items.
    pub(crate) fn confined_by(&self, group: &Group, items: &[u32]) -> Option<(Vec<u32>, Self)> {
        let options = self.matrix.options_by_item();
        let (own, keeping) = anchor(group, items.iter().map(|&item| options.row(item)))?;
        let is_dropped = |option| own.binary_search(&option).is_ok() && !group.is_least(option);
        (keeping.order() == group.order())
            .then(|| (own.to_vec(), Self::new(self.matrix.without(is_dropped))))
    }
}

/// A cover without colours whose options may name an item several times.
fn as_model(matrix: &Matrix) -> Option<Instance> {
    matrix.options.cells.iter().all(|cell| cell.colour == 0).then_some(())?;
    let mut model = Model::new();
    let options: Vec<_> = matrix.options.iter().map(|_| model.bool()).collect();
    for (own, bounds) in matrix.options_by_item().iter().zip(&matrix.bounds) {
        let Bounds { least, most } = bounds.unwrap_or(Bounds { least: 0, most: 1 });
        let times = model.sum(&Vec::from_iter(own.iter().map(|&option| options[option as usize])));
        let fits = model.member(times, i64::from(least)..=most.into());
        model.require(fits);
    }
    crate::model::Modelled::instance(model).ok()
}
