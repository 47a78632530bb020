// Questions about the game on the board.

/** By their glyphs' numbers. */
export const MARKS = ["", "!", "?", "!!", "??", "!?", "?!"];
export const BETTER = "better";
export const REFUTATION = "refutation";

/** @type {(color: Color) => Color} */
export const other = (color) => (color === "White" ? "Black" : "White");

/** @param {TreeNode} node */
export const markOf = (node) => MARKS[node.verdict ?? node.mark ?? 0];

/** @param {TreeNode} node The file's own mark, and the review's beside it if that differs. */
export const marksOf = (node) =>
  node.mark && node.verdict && node.mark !== node.verdict
    ? `${MARKS[node.mark]} (${markOf(node)})`
    : markOf(node);

/** @param {TreeNode} node */
export const isMistake = (node) => ["?!", "?", "??"].includes(markOf(node));

/** @param {TreeNode} node */
export const nameOf = (node) => `${node.number} ${node.san}${marksOf(node)}`;

/** @param {Study} study */
export const isLive = (study) => study.play !== null && study.ending === null;

/** @param {Study} study */
export const isEnginesTurn = (study) => isLive(study) && study.play?.turn === study.play?.engine;

/** @param {State} state */
export const isAtEnd = ({ study, position, preview }) => position.node === study.end && !preview;

/**
 * The first move of a review's line beside a move.
 * @type {(study: Study, node: number, kind: string) => number | undefined}
 */
export function lineBeside({ nodes }, node, kind) {
  const { parent, move } = nodes[node];
  return parent === null
    ? undefined
    : nodes[parent].children.find(
        (id) => id !== node && nodes[id].line?.kind === kind && nodes[id].line.uci === move?.uci,
      );
}

/** @type {(study: Study, node: number) => number[]} A move with those that could be played in its place. */
export function rivalsOf({ nodes }, node) {
  const { parent } = nodes[node];
  return parent === null ? [node] : nodes[parent].children;
}

/** @param {State} state A late move, or one that was made ready, must not go on with a game that is over. */
export const isJustOver = (state) =>
  isAtEnd(state) && state.study.play !== null && state.study.ending !== null && !state.isAnalysing;

/** @type {(study: Study, node: number) => number} */
export function endOfLine({ nodes }, node) {
  while (nodes[node].children.length > 0) node = nodes[node].children[0];
  return node;
}

/**
 * The nearest marked move of the main line in a direction.
 * @type {(study: Study, node: number, direction: 1 | -1) => number | undefined}
 */
export function mistakeFrom({ nodes, end }, node, direction) {
  const isInVariation = node > end;
  while (node > end) node = nodes[node].parent ?? 0;
  // A variation stands in place of the move after its root.
  if (isInVariation) node += 1;
  for (let id = node + direction; id > 0 && id <= end; id += direction)
    if (isMistake(nodes[id])) return id;
  return undefined;
}

/**
 * Changes when a move is added to the game in play or taken back, and not for a comment or a variation.
 * @param {State} state
 */
export const turnKey = ({ opened, study }) =>
  `${opened} ${study.end} ${study.nodes.slice(1, study.end + 1).map(({ san }) => san)} ${study.ending}`;

/** @type {(now: State) => Spot} */
export const spotShown = ({ study, position: { node, moves } }) => ({
  pgn: study.pgn,
  node,
  moves,
});
