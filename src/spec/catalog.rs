//! Every policy of the notation, in the one table that feeds the parser, `list` and error hints.

use std::sync::Arc;
use std::time::Duration;

use super::arguments::Arguments;
use super::supplies::Supplies;
use crate::bounds;
use crate::error::Result;
use crate::policy::{Epsilon, Lookahead, Packages, Rule, Sax, Scored, Shared, Switch};
use crate::search::{Beam, Mcts, Optimal};

pub struct PolicyKind {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    pub about: &'static str,
    pub(super) build: fn(&Arguments, &mut Supplies<'_>) -> Result<Shared>,
}

pub struct Parameter {
    pub(super) name: &'static str,
    pub(super) kind: Type,
    pub(super) default: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) enum Type {
    Policy,
    Formula,
    Text,
    /// A number between two ends, both included.
    Whole(u64, u64),
    Real(f64, f64),
}

const fn needs(name: &'static str, kind: Type) -> Parameter {
    Parameter {
        name,
        kind,
        default: None,
    }
}

const fn takes(name: &'static str, kind: Type, default: &'static str) -> Parameter {
    Parameter {
        name,
        kind,
        default: Some(default),
    }
}

impl PolicyKind {
    /// How it is written, such as `softmax(score, temperature = 1)`.
    pub fn usage(&self) -> String {
        let show = |p: &Parameter| {
            p.default.map_or(p.name.to_string(), |default| {
                format!("{} = {default}", p.name)
            })
        };
        self.call(self.parameters.iter().map(show).collect())
    }

    pub(super) fn call(&self, arguments: Vec<String>) -> String {
        if arguments.is_empty() {
            self.name.to_string()
        } else {
            format!("{}({})", self.name, arguments.join(", "))
        }
    }
}

pub static POLICIES: [PolicyKind; 16] = [
    PolicyKind {
        name: "random",
        parameters: &[],
        about: "any legal move",
        build: |_, _| Ok(Arc::new(Rule::Any)),
    },
    PolicyKind {
        name: "max-next-moves",
        parameters: &[],
        about: "the move that leaves the most legal moves",
        build: |_, _| Ok(Arc::new(Rule::MostReplies)),
    },
    PolicyKind {
        name: "min-next-moves",
        parameters: &[],
        about: "the move that leaves the fewest legal moves",
        build: |_, _| Ok(Arc::new(Rule::FewestReplies)),
    },
    PolicyKind {
        name: "switch",
        parameters: &[
            needs("at", Type::Whole(1, 1000)),
            takes("before", Type::Policy, "random"),
            takes("after", Type::Policy, "max-next-moves"),
        ],
        about: "`after` from move `at` of the game on",
        build: |given, _| {
            Ok(Arc::new(Switch {
                at: given.whole(0),
                before: given.policy(1),
                after: given.policy(2),
            }))
        },
    },
    PolicyKind {
        name: "maximize",
        parameters: &[needs("score", Type::Formula)],
        about: "the move with the highest value of a formula",
        build: |given, _| {
            Ok(Arc::new(Scored {
                formula: given.formula(0),
                temperature: 0.0,
            }))
        },
    },
    PolicyKind {
        name: "minimize",
        parameters: &[needs("score", Type::Formula)],
        about: "the move with the lowest value of a formula",
        build: |given, _| {
            Ok(Arc::new(Scored {
                formula: given.formula(0).negated(),
                temperature: 0.0,
            }))
        },
    },
    PolicyKind {
        name: "softmax",
        parameters: &[
            needs("score", Type::Formula),
            takes("temperature", Type::Real(1e-300, 1e300), "1"),
        ],
        about: "each move in proportion to exp(score / temperature)",
        build: |given, _| {
            Ok(Arc::new(Scored {
                formula: given.formula(0),
                temperature: given.real(1),
            }))
        },
    },
    PolicyKind {
        name: "epsilon",
        parameters: &[
            needs("rate", Type::Real(0.0, 1.0)),
            needs("policy", Type::Policy),
        ],
        about: "at each move: `random` with chance `rate`, else `policy`",
        build: |given, _| {
            Ok(Arc::new(Epsilon {
                rate: given.real(0),
                policy: given.policy(1),
            }))
        },
    },
    PolicyKind {
        name: "lookahead",
        parameters: &[
            needs("depth", Type::Whole(1, bounds::DEPTH)),
            takes("score", Type::Formula, "moves"),
        ],
        about: "the move with the longest line of up to `depth` moves, then the best final score",
        build: |given, _| Ok(Arc::new(Lookahead::new(given.whole(0), given.formula(1)))),
    },
    PolicyKind {
        name: "optimal",
        parameters: &[],
        about: "a move that keeps the best reachable result",
        build: |_, supplies| Ok(Arc::new(Optimal::new(supplies.problem))),
    },
    PolicyKind {
        name: "sax",
        parameters: &[],
        about: "a move that does not lower the SAX count (15-hole triangle only)",
        build: |_, supplies| Ok(Arc::new(Sax::new(supplies.problem.board())?)),
    },
    PolicyKind {
        name: "packages",
        parameters: &[
            takes("score", Type::Formula, "moves"),
            takes("length", Type::Whole(2, 4), "3"),
        ],
        about: "the best purge of up to `length` moves, else the best move (sampled only)",
        build: |given, supplies| {
            Ok(Arc::new(Packages {
                formula: given.formula(0),
                purges: supplies.purges(given.whole(1)),
            }))
        },
    },
    PolicyKind {
        name: "mcts",
        parameters: &[needs("rollouts", Type::Whole(1, bounds::SEARCH))],
        about: "Monte Carlo tree search, with so many rollouts for each move (sampled only)",
        build: |given, _| {
            Ok(Arc::new(Mcts {
                rollouts: given.whole(0),
            }))
        },
    },
    PolicyKind {
        name: "beam",
        parameters: &[needs("width", Type::Whole(1, bounds::SEARCH))],
        about: "the best line of a beam search among compact positions (sampled only)",
        build: |given, _| {
            Ok(Arc::new(Beam {
                width: given.whole(0),
            }))
        },
    },
    PolicyKind {
        name: "learned",
        parameters: &[needs("file", Type::Text)],
        about: "a model that `peglab train` wrote",
        build: |given, supplies| supplies.model(given.text(0)),
    },
    PolicyKind {
        name: "external",
        parameters: &[
            needs("command", Type::Text),
            takes("timeout", Type::Real(0.1, 86_400.0), "20"),
        ],
        about: "the weights that another program gives, each within `timeout` seconds",
        build: |given, supplies| {
            supplies.program(given.text(0), Duration::from_secs_f64(given.real(1)))
        },
    },
];
