//! A model's simplified graph as a list of numbers, by which revision 1 of a method recognises it.

use backtrail_cp::expressions::builder::Model;
use backtrail_cp::expressions::graph::NodeId;
use backtrail_cp::expressions::operation::Operation;
use foldhash::HashMap;

/// Every list is preceded by its length, so no two models give the same numbers.
#[derive(Default)]
struct Numbers(Vec<i64>);

impl Numbers {
    fn list(&mut self, items: impl IntoIterator<Item = i64>) {
        let at = self.0.len();
        self.0.push(0);
        self.0.extend(items);
        self.0[at] = (self.0.len() - at - 1) as i64;
    }

    fn nodes(&mut self, nodes: &[NodeId]) {
        self.list(nodes.iter().map(|&node| node.into()));
    }
}

fn halves(value: &i128) -> [i64; 2] {
    [*value as i64, (value >> 64) as i64]
}

pub(crate) fn simplified_identity(model: &Model) -> Vec<i64> {
    let mut numbers = Numbers(vec![model.graph.len() as i64, model.phases.len() as i64]);
    let mut tables = HashMap::default();
    for (id, node) in (0..).zip(model.graph.nodes()) {
        let (tag, details) = match &node.operation {
            Operation::Variable(at) => (0, model.variables[*at as usize].values.ends().collect()),
            Operation::Constant(value) => (1, halves(value).into()),
            Operation::Linear(weights, constant) => {
                (2, weights.iter().chain([constant]).flat_map(halves).collect())
            }
            Operation::Product => (3, vec![]),
            Operation::Quotient(rounding) => (4, vec![*rounding as i64]),
            Operation::Remainder(rounding) => (5, vec![*rounding as i64]),
            Operation::Power(cap) => (6, halves(cap).into()),
            Operation::Abs => (7, vec![]),
            Operation::Min => (8, vec![]),
            Operation::Max => (9, vec![]),
            Operation::Element => (10, vec![]),
            Operation::IsZero => (11, vec![]),
            Operation::AtMostZero => (12, vec![]),
            Operation::Not => (13, vec![]),
            Operation::All => (14, vec![]),
            Operation::AllDifferent => (15, vec![]),
            Operation::Member(values) => (16, values.ends().collect()),
            Operation::Table(table) => match *tables.entry(table).or_insert(id) {
                first if first == id => (17, table.rows().concat()),
                first => (18, vec![first]),
            },
            Operation::Predicate(test) => (19, test.name().bytes().map(i64::from).collect()),
            // No model of that revision had one.
            Operation::Global(global) => (20, global.numbers()),
        };
        numbers.0.push(tag);
        numbers.list(details);
        numbers.nodes(&node.arguments);
    }
    for nodes in [&model.constraints, &model.guards, &model.output_nodes()] {
        numbers.nodes(nodes);
    }
    for (nodes, rule) in &model.phases {
        numbers.0.extend([rule.variable as i64, rule.value as i64]);
        numbers.nodes(nodes);
    }
    numbers.list(model.objective.iter().flat_map(|it| [it.node.into(), it.maximize.into()]));
    numbers.0
}
