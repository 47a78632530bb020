//! The XBoard protocol.

use crate::support::{Dialogue, piped};

fn xboard(commands: &str) -> String {
    piped(format!("xboard\n{}\n", commands.replace("; ", "\n")))
}

#[test]
fn the_features_end_with_done_and_no_option_name_has_a_space() {
    let reply = xboard(
        "protover 2; accepted ping; random; computer; name X; rating 1 2; draw; otim 5; ping 7",
    );
    assert!(
        reply.ends_with("feature done=1\npong 7\n")
            && reply.contains("option=\"MoveOverhead -spin 10 0"),
        "{reply}"
    );
}

#[test]
fn it_answers_from_its_book_with_the_name_and_pongs_after_the_move() {
    let reply = xboard("new; post; force; e2e4; c7c5; g1f3; playother; go; ping 1");
    assert!(
        reply.contains("{book: Sicilian Defense")
            && reply.lines().nth_back(1).unwrap().starts_with("move "),
        "{reply}"
    );
    assert!(xboard("new; level 0 0:01 0.5; usermove e2e4").starts_with("move "));
}

#[test]
fn a_missing_table_folder_opens_no_dialog() {
    let reply = xboard("egtpath syzygy no-such-folder");
    assert!(
        reply.contains("no-such-folder") && reply.lines().all(|line| line.starts_with("# ")),
        "{reply}"
    );
}

#[test]
fn a_mate_is_scored_played_and_claimed() {
    let reply =
        xboard("new; force; post; sd 3; b2b3; setboard r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1; go");
    assert!(
        reply.contains(" 100001 ") && reply.ends_with("Ra1#\nmove a8a1\n0-1 {Black mates}\n"),
        "{reply}"
    );
}

#[test]
fn moves_are_taken_back_and_bad_input_is_named() {
    assert_eq!(
        xboard("new; force; e4; e5; remove; e4; undo; usermove e7e5"),
        "Illegal move: e7e5\n"
    );
    assert_eq!(
        xboard("frobnicate; variant atomic"),
        "Error (unknown command): frobnicate\nError (unsupported variant): variant atomic\n"
    );
    let refused = xboard("new; setboard 8/8/8/8/8/8/8/8 w; go; usermove e2e4");
    assert!(
        refused.starts_with("tellusererror Illegal position") && !refused.contains("\nmove "),
        "{refused}"
    );
}

#[test]
fn analysis_follows_the_board_and_leaves_out_what_is_excluded() {
    let mut engine = Dialogue::start();
    engine.ask("xboard\nnew\nforce\nvariant fischerandom\nsetboard 4rkr1/4p1p1/8/8/8/8/8/5K1R w H - 0 9\nanalyze", "3 100001");
    // With no move left nothing searches, so the pong parts the old thinking from the new.
    engine.ask("exclude all\nping 1", "pong 1");
    let thinking = engine.ask("include h1h2", "4 ");
    assert!(thinking.lines().all(|line| line.split(' ').nth(4) == Some("Rh2")), "{thinking}");
    assert!(engine.ask("exit\nsd 2\ngo", "1-0").ends_with("move O-O\n1-0 {White mates}\n"));
}

#[test]
fn pondering_goes_on_after_a_hit_and_gives_way_to_a_miss() {
    let mut engine = Dialogue::start();
    engine.ask("xboard\nnew\nhard\nsd 6\noption OwnBook=0\nusermove e2e4", "move ");
    let expected = engine.ask("hint", "Hint: ").replace("Hint:", "usermove");
    assert_eq!(engine.ask(&format!("{expected}ping 1"), "pong").matches("move ").count(), 1);
    assert_eq!(engine.ask("usermove h2h4\nping 2", "pong").matches("move ").count(), 1);
    engine.ask("force\nsd 99\nst 1000\ngo\n?", "move ");
}

#[test]
fn force_cancels_the_thinking_of_commands_that_wait_in_front_of_it() {
    assert_eq!(xboard("option OwnBook=0; st 50; go; go; force; ping 1"), "pong 1\n");
}

#[test]
fn a_draw_by_the_opponents_move_is_claimed_and_not_played_on() {
    let reply = xboard("new; setboard 4k3/8/8/8/8/8/8/R3K3 w - - 99 80; usermove a1a2; ping 1");
    assert_eq!(reply, "1/2-1/2 {Draw by the fifty-move rule}\npong 1\n");
}

#[test]
fn a_draw_by_its_own_move_is_claimed_before_the_move() {
    let reply = xboard("new; setboard 4k3/8/8/8/8/8/8/R3K3 b - - 99 80; sd 1; go; ping 1");
    assert!(reply.starts_with("offer draw\nmove "), "{reply}");
}

#[test]
fn a_null_move_is_for_analysis_and_can_be_taken_back() {
    assert_eq!(xboard("new; force; e2e4; usermove @@@@; d2d4; remove; e7e5; ping 1"), "pong 1\n");
    assert_eq!(xboard("new; usermove @@@@"), "Illegal move: @@@@\n");
}

#[test]
fn no_remark_is_made_once_they_are_rejected() {
    assert_eq!(xboard("rejected debug; egtpath syzygy no-such-folder"), "");
}

/// On the clock that it pondered with, the move would take hours.
#[test]
fn the_newest_time_holds_on_a_ponder_hit() {
    let mut engine = Dialogue::start();
    engine.ask("xboard\nnew\noption OwnBook=0\nlevel 0 9000 0\nhard\npost\nusermove e2e4", "5 ");
    engine.ask("?", "move ");
    let expected = engine.ask("hint", "Hint: ").replace("Hint:", "usermove");
    assert!(engine.ask(&format!("time 30\n{expected}"), "move ").contains("move "));
}
