#' A fit of each kind that diagnostics and plots must handle, with 9 variables as 3 x 3 pictures
#' @return Named list of lists: the `fit`, and the `data` that it was made from.
varied_fits <- function() {
  x <- measurements(40L, 9L)
  gappy <- replace(x, cbind(c(3L, 17L), 2L), NA)
  constant <- x
  constant[, 4L] <- 7
  flat <- with_spectrum(40L, 9L, c(3, 2, 1))
  case <- function(data, ...) list(fit = pca(data, ...), data = data)
  truncated <- case(x, 3L)
  truncated$fit$sdev <- truncated$fit$sdev[1:3]
  list(
    full = case(x), leading = case(x, 3L, scale. = TRUE), truncated = truncated,
    weighted = case(x, 3L, weights = c(0, some_weights(39L))),
    uncentred = case(x, 3L, center = FALSE), unnamed = case(unname(x), 3L),
    omitted = case(gappy, 3L, na.action = na.omit),
    excluded = case(gappy, 3L, na.action = na.exclude),
    columns = case(t(x), 3L, observations = "columns"),
    dropped = case(constant, 3L, scale. = TRUE, constant = "drop"), flat = case(flat),
    wide = case(x[1:4, ]), huge = case(x * 1e150, 3L), tiny = case(x * 1e-150, 3L),
    krylov = case(x, 3L, method = "krylov"),
    formula = list(fit = pca(~., as.data.frame(x), k = 3L), data = as.data.frame(x))
  )
}

#' The data of a figure's first layer of some kind
#' @param figure A figure.
#' @param geom String.
#' @param panel Whole number.
layer_of <- function(figure, geom, panel = 1L) {
  Find(function(layer) layer$geom == geom, figure$panels[[panel]]$layers)$data
}

#' What `plot()` would show
#' @param fit A fit.
#' @param type String.
#' @param ... Its arguments.
figure_of <- function(fit, type, ...) build_figure(fit, type, list(...))

#' Names that mean something to glue, HTML, Markdown, knitr or plotmath
hostile_names <- c("{a} <b>&amp;", "*x* | `r 1` $y$", "alpha[1]^2", "[l](u) \\(z\\)")
