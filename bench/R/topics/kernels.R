# Tasks and contenders for kernel PCA. Every contender has gamma = 1, so the inputs set the width.

kernel_matrix <- function(x, kernel) {
  dots <- as.matrix(Matrix::tcrossprod(x))
  if (identical(kernel, "polynomial")) return((dots + 1)^3)
  exp(2 * dots - outer(diag(dots), diag(dots), "+"))
}

# The exact fit of at most 10,000 rows. Beyond that, errors include about 1% from the sampling.
reference_kernel_sdev <- function(x, args) {
  values <- kernel_matrix(x[seq_len(min(nrow(x), 10000)), , drop = FALSE], args$kernel)
  centred <- function(v, args) drop(exactly_centred(values %*% (v - mean(v))))
  found <- RSpectra::eigs_sym(centred, args$k, n = nrow(values), opts = list(tol = 1e-13))
  sqrt(found$values / (nrow(values) - 1))
}

sklearn_solvers <- function(kernel) paste("sklearn", kernel, c("arpack", "randomized"))

python_contenders <- c(
  python_contenders, sklearn_solvers("rbf"), sklearn_solvers("poly"), "sklearn rbf Nystroem"
)

tasks$kernel_pca <- list(
  peers = sklearn_solvers("rbf"),
  digest = function(result, fit) apply(result$x, 2, sd),
  reference = reference_kernel_sdev,
  error = function(sdev, exact, args) {
    error <- sdev_error(sdev, exact, args)
    if (is.null(args$landmarks)) error else c(error[1], NA)
  }
)

r_contenders$prismpca$kernel_pca <- function(x, args) {
  call_on(prismpca::kernel_pca, x, c(args, gamma = 1))
}
r_contenders$kernlab <- list(
  packages = "kernlab",
  kernel_pca = function(x, args) {
    fit <- kernlab::kpca(x, kpar = list(sigma = 1), features = args$k)
    list(x = kernlab::rotated(fit) / sqrt(nrow(x)))
  }
)
