//! Reading names as words, whatever their case, plural or camelCase.

use heck::ToSnakeCase;

use super::table::{FILLERS, GROUND_PREFIXES, Mark, VOCABULARY};

/// The lower-case words of a name, without its numbers.
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        /// Longer text is prose, and not a name.
        const LONGEST_NAME: usize = 200;
        let snake = if name.len() > LONGEST_NAME { String::new() } else { name.to_snake_case() };
        let mut words: Vec<String> = Vec::new();
        for word in snake.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
            match words.last_mut() {
                Some(last) if word == "ground" && GROUND_PREFIXES.contains(&&last[..]) => {
                    *last += word
                }
                _ => words.push(word.to_owned()),
            }
        }
        Self(words)
    }

    /// Whether any of the phrases stands in the name.
    pub fn has(&self, phrases: &[&str]) -> bool {
        (1..=self.0.len()).any(|end| ends_in_any(&self.0[..end], phrases))
    }

    /// Whether the name ends in one of the phrases, fillers aside.
    pub fn is_a(&self, phrases: &[&str]) -> bool {
        ends_in_any(self.without_last_fillers(), phrases)
    }

    fn without_last_fillers(&self) -> &[String] {
        &self.0[..self.0.iter().rposition(|word| !is_filler(word)).map_or(0, |last| last + 1)]
    }

    /// The mark of a layer or an IntGrid value, in which any word counts.
    pub fn mark(&self) -> Option<Mark> {
        self.first_mark(|_, phrases| self.has(phrases))
    }

    /// The mark of one thing. Most words count only at the end: a `WallTorch` is no wall.
    pub fn mark_of_thing(&self) -> Option<Mark> {
        let head = self.without_last_fillers();
        self.first_mark(|mark, phrases| match mark {
            Mark::Front | Mark::Main => false,
            Mark::Collision => self.has(phrases),
            _ if mark <= Mark::OneWay => self.has(phrases),
            _ => ends_in_any(head, phrases),
        })
    }

    fn first_mark(&self, matches: impl Fn(Mark, &[&str]) -> bool) -> Option<Mark> {
        if self.0.is_empty() {
            return None;
        }
        let rows = VOCABULARY.iter().filter(|(mark, phrases)| matches(*mark, phrases));
        let marks: Vec<Mark> = rows.map(|(mark, _)| *mark).collect();
        // A `background collision` is the collision of the background.
        let collides = marks.contains(&Mark::Collision);
        marks.into_iter().find(|&mark| !(collides && mark == Mark::Decoration))
    }

    /// Whether the name is one word and fillers.
    pub fn is_plain(&self) -> bool {
        self.0.iter().filter(|word| !is_filler(word)).count() == 1
    }

    /// How surely the name is the player's start: 0 for not at all, 3 for `PlayerSpawn`.
    pub fn spawn_score(&self) -> u8 {
        let mut score = 0;
        for word in self.0.chunks(1).filter(|word| !is_filler(&word[0])) {
            let mut rows = VOCABULARY.iter().filter(|(mark, _)| *mark >= Mark::Main);
            score |= match rows.find(|(_, phrases)| ends_in_any(word, phrases)) {
                Some((Mark::Player, _)) => 2,
                Some((Mark::Start, _)) => 1,
                Some(_) => 0,
                None => return 0,
            };
        }
        score
    }
}

fn is_filler(word: &str) -> bool {
    FILLERS.iter().any(|filler| initial(filler) == initial(word) && is_form_of(word, filler))
}

/// Comparing initials first passes over most of the table at once.
fn initial(word: &str) -> Option<u8> {
    word.bytes().next()
}

fn ends_in_any(words: &[String], phrases: &[&str]) -> bool {
    let initials = [0, 1].map(|back| words.iter().nth_back(back).and_then(|word| initial(word)));
    phrases.iter().any(|phrase| initials.contains(&initial(phrase)) && ends_in(words, phrase))
}

fn is_form_of(word: &str, singular: &str) -> bool {
    match word.strip_prefix(singular) {
        Some("" | "s") => true,
        Some("es") => singular.ends_with(['x', 's', 'o', 'h']),
        _ => false,
    }
}

/// Whether the last words are the phrase. Its words may run together, and so may a filler after
/// it, as in `oneway` and `spawnpoint`.
fn ends_in(words: &[String], phrase: &str) -> bool {
    let Some((last, before)) = words.split_last() else { return false };
    let is = |text: &str, word: &str| {
        is_form_of(text, word) || text.strip_prefix(word).is_some_and(is_filler)
    };
    let Some((first, second)) = phrase.split_once(' ') else { return is(last, phrase) };
    let together = last.strip_prefix(first).is_some_and(|rest| is(rest, second));
    together || before.last().is_some_and(|word| word == first) && is(last, second)
}
