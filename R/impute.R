# Filling in missing values. An input's `fill` is a value for each variable, or a list of gaps with
# their `values`; the core puts them in as it reads, so the data is never copied.

#' Check `impute`
#' @param impute Any object.
#' @noRd
match_impute <- function(impute) match_choice(impute, c("none", "mean", "lowrank"), "impute")

#' Whether gaps are to be filled
#' @param impute String, or `NULL` if the caller does not take it.
#' @noRd
imputes <- function(impute) !is.null(impute) && impute != "none"

#' Apply `na.action` to the observations that have no values to impute from
#' @param input An input.
#' @param action Function.
#' @param engine List from `new_engine()`.
#' @noRd
without_empty_observations <- function(input, action, engine) {
  if (input$p == 1L) input else omit_empty(input, empty_observations(input, engine), action)
}

#' Which observations have no values; a single `FALSE` for none
#' @inheritParams without_empty_observations
#' @noRd
empty_observations <- function(input, engine) {
  # A few variables usually show that there are none.
  few <- subset_input(input, variables = seq_len(min(input$p, 32L)))
  if (!any(survey_gaps(few, engine)$by_observation == few$p)) return(FALSE)
  survey_gaps(input, engine)$by_observation == input$p
}

#' Leave out empty observations, if `na.action` allows
#' @inheritParams without_empty_observations
#' @param empty Logical vector.
#' @noRd
omit_empty <- function(input, empty, action) {
  if (!any(empty)) return(input)
  if (!drops_observations(action)) {
    abort_prism(
      "missing",
      sprintf("`%s` is wholly empty in %s, so there is nothing to impute from.", input$argument,
              name_places(input, "observations", which(empty))),
      i = "Use `na.action = na.omit` or `na.exclude` to leave out what is empty."
    )
  }
  omit_observations(input, empty, action)
}

#' Fill the gaps of new data from a fit
#' @param fit A fit.
#' @param input An input with the fit's variables.
#' @param transform List: the fit's centre and scale.
#' @param impute String: `"mean"` or `"lowrank"`.
#' @param engine List from `new_engine()`.
#' @noRd
fill_from_fit <- function(fit, input, transform, impute, engine) {
  if (impute == "mean" || ncol(fit$rotation) == 0L) {
    input$fill <- fitted_means(fit)
    return(input)
  }
  shrinkage <- fit$imputation$shrinkage
  if (is.null(shrinkage)) shrinkage <- projection_shrinkage(fit)
  gaps <- cpp_list_gaps(input, engine)
  gaps$values <- expected_values(input, gaps, transform, fit$rotation, shrinkage, engine)
  input$fill <- gaps
  input
}

#' The means of a fit's variables
#' @param fit A fit.
#' @noRd
fitted_means <- function(fit) {
  if (is.null(fit$variable_mean)) centers_of(fit, nrow(fit$rotation)) else fit$variable_mean
}

#' What is subtracted from each variable
#' @param transform A fit or a transform.
#' @param p Whole number.
#' @noRd
centers_of <- function(transform, p) if (isFALSE(transform$center)) double(p) else transform$center

#' Each gap's expected value, given its observation's other values
#' @param input An input.
#' @param gaps List from `cpp_list_gaps()`.
#' @param transform List: the centre and scale.
#' @param rotation Numeric matrix.
#' @param shrinkage Numeric vector: the share of each component's variance that is not noise.
#' @param engine List from `new_engine()`.
#' @noRd
expected_values <- function(input, gaps, transform, rotation, shrinkage, engine) {
  input$fill <- centers_of(transform, input$p)
  values <- cpp_fill_gaps(input, transform, gaps, rotation, shrinkage, engine)
  if (!isFALSE(transform$scale)) values <- values * unname(transform$scale)[gaps$variables]
  values + unname(input$fill)[gaps$variables]
}

#' The share of each variance that is above the noise
#' @param variances Numeric vector, decreasing.
#' @param noise Number. It is kept above rounding, so that every observation has a solution.
#' @noRd
share_above <- function(variances, noise) {
  noise <- max(noise, 1e-10 * variances[[1L]])
  ifelse(variances > noise, 1 - noise / variances, 0)
}

#' The shrinkage of probabilistic PCA, whose noise is the mean variance of the directions left out
#'
#' A fit that leaves none out gets the Gaussian conditional mean from any noise up to its smallest
#' variance.
#' @param fit A fit.
#' @noRd
projection_shrinkage <- function(fit) {
  variances <- fit$sdev[seq_len(ncol(fit$rotation))]^2
  left_out <- nrow(fit$rotation) - length(variances)
  noise <- if (left_out > 0L) (fit$total_variance - sum(variances)) / left_out else min(variances)
  share_above(variances, noise)
}
