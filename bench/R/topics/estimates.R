# Tasks and contenders for shrinkage and for choosing a rank; see tasks.R and contenders.R.

reference_ledoit_wolf <- function(x, args) {
  x <- exactly_centred(x)
  n <- nrow(x)
  s <- crossprod(x) / n
  target <- diag(mean(diag(s)), ncol(x))
  intensity <- min(1, (mean(rowSums(x^2)^2) - sum(s^2)) / n / sum((s - target)^2))
  (1 - intensity) * s + intensity * target
}

# Every contender makes this many copies, and compares correlations with their 95th percentile.
permutations <- 99

leading_run <- function(above) match(FALSE, c(above, FALSE)) - 1

# What an R user can write on a fast BLAS, which beats the packages.
base_parallel <- function(x, args) {
  x <- scale(x)
  spectrum <- function(x) {
    gram <- if (nrow(x) < ncol(x)) tcrossprod(x) else crossprod(x)
    eigen(gram, symmetric = TRUE, only.values = TRUE)$values
  }
  shuffled <- replicate(permutations, spectrum(apply(x, 2, sample)))
  leading_run(spectrum(x) > apply(shuffled, 1, quantile, 0.95))
}

tasks$ledoit_wolf <- modifyList(
  tasks$covariance,
  list(peers = c("corpcor", "sklearn LedoitWolf"), reference = reference_ledoit_wolf)
)
tasks$parallel <- list(
  peers = c("paran", "crossprod"),
  digest = function(result, fit) result,
  reference = function(x, args) {
    set.seed(1)
    base_parallel(x)
  },
  error = function(rank, expected, args) entry_error(rank, expected, expected)
)
# A fit and then a rule, against the fit alone: 10% more time is a ratio of 0.91.
tasks$fit_and_rank <- modifyList(tasks$pca, list(peers = "prismpca fit alone"))

fit_without_rule <- function(x, args) call_on(prismpca::pca, x, args[names(args) != "rule"])

r_contenders <- modifyList(r_contenders, list(
  prismpca = list(
    ledoit_wolf = function(x, args) prismpca::shrink_covariance(x, "ledoit_wolf"),
    parallel = function(x, args) {
      prismpca::choose_rank(x, "parallel", permutations = permutations, scale. = TRUE)$rank
    },
    fit_and_rank = function(x, args) {
      fit <- fit_without_rule(x, args)
      prismpca::choose_rank(fit, args$rule)
      fit
    }
  ),
  `prismpca fit alone` = list(packages = "prismpca", fit_and_rank = fit_without_rule),
  # Its target is the diagonal, so its "error" is a difference of method. Shrinking the variances
  # too, its default, would be slower.
  corpcor = list(
    packages = "corpcor",
    ledoit_wolf = function(x, args) corpcor::cov.shrink(x, lambda.var = 0, verbose = FALSE)
  ),
  crossprod = list(parallel = base_parallel),
  paran = list(
    packages = "paran",
    parallel = function(x, args) {
      paran::paran(x, permutations, centile = 95, quietly = TRUE, status = FALSE)$Retained
    }
  )
))
