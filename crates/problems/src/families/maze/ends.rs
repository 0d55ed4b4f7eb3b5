//! Where a route starts and ends: as the options say, else at the markers, else at the gaps in the
//! outer wall, else at the corners.

use backtrail::InputError;
use backtrail_formats::maze::drawing::Drawing;

use super::MazeOptions;

/// The start and the goals. The drawing gets a remark if its gaps are used.
pub(super) fn ends(
    drawing: &mut Drawing,
    options: &MazeOptions,
) -> Result<(u32, Vec<u32>), InputError> {
    let size = drawing.size;
    let from = options.from.map(|cell| drawing.free_cell(cell, "the start", "")).transpose()?;
    let goals = options.to.iter().chain(&options.also_to);
    let mut goals: Vec<_> =
        goals.map(|&cell| drawing.free_cell(cell, "the goal", "")).collect::<Result<_, _>>()?;
    goals.sort_unstable();
    goals.dedup();

    let start = from.or(drawing.start).map_or_else(
        || drawing.free_cell(size.cell(0), "the start", "; choose another with --from"),
        Ok,
    );
    let corner = size.cell(size.rows * size.columns - 1);
    let usual = start.and_then(|start| {
        match [&goals, &drawing.goals].into_iter().find(|g| !g.is_empty()) {
            Some(goals) => Ok((start, goals.clone())),
            None => Ok((
                start,
                vec![drawing.free_cell(corner, "the goal", "; choose another with --to")?],
            )),
        }
    });

    let is_unmarked = drawing.start.is_none() && drawing.goals.is_empty();
    let Some(gaps) = drawing.outer_gaps().filter(|_| is_unmarked) else { return usual };
    let other = |end: u32| gaps.iter().position(|&gap| gap == end).map(|at| gaps[1 - at]);
    let between_gaps = match (from, &goals[..]) {
        (None, []) => Some((gaps[0], gaps[1])),
        (Some(start), []) => other(start).map(|goal| (start, goal)),
        (None, &[goal]) => other(goal).map(|start| (start, goal)),
        _ => None,
    };
    let Some((start, goal)) = between_gaps else { return usual };
    let [from, to] = [start, goal].map(|end| size.cell(end as usize));
    let other_way = match usual {
        Ok(usual) if usual == (start, vec![goal]) => return Ok(usual),
        Ok(_) => {
            let from = options.from.is_none().then(|| format!(" --from {}", size.cell(0)));
            let to = goals.is_empty().then(|| format!(" --to {corner}"));
            format!("; for the corners, give{}", String::from_iter(from.into_iter().chain(to)))
        }
        Err(_) => String::new(),
    };
    drawing.remarks.push(format!(
        "with no markers, routes run between the gaps in the outer wall, from {from} to {to}{other_way}"
    ));
    Ok((start, vec![goal]))
}
