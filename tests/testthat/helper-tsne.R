# t-SNE's measures of quality in plain R, over all pairs. bench/tsne.R uses them too.

#' Squared distances from one column to every column, with `Inf` for itself
#' @param points Numeric matrix with a column per observation.
#' @param i Whole number.
distances_from <- function(points, i) replace(colSums((points - points[, i])^2), i, Inf)

#' Gaussian weights that have a given perplexity
#' @param squares Numeric vector of finite squared distances.
#' @param perplexity Number.
gaussian_weights <- function(squares, perplexity) {
  squares <- (squares - min(squares)) / stats::median(squares - min(squares))
  weights <- function(log_beta) proportions(exp(-exp(log_beta) * squares))
  excess <- function(log_beta) {
    p <- weights(log_beta)
    -sum(p * log(p + 1e-300)) - log(perplexity)
  }
  weights(stats::uniroot(excess, c(-2, 6), extendInt = "downX", tol = 1e-7)$root)
}

#' A function that gives a map's KL divergence, and the share of 10 nearest neighbours that it keeps
#'
#' On a sample of rows, the divergence is an estimate with the entropy of the weights before they
#' are made symmetric. That raises it by the same amount for every map.
#' @param x Numeric matrix: the data.
#' @param perplexity Number.
#' @param count Whole number: the nearest neighbours that get any weight.
#' @param rows Integer vector: the observations to judge by.
map_judge <- function(x, perplexity = 30, count = 10 * perplexity, rows = seq_len(nrow(x))) {
  n <- nrow(x)
  count <- min(count, n - 1L)
  nearest <- function(squares, most) {
    near <- which(squares <= sort.int(squares, partial = most)[[most]])
    near[order(squares[near])][seq_len(most)]
  }
  points <- t(x)
  ids <- p <- matrix(0, count, length(rows))
  for (r in seq_along(rows)) {
    squares <- distances_from(points, rows[[r]])
    ids[, r] <- nearest(squares, count)
    p[, r] <- gaussian_weights(squares[ids[, r]], perplexity)
  }
  joint <- p
  if (length(rows) == n) {
    from <- rep(rows, each = count)
    back <- p[match((ids - 1) * n + from, (from - 1) * n + ids)]
    joint <- (p + replace(back, is.na(back), 0)) / 2
  }
  function(map) {
    places <- t(map)
    parts <- vapply(seq_along(rows), function(r) {
      squares <- distances_from(places, rows[[r]])
      c(
        sum(p[, r] * log((joint[, r] + 1e-300) * (1 + squares[ids[, r]]))), sum(1 / (1 + squares)),
        mean(nearest(squares, 10L) %in% ids[1:10, r])
      )
    }, double(3L))
    means <- rowMeans(parts)
    c(kl = means[[1L]] + log(means[[2L]]), recall = means[[3L]])
  }
}

#' Logs of counts per 10,000
#' @param counts Sparse matrix of genes by cells.
log_normalised <- function(counts) {
  log1p(counts %*% Matrix::Diagonal(x = 1e4 / Matrix::colSums(counts)))
}

#' Well separated normal clusters; row i is in cluster `(i - 1) %% groups + 1`
#' @inheritParams noise
#' @param groups Whole number.
clusters <- function(n, p, groups = 4L, seed = 1L) {
  noise(n, p, seed) + 6 * noise(groups, p, 99L)[rep_len(seq_len(groups), n), , drop = FALSE]
}

#' The share of observations whose nearest neighbour on a map has the same label
#' @param map Numeric matrix.
#' @param labels Vector with a value per row of `map`.
label_agreement <- function(map, labels) {
  places <- t(map)
  nearest <- vapply(seq_along(labels), function(i) which.min(distances_from(places, i)), 0L)
  mean(labels[nearest] == labels)
}
