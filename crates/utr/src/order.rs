//! The largest part of a sequence that is in order.

/// The indices of a longest subsequence of `(key, weight)` whose keys never fall; of several, the
/// heaviest. Takes O(n log n) time.
pub(crate) fn longest_ordered(items: &[(u64, u64)]) -> Vec<usize> {
    if items.is_sorted_by_key(|(key, _)| key) {
        return (0..items.len()).collect();
    }
    let mut keys: Vec<u64> = items.iter().map(|(key, _)| *key).collect();
    keys.sort_unstable();
    // A Fenwick tree, by rank of key, of the best subsequence's length, weight and last index.
    let mut tree = vec![(0, 0u64, None); items.len() + 1];
    let best_up_to = |tree: &[(usize, u64, Option<usize>)], rank: usize| {
        let nodes =
            std::iter::successors(Some(rank), |&node| (node > 0).then(|| node & (node - 1)));
        nodes.map(|node| tree[node]).max().unwrap_or_default()
    };
    let mut previous = Vec::with_capacity(items.len());
    for (index, &(key, weight)) in items.iter().enumerate() {
        let mut node = keys.partition_point(|&other| other <= key);
        let (length, total, last) = best_up_to(&tree, node);
        previous.push(last);
        while node < tree.len() {
            tree[node] = tree[node].max((length + 1, total.saturating_add(weight), Some(index)));
            node += node & node.wrapping_neg();
        }
    }
    let last = best_up_to(&tree, items.len()).2;
    let mut kept: Vec<usize> = std::iter::successors(last, |&index| previous[index]).collect();
    kept.reverse();
    kept
}
