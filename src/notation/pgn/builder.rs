//! A game while its tokens are still coming in. Every move is checked as it comes.

use super::fault::{DEEPEST_NESTING, Fault, MAX_TAGS};
use super::languages::Languages;
use super::numbering::{MoveNumber, Numbering};
use super::results::{self, Termination};
use super::tags::Tags;
use super::tokens::Token;
use super::{GameTree, Glyph, NodeId, PgnGame};
use crate::chess::{Color, Position};
use crate::notation::decorations::undecorated;
use crate::notation::{is_null_move, parse_move};
use crate::util::files::excerpt;

/// A damaged file could have one on every line.
const MAX_WARNINGS: usize = 8;

/// The main line, or a variation that is not yet closed.
struct OpenLine {
    /// The node that the next move follows.
    tip: NodeId,
    position: Position,
    /// Where a variation on the last move would start. There is none before the line's first move.
    branch: Option<NodeId>,
    before_last_move: Position,
    numbering: Numbering,
    /// What has been said before the first move.
    introduction: Vec<String>,
    leading_glyphs: Vec<Glyph>,
    first: Option<NodeId>,
    /// The first move of the variation that has just closed, which a comment would follow.
    last_variation: Option<NodeId>,
}

impl OpenLine {
    fn new(tip: NodeId, position: Position, numbering: Numbering) -> OpenLine {
        OpenLine {
            tip,
            before_last_move: position.clone(),
            position,
            branch: None,
            numbering,
            introduction: Vec::new(),
            leading_glyphs: Vec::new(),
            first: None,
            last_variation: None,
        }
    }

    fn play(
        &mut self,
        tree: &mut GameTree,
        languages: &mut Languages,
        text: &str,
    ) -> Result<(), Fault> {
        let (side, number) = (self.position.side_to_move(), self.position.fullmove_number());
        let mv = match is_null_move(text) {
            true if self.position.in_check() => {
                return Err(Fault::NullMoveInCheck { side, number });
            }
            true => None,
            false => Some(languages.read(&self.position, text)?),
        };
        self.before_last_move.clone_from(&self.position);
        match mv {
            Some(mv) => self.before_last_move.make_on_copy(mv, &mut self.position),
            None => self.position = self.position.after_null_move(),
        }
        (self.branch, self.tip) = (Some(self.tip), tree.add(self.tip, mv));
        if self.first.is_none() {
            self.first = Some(self.tip);
            tree[self.tip].introduction = std::mem::take(&mut self.introduction);
            tree[self.tip].leading_glyphs = std::mem::take(&mut self.leading_glyphs);
        }
        self.last_variation = None;
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct GameBuilder {
    pub tags: Tags,
    start: Option<Position>,
    tree: GameTree,
    lines: Vec<OpenLine>,
    languages: Languages,
    /// Counted even after a fault, to find the game's end.
    depth: usize,
    ending: Option<Termination>,
    pub has_move_text: bool,
    /// The first fault and its line. After it the tokens are only watched for the game's end.
    fault: Option<(u64, Fault)>,
    pub warnings: Vec<(u64, Fault)>,
}

impl GameBuilder {
    /// For moves that come with a position and no tags.
    pub fn starting_at(start: Position) -> GameBuilder {
        let lines = vec![OpenLine::new(NodeId::ROOT, start.clone(), Numbering::FREE)];
        GameBuilder { start: Some(start), lines, has_move_text: true, ..GameBuilder::default() }
    }

    pub fn players(&self) -> String {
        let [white, black] =
            Color::ALL.map(|color| self.tags.known(&color.to_string()).map(excerpt));
        white.zip(black).map_or(String::new(), |(white, black)| format!(" ({white} - {black})"))
    }

    pub fn is_blank(&self) -> bool {
        self.tags.0.is_empty() && !self.has_move_text && self.fault.is_none()
    }

    pub fn is_in_variation(&self) -> bool {
        self.depth > 0
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether a word with the number 1 begins another game, although this one gave no result.
    pub fn is_restarted_by(&self, number: MoveNumber, word: &str) -> bool {
        if number.value != 1 || number.is_for_black || !self.has_move_text || self.is_in_variation()
        {
            return false;
        }
        let goes_on = |main: &OpenLine| {
            main.branch.is_none()
                || main.position.fullmove_number() == 1 && parse_move(&main.position, word).is_ok()
        };
        (number.starts_line || self.tags.0.is_empty())
            && (self.fault.is_some() || !self.lines.first().is_some_and(goes_on))
            && parse_move(&Position::start(), word).is_ok()
    }

    pub fn fail(&mut self, line: u64, fault: Fault) {
        self.fault.get_or_insert((line, fault));
    }

    pub fn warn(&mut self, line: u64, fault: Fault) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push((line, fault));
        }
    }

    /// `word` is the token's text.
    pub fn add(&mut self, token: Token, word: &str, line: u64) {
        match token {
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            Token::End(ending) if !self.is_in_variation() => self.ending = Some(ending),
            _ => {}
        }
        self.has_move_text |= !matches!(
            token,
            Token::Tag(..) | Token::MalformedTag(..) | Token::Comment(_) | Token::Fault(_)
        );
        if self.fault.is_none()
            && let Err(fault) = self.build(token, word, line)
        {
            self.fail(line, fault);
        }
    }

    fn build(&mut self, token: Token, word: &str, line: u64) -> Result<(), Fault> {
        if matches!(&token, Token::Tag(_, text) | Token::Comment(text) if text.contains('\u{FFFD}'))
        {
            self.warn(line, Fault::Garbled);
        }
        match token {
            Token::Word(number) => self.add_word(number, word, line)?,
            Token::Tag(..) | Token::MalformedTag(..) if self.tags.0.len() == MAX_TAGS => {
                return Err(Fault::ManyTags);
            }
            Token::Tag(name, value) => self.tags.0.push((name, value)),
            Token::MalformedTag(name, value) => {
                self.warn(
                    line,
                    Fault::MalformedTag {
                        text: excerpt(word),
                        name: excerpt(&name),
                        value: excerpt(&value),
                    },
                );
                self.tags.0.push((name, value));
            }
            Token::Comment(text) => self.add_comment(text),
            Token::Glyph(glyph) => self.add_glyphs(&[glyph], word),
            Token::Open => self.open_variation()?,
            Token::Close => self.close_variation()?,
            Token::End(_) if self.is_in_variation() => self.add_comment(word.to_owned()),
            Token::End(_) => {}
            Token::Fault(fault) => return Err(*fault),
        }
        Ok(())
    }

    pub fn add_comment(&mut self, text: String) {
        match &mut self.lines[..] {
            [] => self.tree[NodeId::ROOT].comments.push(text),
            [_, .., variation] if variation.branch.is_none() => variation.introduction.push(text),
            [.., OpenLine { last_variation: Some(first), .. }] => {
                self.tree[*first].epilogue.push(text)
            }
            [.., line] => self.tree[line.tip].comments.push(text),
        }
    }

    /// With no move to belong to, they are kept as text.
    fn add_glyphs(&mut self, glyphs: &[Glyph], word: &str) {
        let leads = word.starts_with('$') || glyphs.iter().all(|glyph| glyph.leads());
        match &mut self.lines[..] {
            [.., line] if line.branch.is_some() => self.tree[line.tip].glyphs.extend(glyphs),
            [_, .., variation] if leads => variation.leading_glyphs.extend(glyphs),
            _ => self.add_comment(word.to_owned()),
        }
    }

    fn add_word(
        &mut self,
        number: Option<MoveNumber>,
        word: &str,
        line_number: u64,
    ) -> Result<(), Fault> {
        let (text, glyphs) = undecorated(word);
        if !text.is_empty() {
            let is_first = self.begin_move_text()? && self.tags.known("FEN").is_none();
            let [.., line] = &mut self.lines[..] else { return Ok(()) };
            if let Some(late) = number.filter(|number| is_first && number.value > 1) {
                return Err(Fault::LateStart(late.value));
            }
            let warning =
                number.map(|number| line.numbering.check(number, &line.position)).transpose()?;
            line.play(&mut self.tree, &mut self.languages, text)?;
            warning.flatten().into_iter().for_each(|warning| self.warn(line_number, warning));
        }
        if !glyphs.is_empty() {
            self.add_glyphs(&glyphs, word);
        }
        Ok(())
    }

    /// Opens the main line, and says whether it was not open yet.
    #[inline(always)]
    fn begin_move_text(&mut self) -> Result<bool, Fault> {
        let is_new = self.lines.is_empty();
        if is_new {
            let start = self.start.insert(self.tags.start_position()?).clone();
            let numbering = if self.tags.known("FEN").is_some() {
                Numbering::FREE
            } else {
                Numbering::FROM_ONE
            };
            self.lines.push(OpenLine::new(NodeId::ROOT, start, numbering));
        }
        Ok(is_new)
    }

    fn open_variation(&mut self) -> Result<(), Fault> {
        let line = self.lines.last().ok_or(Fault::EarlyVariation)?;
        let variation = OpenLine::new(
            line.branch.ok_or(Fault::EarlyVariation)?,
            line.before_last_move.clone(),
            line.numbering,
        );
        self.lines.push(variation);
        if self.depth > DEEPEST_NESTING { Err(Fault::DeepNesting) } else { Ok(()) }
    }

    /// What stands in brackets with no move, such as a draw offer's `(=)`, becomes a comment.
    fn close_variation(&mut self) -> Result<(), Fault> {
        let is_open = self.lines.len() > 1;
        let closed = self.lines.pop_if(|_| is_open).ok_or(Fault::StrayBracket)?;
        if let [.., line] = &mut self.lines[..] {
            line.last_variation = closed.first.or(line.last_variation);
        }
        let glyphs = closed.leading_glyphs.iter().map(|glyph| format!("${}", glyph.0));
        closed.introduction.into_iter().chain(glyphs).for_each(|text| self.add_comment(text));
        Ok(())
    }

    /// The game, or its fault with the line of that. The warnings stay behind.
    pub fn finish(&mut self, last_line: u64) -> Result<PgnGame, (u64, Fault)> {
        if self.is_in_variation() {
            self.fail(last_line, Fault::OpenVariation);
        }
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        self.begin_move_text().map_err(|fault| (last_line, fault))?;
        let (written, tagged) =
            (self.ending.flatten(), self.tags.get("Result").and_then(results::read).flatten());
        if let Some((written, tagged)) =
            written.zip(tagged).filter(|(written, tagged)| written != tagged)
        {
            self.warn(
                last_line,
                Fault::TwoResults { tag: tagged.to_string(), ending: written.to_string() },
            );
        }
        Ok(PgnGame {
            tags: std::mem::take(&mut self.tags),
            start: self.start.take().unwrap_or_else(Position::start),
            tree: std::mem::take(&mut self.tree),
            result: written.or(tagged),
        })
    }
}
