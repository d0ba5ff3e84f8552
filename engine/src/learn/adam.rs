//! Kingma and Ba's optimiser.

use super::state::{Reader, Writer};
use crate::error::Result;

pub struct Adam {
    /// For each parameter, the moving averages of its derivative and of the square of that.
    first_moments: Vec<f32>,
    second_moments: Vec<f32>,
    /// Each decay rate to the power of the steps taken.
    beta1_power: f64,
    beta2_power: f64,
}

impl Adam {
    /// The decay rates of the first and second moments.
    const BETA1: f64 = 0.9;
    const BETA2: f64 = 0.999;
    /// Keeps the divisor from 0.
    const EPSILON: f32 = 1e-8;
    /// Keeps the moments of idle units out of the subnormal numbers, which are slow.
    const SUBNORMAL_GUARD: f32 = 1e-30;

    pub fn new(parameters: usize) -> Self {
        Self {
            first_moments: vec![0.0; parameters],
            second_moments: vec![0.0; parameters],
            beta1_power: 1.0,
            beta2_power: 1.0,
        }
    }

    #[inline(always)]
    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32], learning_rate: f32) {
        // The moments begin at 0, and so are too small at first.
        self.beta1_power *= Self::BETA1;
        self.beta2_power *= Self::BETA2;
        let bias_correction = (1.0 - self.beta2_power).sqrt() / (1.0 - self.beta1_power);
        let step_size = learning_rate * bias_correction as f32;

        let moments = self.first_moments.iter_mut().zip(&mut self.second_moments);
        let derivatives = parameters.iter_mut().zip(gradient);
        for ((parameter, derivative), (first, second)) in derivatives.zip(moments) {
            let new_first = (1.0 - Self::BETA1) as f32 * derivative;
            let new_second = (1.0 - Self::BETA2) as f32 * derivative * derivative;
            *first = Self::BETA1 as f32 * *first + new_first + Self::SUBNORMAL_GUARD;
            *second = Self::BETA2 as f32 * *second + new_second + Self::SUBNORMAL_GUARD;
            *parameter -= step_size * *first / (second.sqrt() + Self::EPSILON);
        }
    }

    pub fn save(&self, state: &mut Writer) {
        state.floats(&self.first_moments);
        state.floats(&self.second_moments);
        state.real(self.beta1_power);
        state.real(self.beta2_power);
    }

    pub fn restore(&mut self, state: &mut Reader<'_>) -> Result<()> {
        state.floats(&mut self.first_moments)?;
        state.floats(&mut self.second_moments)?;
        self.beta1_power = state.real()?;
        self.beta2_power = state.real()?;
        Ok(())
    }
}
