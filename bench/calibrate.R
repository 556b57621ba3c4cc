# Simulates the statistical claims of choose_rank(), spikes() and the shrinkage estimators, and
# prints the tables of docs/many-variables.md. With prismpca installed:
#
#   Rscript bench/calibrate.R [runs]

library(prismpca)

runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 1000)[[1]])
shapes <- list(c(1000, 100), c(300, 100), c(150, 150), c(100, 300), c(100, 1000))

noise <- function(n, p) matrix(rnorm(n * p), n, p)
in_units <- function(x, units) x * rep(units, each = nrow(x))
random_axes <- function(p, k) qr.Q(qr(noise(p, k)))
signal <- function(n, axes, strength) noise(n, ncol(axes)) %*% (t(axes) * sqrt(strength))

# Prints the means of `measure(n, p)`, a named vector, with a row for each shape.
report <- function(title, count, measure, format = "%.1f") {
  set.seed(1)
  rows <- lapply(shapes, function(shape) {
    means <- rowMeans(replicate(count, measure(shape[[1]], shape[[2]])))
    c(`n x p` = paste(shape, collapse = " x "), setNames(sprintf(format, means), names(means)))
  })
  header <- names(rows[[1]])
  lines <- vapply(c(list(header, gsub(".+", "---", header)), rows), paste, "", collapse = " | ")
  writeLines(c(sprintf("\n%s (%d runs)\n", title, count), paste("|", lines, "|")))
}

finds <- function(x, rank, methods) {
  100 * vapply(methods, function(method) choose_rank(x, method, permutations = 19)$rank == rank, NA)
}
rules <- c("auto", "tracy_widom", "gavish_donoho", "parallel")

report("Pure noise of random scale: % with rank 0", runs, function(n, p) {
  finds(noise(n, p) * 10^runif(1, -6, 6), 0, rules)
})

report("Other noise: % with rank 0", runs %/% 4, function(n, p) {
  c(
    uneven = finds(in_units(noise(n, p), runif(p, 0.8, 1.25)), 0, rules[1:2]),
    t3 = finds(matrix(rt(n * p, 3), n), 0, rules[1:2]),
    counts = finds(matrix(rpois(n * p, 0.1), n), 0, rules[1:2])
  )
})

report("Spikes at 12, 8 and 4 times sqrt(p / n): % with rank 3", runs %/% 4, function(n, p) {
  x <- noise(n, p) + signal(n, random_axes(p, 3), c(12, 8, 4) * sqrt(p / n))
  c(finds(x, 3, rules), `auto, 3 or more` = 100 * (choose_rank(x)$rank >= 3))
})

report("One spike at 3 times sqrt(p / n)", runs %/% 4, format = "%.3f", function(n, p) {
  axis <- random_axes(p, 1)
  strength <- 3 * sqrt(p / n)
  fit <- pca(noise(n, p) + signal(n, axis, strength), k = 1)
  found <- suppressWarnings(spikes(fit, k = 1))
  c(
    `sample / true variance` = fit$sdev[[1]]^2 / (1 + strength),
    `de-biased / true` = found$variance / (1 + strength),
    `estimated cosine` = found$cosine, `true cosine` = abs(sum(axis * fit$rotation))
  )
})

report("Variances 1, 1, 3 and 20: loss over the sample covariance's", 10, format = "%.3f",
       function(n, p) {
         truth <- rep(c(1, 1, 3, 20), length.out = p)
         x <- in_units(noise(n, p), sqrt(truth))
         loss <- function(estimate) sum((estimate - diag(truth))^2)
         methods <- c("nonlinear", "ledoit_wolf", "oas")
         losses <- vapply(methods, function(method) loss(shrink_covariance(x, method)), 0)
         losses / loss(covariance(x))
       })
