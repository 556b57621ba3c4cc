#' Random projection
#'
#' Multiplies the data by a random matrix, the map. Unlike [pca()], that keeps all distances between
#' observations nearly as they were, and does not depend on the data.
#'
#' @section Maps:
#' * `"gaussian"` has independent normal entries with variance `1 / k`.
#' * `"sparse"` sends each variable to a few of the `k` dimensions, one in each of `s` equal blocks,
#'   with random signs and the size `1 / sqrt(s)`. It is much faster. By default `s` is
#'   `sqrt(k * log(n) / 8)`, rounded up, and at least 8 if `k` is. That keeps distances as well as a
#'   Gaussian map does, even between sparse observations, for which a lower `density` is not safe.
#'
#' The fit stores a seed, drawn from R's random stream, in place of the map, which is made a part at
#' a time. The same seed gives the same map, bit for bit, on any machine. Normal values come from a
#' table, and their distribution function is within 1e-5 of the true one. The scores have the same
#' bits for any `threads`.
#'
#' Centring changes no distance. It is done by default so that a large offset costs no accuracy, and
#' sparse data stays sparse. With `center = FALSE`, the scores are `x` times the map.
#'
#' @inheritParams kernel_pca
#' @inheritParams pca
#' @param k Whole number, up to the number of variables: the dimension of the result. `NULL` takes
#'   [jl_dimension()], and is an error if that is more than the data has.
#' @param eps Number above 0 and below 1: squared distances should stay within a factor of
#'   `1 - eps` to `1 + eps`. With `k`, it only sets the limits that `print()` and `plot()` show,
#'   which by default are the lemma's for that `k`.
#' @param map String: see Maps.
#' @param density Number above 0 and up to 1, or `NULL` for the default: the share `s / k` of a
#'   sparse map's entries that are not zero.
#' @param scale. `TRUE` to divide each variable by its standard deviation (its root mean square
#'   about `center`), `FALSE` not to, or a numeric vector of divisors.
#' @return A plain list of class `"prism_projection"`, with no copy of the data or the map:
#' \describe{
#'   \item{`x`}{The scores, with columns `RP1`, `RP2` and so on.}
#'   \item{`k`, `eps`}{The dimension and the distortion allowed. `eps` is `NA` if `k` is too small
#'     for the lemma to give one.}
#'   \item{`map`, `nonzeros`, `seed`}{What defines the map; `nonzeros` is `s`, or 0 if it is
#'     Gaussian.}
#'   \item{`distortion`}{A data frame of the pairs of distinct observations among 50 spread through
#'     the data: their `distance`, and the `ratio` of its square after projection to that before.}
#'   \item{`center`, `center_remainder`, `scale`, `variable_variance`, `n`, `observations`,
#'     `dropped`, `na.action`, `call`}{As for [pca()].}
#' }
#' @references Kane and Nelson (2014), Sparser Johnson-Lindenstrauss transforms.
#' @seealso [predict.prism_projection()], [plot.prism_projection()]
#' @examples
#' x <- matrix(rnorm(300 * 2000), 300)
#' fit <- random_projection(x, eps = 0.3)
#' fit
#' range(dist(fit$x)^2 / dist(x)^2)
#'
#' random_projection(x, k = 100, map = "sparse")
#' @export
random_projection <- function(x, k = NULL, eps = 0.1, ..., map = c("gaussian", "sparse"),
                              density = NULL, center = TRUE, scale. = FALSE,
                              observations = c("rows", "columns"), constant = c("error", "drop"),
                              na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  if (missing(x)) abort_prism("argument", "Supply the data, `x`.")
  check_eps(eps)
  map <- match_choice(map, c("gaussian", "sparse"), "map")
  check_density(density, map)
  settings <- reading_settings(center, scale., observations, constant, na.action)
  input <- as_input(x, "x", settings$observations == "columns")
  engine <- new_engine(threads, (input$n + 32) * input$p * min(input$p, 128))
  transform <- mapping_transform(input, settings, engine)
  input <- transform$input
  if (is.null(k)) {
    k <- needed_dimension(input, eps)
  } else {
    check_count(k, "k", 1L, input$p, i = if (is_number(k) && k > input$p) {
      sprintf("The data has only %s, so there is nothing to gain.", count_of(input$p, "variable"))
    })
    if (missing(eps)) eps <- jl_distortion(input$n, k)
  }
  check_result_size(input$n, k, "Use a larger `eps`, or a smaller `k`.")

  fields <- list(
    k = as.integer(k), eps = eps, map = map,
    nonzeros = if (map == "sparse") sparse_nonzeros(input$n, k, density) else 0L,
    seed = sample.int(.Machine$integer.max, 2L, replace = TRUE)
  )
  scores <- apply_map(fields, input, transform, engine)
  if (is.null(scores)) abort_prism("range", "The scores of `x` are too large for a double.")
  fields$distortion <- distortion_of(sampled_distances(input, transform, engine), scores)
  fields$call <- strip_values(replace(match.call(), 1L, list(quote(random_projection))))
  new_mapping(scores, fields, transform, settings, "prism_projection")
}

#' Project new observations
#'
#' Centres and scales `newdata` as the fitted data was, and multiplies it by the same map, which is
#' made again from the fit's seed. Variables are matched by name if the fitted data had names.
#'
#' @inheritParams predict.prism_pca
#' @param object A fit from [random_projection()].
#' @return A numeric matrix with a row per observation and `k` columns.
#' @examples
#' fit <- random_projection(mtcars[1:20, ], k = 4, scale. = TRUE)
#' predict(fit, mtcars[21:23, ])
#' @export
predict.prism_projection <- function(object, newdata, ..., observations = object$observations,
                                     na.action = na.fail, threads = NULL) {
  if (...length() > 0L) reject_dots(...)
  if (missing(newdata) || is.null(newdata)) return(object$x)
  work <- (object$k + 16) * length(object$variable_variance)
  map_newdata(object, newdata, observations, na.action, threads, work,
              function(input, transform, engine) apply_map(object, input, transform, engine))
}

#' An input times a fit's map, or `NULL` if a score is not finite
#' @param fit List with `k`, `nonzeros` and `seed`.
#' @param input An input.
#' @param transform A transform.
#' @param engine List from `new_engine()`.
#' @noRd
apply_map <- function(fit, input, transform, engine) {
  names <- paste0("RP", seq_len(fit$k))
  cpp_random_projection(input, transform, fit$seed, fit$nonzeros, names, engine)
}

#' Check `density`
#' @param density Any object.
#' @param map String.
#' @noRd
check_density <- function(density, map) {
  if (is.null(density)) return(invisible())
  if (map != "sparse") abort_prism("argument", "`density` needs `map = \"sparse\"`.")
  if (!is_number(density) || density <= 0 || density > 1) {
    abort_argument("density", "a share above 0 and up to 1", density)
  }
}

#' The dimension that keeps distances within `eps`, unless the data has fewer
#' @param input An input.
#' @param eps Number.
#' @noRd
needed_dimension <- function(input, eps) {
  k <- jl_bound(input$n, eps)
  if (k <= input$p) return(k)
  least <- jl_distortion(input$n, input$p)
  abort_prism(
    "shape",
    sprintf("Keeping the distances of %s within `eps = %s` needs %s, but `x` has only %s.",
            count_of(input$n, "observation"), format(eps), count_of(k, "dimension"),
            count_of(input$p, "variable")),
    i = paste0(
      "Use the data as it is, ",
      if (!is.na(least)) sprintf("or an `eps` of at least %s, ", format(least)),
      "or choose `k` without the guarantee."
    )
  )
}

#' How many dimensions a sparse map sends each variable to
#' @param n,k Whole numbers.
#' @param density Number or `NULL`.
#' @noRd
sparse_nonzeros <- function(n, k, density) {
  # Two variables share about s^2 / k dimensions, and each of those moves the squared length of
  # their difference by 1 / s. This s brings the Chernoff bound on that near the Gaussian map's.
  s <- if (is.null(density)) max(ceiling(sqrt(k * log(n) / 8)), 8) else max(round(density * k), 1)
  as.integer(min(s, k))
}
