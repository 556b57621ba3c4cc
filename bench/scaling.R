# Shows that a sparse fit's time grows in step with its stored values, up to 1,000,000 x 20,000 with
# 100 million of them, and what memory it adds. Needs Linux, 6 GB, and prismpca installed.

library(prismpca)

# Each row is in one of 60 groups, and each column has a level per group.
grouped_values <- function(n, p, per_column) {
  set.seed(1)
  group <- sample.int(60, n, TRUE, prob = 1 / sqrt(1:60))
  rows <- integer(p * per_column)
  values <- double(p * per_column)
  stride <- n / per_column
  for (j in seq_len(p)) {
    at <- (j - 1) * per_column + seq_len(per_column)
    rows[at] <- as.integer(stride * (seq_len(per_column) - 1 + runif(per_column)))
    values[at] <- log1p(rexp(per_column) * exp(rnorm(60, sd = 2))[group[rows[at] + 1L]])
  }
  methods::new(
    methods::getClass("dgCMatrix", where = asNamespace("Matrix")),
    i = rows, x = values, p = as.integer(per_column * 0:p), Dim = as.integer(c(n, p))
  )
}

resident <- function(field) {
  1024 * as.double(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
}

for (n in c(1e5, 3e5, 1e6)) {
  x <- grouped_values(n, 20000, n / 200)
  invisible(gc())
  cat("5", file = "/proc/self/clear_refs")
  before <- resident("^VmRSS")
  seconds <- system.time(fit <- pca(x, k = 50))[["elapsed"]]
  extra <- resident("^VmHWM") - before - object.size(fit)
  cat(sprintf(
    "%7d rows, %3.0fM values: %5.1f s, %d passes, %.1f ns per value and pass; %s\n",
    n, length(x@x) / 1e6, seconds, fit$solver$passes,
    1e9 * seconds / length(x@x) / fit$solver$passes,
    sprintf("input %.0f MB, result %.0f MB, extra %.0f MB", object.size(x) / 1e6,
            object.size(fit) / 1e6, extra / 1e6)
  ))
  rm(x, fit)
}
