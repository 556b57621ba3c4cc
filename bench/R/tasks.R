# How each kind of result is checked. `digest` reduces a result to the numbers that are compared
# (workers/worker.py does the same), `reference` computes accurate ones, and `error` returns the
# largest relative error and the largest multiple of the allowance.

# The input as peers and references see it: observations in rows, gaps filled.
plain_input <- function(x, args) {
  if (identical(args$observations, "columns")) x <- Matrix::t(x)
  if (identical(args$impute, "mean")) {
    gaps <- which(is.na(x), arr.ind = TRUE)
    x[gaps] <- colMeans(x, na.rm = TRUE)[gaps[, 2]]
  }
  x
}

# The second pass removes what rounding left of the mean.
exactly_centred <- function(x, scale = FALSE) {
  x <- as.matrix(x)
  for (pass in 1:2) x <- x - rep(colMeans(x), each = nrow(x))
  if (isTRUE(scale)) x <- x / rep(sqrt(colSums(x^2) / (nrow(x) - 1)), each = nrow(x))
  x
}

# Results as large as the input are checked on about 200 evenly spaced rows.
sampled_rows <- function(x) x[seq(1, nrow(x), by = max(1, nrow(x) %/% 200)), , drop = FALSE]

reference_sdev <- function(x, args) {
  n <- nrow(x)
  k <- args[["k"]]
  if (!is.null(k) && min(dim(x)) > 1000) {
    stopifnot(!isTRUE(args$scale.))
    opts <- list(center = Matrix::colMeans(x), tol = 1e-12)
    d <- RSpectra::svds(x, k, nu = 0, nv = 0, opts = opts)$d
    stopifnot(length(d) == k)
  } else {
    x <- exactly_centred(x, args$scale.)
    d <- svd(if (n < ncol(x)) t(x) else x, nu = 0, nv = 0)$d
  }
  head(d, min(k, length(d))) / sqrt(n - 1)
}

sdev_error <- function(sdev, exact, args) {
  wanted <- min(args$rank., length(exact))
  if (length(sdev) < wanted) stop("returned ", length(sdev), " of ", wanted, " components")
  kept <- seq_len(min(length(sdev), length(exact)))
  exact <- exact[kept]
  gap <- abs(sdev[kept] - exact)
  tolerance <- if (is.null(args[["k"]])) 1e-9 else 1e-8
  # A null component has no relative error, but still has its allowance.
  c(max((gap / exact)[exact > 1e-10 * exact[1]]), max(gap / (tolerance * exact + 1e-13 * exact[1])))
}

entry_error <- function(values, exact, unit) {
  stopifnot(length(values) == length(exact))
  c(max(abs(values - exact) / unit), NA)
}

cross_product_task <- function(scale) {
  list(
    peers = c("Rfast", "crossprod", "numpy"),
    digest = function(result, fit) result,
    reference = function(x, args) crossprod(exactly_centred(x, scale)) / (nrow(x) - 1),
    error = function(values, exact, args) entry_error(values, exact, tcrossprod(sqrt(diag(exact))))
  )
}

column_size <- function(x) rep(sqrt(colMeans(x^2)), each = nrow(x))

tasks <- list(
  pca = list(
    digest = function(result, fit) {
      stopifnot("no scores" = is.matrix(result[["x"]]), "no loadings" = !is.null(result$rotation))
      result$sdev
    },
    reference = reference_sdev,
    error = sdev_error
  ),
  covariance = cross_product_task(scale = FALSE),
  correlation = cross_product_task(scale = TRUE),
  center = list(
    peers = c("Rfast", "scale", "numpy"),
    digest = function(result, fit) sampled_rows(result),
    reference = function(x, args) sampled_rows(exactly_centred(x)),
    error = function(values, exact, args) entry_error(values, exact, column_size(exact))
  ),
  # Each contender is held to its own loadings, which it sends after its scores.
  predict = list(
    peers = c("prcomp", "sklearn eigh"),
    digest = function(result, fit) c(sampled_rows(result), fit$rotation),
    reference = function(x, args) sampled_rows(exactly_centred(x)),
    error = function(values, rows, args) {
      scores <- seq_len(length(values) / sum(dim(rows)) * nrow(rows))
      exact <- rows %*% matrix(values[-scores], ncol(rows))
      entry_error(values[scores], exact, column_size(exact))
    }
  )
)
