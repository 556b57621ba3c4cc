# Making and merging moments; ?moments lists their fields. On the way through a source they may
# lack the `crossproduct`, and have more:
#   observed   each variable's weight of values, if there are gaps to fill
#   missing    the number of those gaps
#   gaps       each variable's gaps in the observations left out
#   omitted    the positions of the observations left out

#' The moments of no observations
#' @param p Whole number.
#' @param names Character vector or `NULL`: the variables.
#' @param crossproduct `TRUE` or `FALSE`.
#' @noRd
no_moments <- function(p, names = NULL, crossproduct = TRUE) {
  zeros <- stats::setNames(double(p), names)
  list(
    n = 0, incomplete = 0, mean = zeros, remainder = double(p), spread = zeros,
    crossproduct = if (crossproduct) matrix(0, p, p, dimnames = square_names(names)),
    unit = rep(1, p), weight = 0, divisor = 0, counted = 0
  )
}

#' The dimnames of a matrix of variables by variables
#' @param names Character vector or `NULL`.
#' @noRd
square_names <- function(names) if (!is.null(names)) list(names, names)

#' The moments of an input
#' @param input An input.
#' @param args List: `weights`, the na.`action`, `impute`, whether to form the `crossproduct`, and
#'   whether to list the `places` of observations that are left out.
#' @param engine List from `new_engine()`.
#' @noRd
input_moments <- function(input, args, engine) {
  result <- no_moments(input$p, input$variable_names, FALSE)
  weights <- args$weights
  summary <- summarize_chunk(input, weights, engine)
  if (summary$missing > 0) {
    input <- usable_observations(input, args$action, args$impute, engine)
    if (!is.null(input$omitted)) weights <- weights[-input$omitted]
    if (!imputes(args$impute) || !is.null(input$omitted)) {
      summary <- summarize_chunk(input, weights, engine)
    }
    if (!imputes(args$impute) && summary$missing > 0) {
      abort_missing(input, survey_gaps(input, engine), FALSE)
    }
  }
  result[c("n", "incomplete", "missing")] <- list(
    as.double(input$n), as.double(length(input$omitted)), summary$missing
  )
  result$gaps <- if (is.null(input$gaps)) 0 else as.double(input$gaps)
  if (isTRUE(args$places)) result$omitted <- input$omitted
  result$weight <- if (is.null(weights)) result$n else sum(weights)
  if (result$weight > 0) result <- add_statistics(result, summary, input, engine)
  if (args$crossproduct && summary$missing == 0) {
    result$crossproduct <- chunk_crossproduct(input, result, weights, engine)
  }
  result
}

#' As `summarize()` with divisor n, for a chunk that may have no observations or no weight
#' @param input An input.
#' @param weights Numeric vector or `NULL`.
#' @param engine List from `new_engine()`.
#' @noRd
summarize_chunk <- function(input, weights, engine) {
  if (input$n == 0L) return(list(missing = 0))
  summary <- summarize(input, if (any(weights > 0)) weights, NULL, "n", engine)
  if (anyNA(summary$spread)) survey_gaps(input, engine)
  summary
}

#' A chunk without the observations that `na.action` or `impute` can't use
#' @param input An input.
#' @param action Function.
#' @param impute String or `NULL`.
#' @param engine List from `new_engine()`.
#' @noRd
usable_observations <- function(input, action, impute, engine) {
  if (imputes(impute)) return(without_empty_observations(input, action, engine))
  gaps <- survey_gaps(input, engine)
  if (length(gaps$first_missing) == 0L) return(input)
  c(apply_na_action(input, gaps, action, !is.null(impute)), list(gaps = gaps$by_variable))
}

#' Put a chunk's means and spreads in its moments
#' @param result Moments with their `n` and a positive `weight`.
#' @param summary List from `summarize()`.
#' @param input An input.
#' @param engine List from `new_engine()`.
#' @noRd
add_statistics <- function(result, summary, input, engine) {
  each <- result$weight / result$n
  if (summary$missing > 0) result$observed <- summary$observed * each
  for (field in c("mean", "remainder", "spread")) {
    result[[field]] <- replace(summary[[field]], summary$observed == 0, 0)
  }
  if (anyNA(result$spread)) abort_range(input, which(is.na(result$spread)), "large")
  result$unit <- safe_units(result$spread)
  result$counted <- if (is.null(summary$weights)) result$n else sum(summary$weights > 0)
  if (result$counted > 1) result$divisor <- each * variance_divisor(input$n, summary$weights, "n-1")
  result
}

#' A complete chunk's centred cross-product
#' @param input An input.
#' @param result Its moments.
#' @param weights Numeric vector or `NULL`.
#' @param engine List from `new_engine()`.
#' @noRd
chunk_crossproduct <- function(input, result, weights, engine) {
  if (result$counted < 2) return(no_moments(input$p, input$variable_names)$crossproduct)
  input$complete <- TRUE
  transform <- list(
    center = result$mean, center_remainder = result$remainder, scale = result$unit,
    spread = result$spread, weights = if (!is.null(weights)) normalize_weights(weights)
  )
  request <- list(product = "gram", side = "variables", unit = sqrt(result$weight / result$n))
  crossproduct <- cpp_block_product(input, transform, request, engine)[[1L]]
  dimnames(crossproduct) <- square_names(input$variable_names)
  crossproduct
}

#' Merge the moments of two chunks with the same variables
#'
#' With d = mean_b - mean_a and weights W (Chan, Golub and LeVeque),
#'   M = M_a + M_b + d d' W_a W_b / (W_a + W_b).
#' Each mean is a double and a remainder, so d stays exact under a large offset.
#' @param a,b Moments, without their class.
#' @noRd
merge_moments <- function(a, b) {
  merged <- a
  for (field in intersect(c("n", "incomplete", "missing", "gaps", "weight", "counted"), names(a))) {
    merged[[field]] <- a[[field]] + b[[field]]
  }
  if (!is.null(b$omitted)) merged$omitted <- c(a$omitted, b$omitted + (a$n + a$incomplete))
  if (is.null(b$crossproduct)) merged["crossproduct"] <- list(NULL)
  if (b$weight == 0) return(merged)
  weight <- merged$weight
  # The divisor is 2 / W times the sum of the products of all pairs of weights.
  unweighted <- function(m) m$weight == m$n && m$divisor == m$n - 1
  merged$divisor <- if (unweighted(a) && unweighted(b)) {
    weight - 1
  } else {
    a$divisor * (a$weight / weight) + (b$divisor + 2 * a$weight) * (b$weight / weight)
  }
  seen <- lapply(list(a, b), function(m) if (is.null(m$observed)) m$weight else m$observed)
  if (!is.null(c(a$observed, b$observed))) merged$observed <- seen[[1L]] + seen[[2L]]
  means <- merge_means(a, b, seen[[1L]], seen[[2L]])
  merged[c("mean", "remainder")] <- means[c("mean", "remainder")]
  merged$spread <- root_sum_squares(
    a$spread * sqrt(a$weight / weight), b$spread * sqrt(b$weight / weight),
    means$gap / sqrt(weight)
  )
  merged$unit <- safe_units(merged$spread)
  if (!is.null(merged$crossproduct)) {
    merged$crossproduct <- rescale_square(a$crossproduct, a$unit / merged$unit) +
      rescale_square(b$crossproduct, b$unit / merged$unit) + tcrossprod(means$gap / merged$unit)
  }
  merged
}

#' The merged `mean` and `remainder`, and the `gap` d sqrt(W_a W_b / (W_a + W_b))
#' @param a,b Moments.
#' @param weight_a,weight_b Numbers, or numeric vectors with one per variable.
#' @noRd
merge_means <- function(a, b, weight_a, weight_b) {
  d <- (b$mean - a$mean) + (b$remainder - a$remainder)
  total <- pmax(weight_a + weight_b, .Machine$double.xmin)
  # Stepping from the heavier mean keeps the step, and so its rounding, small.
  from_b <- rep_len(weight_b > weight_a, length(d))
  base <- replace(a$mean, from_b, b$mean[from_b])
  step <- ifelse(from_b, b$remainder - d * (weight_a / total), a$remainder + d * (weight_b / total))
  mean <- base + step
  taken <- mean - base
  list(
    mean = mean, remainder = unname((base - (mean - taken)) + (step - taken)),
    gap = unname(d * sqrt(weight_a * (weight_b / total)))
  )
}

#' sqrt(x^2 + y^2 + z^2), without overflow or underflow
#' @param x,y,z Numeric vectors.
#' @noRd
root_sum_squares <- function(x, y, z = 0) {
  unit <- safe_units(pmax(abs(x), abs(y), abs(z)))
  unit * sqrt((x / unit)^2 + (y / unit)^2 + (z / unit)^2)
}

#' A symmetric matrix with its rows and columns multiplied by some factors
#' @param square Numeric matrix.
#' @param factors Numeric vector.
#' @noRd
rescale_square <- function(square, factors) {
  if (isTRUE(all(factors == 1))) return(square)
  square * unname(factors) * rep(unname(factors), each = length(factors))
}

#' The moments of some of the variables
#' @param summary Moments.
#' @param positions Integer vector.
#' @noRd
subset_moments <- function(summary, positions) {
  for (field in c("mean", "remainder", "spread", "unit")) {
    summary[[field]] <- summary[[field]][positions]
  }
  summary$crossproduct <- summary$crossproduct[positions, positions, drop = FALSE]
  summary
}

#' How many equally weighted observations would give a mean as precise as that of some moments
#' @param summary Moments.
#' @noRd
effective_count <- function(summary) summary$weight / (summary$weight - summary$divisor)

#' Whether the observations behind some moments had unequal weights
#' @param summary Moments.
#' @noRd
is_weighted <- function(summary) {
  summary$weight > 0 && summary$divisor / summary$weight < (1 - 1 / summary$n) * (1 - 1e-12)
}
