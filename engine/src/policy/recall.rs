//! How much of the last move the engines must keep for a policy.
//!
//! An engine that joins the games which reach one position may do so only if the policy cannot tell
//! them apart. The less it keeps of the last move, the more games it can join.

use crate::cpu::Cpu;
use crate::formula::rows::{Geometry, Positions};
use crate::formula::{Candidate, Feature, Formula};
use crate::game::{Board, Hole, Jump, Position, Symmetry};

/// What a policy needs to know of the move before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recall {
    /// Nothing: the position is enough.
    Nothing,
    /// Where it landed, and that only if the peg can jump again. So it is for `same_peg`.
    Onward,
    /// Where it landed. So it is for `from_last`.
    Landing,
    /// All of it.
    Move,
}

impl Recall {
    /// What a policy needs that goes by these `criteria`, and uses the last move.
    pub(crate) fn of_formulas(criteria: &[Formula]) -> Self {
        let is_content = |formula: &Formula| formula.all_features(&|own| *own != Feature::FromLast);
        if criteria.iter().all(is_content) {
            Self::Onward
        } else {
            Self::Landing
        }
    }

    /// What stands for `jump`, and for all the moves that the policy cannot tell from it.
    pub(crate) fn stand_in(self, jump: Jump) -> Option<Jump> {
        match self {
            Self::Nothing => None,
            Self::Onward | Self::Landing => Some(Self::landing_in(jump.to)),
            Self::Move => Some(jump),
        }
    }

    /// What stands for all the moves into `hole`: a jump on the spot, which only formulas are shown.
    pub(crate) fn landing_in(hole: Hole) -> Jump {
        Jump::new(hole, hole, hole)
    }

    /// `state`, with no more of its last move than is needed.
    #[inline]
    pub fn reduce(self, board: &Board, state: State) -> State {
        let position = state.position;
        let can_go_on = |last: &Jump| board.moves(position).any(|next| next.from == last.to);
        let last_move = state
            .last_move
            .and_then(|jump| self.stand_in(jump))
            .filter(|last| self != Self::Onward || can_go_on(last));
        State {
            position,
            last_move,
        }
    }
}

/// All that the weights of a policy may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub position: Position,
    pub last_move: Option<Jump>,
}

impl State {
    #[inline]
    pub fn after(self, jump: Jump) -> Self {
        Self {
            position: self.position.after(jump),
            last_move: Some(jump),
        }
    }

    /// Where the last move landed.
    #[inline]
    pub(crate) fn landing(self) -> Option<Hole> {
        self.last_move.map(|last| last.to)
    }

    /// One of its moves, for a formula to score.
    #[inline]
    pub(crate) fn candidate(self, jump: Jump) -> Candidate {
        Candidate::new(self.position, self.landing(), jump)
    }

    /// Sets the first games of `rows` to these `states`, and finds their moves.
    pub(super) fn set_rows(states: &[Self], rows: &mut Positions, geometry: &Geometry, cpu: Cpu) {
        cpu.run(
            #[inline(always)]
            || rows.set(states.iter().map(|own| (own.position, own.landing()))),
        );
        rows.find_moves(cpu, geometry);
    }

    /// Whether it looks the same after `symmetry`.
    pub fn has_symmetry(self, symmetry: &Symmetry) -> bool {
        let is_kept = |jump| symmetry.of_jump(jump) == jump;
        symmetry.keeps(self.position) && self.last_move.is_none_or(is_kept)
    }
}

impl From<Position> for State {
    #[inline]
    fn from(position: Position) -> Self {
        Self {
            position,
            last_move: None,
        }
    }
}
