//! Making new sums from good ones.

use super::ingredients::{Ingredients, Sum, Term};
use super::shells::{HEAVIEST, common_factor, largest_weight};
use crate::policy::Dice;

/// A sum of at most so many `terms`.
pub fn draw(ingredients: &Ingredients, terms: usize, dice: &mut Dice) -> Sum {
    let terms = (0..terms).map(|_| draw_term(ingredients, dice));
    tidied(terms.collect()).expect("every term that is drawn has a weight")
}

/// A sum like `parent`, of at most so many `terms`, perhaps with a term of `other`.
pub fn breed(
    ingredients: &Ingredients,
    [parent, other]: [&Sum; 2],
    terms: usize,
    dice: &mut Dice,
) -> Sum {
    let mut child = parent.clone();
    while child.len() > terms {
        child.remove(dice.below(child.len()));
    }
    loop {
        if dice.below(2) == 0 {
            rescale(&mut child, dice);
        }
        let mut new_term = draw_term(ingredients, dice);
        if dice.below(3) == 0 {
            let borrowed = other[dice.below(other.len())];
            new_term = Term {
                weight: new_term.weight.abs() * borrowed.weight.signum(),
                ..borrowed
            };
        }
        let place = dice.below(child.len());
        if child.len() < terms {
            child.push(new_term);
        } else if dice.below(2) == 0 {
            child[place] = new_term;
        } else {
            let weight = child[place].weight + either_sign(dice);
            child[place].weight = weight.clamp(-HEAVIEST, HEAVIEST);
        }
        if dice.below(4) > 0 {
            return tidied(child).unwrap_or_else(|| draw(ingredients, terms, dice));
        }
    }
}

/// Half the terms are board-wide, and light weights are the more likely.
fn draw_term(ingredients: &Ingredients, dice: &mut Dice) -> Term {
    let choices = if dice.below(2) == 0 {
        ingredients.board_wide
    } else {
        ingredients.len()
    };
    let heaviest = 1 + dice.below(HEAVIEST as usize);
    let size = 1 + dice.below(heaviest) as i8;
    Term {
        ingredient: dice.below(choices) as u16,
        weight: size * either_sign(dice),
    }
}

/// Larger weights allow finer ratios, and smaller ones make a simpler rule.
fn rescale(sum: &mut Sum, dice: &mut Dice) {
    let heaviest = 1 + dice.below(HEAVIEST as usize);
    let scale = heaviest as f64 / f64::from(largest_weight(sum).max(1));
    for term in sum {
        let size = (f64::from(term.weight.abs()) * scale).round() as i8;
        term.weight = size.max(1) * term.weight.signum();
    }
}

fn either_sign(dice: &mut Dice) -> i8 {
    if dice.below(2) == 0 { 1 } else { -1 }
}

/// `sum` as a shell would list it, or `None` if nothing is left of it.
pub fn tidied(mut sum: Sum) -> Option<Sum> {
    sum.retain(|term| term.weight != 0);
    sum.sort_by_key(|term| term.ingredient);
    sum.dedup_by_key(|term| term.ingredient);
    let factor = common_factor(&sum);
    for term in &mut sum {
        term.weight /= factor;
    }
    (!sum.is_empty()).then_some(sum)
}
