export interface TreeNode {
  id: string;
  parent: string | undefined;
  /** Any number that rises with time. */
  order: number;
}

/**
 * The branch that a chat shows, from its root. Without a known current node it is the one that ends in the
 * newest leaf. Where a parent is missing, it goes on from the newest older leaf.
 */
export function activeBranch<Node extends TreeNode>(nodes: Node[], current?: string): Node[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const parents = new Set(nodes.map((node) => node.parent));
  const inOrder = nodes.toSorted((one, other) => one.order - other.order);
  const leaves = inOrder.filter((node) => !parents.has(node.id));
  const newest = leaves.at(-1) ?? inOrder.at(-1);

  const branch = new Set<Node>();
  let node = byId.get(current ?? '') ?? newest;
  while (node && !branch.has(node)) {
    branch.add(node);
    const { parent, order } = node;
    if (parent === undefined) break;
    node = byId.get(parent) ?? newestBefore(leaves, order);
  }
  return [...branch].reverse();
}

/** The active branch, or every message of a file that doesn't link them. */
export function shownMessages<Node extends TreeNode>(nodes: Node[], current?: string): Node[] {
  return nodes.some((node) => node.parent) ? activeBranch(nodes, current) : nodes;
}

/** A binary search, since every message of a damaged file may lack its parent. */
function newestBefore<Node extends TreeNode>(leaves: Node[], order: number): Node | undefined {
  let [low, high] = [0, leaves.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((leaves[middle] as Node).order < order) low = middle + 1;
    else high = middle;
  }
  return leaves[low - 1];
}
