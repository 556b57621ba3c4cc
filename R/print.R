#' Print a fit
#'
#' Shows, in a screenful whatever the size of the data: its shape, what was done to it, the variance
#' explained, the largest loadings of the first components, and any components that are tied.
#'
#' @param x A fit from [pca()].
#' @param digits Whole number: significant digits.
#' @param ... Ignored, because `print()` passes its own arguments on to the elements of a list.
#' @return `x`, invisibly.
#' @examples
#' print(pca(mtcars, scale. = TRUE), digits = 2)
#' @export
print.prism_pca <- function(x, digits = 3L, ...) {
  if (is.null(digits)) digits <- 3L
  check_count(digits, "digits", 1L, 22L)
  writeLines(strwrap(describe_fit(x), getOption("width"), exdent = 2L))
  shown <- seq_len(min(ncol(x$rotation), 5L))
  if (length(shown) > 0L) {
    print_variances(explained_variance(x)[shown, ], digits)
    print_loadings(x$rotation[, shown, drop = FALSE], digits)
  }
  ties <- describe_ties(x)
  if (length(ties) > 0L) writeLines(c("", strwrap(ties, getOption("width"))))
  invisible(x)
}

#' Print components' standard deviations, and their shares where those are known
#' @param shares Data frame from `explained_variance()`.
#' @param digits Whole number.
#' @noRd
print_variances <- function(shares, digits) {
  table <- rbind(
    "Standard deviation" = formatC(shares$sdev, digits = digits, format = "g", flag = "#"),
    "Share of variance" = format_share(shares$proportion),
    "Cumulative share" = format_share(shares$cumulative)
  )
  colnames(table) <- paste0("PC", shares$component)
  cat("\n")
  print(sub("\\.$", "", table), quote = FALSE, right = TRUE)
}

#' A share as a percentage, which says 100% only if it is
#' @param share Numeric vector.
#' @noRd
format_share <- function(share) {
  ifelse(share >= 0.9995 & share < 1 - 1e-9, ">99.9%", sprintf("%.1f%%", 100 * share))
}

#' Sentences on the data and what was done to it
#' @param fit A fit.
#' @noRd
describe_fit <- function(fit) {
  variables <- count_of(nrow(fit$rotation), "variable")
  kept <- ncol(fit$rotation)
  steps <- c(
    if (is.null(fit$covmat)) c("centred", "not centred")[[1L + isFALSE(fit$center)]],
    if (isFALSE(fit$scale)) "not scaled" else "scaled",
    if (!is.null(fit$weights) || isTRUE(fit$moments$weighted)) "weighted",
    if (fit$denominator == "n") "denominator n"
  )
  source <- if (is.null(fit$covmat)) {
    paste(count_of(fit$n, "observation"), "of", variables)
  } else {
    paste("a covariance matrix of", variables)
  }
  c(
    sprintf("PCA of %s (%s)", source, paste(steps, collapse = ", ")),
    describe_dropped(fit),
    describe_rank_choice(fit),
    describe_unresolved(fit$moments$left_out),
    if (fit$total_variance == 0) {
      "The data has no variance."
    } else {
      sprintf("Kept %s, with %s of the variance (method \"%s\").", count_of(kept, "component"),
              format_share(explained_variance(fit)$cumulative[[kept]]), fit$solver$method)
    }
  )
}

#' A sentence on the observations that were left out, if any
#' @param object List: its `na.action` lists them, or its `incomplete` counts them.
#' @param noun String.
#' @noRd
describe_incomplete <- function(object, noun = "row") {
  count <- max(length(object[["na.action"]]), object[["incomplete"]])
  if (count > 0) sprintf("Dropped %s with missing values.", count_of(count, noun))
}

#' Sentences on the observations and variables that were left out or filled in, if any
#' @param fit A fit.
#' @noRd
describe_dropped <- function(fit) {
  dropped <- fit$dropped$position
  c(
    describe_incomplete(fit, sub("s$", "", fit$observations)),
    describe_imputation(fit[["imputation"]]),
    if (!is.null(dropped)) {
      sprintf("Dropped %s: %s.", count_of(length(dropped), "constant variable"),
              enumerate(label_positions(seq_along(dropped), names(dropped), dropped), most = 3L))
    }
  )
}

#' A sentence on the gaps that were filled, if any
#' @param imputation List or `NULL`: a fit's `imputation`.
#' @noRd
describe_imputation <- function(imputation) {
  if (is.null(imputation)) return(NULL)
  filled <- paste("Filled", count_of(imputation$count, "missing value"))
  if (is.null(imputation$converged)) return(paste(filled, "with means."))
  sprintf("%s from a low-rank fit, which %s in %s.", filled,
          if (imputation$converged) "converged" else "did NOT converge",
          count_of(imputation$iterations, "iteration"))
}

#' Print the first variables' means and standard deviations
#' @param mean,sd Numeric vectors.
#' @noRd
print_means <- function(mean, sd) {
  shown <- seq_len(min(length(mean), 8L))
  writeLines(c("", if (length(mean) > 8L) sprintf("The first %d variables:", length(shown))))
  table <- cbind(mean = mean, sd = sd)[shown, , drop = FALSE]
  if (!is.null(rownames(table))) rownames(table) <- shorten(rownames(table), 30L)
  print(table, digits = 4L)
}

#' Print all loadings if there are few, otherwise each component's largest in turn
#' @param loadings Numeric matrix.
#' @param digits Whole number.
#' @noRd
print_loadings <- function(loadings, digits) {
  most <- 8L
  p <- nrow(loadings)
  rows <- seq_len(p)
  if (p > most) {
    ranked <- apply(abs(loadings), 2L, function(size) order(size, decreasing = TRUE)[seq_len(most)])
    rows <- unique(as.vector(t(ranked)))[seq_len(most)]
    cat(sprintf("\nLargest loadings (%d of %s):\n", most, count_of(p, "variable")))
  } else {
    cat("\nLoadings:\n")
  }
  table <- loadings[rows, , drop = FALSE]
  names <- rownames(table)
  rownames(table) <- if (is.null(names)) sprintf("[%d,]", rows) else shorten(names, 30L)
  decimals <- digits + max(0L, -ceiling(log10(max(abs(table)))) - 1L)
  print(round(table, decimals), digits = digits + 1L)
}

#' Sentences on kept components whose directions are not unique
#' @param fit A fit.
#' @noRd
describe_ties <- function(fit) {
  kept <- ncol(fit$rotation)
  if (kept == 0L) return(NULL)
  # Directions past the shorter side of the data have no variance.
  following <- if (kept < nrow(fit$rotation)) max(fit$solver$next_sdev, 0, na.rm = TRUE)
  sdev <- resolved_sdev(fit, c(fit$sdev[seq_len(kept)], following))
  rounding <- 1e-13 * sdev[[1L]]
  group <- cumsum(c(TRUE, -diff(sdev) > 1e-8 * sdev[-1L] + rounding))
  groups <- Filter(function(members) length(members) > 1L, split(seq_along(sdev), group))
  null <- vapply(groups, function(members) sdev[[max(members)]] <= rounding, logical(1L))
  span <- function(members) {
    ends <- unique(paste0("PC", range(members)))
    paste0(paste(ends, collapse = if (length(members) == 2L) " and " else " to "),
           if (max(members) > kept) sprintf(" (PC%d is not kept)", kept + 1L))
  }
  c(
    if (!all(null)) {
      sprintf("Tied in variance, so their directions are not unique: %s.",
              enumerate(vapply(groups[!null], span, ""), "and also", 3L))
    },
    if (any(null)) {
      sprintf("Tied at zero variance, so not unique: %s.",
              span(setdiff(groups[null][[1L]], kept + 1L)))
    }
  )
}
