//! The commands that programs put into comments, such as `[%clk 0:01:30]`, and the prose around them.

/// The text before the first command, the command without its brackets, and the text after it.
fn split_command(comment: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = comment.split_once("[%")?;
    let (command, after) = rest.split_once(']')?;
    Some((before, command, after))
}

/// The comment without the commands whose names are `unwanted`.
pub fn without_commands(mut comment: &str, unwanted: impl Fn(&str) -> bool) -> String {
    let mut kept = String::new();
    while let Some((before, command, after)) = split_command(comment) {
        let is_unwanted = unwanted(command.split_whitespace().next().unwrap_or(""));
        kept +=
            if is_unwanted { before.trim_end() } else { &comment[..comment.len() - after.len()] };
        comment = after;
    }
    (kept + comment).trim().to_owned()
}

/// What a comment says to a person.
pub fn prose(comment: &str) -> String {
    without_commands(comment, |_| true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_taken_out_wherever_they_stand() {
        let comment = "[%clk 0:01:00] Oops, [%eval -1.5] [sic] [%eval 2] [%open";
        assert_eq!(prose(comment), "Oops, [sic] [%open");
        assert_eq!(
            without_commands(comment, |name| name == "eval"),
            "[%clk 0:01:00] Oops, [sic] [%open"
        );
    }
}
