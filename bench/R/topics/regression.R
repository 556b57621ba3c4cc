# The task and contenders for cross-validated regression; see tasks.R and contenders.R. Contenders
# get the predictors as one matrix term, the same folds and the same largest k.

regression_folds <- function(n) rep_len(1:10, n)

most_components <- function(x, args) min(args$max_k, ncol(x) - 1, floor(0.9 * nrow(x)) - 1)

# Splits the input on the first call, so that the copy is not in the later, timed, calls. It does
# count in every contender's peak memory.
regression_data <- local({
  data <- NULL
  function(x) {
    if (is.null(data)) data <<- data.frame(y = x[, 1], x = I(x[, -1]))
    data
  }
})

# The RMSE for each k, from an SVD of each fold's training rows.
reference_pcr <- function(x, args) {
  k <- most_components(x, args)
  folds <- regression_folds(nrow(x))
  squares <- vapply(1:10, function(fold) {
    training <- folds != fold
    for (pass in 1:2) x <- x - rep(colMeans(x[training, ]), each = nrow(x))
    y <- x[, 1]
    x <- x[, -1]
    if (isTRUE(args$scale.)) x <- x / rep(sqrt(colSums(x[training, ]^2)), each = nrow(x))
    s <- svd(x[training, ], k, k)
    slopes <- drop(crossprod(s$u, y[training])) / s$d[1:k]
    predicted <- x[!training, ] %*% s$v %*% (slopes * upper.tri(diag(k), diag = TRUE))
    colSums((y[!training] - predicted)^2)
  }, numeric(k))
  sqrt(rowSums(squares) / nrow(x))
}

tasks$pcr <- list(
  peers = "pls",
  digest = function(result, fit) {
    if (!inherits(result, "mvr")) return(result$validation$errors$rmse[-1])
    sqrt(result$validation$PRESS / nrow(result$scores))
  },
  reference = reference_pcr,
  error = function(values, exact, args) entry_error(values, exact, exact)
)

r_contenders <- modifyList(r_contenders, list(
  prismpca = list(
    pcr = function(x, args) {
      prismpca::pc_regression(
        y ~ x, regression_data(x), scale. = isTRUE(args$scale.),
        folds = regression_folds(nrow(x)), max_k = most_components(x, args)
      )
    }
  ),
  pls = list(
    packages = "pls",
    pcr = function(x, args) {
      pls::pcr(
        y ~ x, most_components(x, args), data = regression_data(x), scale = isTRUE(args$scale.),
        validation = "CV", segments = split(seq_len(nrow(x)), regression_folds(nrow(x)))
      )
    }
  )
))
