//! Every policy of the notation, in the one table that feeds the parser, `list` and error hints.

use std::sync::Arc;
use std::time::Duration;

use super::arguments::{Arguments, Value};
use super::context::Context;
use crate::bounds;
use crate::error::Result;
use crate::external::Manners;
use crate::formula::MOST_PURGE_MOVES;
use crate::policy::{Epsilon, Packages, Rule, Sax, Scored, Shared, Switch};
use crate::search::{Beam, Mcts, Optimal, Safest};

/// One row of the catalog.
pub struct PolicyKind {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    pub about: &'static str,
    /// Whether what `build` makes is right for only one shape of board, whatever its arguments.
    /// The compiler then guards it. `optimal` and `external` depend on more, and guard themselves.
    pub(super) depends_on_board: bool,
    /// Makes the policy, from arguments in the order of `parameters`.
    pub(super) build: fn(&Arguments, &mut Context<'_>) -> Result<Shared>,
}

pub struct Parameter {
    pub(super) name: &'static str,
    pub(super) kind: Type,
    /// As it would be written.
    pub(super) default: Option<&'static str>,
    /// Whether a `spec` names it even at its default.
    is_always_in_spec: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Type {
    Policy,
    Formula,
    /// One formula or more. It is a policy's only parameter, and is written without its name.
    Formulas,
    /// One formula, or several inside `prefer(…)`.
    Ranking,
    Text,
    /// A whole number between two ends, both included.
    Whole(u64, u64),
    /// Any number between two ends, both included.
    Real(f64, f64),
}

const fn required(name: &'static str, kind: Type) -> Parameter {
    Parameter {
        name,
        kind,
        default: None,
        is_always_in_spec: true,
    }
}

const fn optional(name: &'static str, kind: Type, default: &'static str) -> Parameter {
    Parameter {
        name,
        kind,
        default: Some(default),
        is_always_in_spec: true,
    }
}

/// An option that is 0 or 1. A `spec` leaves it out at 0, so adding one changes no stored `spec`.
const fn flag(name: &'static str) -> Parameter {
    Parameter {
        is_always_in_spec: false,
        ..optional(name, Type::Whole(0, 1), "0")
    }
}

/// A text that a `spec` leaves out while it is empty.
const fn word(name: &'static str) -> Parameter {
    Parameter {
        is_always_in_spec: false,
        ..optional(name, Type::Text, "\"\"")
    }
}

impl PolicyKind {
    /// How it is written, such as `softmax(score, temperature = 1)`.
    pub fn usage(&self) -> String {
        let mut arguments = Vec::new();
        for parameter in self.parameters {
            arguments.push(match parameter.default {
                Some(default) => format!("{} = {default}", parameter.name),
                None => parameter.name.to_string(),
            });
        }
        self.write_call(&arguments)
    }

    /// Its arguments at their defaults, as a `spec` has them: `temperature = 1`.
    pub fn defaults(&self) -> impl Iterator<Item = String> {
        self.parameters.iter().filter_map(|parameter| {
            let default = parameter.default?;
            Some(format!("{} = {default}", parameter.name))
        })
    }

    /// The policy with every argument named, such as `softmax(score = moves, temperature = 1)`.
    pub(super) fn spec(&self, values: &[Value]) -> String {
        let mut arguments = Vec::new();
        for (parameter, value) in self.parameters.iter().zip(values) {
            if !parameter.is_always_in_spec && parameter.default == Some(&value.spec()) {
                continue;
            }
            arguments.push(match (parameter.kind, value) {
                (Type::Formulas, _) => value.spec(),
                (Type::Ranking, Value::Formulas(criteria)) if criteria.len() > 1 => {
                    format!("{} = prefer({})", parameter.name, value.spec())
                }
                _ => format!("{} = {}", parameter.name, value.spec()),
            });
        }
        self.write_call(&arguments)
    }

    fn write_call(&self, arguments: &[String]) -> String {
        if arguments.is_empty() {
            self.name.to_string()
        } else {
            format!("{}({})", self.name, arguments.join(", "))
        }
    }
}

pub static POLICIES: [PolicyKind; 18] = [
    PolicyKind {
        name: "random",
        parameters: &[],
        about: "any legal move",
        depends_on_board: false,
        build: |_, _| Ok(Arc::new(Rule::Any)),
    },
    PolicyKind {
        name: "max-next-moves",
        parameters: &[],
        about: "the move that leaves the most legal moves",
        depends_on_board: false,
        build: |_, _| Ok(Arc::new(Rule::MostReplies)),
    },
    PolicyKind {
        name: "min-next-moves",
        parameters: &[],
        about: "the move that leaves the fewest legal moves",
        depends_on_board: false,
        build: |_, _| Ok(Arc::new(Rule::FewestReplies)),
    },
    PolicyKind {
        name: "switch",
        parameters: &[
            required("at", Type::Whole(1, 1000)),
            optional("before", Type::Policy, "random"),
            optional("after", Type::Policy, "max-next-moves"),
        ],
        about: "`after` from move `at` of the game on",
        depends_on_board: false,
        build: |arguments, _| {
            Ok(Arc::new(Switch {
                at: arguments.whole(0),
                before: arguments.policy(1),
                after: arguments.policy(2),
            }))
        },
    },
    PolicyKind {
        name: "maximize",
        parameters: &[required("score", Type::Formula)],
        about: "the move with the highest value of a formula",
        depends_on_board: false,
        build: |arguments, context| Scored::best_by(context.board(), vec![arguments.formula(0)], 1),
    },
    PolicyKind {
        name: "minimize",
        parameters: &[required("score", Type::Formula)],
        about: "the move with the lowest value of a formula",
        depends_on_board: false,
        build: |arguments, context| Scored::minimize(context.board(), arguments.formula(0)),
    },
    PolicyKind {
        name: "prefer",
        parameters: &[required("A, B, …", Type::Formulas)],
        about: "the moves with the highest A; among those, the highest B; and so on",
        depends_on_board: false,
        build: |arguments, context| Scored::best_by(context.board(), arguments.formulas(0), 1),
    },
    PolicyKind {
        name: "softmax",
        parameters: &[
            required("score", Type::Formula),
            optional("temperature", Type::Real(1e-300, 1e300), "1"),
        ],
        about: "each move in proportion to exp(score / temperature)",
        depends_on_board: false,
        build: |arguments, context| {
            Scored::softmax(context.board(), arguments.formula(0), arguments.real(1))
        },
    },
    PolicyKind {
        name: "epsilon",
        parameters: &[
            required("rate", Type::Real(0.0, 1.0)),
            required("policy", Type::Policy),
        ],
        about: "at each move: `random` with chance `rate`, else `policy`",
        depends_on_board: false,
        build: |arguments, _| {
            Ok(Arc::new(Epsilon {
                rate: arguments.real(0),
                policy: arguments.policy(1),
            }))
        },
    },
    PolicyKind {
        name: "lookahead",
        parameters: &[
            required("depth", Type::Whole(1, bounds::DEPTH)),
            optional("score", Type::Ranking, "moves"),
        ],
        about: "the move with the longest line of up to `depth` moves, then the best final score",
        depends_on_board: false,
        build: |arguments, context| {
            Scored::best_by(context.board(), arguments.formulas(1), arguments.whole(0))
        },
    },
    PolicyKind {
        name: "optimal",
        parameters: &[],
        about: "a move that keeps the best reachable result",
        depends_on_board: false,
        build: |_, context| Ok(Arc::new(Optimal::new(context.problem))),
    },
    PolicyKind {
        name: "safest",
        parameters: &[required("slip", Type::Real(0.0, 1.0))],
        about: "a move with the best chance to win if each later move is random with chance `slip`",
        depends_on_board: false,
        build: |arguments, context| Ok(Arc::new(Safest::new(context.problem, arguments.real(0)))),
    },
    PolicyKind {
        name: "sax",
        parameters: &[],
        about: "a move that does not lower the SAX count (15-hole triangle only)",
        depends_on_board: true,
        build: |_, context| Ok(Arc::new(Sax::new(context.board())?)),
    },
    PolicyKind {
        name: "packages",
        parameters: &[
            optional("score", Type::Formula, "moves"),
            optional("length", Type::Whole(2, MOST_PURGE_MOVES as u64), "3"),
        ],
        about: "the best purge of up to `length` moves, else the best move (sampled only)",
        depends_on_board: true,
        build: |arguments, context| {
            let purges = context.purges(arguments.whole(1));
            Ok(Arc::new(Packages::new(
                context.board(),
                purges,
                arguments.formula(0),
            )?))
        },
    },
    PolicyKind {
        name: "mcts",
        parameters: &[required("rollouts", Type::Whole(1, bounds::SEARCH))],
        about: "Monte Carlo tree search, with so many rollouts for each move (sampled only)",
        depends_on_board: false,
        build: |arguments, _| {
            Ok(Arc::new(Mcts {
                rollouts: arguments.whole(0),
            }))
        },
    },
    PolicyKind {
        name: "beam",
        parameters: &[required("width", Type::Whole(1, bounds::SEARCH))],
        about: "the best line of a beam search among compact positions (sampled only)",
        depends_on_board: false,
        build: |arguments, _| {
            Ok(Arc::new(Beam {
                width: arguments.whole(0),
            }))
        },
    },
    PolicyKind {
        name: "learned",
        parameters: &[required("file", Type::Text), word("activation")],
        about: "a model that `peglab train` wrote, or one from PyTorch or NumPy",
        depends_on_board: true,
        build: |arguments, context| context.model(arguments.text(0), arguments.text(1)),
    },
    PolicyKind {
        name: "external",
        parameters: &[
            required("command", Type::Text),
            optional("timeout", Type::Real(0.1, 86_400.0), "20"),
            flag("last_move"),
            flag("random"),
        ],
        about: "the weights that another program gives, each within `timeout` seconds",
        depends_on_board: false,
        build: |arguments, context| {
            let manners = Manners {
                timeout: Duration::from_secs_f64(arguments.real(1)),
                uses_last_move: arguments.whole(2) == 1,
                rolls_own_dice: arguments.whole(3) == 1,
            };
            context.program(arguments.text(0), manners)
        },
    },
];
