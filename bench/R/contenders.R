# What each contender runs. An entry maps a task to a function of the input and the job's
# arguments; `fit` makes, untimed, the model that `predict` gets in place of the arguments.

# Defined in workers/worker.py.
python_contenders <- c(
  "numpy", "sklearn eigh", "sklearn full", "sklearn randomized", "sklearn arpack",
  "sklearn LedoitWolf"
)

# Calls `f` with the data by name, so that a stored call does not hold the data itself. A formula
# job is marked by a list that wraps its data frame.
call_on <- function(f, x, args) {
  if (inherits(x, "formula_input")) {
    do.call(f, c(list(~., data = quote(x$data)), args))
  } else if (length(args) == 0) {
    f(x)
  } else {
    do.call(f, c(list(quote(x)), args))
  }
}

from_svd <- function(s) {
  n <- nrow(s$u)
  list(sdev = s$d / sqrt(n - 1), rotation = s$v, x = s$u * rep(s$d, each = n))
}

base_covariance <- function(x, args) {
  (crossprod(x) - nrow(x) * tcrossprod(colMeans(x))) / (nrow(x) - 1)
}

r_contenders <- list(
  prismpca = list(
    packages = "prismpca",
    pca = function(x, args) call_on(prismpca::pca, x, args),
    covariance = function(x, args) call_on(prismpca::covariance, x, args),
    correlation = function(x, args) call_on(prismpca::correlation, x, args),
    center = function(x, args) call_on(prismpca::center, x, args),
    fit = function(x) prismpca::pca(x, retx = FALSE),
    predict = function(x, fit) predict(fit, x)
  ),
  prcomp = list(
    arguments = function(args) c(args[names(args) %in% c("scale.", "rank.")], rank. = args[["k"]]),
    pca = function(x, args) call_on(prcomp, x, args),
    fit = function(x) {
      rotation <- eigen(base_covariance(x), symmetric = TRUE)$vectors
      structure(list(rotation = rotation, center = colMeans(x), scale = FALSE), class = "prcomp")
    },
    predict = function(x, fit) predict(fit, x)
  ),
  princomp = list(
    arguments = function(args) list(cor = isTRUE(args$scale.)),
    pca = function(x, args) {
      fit <- call_on(princomp, x, args)
      to_unbiased <- if (args$cor) 1 else sqrt(fit$n.obs / (fit$n.obs - 1))
      list(sdev = fit$sdev * to_unbiased, rotation = fit$loadings, x = fit$scores)
    }
  ),
  crossprod = list(
    covariance = base_covariance,
    correlation = function(x, args) cov2cor(base_covariance(x))
  ),
  scale = list(center = function(x, args) scale(x, scale = FALSE)),
  Rfast = list(
    packages = "Rfast",
    covariance = function(x, args) Rfast::cova(x),
    correlation = function(x, args) Rfast::cora(x),
    center = function(x, args) Rfast::standardise(x, scale = FALSE)
  ),
  irlba = list(
    packages = "irlba",
    pca = function(x, args) from_svd(irlba::irlba(x, args$k, center = Matrix::colMeans(x)))
  ),
  RSpectra = list(
    packages = "RSpectra",
    # The residual that prismpca promises; RSpectra's stricter default would slow it down.
    pca = function(x, args) {
      from_svd(RSpectra::svds(x, args$k, opts = list(center = Matrix::colMeans(x), tol = 1e-6)))
    }
  )
)
