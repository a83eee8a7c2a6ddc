//! Shares out parallel lanes among arrows that run along the same gutter.

/// For each stretch, given by its two ends, a lane counted from 0 in which it meets no other.
/// Short stretches get the low lanes, so that nested arrows do not cross.
pub fn lanes(stretches: &[(i32, i32)]) -> Vec<usize> {
    const CLEARANCE: i32 = 4;
    let mut order: Vec<usize> = (0..stretches.len()).collect();
    order.sort_by_key(|&index| stretches[index].0.abs_diff(stretches[index].1));
    let mut taken: Vec<Vec<(i32, i32)>> = Vec::new();
    let mut chosen = vec![0; stretches.len()];
    for index in order {
        let (from, to) = stretches[index];
        let (low, high) = (from.min(to) - CLEARANCE, from.max(to) + CLEARANCE);
        let is_free = |lane: &Vec<(i32, i32)>| lane.iter().all(|&(a, b)| b <= low || high <= a);
        let lane = taken.iter().position(is_free).unwrap_or(taken.len());
        if lane == taken.len() {
            taken.push(Vec::new());
        }
        taken[lane].push((from.min(to), from.max(to)));
        chosen[index] = lane;
    }
    chosen
}
