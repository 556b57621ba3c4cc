#' Kernel PCA scores of new observations
#'
#' Evaluates the kernel between `newdata` and the fitted observations or landmarks, centres it in
#' feature space as the fitted kernel was, and projects it on the components.
#'
#' Variables are matched by name if the fitted data had names. With a precomputed kernel, `newdata`
#' has a row per new observation and a column per fitted one, and is not centred.
#'
#' @inheritParams predict.prism_pca
#' @param object A fit from [kernel_pca()].
#' @return A numeric matrix with a row per observation and a column per component.
#' @examples
#' fit <- kernel_pca(iris[1:100, 1:4], k = 2)
#' predict(fit, iris[101:105, ])
#' @export
predict.prism_kernel_pca <- function(object, newdata, ..., observations = object$observations,
                                     na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  if (missing(newdata) || is.null(newdata)) return(object$x)
  score <- function(input, transform, engine) {
    if (is.null(object$basis)) {
      cpp_project(input, transform, object$coefficients, FALSE, engine)$scores
    } else {
      cpp_kernel_scores(input, as_input(object$basis), object, transform, engine)
    }
  }
  work <- nrow(object$coefficients) * (ncol(object$x) + 32 + sum(ncol(object$basis)))
  map_newdata(object, newdata, observations, na.action, threads, work, score)
}

#' Plot or print a kernel PCA
#'
#' `plot()` draws in base graphics and `autoplot()` in ggplot2. Shares are of the variance in
#' feature space. An indefinite kernel has none, so its scree plot shows variances.
#'
#' @param x,object A fit from [kernel_pca()].
#' @param type String: `"scores"` or `"scree"`. The default is `"scores"` if two components vary.
#' @param ... For plots, the arguments that this type takes in [plot.prism_pca()], except `share`.
#'   `print()` ignores them.
#' @inheritParams print.prism_pca
#' @return `x`, invisibly; or for `autoplot()`, a ggplot.
#' @examples
#' fit <- kernel_pca(iris[1:4], k = 4, scale. = TRUE)
#' plot(fit, colour = iris$Species)
#' plot(fit, "scree")
#' @export
plot.prism_kernel_pca <- function(x, type = NULL, ...) {
  type <- kernel_plot_type(x, type)
  plot_figure(function(own) build_figure(x, type, own, kernel_builders()), list(...))
  invisible(x)
}

#' @rdname plot.prism_kernel_pca
#' @method autoplot prism_kernel_pca
#' @exportS3Method ggplot2::autoplot prism_kernel_pca
autoplot.prism_kernel_pca <- function(object, type = NULL, ...) { # nolint: name_linter.
  figure <- build_figure(object, kernel_plot_type(object, type), list(...), kernel_builders())
  gg_figure(figure, list(...))
}

#' @rdname plot.prism_kernel_pca
#' @export
print.prism_kernel_pca <- function(x, digits = 3L, ...) {
  if (is.null(digits)) digits <- 3L
  check_count(digits, "digits", 1L, 22L)
  writeLines(strwrap(describe_kernel_fit(x, digits), getOption("width"), exdent = 2L))
  shares <- utils::head(explained_variance(as_feature_pca(x)), 5L)
  print_variances(if (is.na(x$total_variance)) shares[c("component", "sdev")] else shares, digits)
  # Components with no variance have scores of zero, whatever their directions.
  varying <- as_feature_pca(x)
  varying$rotation <- x$x[, x$sdev > 0, drop = FALSE]
  ties <- describe_ties(varying)
  if (length(ties) > 0L) writeLines(c("", strwrap(ties, getOption("width"))))
  invisible(x)
}

#' Sentences on a kernel PCA
#' @param fit A fit.
#' @param digits Whole number.
#' @noRd
describe_kernel_fit <- function(fit, digits) {
  name <- fit$kernel$name
  settings <- unlist(fit$kernel[c("gamma", "degree", "offset")])
  settings <- sprintf("%s = %s", names(settings), vapply(settings, format, "", digits = digits))
  kept <- count_of(ncol(fit$x), "component")
  null <- sum(fit$sdev == 0)
  c(
    if (name == "precomputed") {
      paste("Kernel PCA of", count_of(fit$n, "observation"))
    } else {
      describe_mapping(fit, "Kernel PCA")
    },
    sprintf("Kernel: %s.", toString(c(name, settings))),
    if (!is.null(fit$landmarks)) {
      sprintf("Nystrom approximation from %s.", count_of(length(fit$landmarks), "landmark"))
    },
    if (is.na(fit$total_variance)) {
      sprintf("Kept %s. The kernel is indefinite, so they have no shares of variance.", kept)
    } else if (fit$total_variance > 0) {
      sprintf("Kept %s, with %s of the variance in feature space.", kept,
              format_share(min(sum(fit$sdev^2) / fit$total_variance, 1)))
    },
    if (null > 0L) sprintf("No variance, so scores of zero, in %s.", count_of(null, "component"))
  )
}

#' A kernel PCA as the PCA of its features, for what reads only scores and variances
#' @param fit A fit.
#' @noRd
as_feature_pca <- function(fit) {
  # There are no loadings, but the scores have the shape that they would have.
  fit$rotation <- fit$x
  if (is.na(fit$total_variance)) fit$total_variance <- sum(fit$sdev^2)
  structure(unclass(fit), class = "prism_pca")
}

#' The function that builds each type of figure of a kernel PCA
#' @noRd
kernel_builders <- function() list(scores = kernel_scores_figure, scree = kernel_scree_figure)

#' The type of plot that was asked for, or the default
#' @param fit A fit.
#' @param type Any object.
#' @noRd
kernel_plot_type <- function(fit, type) {
  if (!is.null(type)) type else if (sum(fit$sdev > 0) < 2L) "scree" else "scores"
}

#' The scores of a kernel PCA
#' @inheritParams scores_figure
#' @noRd
kernel_scores_figure <- function(fit, ..., components = NULL, ellipse = FALSE, xlim = NULL,
                                 ylim = NULL) {
  figure <- scores_figure(as_feature_pca(fit), ..., components = components, ellipse = ellipse,
                          xlim = xlim, ylim = ylim)
  figure$panels <- lapply(figure$panels, function(panel) {
    titles <- paste("Kernel", c(panel$xlab, panel$ylab))
    if (is.na(fit$total_variance)) titles <- sub(" [(].*", "", titles)
    replace(panel, c("xlab", "ylab"), titles)
  })
  figure
}

#' The spectrum of a kernel PCA
#' @inheritParams scree_figure
#' @noRd
kernel_scree_figure <- function(fit, npcs = 10L, cumulative = TRUE) {
  if (is.na(fit$total_variance)) return(variance_bars_figure(fit, npcs))
  scree_figure(as_feature_pca(fit), npcs, cumulative = cumulative)
}
