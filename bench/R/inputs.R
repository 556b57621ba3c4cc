# Seeded input generators. The cache sets the seed and keys each input by its generator's code.

noise <- function(n, p) {
  x <- rnorm(n * p)
  dim(x) <- c(n, p)
  x
}

# Gives each column its own unit and origin.
with_units <- function(x) {
  x * rep(runif(ncol(x), 0.8, 1.25), each = nrow(x)) + rep(runif(ncol(x), -5, 5), each = nrow(x))
}

# Factors whose strength falls as 2 / i.
signal <- function(n, p, rank) {
  rank <- min(rank, n - 1, p)
  tcrossprod(noise(n, rank), noise(p, rank) * rep(2 / seq_len(rank), each = p))
}

dense <- function(n, p) with_units(signal(n, p, 60) + noise(n, p))

# No noise, so the centred matrix has exactly this rank, up to rounding.
low_rank <- function(n, p, rank) with_units(signal(n, p, rank))

# Log counts of n cells from 30 types of unequal size, with about `density` of them non-zero.
log_counts <- function(n, p, density = 0.05) {
  types <- 30
  type <- sample.int(types, n, replace = TRUE, prob = 1 / seq_len(types))
  depth <- rlnorm(n, sdlog = 0.3)
  level <- 0.55 * density * rlnorm(p)
  rows <- values <- vector("list", p)
  for (gene in seq_len(p)) {
    counts <- rpois(n, depth * (level[gene] * rlnorm(types, sdlog = 0.6))[type])
    rows[[gene]] <- which(counts != 0)
    values[[gene]] <- log1p(counts[rows[[gene]]])
  }
  Matrix::sparseMatrix(
    unlist(rows), p = c(0, cumsum(lengths(rows))), x = unlist(values), dims = c(n, p)
  )
}

# Integer allele counts of n people from 12 populations (Balding-Nichols model).
genotypes <- function(n, p, fst = 0.02) {
  populations <- 12
  ancestral <- rep(runif(p, 0.1, 0.9), each = populations)
  precision <- (1 - fst) / fst
  frequency <- rbeta(populations * p, precision * ancestral, precision * (1 - ancestral))
  dim(frequency) <- c(populations, p)
  matrix(rbinom(n * p, 2, frequency[sample.int(populations, n, replace = TRUE), ]), n, p)
}
