//! The commands that programs put into comments, such as `[%clk 0:01:30]`, and the prose around them.

use std::time::Duration;

/// The text before the first command, the command without its brackets, and the text after it.
pub fn split_command(comment: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = comment.split_once("[%")?;
    let (command, after) = rest.split_once(']')?;
    Some((before, command, after))
}

/// A comment's commands, without their brackets.
pub fn commands(comment: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(split_command(comment), |(_, _, after)| split_command(after))
        .map(|(_, command, _)| command)
}

/// What follows the name in a comment's first command of this name.
pub fn command<'a>(comment: &'a str, name: &str) -> Option<&'a str> {
    commands(comment).find_map(|command| {
        Some(command.strip_prefix(name)?.strip_prefix(char::is_whitespace)?.trim())
    })
}

/// A time such as `1:02:03.5`.
pub fn duration(text: &str) -> Option<Duration> {
    let seconds = text
        .split(':')
        .try_fold(0.0, |seconds, part| Some(60.0 * seconds + part.parse::<f64>().ok()?))?;
    Duration::try_from_secs_f64(seconds).ok()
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

/// Takes the commands of these names out, and with them any comment that held nothing else.
pub fn remove_commands(comments: &mut Vec<String>, names: &[&str]) {
    comments.retain_mut(|text| {
        let has_one = names.iter().any(|name| command(text, name).is_some());
        if has_one {
            *text = without_commands(text, |name| names.contains(&name));
        }
        !(has_one && text.is_empty())
    });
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
        assert_eq!(command(comment, "clk").and_then(duration), Some(Duration::from_secs(60)));
        assert_eq!((command(comment, "eval"), command(comment, "ev")), (Some("-1.5"), None));
        assert_eq!(prose(comment), "Oops, [sic] [%open");
        assert_eq!(
            without_commands(comment, |name| name == "eval"),
            "[%clk 0:01:00] Oops, [sic] [%open"
        );
    }
}
