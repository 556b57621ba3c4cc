# Calls written for a prcomp, with arguments that only base graphics or ggfortify can draw.

#' The function of base graphics that draws a classic scree plot
#' @param type String: `"barplot"` or `"lines"`.
#' @noRd
classic_drawer <- function(type) {
  if (type == "lines") graphics::plot.default else graphics::barplot.default
}

#' `"barplot"` or `"lines"` if that plot is wanted with arguments that no figure has; else `NULL`
#' @param type Any object.
#' @param given Character vector or `NULL`: the names of the user's arguments.
#' @noRd
classic_scree_type <- function(type, given) {
  if (!rlang::is_string(type)) return(NULL)
  type <- c("barplot", "lines")[pmatch(type, c("barplot", "lines"))]
  if (is.na(type)) return(NULL)
  extra <- setdiff(given, c(framing_arguments, par_settings(), "col", "..."))
  if (any(extra %in% names(formals(classic_drawer(type)))[-(1:2)])) type
}

#' Draw the variances with `barplot()` or `plot.default()`
#' @param fit A fit.
#' @param type String: `"barplot"` or `"lines"`.
#' @param arguments List: the user's.
#' @noRd
draw_classic_scree <- function(fit, type, arguments) {
  drawer <- classic_drawer(type)
  known <- c("npcs", names(formals(drawer))[-(1:2)], "col", "pch", "cex", par_settings())
  check_argument_names(arguments, unique(known))
  npcs <- if (is.null(arguments[["npcs"]])) 10L else arguments[["npcs"]]
  arguments$npcs <- NULL
  # A logarithmic axis has no place for zero.
  logarithmic <- any(nzchar(arguments[["log"]]))
  sdev <- if (logarithmic) fit$sdev[resolved_sdev(fit) > 0] else fit$sdev
  y <- leading_values(sdev, npcs)^2
  titles <- list(xlab = "Component", ylab = "Variance")
  if (isTRUE(arguments[["horiz"]])) names(titles) <- rev(names(titles))
  defaults <- c(titles, if (type == "lines") {
    list(x = seq_along(y), y = y, type = "b", lab = c(min(length(y), 10L), 5L, 7L))
  } else {
    list(height = y, names.arg = seq_along(y), col = inks[["sky"]], border = NA)
  })
  do.call(drawer, utils::modifyList(defaults, arguments), quote = TRUE)
}

#' ggfortify's plot with true shares, if it is loaded and some argument is its alone; else `NULL`
#' @param fit A fit.
#' @param arguments List: the user's.
#' @noRd
ggfortify_plot <- function(fit, arguments) {
  if (!isNamespaceLoaded("ggfortify")) return(NULL)
  method <- utils::getS3method("autoplot", "prcomp", envir = asNamespace("ggplot2"))
  theirs <- c(names(formals(method))[-1L], names(formals(ggfortify::ggbiplot))[-(1:2)])
  ours <- c(framing_arguments, names(formals(observation_marks)), "...")
  if (!any(names(arguments) %in% setdiff(theirs, ours))) return(NULL)
  check_argument_names(arguments, theirs)
  scores <- fitted_scores(fit)
  shown <- utils::modifyList(list(x = 1L, y = 2L), arguments[names(arguments) %in% c("x", "y")])
  components <- plotted_components(fit, c(shown$x, shown$y), 2L, 2L, "c(x, y)")
  if (!is.null(arguments[["data"]])) {
    arguments$data <- per_observation(as_frame(arguments$data), "data", scores, omitted_rows(fit))
  }
  titles <- component_titles(fit, components)
  if (isFALSE(arguments[["variance_percentage"]])) titles <- paste0("PC", components)
  titles <- list(xlab = titles[[1L]], ylab = titles[[2L]])
  titled <- names(arguments) %in% names(titles)
  titles <- utils::modifyList(titles, arguments[titled])
  do.call(method, c(list(fit), arguments[!titled]), quote = TRUE) +
    ggplot2::labs(x = titles$xlab, y = titles$ylab)
}
