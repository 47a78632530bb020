//! What the page and the HTML report both draw with: Lichess's chessground, and the graph of a game.

/// A file that is built in, and the path by which a script imports it.
pub struct Script {
    pub path: &'static str,
    pub text: &'static str,
}

pub const SCRIPTS: [Script; 3] = [
    Script {
        path: "vendor/chessground/chessground.min.js",
        text: include_str!("../../../vendor/chessground/chessground.min.js"),
    },
    Script { path: "src/tools/board/graph.js", text: include_str!("graph.js") },
    Script { path: "src/tools/board/shapes.js", text: include_str!("shapes.js") },
];

pub const STYLE: &str = concat!(
    include_str!("../../../vendor/chessground/chessground.base.css"),
    include_str!("../../../vendor/chessground/chessground.brown.css"),
    include_str!("../../../vendor/chessground/chessground.cburnett.css"),
    include_str!("board.css"),
);

pub const CHESSGROUND_LICENCE: &str = include_str!("../../../vendor/chessground/LICENSE");
