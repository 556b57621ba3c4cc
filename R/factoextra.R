#' Hand a fit to factoextra
#'
#' factoextra takes a fit as it takes a `prcomp`, and is right if the fit kept every component.
#' Otherwise convert it first, as in `fviz_pca_var(as_factoextra(fit))`.
#' This works in every version, and does not rebuild the data as factoextra does. In versions where
#' `factoextra::as_factoextra_pca()` is generic, such as 2.2.0, that function does the same.
#'
#' On a truncated fit that is passed directly:
#' * every version divides by the sum of `sdev^2`, so its shares are too large if `sdev` lacks some
#'   components, and its `cos2` of observations ignores the residuals;
#' * versions 1.0.7 and 2.0.0 misread any `prcomp` whose `rotation` has fewer columns than `sdev`
#'   has values, so `get_pca_var()`, `fviz_pca_var()` and `fviz_pca_biplot()` are wrong.
#'
#' [explained_variance()], [contributions()] and [autoplot.prism_pca()] give the same tables and
#' plots without factoextra.
#'
#' @param fit A fit from [pca()].
#' @return A list of class `"PCA"` with the parts of a FactoMineR result that factoextra reads:
#'   `eig`, `var`, and `ind` if the fit has scores. Components with no variance are left out of
#'   `var` and `ind`, and so are rows with missing values.
#' @examplesIf requireNamespace("factoextra", quietly = TRUE)
#' fit <- pca(mtcars, k = 3, scale. = TRUE)
#' head(factoextra::get_pca_var(as_factoextra(fit))$cos2)
#' @export
as_factoextra <- function(fit) {
  check_fit(fit)
  components <- seq_len(varying_count(fit))
  shares <- explained_variance(fit, all = TRUE)
  eig <- cbind(
    eigenvalue = shares$variance, "percentage of variance" = 100 * shares$proportion,
    "cumulative percentage of variance" = 100 * shares$cumulative
  )
  rownames(eig) <- sprintf("comp %d", shares$component)
  # factoextra makes these the row names of data frames.
  name_all <- function(tables, names) {
    lapply(tables, `dimnames<-`, list(make.unique(names), sprintf("Dim.%d", components)))
  }
  measures <- variable_measures(fit, components)
  p <- nrow(fit$rotation)
  var <- list(
    coord = measures$loading * rep(fit$sdev[components], each = p), cor = measures$correlation,
    cos2 = measures$cos2, contrib = measures$contribution
  )
  result <- list(
    eig = eig, var = name_all(var, variable_labels(fit, seq_len(p))),
    call = list(scale.unit = all(abs(fit$variable_variance - 1) < 1e-8))
  )
  if (!is.null(fit[["x"]])) {
    rows <- which(!is.na(fit$residual_ss))
    coord <- fit[["x"]][rows, components, drop = FALSE]
    squares <- coord^2
    weighted <- squares * score_weights(fit)[rows]
    ind <- list(
      coord = coord, cos2 = squares / (rowSums(squares) + fit$residual_ss[rows]),
      contrib = weighted * rep(100 / colSums(weighted), each = length(rows))
    )
    result$ind <- name_all(ind, names_or_numbers(rownames(fit[["x"]]), rows, omitted_rows(fit)))
  }
  structure(result, class = c("PCA", "list"))
}

#' Register a method for factoextra's converter, in the versions that have it
#' @param ... Ignored: the arguments of a hook.
#' @noRd
register_factoextra <- function(...) {
  home <- asNamespace("factoextra")
  if (!exists("as_factoextra_pca", home, inherits = FALSE)) return(invisible())
  method <- function(ind.coord, ...) { # nolint: name_linter.
    if (...length() > 0L) reject_dots(...)
    as_factoextra(ind.coord)
  }
  registerS3method("as_factoextra_pca", "prism_pca", method, envir = home)
}
