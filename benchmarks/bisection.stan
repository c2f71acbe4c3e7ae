// The bisection model, sampled directly: one unobserved length for each trial.
// The priors are flat. Positions are in units of 80 mm, which suits Stan's starting values.
data {
  int<lower=1> trials;
  vector[trials] left;
  vector[trials] right;
  vector[trials] mark;
  real<lower=0> least_shape;
  real<lower=0> longest_mean;
}
parameters {
  real<lower=0> sigma_left;
  real<lower=0> sigma_right;
  real<lower=0> sigma_centre;
  real<lower=0, upper=longest_mean> length_mean;
  real<lower=0, upper=square(length_mean) / least_shape> length_var;
  vector<lower=0>[trials] whole;
}
model {
  whole ~ gamma(square(length_mean) / length_var, length_mean / length_var);
  left ~ normal(mark - whole / 2, sigma_left);
  right ~ normal(mark + whole / 2, sigma_right);
  mark ~ normal(0, sigma_centre);
}
