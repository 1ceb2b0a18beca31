import { type Fields, fields } from '../messages/fields.js';
import { type ImportItem, skip } from './format.js';

interface TreeNode {
  id: string;
  parent: string | undefined;
  /** Any number that rises with time. */
  order: number;
}

/**
 * The branch that a chat displays, from its root to `current`, or else to the newest leaf. If a parent is missing, it
 * continues from the newest leaf that is older.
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

/**
 * Returns the messages on the active branch, and yields a skip for the others. If no message has a parent, it returns
 * them all. `nodeOf` reads a message's links, and its time as a number.
 */
export function* shownMessages(
  messages: unknown[],
  nodeOf: (message: Fields) => { id?: string; parent?: string; order: number },
  current?: string,
): Generator<ImportItem, Fields[]> {
  const nodes = messages.map(fields).map((message, index) => {
    const { id = `#${index}`, parent, order } = nodeOf(message);
    return { id, parent, order: order || index, message };
  });
  const shown = nodes.some((node) => node.parent) ? activeBranch(nodes, current) : nodes;
  yield skip('abandoned branch', nodes.length - shown.length);
  return shown.map(({ message }) => message);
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
