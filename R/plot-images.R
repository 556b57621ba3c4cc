# Figures for observations that are pictures.

#' Pictures of samples, the mean, the components, or a sample's parts
#' @param fit A fit.
#' @param show,dim,byrow,k,rows,newdata,palette See `plot.prism_pca()`.
#' @noRd
images_figure <- function(fit, show = c("mean", "components"), dim = NULL, byrow = TRUE, k = NULL,
                          rows = NULL, newdata = NULL, palette = c("black", "white")) {
  views <- c("samples", "mean", "components", "rebuild")
  if (length(show) == 0L) match_choice(show, views, "show")
  show <- vapply(show, match_choice, "", views, "show", USE.NAMES = FALSE)
  check_flag(byrow, "byrow")
  check_colours(palette, "palette")
  if (!all(show == "components")) check_center_known(fit)
  rebuild <- "rebuild" %in% show
  k <- if (!is.null(k)) leading_count(fit, k) else if (rebuild) 3L else 9L
  k <- min(k, varying_count(fit))
  basis <- original_basis(fit, k)
  dim <- picture_size(dim, nrow(basis$axes))
  samples <- if (rebuild || "samples" %in% show) {
    sample_pictures(fit, newdata, rows, if (rebuild) 1L else 9L)
  }
  component_tiles <- function(captions) {
    lapply(seq_len(k), function(j) new_tile(basis$axes[, j], captions[[j]], "component"))
  }
  mean_name <- if (is.null(fit$center_remainder) && is.null(fit$covmat)) "Centre" else "Mean"
  parts <- function(i) {
    weights <- samples$scores[i, seq_len(k)]
    # The axes of a low-rank imputation are shrunk, which the captions must count.
    shown <- weights * c(fit$imputation$shrinkage, rep(1, k))[seq_len(k)]
    terms <- sprintf("%s %.3g x PC%d", ifelse(shown < 0, "-", "+"), abs(shown), seq_len(k))
    c(
      samples$tiles[i], list(new_tile(basis$center + basis$axes %*% weights, "Rebuilt", "rebuilt")),
      list(new_tile(basis$center, paste("=", mean_name))), component_tiles(terms)
    )
  }
  tiles <- do.call(c, lapply(show, function(view) {
    switch(view,
      samples = samples$tiles,
      mean = list(new_tile(basis$center, mean_name)),
      components = component_tiles(component_titles(fit, seq_len(k))),
      rebuild = do.call(c, lapply(seq_along(samples$tiles), parts))
    )
  }))
  if (length(tiles) == 0L) abort_prism("fit", "This fit has no components with variance.")
  across <- if (identical(show, "rebuild") && k <= 5L) k + 3L else tiles_across(length(tiles), dim)
  new_figure(list(tiles_panel(tiles, dim, byrow, palette, across)), samples$note, NULL, "bare")
}

#' One picture and its caption
#' @param values Numeric vector.
#' @param caption String.
#' @param kind String: `"picture"`, `"rebuilt"` or `"component"`.
#' @noRd
new_tile <- function(values, caption, kind = "picture") {
  list(values = as.vector(values), caption = caption, kind = kind)
}

#' Check the height and width of the pictures
#' @param dim Any object.
#' @param p Whole number: the pixels.
#' @noRd
picture_size <- function(dim, p) {
  size <- if (is.null(dim)) rep(sqrt(p), 2L) else dim
  if (!is.numeric(size) || length(size) != 2L ||
        !isTRUE(all(size >= 1 & size == trunc(size)) && prod(size) == p)) {
    expected <- sprintf("a height and width whose product is %s", count_of(p, "variable"))
    abort_argument("dim", expected, dim)
  }
  size
}

#' Some observations' `tiles` and `scores`; only these rows are ever made dense
#' @inheritParams images_figure
#' @param count Whole number: how many to take if `rows` is `NULL`.
#' @noRd
sample_pictures <- function(fit, newdata, rows, count) {
  if (is.null(newdata)) {
    scores <- fitted_scores(fit)
    if (is.null(rows)) rows <- utils::head(which(!is.na(fit$residual_ss)), count)
    rows <- chosen_rows(rows, nrow(scores), rownames(scores))
    names <- names_or_numbers(rownames(scores), rows, omitted_rows(fit))
    fit$x <- scores <- scores[rows, , drop = FALSE]
    values <- reconstruct(fit, observations = "rows")
    inexact <- any(fit$residual_ss[rows] > 1e-12 * fit$total_variance, na.rm = TRUE)
  } else {
    input <- original_input(fit, newdata, fit$observations == "columns")
    if (is.null(rows)) rows <- seq_len(min(count, input$n))
    rows <- chosen_rows(rows, input$n, input$observation_names)
    names <- names_or_numbers(input$observation_names, rows)
    values <- input_matrix(subset_input(input, observations = rows))
    # The values are the formula's terms already.
    fit$design <- NULL
    scores <- project(fit, values, "rows", stats::na.pass)$scores
    inexact <- FALSE
  }
  if (anyNA(scores)) {
    incomplete <- backticks(names[is.na(scores[, 1L])])
    abort_prism("missing", sprintf("Can't show %s, with missing values.", enumerate(incomplete)))
  }
  captions <- sub("^([0-9]+)$", "Image \\1", drawable(names))
  list(
    tiles = lapply(seq_along(rows), function(i) new_tile(values[i, ], captions[[i]])),
    scores = scores,
    note = if (inexact) sprintf("Images as held in %s.", count_of(ncol(scores), "component"))
  )
}

#' Check the user's choice of observations, and return their positions
#' @param rows Any object.
#' @param n Whole number.
#' @param names Character vector or `NULL`.
#' @noRd
chosen_rows <- function(rows, n, names) {
  positions <- if (is.character(rows)) match(rows, names) else rows
  if (!is.numeric(positions) || !length(positions) %in% 1:100 ||
        !isTRUE(all(positions >= 1 & positions <= n & positions == trunc(positions)))) {
    abort_argument("rows", sprintf("up to 100 names, or numbers from 1 to %d", n), rows)
  }
  as.integer(positions)
}
