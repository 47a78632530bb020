//! Adam: each weight moves against the running mean of its gradient, in units of that gradient's usual size.

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;

/// One step's rule, for every weight.
#[derive(Clone, Copy)]
pub struct Adam {
    rate: f32,
    /// Keeps a weight that hardly matters from taking full steps on noise alone.
    epsilon: f32,
}

impl Adam {
    /// Steps count from 1.
    pub fn at_step(step: u32, rate: f32, epsilon: f32) -> Adam {
        // Both running means start at zero, which this makes up for.
        let step = step as f32;
        let unbiased = (1.0 - VARIANCE_MEMORY.powf(step)).sqrt() / (1.0 - MOMENTUM.powf(step));
        Adam { rate: rate * unbiased, epsilon }
    }

    /// Adds a gradient to a weight's running means, and returns what to add to the weight.
    #[inline(always)]
    pub fn change(self, gradient: f32, mean: &mut f32, variance: &mut f32) -> f32 {
        // The trace keeps the means of idle weights out of the subnormal range, where arithmetic is
        // a hundred times slower.
        let gradient = gradient + 1e-15;
        *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * gradient;
        *variance = VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * gradient * gradient;
        -self.rate * *mean / (variance.sqrt() + self.epsilon)
    }
}
