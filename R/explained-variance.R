#' Variance explained by each component
#'
#' Shares are of the data's total variance, so those of a truncated fit sum to less than 1. Data
#' with no variance has shares of 0.
#'
#' @param fit,object A fit from [pca()].
#' @param all `TRUE` or `FALSE`: include the components that were not kept, where `fit$sdev` has
#'   them?
#' @param ... Must be empty.
#' @return `explained_variance()` gives a data frame with a row per component and the columns
#'   `component` (its number), `sdev`, `variance`, `proportion` and `cumulative`.
#'
#'   `summary()` gives the fit with an `importance` matrix added, as for [stats::prcomp()].
#' @examples
#' fit <- pca(mtcars, k = 3, scale. = TRUE)
#' explained_variance(fit)
#' summary(fit)
#' @export
explained_variance <- function(fit, all = FALSE) {
  check_fit(fit)
  check_flag(all, "all")
  component <- seq_len(if (all) length(fit$sdev) else ncol(fit$rotation))
  sdev <- fit$sdev[component]
  proportion <- if (fit$total_variance > 0) pmin((sdev / sqrt(fit$total_variance))^2, 1) else sdev
  list2DF(list(
    component = component, sdev = sdev, variance = sdev^2, proportion = proportion,
    cumulative = pmin(cumsum(proportion), 1)
  ))
}

#' @rdname explained_variance
#' @export
summary.prism_pca <- function(object, ...) {
  if (...length() > 0L) reject_dots(...)
  object$importance <- importance_table(object)
  class(object) <- c("summary.prism_pca", "summary.prcomp")
  object
}

#' The three rows of `summary.prcomp()`, with true shares
#' @param fit A fit.
#' @noRd
importance_table <- function(fit) {
  shares <- explained_variance(fit, all = TRUE)
  table <- rbind(
    "Standard deviation" = shares$sdev,
    "Proportion of Variance" = round(shares$proportion, 5L),
    "Cumulative Proportion" = round(shares$cumulative, 5L)
  )
  colnames(table) <- sprintf("PC%d", shares$component)
  table
}

#' Print a summary as a table, in knitr
#' @param x The summary of a fit.
#' @param ... Ignored: knitr's options.
#' @exportS3Method knitr::knit_print
#' @noRd
knit_print.summary.prism_pca <- function(x, ...) { # nolint: name_linter.
  shares <- utils::head(explained_variance(structure(x, class = "prism_pca")), 20L)
  table <- cbind(
    "Component" = colnames(x$rotation)[shares$component],
    "Standard deviation" = formatC(shares$sdev, digits = 4L, format = "g"),
    "Share of variance" = format_share(shares$proportion),
    "Cumulative share" = format_share(shares$cumulative)
  )
  kept <- ncol(x$rotation)
  caption <- if (nrow(table) < kept) {
    sprintf("The first %d of %s.", nrow(table), count_of(kept, "component"))
  }
  knitr::knit_print(knitr::kable(table, align = "lrrr", caption = caption), ...)
}
