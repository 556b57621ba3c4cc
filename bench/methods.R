# Times `method = "auto"` beside "eigen" and "krylov" over a grid of shapes, spectra and k, and
# prints how far it is from the faster. Run it from the repository root, with prismpca installed.

library(prismpca)
source("bench/R/inputs.R")

power_law <- function(n, p) noise(n, p) * rep(seq_len(p)^-0.5, each = n)

cases <- list(
  list(quote(dense(10000, 2000)), c(2, 20, 50, 100, 200)),
  list(quote(dense(30000, 600)), c(2, 20, 50)),
  list(quote(dense(1000, 1000)), c(2, 20, 100, 300)),
  list(quote(noise(8000, 1500)), c(2, 20, 100)),
  list(quote(noise(700, 20000)), c(2, 20)),
  list(quote(power_law(12000, 1200)), c(5, 30, 100)),
  list(quote(genotypes(900, 15000)), c(2, 10, 30)),
  list(quote(log_counts(20000, 2000)), c(5, 50, 200)),
  list(quote(log_counts(700, 30000)), c(5, 50)),
  list(quote(dense(6000, 1500)), c(0.5, 0.8, 0.95))
)

time_methods <- function(x, size) {
  size <- if (size < 1) list(variance = size) else list(k = size)
  # A share that takes hundreds of components is no job for Krylov, and would only slow the grid.
  methods <- c("auto", "eigen", if (!isTRUE(size$variance > 0.9)) "krylov")
  seconds <- c(auto = Inf, eigen = Inf, krylov = Inf)
  for (method in rep(methods, 3)) {
    elapsed <- system.time(fit <- do.call(pca, c(list(x, method = method), size)))[["elapsed"]]
    seconds[[method]] <- min(seconds[[method]], elapsed)
    if (method == "auto") chosen <- fit$solver$method
  }
  data.frame(k = ncol(fit$rotation), t(seconds), chosen, ratio = seconds[[1]] / min(seconds[-1]))
}

results <- do.call(rbind, lapply(cases, function(case) {
  x <- eval(case[[1]])
  cbind(input = deparse(case[[1]]), do.call(rbind, lapply(case[[2]], time_methods, x = x)))
}))
print(results, digits = 3, row.names = FALSE)
cat(sprintf("\nWithin 1.3x of the faster method in %d of %d cases; worst %.2fx.\n",
            sum(results$ratio <= 1.3), nrow(results), max(results$ratio)))
