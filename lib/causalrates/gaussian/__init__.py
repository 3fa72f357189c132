"""Linear Gaussian models, their sufficient statistics, the sampler and the local score."""
