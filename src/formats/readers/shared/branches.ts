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
  const leaves = nodes.filter((node) => !parents.has(node.id));
  const newest = (leaves.length > 0 ? leaves : nodes)
    .toSorted((one, other) => one.order - other.order)
    .at(-1);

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

function newestBefore<Node extends TreeNode>(leaves: Node[], order: number): Node | undefined {
  let newest: Node | undefined;
  for (const leaf of leaves)
    if (leaf.order < order && leaf.order >= (newest?.order ?? -Infinity)) newest = leaf;
  return newest;
}
