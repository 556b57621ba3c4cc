#' Plot or print a random projection
#'
#' The plot shows what the projection did to the squared distances of sampled pairs, beside what a
#' PCA with as many components does to the same pairs. A random map scatters them evenly about their
#' true values; PCA can only shrink them, and shrinks some far more than others. `plot()` draws in
#' base graphics and `autoplot()` in ggplot2.
#'
#' The PCA is fitted when the plot is drawn, and needs the data, which the fit does not hold. If
#' `data` is not given, the plot uses the variable that was passed to [random_projection()], if it
#' is still there and has the same distances. Otherwise it shows the projection alone.
#'
#' @param x,object A fit from [random_projection()].
#' @param data The fitted data; `NULL` to look for it; or `FALSE` to leave out the PCA.
#' @param ... For plots, the arguments that every type takes in [plot.prism_pca()], `legend` and
#'   `palette`. `print()` ignores them.
#' @inheritParams print.prism_pca
#' @return `x`, invisibly; or for `autoplot()`, a ggplot.
#' @examples
#' x <- matrix(rnorm(600 * 1000), 600) * rexp(600)
#' plot(random_projection(x, eps = 0.5))
#' @export
plot.prism_projection <- function(x, data = NULL, ...) {
  builders <- projection_builders(data, parent.frame())
  plot_figure(function(own) build_figure(x, "distortion", own, builders), list(...))
  invisible(x)
}

#' @rdname plot.prism_projection
#' @method autoplot prism_projection
#' @exportS3Method ggplot2::autoplot prism_projection
autoplot.prism_projection <- function(object, data = NULL, ...) { # nolint: name_linter.
  builders <- projection_builders(data, parent.frame())
  gg_figure(build_figure(object, "distortion", list(...), builders), list(...))
}

#' @rdname plot.prism_projection
#' @export
print.prism_projection <- function(x, digits = 3L, ...) {
  if (is.null(digits)) digits <- 3L
  check_count(digits, "digits", 1L, 22L)
  ratio <- x$distortion$ratio
  lines <- c(
    describe_mapping(x, "Random projection", if (isFALSE(x$center)) "not centred" else "centred"),
    if (x$map == "sparse") {
      sprintf("Sparse map to %s, %d for each variable.", count_of(x$k, "dimension"), x$nonzeros)
    } else {
      sprintf("Gaussian map to %s.", count_of(x$k, "dimension"))
    },
    if (is.na(x$eps) || x$k < jl_bound(x$n, x$eps)) {
      paste0("That is too few to guarantee distances",
             if (!is.na(x$eps)) paste(" within eps =", format(x$eps)), ".")
    } else {
      sprintf("Squared distances should stay within %s to %s times their true values.",
              format(1 - x$eps), format(1 + x$eps))
    },
    if (length(ratio) > 0L) {
      ends <- format(range(ratio), digits = digits, trim = TRUE)
      sprintf("In %s, squared distances are %s to %s times their true values.",
              count_of(length(ratio), "sampled pair"), ends[[1L]], ends[[2L]])
    }
  )
  writeLines(strwrap(lines, getOption("width"), exdent = 2L))
  invisible(x)
}

# The pairs among this many observations show a projection's distortion.
sampled_observations <- 50L

#' The distances between the sampled observations
#' @inheritParams apply_map
#' @noRd
sampled_distances <- function(input, transform, engine) {
  distances_among(input, spread_positions(input$n, sampled_observations), transform, engine)
}

#' What some scores make of the sampled distances that are not zero
#' @param distances Numeric vector from `sampled_distances()`.
#' @param scores Numeric matrix.
#' @noRd
distortion_of <- function(distances, scores) {
  apart <- distances > 0
  unit <- if (any(apart)) 2^round(log2(max(distances))) else 1
  rows <- spread_positions(nrow(scores), sampled_observations)
  after <- as.vector(stats::dist(scores[rows, , drop = FALSE] / unit))
  list2DF(list(distance = distances[apart], ratio = (after[apart] / (distances[apart] / unit))^2))
}

#' The distortion under a PCA of a projection's data
#' @param fit A fit.
#' @param data Any object.
#' @param frame Environment: where to look for the data if it is `NULL`.
#' @return Data frame like `fit$distortion`, or `NULL` if the data is not at hand.
#' @noRd
pca_distortion <- function(fit, data, frame) {
  if (isFALSE(data)) return(NULL)
  found <- if (!is.null(data)) {
    fitted_input(fit, data)
  } else if (is.name(fit$call$x)) {
    tryCatch(fitted_input(fit, get(as.character(fit$call$x), frame)), error = function(error) NULL)
  }
  if (is.null(found)) return(NULL)
  distortion_of(found$distances, pca_of_input(found$input, fit$k, fit$scale, NULL)$x)
}

#' A projection's data as its `input` and sampled `distances`; other data is an error
#' @inheritParams pca_distortion
#' @noRd
fitted_input <- function(fit, data) {
  refuse <- function(parent = NULL) {
    abort_prism("argument", "`data` must be the data that the projection was fitted to.",
                parent = parent)
  }
  input <- withCallingHandlers(mapping_input(fit, data, fit$observations), prismpca_error = refuse)
  omitted <- as.vector(fit$na.action)
  if (input$n != fit$n + length(omitted)) refuse()
  if (length(omitted) > 0L) input <- subset_input(input, seq_len(input$n)[-omitted])
  distances <- sampled_distances(input, fitted_transform(fit), new_engine(1L))
  known <- fit$distortion$distance
  apart <- distances[distances > 0]
  if (length(apart) != length(known) || !isTRUE(all(abs(apart / known - 1) < 1e-8))) refuse()
  list(input = input, distances = distances)
}

#' The function that builds a projection's figure
#' @inheritParams pca_distortion
#' @noRd
projection_builders <- function(data, frame) {
  force(frame)
  list(distortion = function(fit, legend = TRUE, palette = NULL) {
    if (nrow(fit$distortion) == 0L) {
      abort_prism("fit", "Can't plot distortion, since the sampled observations are all the same.")
    }
    distortion_figure(fit, pca_distortion(fit, data, frame), isFALSE(data), legend, palette)
  })
}

#' Each sampled pair's distortion against its distance
#' @param fit A fit.
#' @param by_pca Data frame from `pca_distortion()`, or `NULL`.
#' @param alone `TRUE` or `FALSE`: did the user ask for no PCA?
#' @param legend,palette See `plot.prism_pca()`.
#' @noRd
distortion_figure <- function(fit, by_pca, alone, legend, palette) {
  pairs <- rbind(fit$distortion, by_pca)
  methods <- c("Random projection", if (!is.null(by_pca)) "PCA")
  method <- factor(rep(methods, each = nrow(fit$distortion)), methods)
  marks <- observation_marks(pairs, NULL, method, legend = legend, palette = palette)
  if (is.null(by_pca)) marks$key$shown <- FALSE
  limits <- if (!is.na(fit$eps)) 1 + c(-1, 1) * fit$eps
  layers <- list(
    new_layer("rules", list(x = NA_real_, y = 1), "grey70"),
    points_layer(pairs$distance, pairs$ratio, marks),
    if (!is.null(limits)) {
      new_layer("rules", list(x = NA_real_, y = limits), inks[["vermilion"]], dashed = TRUE)
    }
  )
  panel <- new_panel(
    layers, "Distance in the data",
    sprintf("Squared distance ratio at k = %s", format_count(fit$k)),
    pairs$distance, c(pairs$ratio, 1, limits)
  )
  new_figure(list(panel), key = marks$key, note = c(
    sprintf("%s.", count_of(nrow(fit$distortion), "sampled pair")),
    if (!is.null(limits)) sprintf("Dashed: eps = %s.", format(fit$eps)),
    if (is.null(by_pca) && !alone) "Pass `data` to compare with PCA."
  ))
}
