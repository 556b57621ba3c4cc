# The plane of total least squares, worked out with every variable at unit spread so that no unit
# costs accuracy.
#
# Let Z = U S V' be those variables, and Z D the data as it is scaled. The plane's normal is the
# last right singular vector of Z D, which the SVD of Z D would find only to 1e-16 of its largest
# entry. With W = V S^-1 and q the first right singular vector of D^-1 W, the normal in terms of Z
# is W q, and a first singular vector is always well determined.

#' The plane nearest to some points
#' @param components A fit from `pca()` to the variables at unit spread, the response first.
#' @param inverse_size Numeric vector: the diagonal of D^-1, up to a factor.
#' @param input An input: the variables, for their names.
#' @param threads Whole number or `NULL`.
#' @return List: the `normal`; each variable's `error` standard deviation; and `root`, for which
#'   `root root'` is a generalised inverse of the covariance matrix less that of the errors.
#' @noRd
nearest_plane <- function(components, inverse_size, input, threads) {
  count <- input$p
  # Without an intercept there may be a row too few to give the last component.
  if (ncol(components$rotation) < count) {
    components$rotation <- qr.Q(qr(components$rotation, tol = 0), complete = TRUE)
    components$sdev <- c(components$sdev, 0)
  }
  sdev <- components$sdev
  rounding <- rounding_sdev(components)
  null <- which(sdev <= rounding)
  if (length(null) > 0L) return(exact_plane(components, null, rounding, input))

  whitening <- components$rotation / rep(sdev, each = count)
  inverse <- pca.default(inverse_size * whitening, center = FALSE, retx = FALSE, threads = threads)
  # The least singular value of Z D, over each of the others.
  ratios <- inverse$sdev[-1L] / inverse$sdev[[1L]]
  gap <- 1 - ratios[[1L]]
  if (gap <= 1e-8) {
    abort_not_unique(sprintf(
      "The variables vary equally little in %d directions, so many planes are equally near.",
      sum(1 - ratios <= 1e-8) + 1L
    ))
  }
  directions <- whitening %*% inverse$rotation
  normal <- directions[, 1L]
  # A singular vector's error is that of its matrix, divided by the gap.
  if (abs(normal[[1L]]) <= max(1e-10, 1e-14 / gap) * sqrt(sum(normal^2))) {
    abort_no_solution(
      "The direction in which the variables vary least does not involve the response.",
      "Look for predictors that are unrelated to the response, and check their units or `scale.`."
    )
  }
  list(
    normal = normal, error = inverse_size / (inverse$sdev[[1L]] * sqrt(count - 1)),
    root = directions[, -1L, drop = FALSE] / rep(sqrt(1 - ratios^2), each = count)
  )
}

#' The plane that holds every point, which is the nearest in any units
#' @inheritParams nearest_plane
#' @param null Integer vector: the components that have no variance.
#' @param rounding Numeric vector from `rounding_sdev()`.
#' @noRd
exact_plane <- function(components, null, rounding, input) {
  axes <- components$rotation
  sdev <- components$sdev[-null]
  # How far rounding may turn the null components toward the others.
  lean <- min(max(1e-10, rounding[null] / min(sdev, Inf)), 0.1)
  involved <- which(rowSums(axes[, null, drop = FALSE]^2) > lean^2)
  if (length(null) == 1L && 1L %in% involved) {
    root <- axes[, -null, drop = FALSE] / rep(sdev, each = nrow(axes))
    return(list(normal = axes[, null], error = double(nrow(axes)), root = root))
  }
  advice <- "Leave out predictors that others determine, or use `pc_regression()`."
  places <- name_places(input, "variables", involved)
  if (1L %in% involved) {
    abort_not_unique(sprintf("Many planes fit exactly, by relations among %s.", places), advice)
  }
  abort_no_solution(sprintf("The predictors are constant or collinear in %s.", places), advice)
}

#' Stop because the nearest plane is parallel to the response's axis
#' @param cause,advice Strings.
#' @noRd
abort_no_solution <- function(cause, advice) {
  abort_prism(
    "no_solution", "There is no total-least-squares solution: the nearest plane is vertical.",
    x = cause, i = advice
  )
}

#' Stop because several planes are nearest
#' @param cause String.
#' @param advice String or `NULL`.
#' @noRd
abort_not_unique <- function(cause, advice = NULL) {
  abort_prism(
    "not_unique", "There is no unique total-least-squares solution.", x = cause, i = advice
  )
}

#' The standard errors and correlations of a plane's coefficients
#'
#' With E the predictors' error variances, T their covariance less E, and s the variance of the
#' residuals, the slopes b have covariance (s T^-1 + T^-1 (s E - E b b' E) T^-1) / df (Gleser 1981).
#' @param plane List from `nearest_plane()`.
#' @param slopes Numeric vector: b, at unit spread.
#' @param model A model.
#' @param df Whole number: the rows less the coefficients.
#' @noRd
plane_uncertainty <- function(plane, slopes, model, df) {
  # Moving each direction along the normal until it leaves the response out gives T^-1.
  inverse <- tcrossprod(plane$root[-1L, , drop = FALSE] + outer(slopes, plane$root[1L, ]))
  variance <- sum((plane$error * c(1, slopes))^2)
  error <- plane$error[-1L]
  covariance <- variance * (inverse + crossprod(error * inverse)) -
    tcrossprod(inverse %*% (error^2 * slopes))
  unit <- model$unit[[1L]] / model$unit[-1L]
  if (model$intercept) {
    # The intercept is the response's mean, less the slopes times the predictors' means.
    means <- model$transform$center[-1L] / model$unit[-1L]
    cross <- -drop(covariance %*% means)
    own <- variance * model$transform$divisor / length(model$rows) - sum(cross * means)
    covariance <- rbind(c(own, cross), cbind(cross, covariance))
    unit <- c(model$unit[[1L]], unit)
  }
  sdev <- sqrt(pmax(diag(covariance), 0))
  list(
    std_error = unit * sdev / if (df > 0L) sqrt(df) else NaN,
    correlation = covariance / pmax(tcrossprod(sdev), .Machine$double.xmin)
  )
}
