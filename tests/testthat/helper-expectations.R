#' Expect a fit to keep the promises on accuracy and signs, for vectors as for values
#'
#' An axis may lean toward another true axis by the allowed error over the gap between their
#' standard deviations. That bound is as sharp for small components as for large, and lets tied
#' components mix.
#' @param fit A fit.
#' @param x,... The data and settings, for `reference_pca()`.
#' @param tolerance,axis_tolerance Numbers: the relative errors allowed in values and in vectors.
#' @param reference List from `reference_pca()`, to share among several fits.
#' @param info String: which case of a loop this is.
expect_accurate_fit <- function(fit, x, ..., tolerance = 1e-9, axis_tolerance = tolerance,
                                reference = reference_pca(x, ...), info = NULL) {
  axes <- fit$rotation
  kept <- seq_len(ncol(axes))
  # Working in units of the first component keeps squares in range.
  unit <- if (reference$sdev[[1L]] > 0) reference$sdev[[1L]] else 1
  sdev <- reference$sdev / unit
  found <- seq_along(fit$sdev)
  # Components below 1e-13 count as null, and may point anywhere that the others leave free.
  allowed <- axis_tolerance * sdev[kept] + 2e-13
  cosines <- crossprod(reference$rotation, axes)
  outside <- sqrt(colSums((axes - reference$rotation %*% cosines)^2))
  leaning <- sqrt(colSums((cosines * outer(sdev, sdev[kept], "-"))^2)) + outside * sdev[kept]
  excess <- c(
    sdev = max(abs(fit$sdev / unit - sdev[found]) / (tolerance * sdev[found] + 1e-13)),
    orthonormality = max(abs(crossprod(axes) - diag(length(kept)))) / 1e-9,
    axes = max(leaning / allowed),
    signs = if (all(leading_signs(axes) == 1)) 0 else Inf,
    total_variance = abs(fit$total_variance / unit^2 - sum(sdev^2)) / (1e-11 * max(sum(sdev^2), 1))
  )
  if (!is.null(fit$x)) {
    data <- reference$standardized / unit
    scores <- data %*% axes
    squares <- rowSums((data - tcrossprod(scores, axes))^2)
    excess <- c(
      excess,
      scores = max(sqrt(colMeans((fit$x / unit - scores)^2)) / allowed),
      residual_ss = max(abs(fit$residual_ss / unit^2 - squares)) /
        (1e3 * axis_tolerance * max(squares) + 1e-20)
    )
  }
  wrong <- excess[is.na(excess) | excess > 1]
  expect(
    length(wrong) == 0L && length(kept) > 0L && length(found) >= length(kept),
    paste("Error over allowed error:", toString(paste(names(wrong), signif(wrong, 3L)))),
    info = info
  )
  invisible(fit)
}

#' Expect two fits to agree in `prcomp()`'s five fields, names included
#' @param fit,expected Fits.
#' @inheritParams expect_accurate_fit
expect_same_fit <- function(fit, expected, tolerance = 1e-9, info = NULL) {
  fields <- c("sdev", "rotation", "center", "scale", "x")
  expect_close(unclass(fit)[fields], unclass(expected)[fields], tolerance, info)
}

#' Expect two fits to have the same bits in everything but the call
#' @inheritParams expect_same_fit
expect_same_bits <- function(fit, expected, info = NULL) {
  fields <- setdiff(union(names(fit), names(expected)), "call")
  same <- vapply(fields, function(name) identical(fit[[name]], expected[[name]], FALSE), NA)
  expect(all(same), paste("The fits differ in", toString(fields[!same])), info = info)
}

#' Like `expect_equal()`, but tighter, and quick enough for loops over large matrices
#' @param object,expected Any objects.
#' @inheritParams expect_accurate_fit
expect_close <- function(object, expected, tolerance = 1e-11, info = NULL) {
  differences <- all.equal(expected, object, tolerance = tolerance)
  expect(isTRUE(differences), paste(differences, collapse = "\n"), info = info)
}

#' Expect a classed error whose message has some pieces of text
#' @param code An expression.
#' @param kind String: the subclass, after `prismpca_error_`.
#' @param ... Strings, matched as they are, whatever the line breaks.
expect_refusal <- function(code, kind, ...) {
  label <- deparse1(substitute(code))
  error <- tryCatch(code, error = identity)
  if (!inherits(error, "error")) return(fail(paste(label, "gave no error.")))
  message <- gsub("\\s+", " ", conditionMessage(error))
  classes <- c("prismpca_error", paste0("prismpca_error_", kind))
  absent <- c(setdiff(classes, class(error)),
              Filter(function(piece) !grepl(piece, message, fixed = TRUE), c(...)))
  expect(length(absent) == 0L, sprintf(
    "The error of %s lacks %s.\nIt is a %s: %s", label, toString(absent), class(error)[1L], message
  ))
  invisible(error)
}

#' What an object prints, as one line
#' @param object Any object.
#' @param ... Arguments of `print()`.
printed <- function(object, ...) {
  gsub("\\s+", " ", paste(capture.output(print(object, ...)), collapse = " "))
}

#' What a plot draws
#' @param code An expression that plots.
#' @return A function from the name of a graphics primitive, such as `"C_rect"`, to a list with the
#'   arguments of each call to it.
drawing <- function(code) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1L]], function(entry) as.list(entry[[2L]]))
  function(primitive) {
    chosen <- Filter(function(call) is.list(call[[1L]]) && call[[1L]]$name == primitive, calls)
    lapply(chosen, function(call) unname(call[-1L]))
  }
}
